//! Finds the query in a passage.

use crate::bundle::head::Head;
use crate::bundle::passages::Passage;
use crate::search::scoring::ClauseWeight;
use crate::text::{Kind, Language, stem, tokenize};

#[derive(Clone, Copy)]
pub(super) struct Mark {
    pub start: usize,
    pub end: usize,
    pub position: u32,
    /// The index of the clause that it matches.
    pub clause: usize,
    /// Whether it is the very form that was typed, and no other form, completion or relative of that.
    #[allow(dead_code)]
    pub is_exact: bool,
}

/// The tokens of the passage that match a clause, in the order of their ends.
pub(super) fn find_marks(head: &Head, passage: &Passage, clauses: &[ClauseWeight]) -> Vec<Mark> {
    let lookups: Vec<_> = clauses.iter().map(|item| item.clause.lookups()).collect();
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
                let is_exact = lookups.iter().any(|lookup| lookup.form == form);
                marks.push(Mark { start: token.start, end: token.end, position: token.position, clause, is_exact });
            }
        }
    }

    without_strays(&marks, clauses)
}

/// Drops marks that would only distract: pieces of a word that the passage has whole, stop words that stand alone, and
/// pairs of characters that it has elsewhere in a longer run.
fn without_strays(marks: &[Mark], clauses: &[ClauseWeight]) -> Vec<Mark> {
    let clause_of = |mark: &Mark| clauses[mark.clause].clause;
    // Whether the query's next or previous word is marked beside this mark, as it stands in the query.
    let has_neighbour = |index: usize, offset: i32| {
        let (mark, mut near) = (marks[index], marks[index.saturating_sub(8)..].iter().take(17));
        let in_query = clause_of(&mark).position.map(|position| position.wrapping_add_signed(offset));
        let in_passage = mark.position.wrapping_add_signed(offset);
        in_query.is_some() && near.any(|other| other.position == in_passage && clause_of(other).position == in_query)
    };
    let neighbours: Vec<u8> =
        (0..marks.len()).map(|index| u8::from(has_neighbour(index, 1)) + u8::from(has_neighbour(index, -1))).collect();
    // For each clause that has marks, the most neighbours that one of them has.
    let mut most: Vec<Option<u8>> = vec![None; clauses.len()];
    marks.iter().zip(&neighbours).for_each(|(mark, &count)| most[mark.clause] = Some(count).max(most[mark.clause]));

    let mut kept = Vec::new();
    for (mark, &count) in marks.iter().zip(&neighbours) {
        let clause = clause_of(mark);
        let is_stray = match clause.kind {
            Kind::Part | Kind::Char => {
                clauses.iter().zip(&most).any(|(wider, most)| most.is_some() && wider.clause.contains(clause))
            }
            _ if clause.is_stop_word => count == 0,
            Kind::Pair => Some(count) < most[mark.clause],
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
