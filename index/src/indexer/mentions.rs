//! Turns the tokens of a text into mentions of terms.

use super::chinese::Segmenter;
use super::invert::{Field, Inverter, Mention};
use findling_core::bundle::keys::FLAG;
use findling_core::text::{Kind, Token};

/// Adds the `tokens` of `text`, which `segmenter` has seen. `locate` says where each stands, and what it counts for there.
pub fn add(
    text: &str,
    tokens: &[Token],
    segmenter: &Segmenter,
    inverter: &mut Inverter,
    locate: impl Fn(&Token, Mention) -> Mention,
) {
    for (index, token) in tokens.iter().enumerate() {
        let word_probability =
            if matches!(token.kind, Kind::Char | Kind::Pair) { segmenter.word_probability(token) } else { 0.0 };
        let count = match token.kind {
            Kind::Part => 0.5,

            Kind::Pair => 0.4 + 0.6 * word_probability,
            Kind::Word | Kind::Identifier | Kind::Compound | Kind::Char => 1.0,
        };
        let mut mention = locate(
            token,
            Mention {
                field: Field::Body,
                count,
                word_probability,
                line_ratio: 0,
                position: None,
                keeps_position: true,
                passage_merit: 0,
                language: None,
            },
        );
        // Inside a run, pairs tell all about positions. A phrase meets a lone character only at a run's ends.
        let is_pair = |at: usize| tokens.get(at).is_some_and(|token| token.kind == Kind::Pair);
        mention.keeps_position = match token.kind {
            Kind::Char => !(is_pair(index + 1) && is_pair(index + 3)),
            // No phrase is matched by these.
            Kind::Part => false,
            Kind::Compound => !token.text(text).contains(['.', ':']),
            Kind::Word | Kind::Identifier | Kind::Pair => true,
        };
        inverter.add(token.text(text), &mention);
        if token.kind != Kind::Part
            && text.as_bytes()[..token.start].ends_with(b" -")
            && text.as_bytes()[token.start].is_ascii_alphabetic()
        {
            let flag = Mention { field: Field::Body, count: 0.1, position: None, ..mention };
            inverter.add(&format!("{FLAG}{}", token.text(text)), &flag);
        }
    }
}
