//! Shows the versions and the copies of a page as one hit.

use crate::bundle::groups::{self, Member};
use crate::bundle::table::Entry;
use crate::search::scoring::ScoredPage;
use std::cmp::Reverse;

/// One member for each page.
pub(super) struct Groups(Vec<Member>);

impl Groups {
    pub fn new(entry: &Entry, pages: u32) -> Self {
        Self(groups::read(entry, pages))
    }

    /// Of each group, the page that covers most of the query, and of equals the newest. But `preference` counts
    /// first: the higher, the better.
    pub fn representatives(&self, pages: &[ScoredPage], preference: &dyn Fn(u32) -> u8) -> Vec<ScoredPage> {
        let merit = |page: &ScoredPage| {
            let rank = self.0.get(page.page as usize).map_or(0, |member| member.rank);
            (preference(page.page), page.is_complete, page.coverage.to_bits(), Reverse(rank), Reverse(page.page))
        };
        let mut best: Vec<ScoredPage> = Vec::new();
        // By its leader, each group's index in `best`.
        let mut indices: Vec<Option<u32>> = vec![None; self.0.len()];
        for page in pages {
            let Some(member) = self.0.get(page.page as usize) else { continue };
            let index = *indices[member.leader as usize].get_or_insert(best.len() as u32);
            match best.get_mut(index as usize) {
                Some(other) if merit(page) > merit(other) => *other = *page,
                Some(_) => {}
                None => best.push(*page),
            }
        }
        best
    }

    /// In how many groups `pages` are.
    pub fn count(&self, pages: &[u32]) -> usize {
        let mut leaders: Vec<u32> = pages.iter().filter_map(|&page| Some(self.0.get(page as usize)?.leader)).collect();
        leaders.sort_unstable();
        leaders.dedup();
        leaders.len()
    }
}
