//! Which pages a search may give, whatever their text.
//!
//! `site:`, the category and the language set the *scope*. A page outside it counts for nothing. A page that fails a filter
//! still counts in that filter's facet, which tells what choosing another value would give.

use super::query::Query;
use super::range;
use super::request::{Filter, Request};
use crate::bundle::head::Head;
use crate::bundle::late::Advanced;
use crate::bundle::long_lists::BUCKET_PAGES;
use crate::bundle::table::Entry;
use crate::bundle::{BlockCache, keys, postings};
use crate::error::Error;
use crate::text::platform;

/// How a page fares with the scope and the filters.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Status {
    Passes,
    /// It fails the filter that has this index in the request, and no other.
    FailsOnly(u16),
    FailsSeveral,
    OutOfScope,
}

pub(super) struct Filters<'a> {
    request: &'a Request,
    /// One entry for each value of each facet, in the order of the names.
    pub facet_values: Vec<Entry>,
    /// For each page. Empty when nothing narrows the search.
    statuses: Vec<Status>,
    /// Whether a page may be a result together with its other versions or its copies, so that results must be grouped.
    pub has_groups: bool,
    /// The pages from this one on are copies that the search need not look at.
    pub end: u32,
    /// Of a filter that the site lacks, or that is not understood.
    error: Option<Error>,
}

/// The name of the facet and the value that one of [`Filters::facet_values`] stands for.
pub(super) fn name_and_value(entry: &Entry) -> (&str, &str) {
    let mut parts = entry.plain().split(|&byte| byte == 0).map(|part| str::from_utf8(part).unwrap_or_default());
    (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
}

/// How `site:` and the builder both spell a host or a folder: `example.org/docs`.
pub fn site_name(place: &str) -> String {
    let place = ["https://", "http://"].iter().find_map(|scheme| place.strip_prefix(scheme)).unwrap_or(place);
    let place: String = place.chars().map(|c| if c == '\\' { '/' } else { c }).collect();
    platform::lowercase(place.trim_matches('/'))
}

/// The key of the pages in a language, by the lookup of RFC 4647: `zh-Hant-TW` loses subtags from its end until it is a
/// language of the site.
pub(super) fn language_key(head: &Head, tag: &str) -> Vec<u8> {
    let mut tag: Vec<u8> =
        tag.bytes().map(|byte| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() }).collect();
    while !head.site.languages.iter().any(|language| language.as_bytes() == tag)
        && let Some(at) = tag.iter().rposition(|&byte| byte == b'-')
    {
        tag.truncate(at);
    }
    keys::key(keys::LANGUAGE, &tag)
}

impl<'a> Filters<'a> {
    pub fn look_up(head: &Head, cache: &mut BlockCache, query: &Query, request: &'a Request) -> Self {
        let site = &head.site;
        let is_scoped = request.category.is_some() || request.language.is_some() || !query.sites.is_empty();
        // A copy matters only when the page that it copies may be out of scope.
        let has_groups = site.has_versions || (is_scoped && site.copies > 0);
        let facet_values =
            if site.has_filters { head.lexicon().table().with_prefix(cache, &[keys::FILTER]) } else { Vec::new() };
        let end = site.pages.saturating_sub(if has_groups { 0 } else { site.copies });
        let mut filters = Self { request, facet_values, statuses: Vec::new(), has_groups, end, error: None };
        if is_scoped || !request.filters.is_empty() {
            Advanced::with(cache, |cache| filters.find_statuses(head, cache, query));
        }
        filters
    }

    fn find_statuses(&mut self, head: &Head, cache: &mut BlockCache, query: &Query) {
        let request = self.request;
        self.statuses = vec![Status::Passes; head.site.pages as usize];
        let mut entry = |kind: u8, name: &str| head.appendix().get(cache, &keys::key(kind, name.as_bytes()));
        for is_excluded in [false, true] {
            let sites = query.sites.iter().filter(|site| site.is_excluded == is_excluded);
            let sets: Vec<_> = sites.map(|site| entry(keys::SITE, &site_name(&site.place))).collect();
            if !sets.is_empty() {
                self.narrow(&sets, is_excluded, Status::OutOfScope);
            }
        }
        if let Some(category) = &request.category {
            self.narrow(&[entry(keys::CATEGORY, category)], false, Status::OutOfScope);
        }
        if let Some(tag) = &request.language {
            self.narrow(&[head.appendix().get(cache, &language_key(head, tag))], false, Status::OutOfScope);
        }
        for filter in &request.filters {
            if let Err(error) = self.apply(head, cache, filter) {
                self.error = Some(error);
            }
        }
    }

