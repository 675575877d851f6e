//! Finds the query in a passage.

use crate::bundle::head::Head;
use crate::bundle::passages::Passage;
use crate::search::scoring::ClauseWeight;
use crate::text::{Kind, tokenize};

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
    for token in &tokens {
        head.analyzer.fold(token.text(&passage.text), &mut form);
        for (clause, lookups) in lookups.iter().enumerate() {
            let is_match = lookups.iter().any(|lookup| lookup.matches_form(form.as_bytes()));
            // Where a first word or part is marked, the whole that it starts need not be.
            let is_marked =
                || marks.iter().rev().take(8).any(|mark: &Mark| (mark.start, mark.clause) == (token.start, clause));
            if is_match && !is_marked() {
                let is_exact = lookups.iter().any(|lookup| lookup.form == form);
                marks.push(Mark { start: token.start, end: token.end, position: token.position, clause, is_exact });
            }
        }
    }
    for (clause, lookups) in lookups.iter().enumerate() {
        for symbol in lookups.iter().filter(|lookup| lookup.token.kind == Kind::Symbol) {
            mark_symbol(passage.text.as_bytes(), symbol.form.as_bytes(), clause, &mut marks);
        }
    }
    without_strays(&marks, clauses)
}

/// Symbols are no tokens, so they are found by their bytes. An operator must not be a part of a longer one, nor a lone sign of a word.
fn mark_symbol(text: &[u8], symbol: &[u8], clause: usize, marks: &mut Vec<Mark>) {
    for start in (0..text.len()).filter(|&start| text[start..].starts_with(symbol)) {
        let (end, before) = (start + symbol.len(), text.get(start.wrapping_sub(1)).unwrap_or(&b' '));
        if !symbol.is_ascii() || before.is_ascii_whitespace() || (symbol.len() > 1 && !before.is_ascii_punctuation()) {
            let at = marks.iter().take_while(|mark| mark.end < end).count();
            let position = marks.get(at.wrapping_sub(1)).map_or(0, |mark| mark.position);
            marks.insert(at, Mark { start, end, position, clause, is_exact: true });
        }
    }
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
