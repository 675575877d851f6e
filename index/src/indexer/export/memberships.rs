//! Turns the rows that list pages, such as those of a filter's value or of a sort field, into what each page has.

use crate::indexer::rows::PageRows;
use findling_core::bundle::{keys, postings};
use rayon::prelude::*;
use std::mem::take;

pub struct Memberships {
    pages: u32,
    /// Each set's name, and whether it is a facet.
    sets: Vec<(String, bool)>,
    /// Pages, each with the index of a set that it is in. Sorted.
    members: Vec<(u32, u32)>,
    /// The name and the column of each sort field.
    sorts: Vec<(String, Vec<u8>)>,
}

impl Memberships {
    /// Of those rows, `rows` keeps only the keys by which a search tells what the site has.
    pub fn take(rows: &mut PageRows, pages: usize) -> Self {
        let mut all = Self { pages: pages as u32, sets: Vec::new(), members: Vec::new(), sorts: Vec::new() };
        let facets = rows.facets.iter_mut().map(|row| (row, true));
        for (row, is_facet) in facets.chain(rows.appendix.iter_mut().map(|row| (row, false))) {
            let (name, bits) = (keys::set_name(&row.key), take(&mut row.bits));
            if row.key[0] == keys::SORT {
                all.sorts.push((name, bits));
            } else if !name.is_empty() && !bits.is_empty() {
                all.members.extend(postings::read_pages(&bits).into_iter().map(|page| (page, all.sets.len() as u32)));
                all.sets.push((name, is_facet));
            }
        }
        all.members.par_sort_unstable();
        rows.appendix.retain(|row| !matches!(row.key[..], [keys::SITE, ..] | [keys::FILTER, .., 1..=u8::MAX]));
        all
    }

    pub fn sort_fields(&self) -> Vec<&str> {
        self.sorts.iter().map(|(name, _)| name.as_str()).collect()
    }

    pub fn sets(&self, page: u32) -> Vec<(&str, bool)> {
        let from_page = &self.members[self.members.partition_point(|member| member.0 < page)..];
        let sets = from_page.iter().take_while(|member| member.0 == page).map(|&(_, set)| &self.sets[set as usize]);
        sets.map(|(name, is_facet)| (name.as_str(), *is_facet)).collect()
    }

    pub fn places(&self, page: u32) -> Vec<(&str, u32)> {
        let places =
            self.sorts.iter().map(|(name, column)| (&**name, keys::read_sparse_column(column, page, self.pages)));
        places.filter(|&(_, place)| place > 0).collect()
    }
}