    fn apply(&mut self, head: &Head, cache: &mut BlockCache, filter: &Filter) -> Result<(), Error> {
        let failure = self.fails_only(&filter.name);
        if !filter.operator.is_empty() {
            self.fail(&range::pages_within(head, cache, filter)?, false, failure);
            return Ok(());
        }
        let is_facet = self.facet_values.iter().any(|entry| name_and_value(entry).0 == filter.name);
        let table = if is_facet { head.lexicon().table() } else { head.appendix() };
        let is_known = is_facet || table.get(cache, &keys::filter(&filter.name, "")).is_some();
        let sets: Vec<_> =
            filter.values.iter().map(|value| table.get(cache, &keys::filter(&filter.name, value))).collect();
        self.narrow(&sets, false, failure);
        if is_known { Ok(()) } else { Err(Error::UnknownFilter(filter.name.clone())) }
    }

    /// Fails the pages that are in none of the `sets`, or with `is_excluded` those that are in any.
    #[inline(never)]
    fn narrow(&mut self, sets: &[Option<Entry>], is_excluded: bool, failure: Status) {
        let mut is_in_sets = vec![false; self.statuses.len()];
        for page in sets.iter().flatten().flat_map(|set| postings::read_pages(set.bits())) {
            is_in_sets.get_mut(page as usize).into_iter().for_each(|is_in| *is_in = true);
        }
        self.fail(&is_in_sets, is_excluded, failure);
    }

    /// Fails each page whose flag is `failing`.
    fn fail(&mut self, flags: &[bool], failing: bool, failure: Status) {
        for (status, _) in self.statuses.iter_mut().zip(flags).filter(|(_, flag)| **flag == failing) {
            *status = match (*status, failure) {
                (Status::OutOfScope, _) | (_, Status::OutOfScope) => Status::OutOfScope,
                (earlier, _) if earlier == Status::Passes || earlier == failure => failure,
                _ => Status::FailsSeveral,
            };
        }
    }

    /// Fails if the request has a filter that cannot be applied.
    pub fn check(&mut self) -> Result<(), Error> {
        self.error.take().map_or(Ok(()), Err)
    }

    /// The status of a page that fails the filter `name` and no other. If that is not set, no page fails it.
    pub fn fails_only(&self, name: &str) -> Status {
        let index = self.request.filters.iter().position(|filter| filter.name == name);
        index.map_or(Status::Passes, |index| index.try_into().map_or(Status::FailsSeveral, Status::FailsOnly))
    }

    #[inline(always)]
    pub fn status(&self, page: u32) -> Status {
        if (page as usize) < self.statuses.len() { self.statuses[page as usize] } else { Status::Passes }
    }

    /// Whether the request has a scope or a filter.
    pub fn is_set(&self) -> bool {
        !self.statuses.is_empty()
    }

    #[inline(always)]
    pub fn is_in_scope(&self, page: u32) -> bool {
        page < self.end && !matches!(self.status(page), Status::OutOfScope)
    }

    #[inline(always)]
    pub fn passes(&self, page: u32) -> bool {
        matches!(self.status(page), Status::Passes)
    }

    /// How many pages of each bucket are in scope.
    pub fn count_by_bucket(&self) -> Vec<u32> {
        let mut counts = vec![BUCKET_PAGES; (self.end / BUCKET_PAGES) as usize];
        counts.push(self.end % BUCKET_PAGES);
        for (page, status) in self.statuses.iter().take(self.end as usize).enumerate() {
            counts[page / BUCKET_PAGES as usize] -= u32::from(matches!(status, Status::OutOfScope));
        }
        counts
    }
}
