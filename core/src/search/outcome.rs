//! From scored pages to what a search answers with, but for the text of its hits.

use super::filters::Filters;
use super::matches::Matches;
use super::plan::Restrictions;
use super::rank::{Bar, Ranks, Scored, for_each_page};
use super::request::{Request, Results};
use super::score::Scorer;
use crate::Error;

/// Which pages are results, and which of them are hits.
pub(super) struct Outcome {
    pub bar: Bar,
    pub pages: Vec<u32>,
    /// What long lists have for those pages.
    pub decoded: Vec<Option<Matches>>,
    /// Without the hits and the correction.
    pub results: Results,
}

impl Outcome {
    pub fn new(request: &Request, ranks: Ranks, filters: &Filters) -> Result<Self, Error> {
        let Ranks { bar, mut results, ungrouped, unseen } = ranks;
        let scale = 1.0 + unseen.map_or(0.0, |unseen| f64::from(unseen) / results.len() as f64);
        let facets = filters.facets([&results, &ungrouped], scale);
        results.retain(|&result| filters.passes(result as u32));
        let mut pages = filters.first(&results, request.offset.saturating_add(request.limit))?;
        let total = (results.len() as f64 * scale + 0.5) as u32;
        let results = Results { total, estimated: unseen.map(|_| true), hits: Vec::new(), correction: None, facets };
        Ok(Self { bar, pages: pages.split_off(request.offset.min(pages.len())), decoded: Vec::new(), results })
    }
}

/// Scores every page that a query without long lists matches.
pub(super) fn rank_all(
    request: &Request,
    scorer: &mut Scorer,
    filters: &Filters,
    restrictions: &Restrictions,
    has_words: bool,
) -> Result<Outcome, Error> {
    let site = scorer.site;
    let allows = |page| filters.is_in_scope(page) && restrictions.allow(page).0;
    let mut scored = Vec::new();
    for_each_page(scorer.case.postings(&[]), |page, held| {
        if allows(page) {
            scored.push(scorer.score_held(page, held));
        }
    });
    if !has_words && (filters.is_set() || site.has_filters) {
        let listed = |page| Scored { page, coverage: 1.0, is_complete: true, ..Scored::default() };
        scored.extend((0..site.pages).filter(|&page| allows(page)).map(listed));
    }
    let mut outcome = Outcome::new(request, Ranks::new(scorer, filters, &scored), filters)?;
    // An empty query finds nothing, but its facets tell what there is to choose from.
    if !has_words && !filters.is_set() {
        (outcome.pages, outcome.results.total) = (Vec::new(), 0);
    }
    Ok(outcome)
}
