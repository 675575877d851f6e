//! Counts how many results each value of each filter would give.

use super::Reranker;
use crate::bundle::postings;
use crate::search::conditions::name_and_value;
use crate::search::filters::Status;
use crate::search::results::Map;
use crate::search::topk::{Candidates, Threshold};

impl Reranker<'_> {
    /// A filter's own choice is left out of its counts, so that they tell what choosing another value would give.
    /// Any version of a page may have the value, and its group then counts once.
    pub(super) fn facets(
        &self,
        threshold: &Threshold,
        candidates: &Candidates,
        scaled: &dyn Fn(usize) -> u32,
    ) -> Vec<(String, Map<u32>)> {
        let filters = &self.filters;
        let mut facets: Vec<(String, Map<u32>)> = Vec::new();
        if filters.facet_values.is_empty() {
            return facets;
        }
        let mut is_result = vec![false; self.pages as usize];
        let scored = candidates.scored.iter().filter_map(|page| threshold.admit(page));
        for page in scored.map(|rank| rank.page()).chain(candidates.counted.iter().copied()) {
            is_result.get_mut(page as usize).into_iter().for_each(|is_result| *is_result = true);
        }
        for entry in &filters.facet_values {
            let (name, value) = name_and_value(entry);
            let counted = [Status::Passes, filters.fails_only(name)];
            let mut pages = postings::read_pages(entry.bits());
            pages
                .retain(|&page| is_result.get(page as usize) == Some(&true) && counted.contains(&filters.status(page)));
            let count = self.groups.as_ref().map_or(pages.len(), |groups| groups.count(&pages));
            if facets.last().is_none_or(|(last, _)| last != name) {
                facets.push((name.into(), Map(Vec::new())));
            }
            if let Some((_, Map(counts))) = facets.last_mut().filter(|_| count > 0) {
                counts.push((value.into(), scaled(count)));
            }
        }
        facets
    }
}
