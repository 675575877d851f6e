//! Puts first the pages that the owner has pinned to a query.

use super::Reranker;
use crate::search::topk::{Candidates, Rank};

impl Reranker<'_> {
    /// Makes each of the `pinned` pages a result that is counted but not ranked, whether it matches or not. Returns those
    /// that pass the filters, which are to be the first hits.
    ///
    /// Pruning stays exact: the other hits are fewer than without pins, and so among the best that top-k has found.
    pub(super) fn take_pinned(&self, pinned: &[u32], results: &mut Vec<Rank>, candidates: &mut Candidates) -> Vec<u32> {
        let mut first = Vec::new();
        for &page in pinned.iter().filter(|&&page| self.filters.is_in_scope(page)) {
            let passes = self.filters.passes(page);
            // A hit stands for the page's other versions too.
            let is_same = |other: u32| {
                other == page
                    || (passes && self.groups.as_ref().is_some_and(|groups| groups.count(&[page, other]) == 1))
            };
            results.retain(|rank| !is_same(rank.page()));
            candidates.counted.retain(|&other| other != page);
            candidates.counted.push(page);
            first.extend(passes.then_some(page));
        }
        first
    }
}
