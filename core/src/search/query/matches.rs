//! The pages that contain a part of a query, decoded.

use crate::bundle::lexicon;
use crate::bundle::long_lists::Tail;
use crate::bundle::positions::Occurrence;
use crate::bundle::postings::{Posting, round_weight};

#[derive(Clone, Default)]
pub struct Matches {
    /// In the order of their pages.
    pub postings: Vec<Posting>,
    /// Sorted. Empty when positions were not fetched.
    pub occurrences: Vec<Occurrence>,
    /// What `postings` lacks, if it has only the champions of some long lists.
    pub tail: Option<Tail>,
}

impl Matches {
    pub fn on(&self, page: u32) -> Option<&Posting> {
        self.postings.get(self.postings.binary_search_by_key(&page, |posting| posting.page).ok()?)
    }

    pub fn occurrences_on(&self, page: u32) -> &[Occurrence] {
        let rest = &self.occurrences[self.occurrences.partition_point(|occurrence| occurrence.page() < page)..];
        &rest[..rest.iter().take_while(|occurrence| occurrence.page() == page).count()]
    }

    /// How many pages match. It is exact unless several long lists were merged.
    pub fn pages(&self) -> usize {
        self.postings.len() + self.tail.map_or(0, |tail| tail.pages)
    }

    pub fn scaled(mut self, factor: f32) -> Self {
        if factor != 1.0 {
            self.postings.iter_mut().for_each(|posting| posting.weight = round_weight(posting.weight * factor));
            self.tail
                .iter_mut()
                .for_each(|tail| tail.max_impact.weight = round_weight(tail.max_impact.weight * factor));
        }
        self
    }

    /// Adds the pages of `other`, but not its occurrences. A page in both keeps the posting that weighs more.
    pub fn add(&mut self, other: Self) {
        self.postings = merge(std::mem::take(&mut self.postings), other.postings);
        self.tail = match (self.tail, other.tail) {
            (Some(a), Some(b)) => {
                Some(Tail { pages: a.pages.max(b.pages), max_impact: a.max_impact.max(b.max_impact) })
            }
            (a, b) => a.or(b),
        };
    }

    /// Merges by halves, so that a prefix's hundred terms do not each copy all the others.
    pub fn union(mut all: Vec<Self>) -> Self {
        if all.len() <= 1 {
            return all.pop().unwrap_or_default();
        }
        let mut union = Self::union(all.split_off(all.len() / 2));
        union.add(Self::union(all));
        union
    }
}

fn merge(a: Vec<Posting>, b: Vec<Posting>) -> Vec<Posting> {
    if a.is_empty() || b.is_empty() {
        return if a.is_empty() { b } else { a };
    }
    let mut merged = vec![Posting::default(); a.len() + b.len()];
    let (mut a, mut b, mut length) = (a.as_slice(), b.as_slice(), 0);
    loop {
        (merged[length], a, b) = match (a, b) {
            ([x, after_x @ ..], [y, after_y @ ..]) if x.page == y.page => (lexicon::stronger(*x, *y), after_x, after_y),
            ([x, ..], [y, after @ ..]) if y.page < x.page => (*y, a, after),
            ([x, after @ ..], _) => (*x, after, b),
            ([], [y, after @ ..]) => (*y, a, after),
            ([], []) => break,
        };
        length += 1;
    }
    merged.truncate(length);
    merged
}
