//! Turns the tokens of a text into mentions of terms.

use super::chinese::Segmenter;
use super::invert::{Inverter, Mention, TextField};
use findling_core::text::{Kind, Token, for_each_symbol};

/// Adds the `tokens` of `text`, which `segmenter` has seen. `locate` says where each stands, and what it counts for there.
pub fn add(
    text: &str,
    tokens: &[Token],
    segmenter: &Segmenter,
    inverter: &mut Inverter,
    locate: impl Fn(&Token, Mention) -> Mention,
) {
    let mention = |token: &Token, word_probability: f32| {
        let count = match token.kind {
            Kind::Part | Kind::Symbol | Kind::Signed => 0.5,
            Kind::Pair => 0.4 + 0.6 * word_probability,
            Kind::Word | Kind::Identifier | Kind::Compound | Kind::Char => 1.0,
        };
        let unplaced = Mention {
            field: TextField::Body,
            count,
            word_probability,
            line_ratio: 0,
            position: None,
            keeps_position: false,
            passage_merit: 0,
            language: None,
        };
        locate(token, unplaced)
    };
    for (index, token) in tokens.iter().enumerate() {
        let word_probability =
            if matches!(token.kind, Kind::Char | Kind::Pair) { segmenter.word_probability(token) } else { 0.0 };
        let mut mention = mention(token, word_probability);
        // Inside a run, pairs tell all about positions. A phrase meets a lone character only at a run's ends.
        let is_pair = |at: usize| tokens.get(at).is_some_and(|token| token.kind == Kind::Pair);
        mention.keeps_position = match token.kind {
            Kind::Char => !(is_pair(index + 1) && is_pair(index + 3)),
            // No phrase is matched by these.
            Kind::Part | Kind::Symbol => false,
            Kind::Compound => !token.text(text).contains(['.', ':', ' ']),
            // It tells which command a flag belongs to.
            Kind::Signed => text.as_bytes()[token.start] == b'-',
            Kind::Word | Kind::Identifier | Kind::Pair => true,
        };
        inverter.add(token.text(text), &mention);
    }
    for_each_symbol(text, &mut |bytes| {
        // The position of the word before it tells which passage it is in.
        let before = tokens[..tokens.partition_point(|token| token.end <= bytes.start)].last();
        let position = before.map_or(0, |token| token.position);
        let token = Token { kind: Kind::Symbol, start: bytes.start, end: bytes.end, position, slot: 0, slots: 1 };
        // The arrow in a link says nothing of the page that it leads to.
        let mention = mention(&token, 0.0);
        if mention.field != TextField::AnchorText {
            inverter.add(token.text(text), &mention);
        }
    });
}
