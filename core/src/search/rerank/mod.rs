//! The stage after top-k: it turns scored pages into results, and picks those that are shown.
//!
//! All that looks at several results together belongs here, in [`Reranker::rerank`]: grouping versions, sorting by a field,
//! facets, and any rule that moves, adds or fuses results. Scores and pruning know nothing of it, except what it tells
//! them as their [`Collector`].

mod facets;
mod grouping;
mod pins;
mod preference;
mod sorting;

use super::filters::Filters;
use super::query::Query;
use super::request::Request;
use super::results::Map;
use super::scoring::{ScoredPage, Scorer};
use super::topk::{Candidates, Collector, Rank, Threshold, smallest};
use crate::bundle::head::Head;
use crate::bundle::late::Advanced;
use crate::bundle::table::Entry;
use crate::bundle::{BlockCache, groups, keys};
use crate::error::Error;
use grouping::Groups;
use sorting::SortOrder;
use std::borrow::Cow;

pub(super) struct Reranker<'a> {
    request: &'a Request,
    filters: Filters<'a>,
    groups: Option<Groups>,
    sort_order: Option<SortOrder>,
    /// The pages in the language that the request prefers.
    preferred: Option<Entry>,
    has_words: bool,
    pages: u32,
    /// `None` if the search has no groups, no facets and no order but that of the scores.
    advanced: Option<Advanced>,
}

/// The answer to a search, but for the text of its hits.
pub(super) struct Ranked {
    /// The pages of the hits, in order.
    pub pages: Vec<u32>,
    pub total: u32,
    pub facets: Map<Map<u32>>,
    /// Whether `total` and the facets' counts are estimates.
    pub is_estimate: bool,
    pub threshold: Threshold,
}

impl<'a> Reranker<'a> {
    pub fn look_up(
        head: &Head,
        cache: &mut BlockCache,
        query: &Query,
        request: &'a Request,
        filters: Filters<'a>,
    ) -> Self {
        let prefer = request.prefer.as_ref().filter(|_| head.site.languages.len() > 1);
        let is_advanced = filters.has_groups
            || request.sort.is_some()
            || prefer.is_some()
            || head.site.has_filters
            || head.site.has_pins;
        let advanced = is_advanced.then(|| Advanced::load(cache)).flatten();
        let groups = filters.has_groups.then(|| head.lexicon().table().get(cache, groups::KEY)).flatten();
        let groups =
            groups.zip(advanced).map(|(entry, advanced)| advanced.run(|| Groups::new(&entry, head.site.pages)));
        let preferred = prefer.and_then(|tag| {
            // All languages are asked for at once, as the module that picks one comes in the same round trip.
            let languages = head.appendix().with_prefix(cache, &[keys::LANGUAGE]);
            advanced?.run(|| preference::pages_in(head, languages, tag))
        });
        let sort_order = request.sort.as_ref().and_then(|sort| SortOrder::look_up(head, cache, sort));
        Self {
            request,
            filters,
            groups,
            sort_order,
            preferred,
            has_words: query.has_words(),
            pages: head.site.pages,
            advanced,
        }
    }

    /// Fails if the request names a filter or a sort field that the site lacks.
    pub fn check(&mut self) -> Result<(), Error> {
        self.filters.check()?;
        match (&self.request.sort, &self.sort_order) {
            (Some(sort), None) => Err(Error::UnknownSort(sort.field.clone())),
            _ => Ok(()),
        }
    }

    pub fn rerank(&self, scorer: &Scorer, candidates: &mut Candidates, pinned: &[u32]) -> Ranked {
        let (threshold, mut results) = self.results(scorer, &candidates.scored);
        let take_pinned = |advanced: Advanced| advanced.run(|| self.take_pinned(pinned, &mut results, candidates));
        let pinned = self.advanced.map(take_pinned).unwrap_or_default();

        // Results that were not looked for are taken to be like those that were.
        let found = results.len() + candidates.counted.len();
        let scale = 1.0 + candidates.estimated_more.map_or(0.0, |more| f64::from(more) / found as f64);
        let scaled = |count: usize| (count as f64 * scale + 0.5) as u32;
        let facets = self.advanced.map(|advanced| advanced.run(|| self.facets(&threshold, candidates, &scaled)));

        results.retain(|rank| self.filters.passes(rank.page()));
        let mut total =
            scaled(results.len() + candidates.counted.iter().filter(|&&page| self.filters.passes(page)).count());
        // An empty query finds nothing, but its facets tell what there is to choose from.
        if !self.has_words && !self.is_listing() {
            (results, total) = (Vec::new(), 0);
        }
        let mut pages = self.first_pages(pinned, &results);
        let pages = pages.split_off(self.request.offset.min(pages.len()));
        let is_estimate = candidates.estimated_more.is_some();
        Ranked { pages, total, facets: Map(facets.unwrap_or_default()), is_estimate, threshold }
    }

    /// The results in their final order, up to the last hit.
    fn first_pages(&self, mut pinned: Vec<u32>, results: &[Rank]) -> Vec<u32> {
        let by_score = || smallest(results, self.depth()).iter().map(|rank| rank.page()).collect();
        let Some(advanced) = self.advanced else { return by_score() };
        advanced.run(move || {
            pinned.append(&mut match (&self.sort_order, &self.preferred) {
                (Some(order), _) => order.first(results, self.depth()),
                (None, Some(preferred)) => preference::first(preferred, results, self.depth()),
                (None, None) => by_score(),
            });
            pinned.truncate(self.depth());
            pinned
        })
    }

    /// Whether a search without words has something to list.
    fn is_listing(&self) -> bool {
        self.filters.is_set() || self.request.sort.is_some()
    }
}

impl Collector for Reranker<'_> {
    fn filters(&self) -> &Filters<'_> {
        &self.filters
    }

    fn depth(&self) -> usize {
        self.request.offset.saturating_add(self.request.limit)
    }

    /// A page with a low score may still be the version that stands for its group.
    fn needs_all_results(&self) -> bool {
        self.sort_order.is_some() || self.preferred.is_some() || self.groups.is_some()
    }

    fn lists_all_pages(&self) -> bool {
        !self.has_words && (self.is_listing() || !self.filters.facet_values.is_empty())
    }

    /// The threshold is that of the whole site, whatever the scope and the filters are. So they can only take results away.
    fn results(&self, scorer: &Scorer, pages: &[ScoredPage]) -> (Threshold, Vec<Rank>) {
        let one_of_each_group = |preference: &dyn Fn(u32) -> u8| match self.groups.as_ref().zip(self.advanced) {
            Some((groups, advanced)) => Cow::Owned(advanced.run(|| groups.representatives(pages, preference))),
            None => Cow::Borrowed(pages),
        };
        // By score, partial matches stay behind the good ones. By another field they would be mixed in.
        let threshold = Threshold::new(scorer, &one_of_each_group(&|_| 0), self.sort_order.is_some());
        let filters = &self.filters;
        let shown = one_of_each_group(&|page| u8::from(filters.is_in_scope(page)) + u8::from(filters.passes(page)));
        let in_scope = shown.iter().filter(|page| filters.is_in_scope(page.page));
        (threshold, in_scope.filter_map(|page| threshold.admit(page)).collect())
    }
}
