//! Finds the query in a passage.

use super::evidence::Evidence;
use crate::bundle::head::Head;
use crate::bundle::passages::Passage;
use crate::text::{Kind, Language, stem, tokenize};

#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub start: usize,
    pub end: usize,
    pub position: u32,
    /// Which of the evidence it is for.
    pub clause: usize,
}

/// The tokens of the passage that match a clause, in the order of their ends.
pub(super) fn find_marks(head: &Head, passage: &Passage, evidence: &[Evidence]) -> Vec<Mark> {
    let lookups: Vec<_> = evidence.iter().map(|item| item.clause.lookups()).collect();
    let mut tokens = Vec::new();
    tokenize(&passage.text, &mut tokens);
    let mut marks = Vec::new();
    let mut form = String::new();
    let mut initials = [passage.language != Language::DEFAULT; 256];
    lookups
        .iter()
        .flatten()
        .flat_map(|lookup| lookup.form.bytes().take(1))
        .for_each(|byte| initials[usize::from(byte)] = true);
    for token in &tokens {
        // Most words fail at their first letter, which is cheap to fold when it is ASCII.
        let initial = passage.text.as_bytes()[token.start];
        if initial.is_ascii() && !initials[usize::from(initial.to_ascii_lowercase())] {
            continue;
        }
        let text = token.text(&passage.text);
        head.analyzer.fold(text, &mut form);
        let mut term = None;
        for (clause, lookups) in lookups.iter().enumerate() {
            let is_match = lookups.iter().any(|lookup| {
                // Stemming is slow, and a stem keeps the start of its word unless it drops a prefix.
                let may_share_stem = || {
                    starts_alike(&form, &lookup.form)
                        || lookup.stems.iter().any(|stem| drops_prefix(passage.language, &form, stem))
                };
                form == lookup.form
                    || lookup.is_prefix && form.starts_with(&lookup.form)
                    || !lookup.family.is_empty() && form.starts_with(&lookup.family)
                    || may_share_stem()
                        && !matches!(token.kind, Kind::Char | Kind::Pair)
                        && lookup.stems.contains(term.get_or_insert_with(|| stem(text, &form, passage.language)))
            });
            // Where a first word or part is marked, the whole that it starts need not be.
            let is_marked =
                || marks.iter().rev().take(8).any(|mark: &Mark| (mark.start, mark.clause) == (token.start, clause));
            if is_match && !is_marked() {
                marks.push(Mark { start: token.start, end: token.end, position: token.position, clause });
            }
        }
    }

    without_strays(&marks, evidence)
}

/// Stray pieces of what stands here whole, and stray stop words, would only distract.
fn without_strays(marks: &[Mark], evidence: &[Evidence]) -> Vec<Mark> {
    let clause_of = |mark: &Mark| evidence[mark.clause].clause;
    // Whether the step of the query that is `offset` from this one is marked at that offset here.
    let has_step_at = |index: usize, offset: u32| {
        let (mark, step) = (marks[index], clause_of(&marks[index]).step.map(|step| step.wrapping_add(offset)));
        let mut near = marks[index.saturating_sub(8)..].iter().take(17);
        step.is_some()
            && near.any(|other| other.position == mark.position.wrapping_add(offset) && clause_of(other).step == step)
    };
    let neighbours: Vec<u8> = (0..marks.len())
        .map(|index| 1 + u8::from(has_step_at(index, 1)) + u8::from(has_step_at(index, u32::MAX)))
        .collect();
    // For each clause: 0 if it has no mark, and else one more than the most neighbours that a mark of it has.
    let mut most = vec![0; evidence.len()];
    marks.iter().zip(&neighbours).for_each(|(mark, &count)| most[mark.clause] = count.max(most[mark.clause]));

    let mut kept = Vec::new();
    for (mark, &count) in marks.iter().zip(&neighbours) {
        let clause = clause_of(mark);
        let is_stray = match clause.kind {
            Kind::Part | Kind::Char => {
                evidence.iter().zip(&most).any(|(wider, &most)| most > 0 && wider.clause.contains(clause))
            }
            _ if clause.is_stop_word => count == 1,
            Kind::Pair => count < most[mark.clause],
            _ => false,
        };
        kept.extend((!is_stray).then_some(*mark));
    }
    kept
}

/// Two letters must agree, but for the likes of "die" and "dying".
fn starts_alike(a: &str, b: &str) -> bool {
    let (mut a, mut b) = (a.chars(), b.chars());
    a.next() == b.next() && matches!((a.next(), b.next()), (a, b) if a == b || a == Some('y') || b == Some('y'))
}

fn drops_prefix(language: Language, form: &str, stem: &str) -> bool {
    language != Language::DEFAULT && form.as_bytes().windows(stem.len().max(1)).any(|part| part == stem.as_bytes())
}
