//! Orders results by a sort field.

use crate::bundle::head::Head;
use crate::bundle::table::Entry;
use crate::bundle::{BlockCache, keys};
use crate::search::request::Sort;
use crate::search::topk::{Rank, smallest};

pub(super) struct SortOrder {
    /// Each page's place in ascending order, from 1. A page that lacks the field has 0.
    column: Entry,
    pages: u32,
    descending: bool,
}

impl SortOrder {
    /// `None` if no page has the field.
    pub fn look_up(head: &Head, cache: &mut BlockCache, sort: &Sort) -> Option<Self> {
        let column = head.appendix().get(cache, &keys::key(keys::SORT, sort.field.as_bytes()))?;
        Some(Self { column, pages: head.site.pages, descending: sort.descending })
    }

    /// The first `count` pages. Equal values go by rank, and pages without the field come last in either direction.
    pub fn first(&self, results: &[Rank], count: usize) -> Vec<u32> {
        let key = |&rank: &Rank| {
            let place = keys::read_sparse_column(self.column.bits(), rank.page(), self.pages);
            (if self.descending { !place } else { place.wrapping_sub(1) }, rank)
        };
        smallest(&results.iter().map(key).collect::<Vec<_>>(), count).iter().map(|(_, rank)| rank.page()).collect()
    }
}
