//! Shows the versions and the copies of a page as one hit.

use super::rank::{Scored, smallest};
use crate::bundle::groups::{self, Member};
use crate::bundle::table::Entry;

/// By page.
pub(super) struct Groups(Vec<Member>);

impl Groups {
    pub fn new(entry: &Entry, pages: u32) -> Self {
        Self(groups::read(entry, pages))
    }

    /// Of each group, the page that holds most of the query, and of equals the newest. One that `passes` the filters
    /// goes before any that does not.
    pub fn best(&self, pages: &[Scored], passes: impl Fn(u32) -> bool) -> Vec<Scored> {
        let merit = |page: &Scored| {
            let rank = self.0.get(page.page as usize).map_or(0, |member| member.rank);
            (passes(page.page), page.is_complete, page.coverage.to_bits(), !rank, !page.page)
        };
        let (mut best, mut places): (Vec<Scored>, _) = (Vec::new(), vec![u32::MAX; self.0.len()]);
        for page in pages {
            let Some(member) = self.0.get(page.page as usize) else { continue };
            let place = &mut places[member.leader as usize];
            match best.get_mut(*place as usize) {
                Some(other) if merit(page) > merit(other) => *other = *page,
                Some(_) => {}
                None => {
                    *place = best.len() as u32;
                    best.push(*page);
                }
            }
        }
        best
    }

    /// In how many groups `pages` are.
    pub fn count(&self, pages: &[u32]) -> usize {
        let leaders: Vec<u64> =
            pages.iter().filter_map(|&page| Some(self.0.get(page as usize)?.leader.into())).collect();
        smallest(&leaders, usize::MAX).chunk_by(u64::eq).count()
    }
}
