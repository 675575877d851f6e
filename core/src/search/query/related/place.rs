//! What a plan has for a word before it is widened.

use super::super::decoder::Decoder;
use super::super::plan::{Clause, Plan};
use super::words::Word;
use crate::bundle::BlockCache;
use crate::bundle::postings::{BestField, Posting};
use crate::text::Kind;
use std::ops::Range;

pub(super) struct Place {
    pub slots: Range<usize>,
    /// The pages that have the word itself, in order.
    pub pages: Vec<u32>,
    /// How many of those have it in their title or a heading.
    pub headed_pages: usize,
}

impl Place {
    /// `None` if the word is not to be widened: the owner's glossary has it, or it is on very many pages.
    pub fn of(plan: &Plan, cache: &mut BlockCache, word: &Word) -> Option<Self> {
        let (mut slots, mut postings) = (None::<Range<usize>>, None::<Vec<Posting>>);
        let Range { start, end } = word.range;
        for clause in plan.clauses.iter().filter(|clause| !clause.is_equivalent()) {
            for lookup in clause.lookups() {
                let token = lookup.token;
                // A word's pairs tell more than its characters do.
                let is_whole =
                    matches!(token.kind, Kind::Word | Kind::Pair) || (token.start, token.end) == (start, end);
                if !lookup.is_typed || !is_whole || token.start < start || end < token.end {
                    continue;
                }
                slots = Some(slots.map_or(clause.slots.start, |slots| slots.start)..clause.slots.end);
                let matches = lookup.matches(&mut Decoder { head: plan.head, cache, buckets: &[] }, false);
                if matches.tail.is_some() {
                    return None;
                }
                let shared = postings.get_or_insert_with(|| matches.postings.clone());
                shared.retain(|posting| matches.on(posting.page).is_some());
            }
        }
        let (slots, postings) = (slots?, postings?);
        let is_in_glossary = |clause: &Clause| {
            clause.is_equivalent() && clause.slots.start <= slots.start && slots.end <= clause.slots.end
        };
        (!plan.clauses.iter().any(is_in_glossary)).then(|| Self {
            slots,
            pages: postings.iter().map(|posting| posting.page).collect(),
            headed_pages: postings.iter().filter(|posting| posting.best_field != BestField::Body).count(),
        })
    }

    /// Whether any page has the word itself.
    pub fn is_known(&self) -> bool {
        !self.pages.is_empty()
    }
}
