//! Which pages a search may give, whatever their text.
//!
//! `site:`, the category and the language set the *scope*. A page outside it counts for nothing. A page that fails a filter
//! still counts in that filter's facet, which tells what choosing another value would give.

use super::conditions::{Conditions, Path, branches, in_any};
use super::query::Query;
use super::request::{ALL, NONE, NOT, Request};
use crate::bundle::head::Head;
use crate::bundle::late::{Advanced, Filtering};
use crate::bundle::long_lists::BUCKET_PAGES;
use crate::bundle::table::Entry;
use crate::bundle::{BlockCache, keys};
use crate::error::Error;
use crate::text::{chinese_variant, platform};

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
/// language of the site. A site with both ways to write Chinese has a name for each.
pub(super) fn language_key(head: &Head, tag: &str) -> Vec<u8> {
    let mut tag: Vec<u8> =
        tag.bytes().map(|byte| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() }).collect();
    let is_known = |tag: &[u8]| head.site.languages.iter().any(|language| language.as_bytes() == tag);
    if let Some(variant) = str::from_utf8(&tag).ok().and_then(chinese_variant).filter(|it| is_known(it.as_bytes())) {
        tag = variant.into();
    }
    while !is_known(&tag)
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
            // Both modules at once, in one round trip.
            let filtering = (!request.filters.is_empty()).then(|| Filtering::load(cache)).flatten();
            Advanced::with(cache, |cache| {
                filters.find_statuses(head, cache, query);
                filtering.map(|filtering| filtering.run(|| filters.apply_filters(head, cache)))
            });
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
                self.narrow(&sets, is_excluded);
            }
        }
        if let Some(category) = &request.category {
            self.narrow(&[entry(keys::CATEGORY, category)], false);
        }
        if let Some(tag) = &request.language {
            self.narrow(&[head.appendix().get(cache, &language_key(head, tag))], false);
        }
    }

    fn apply_filters(&mut self, head: &Head, cache: &mut BlockCache) {
        let facet_values = std::mem::take(&mut self.facet_values);
        let is_facet = &|name: &str| facet_values.iter().any(|entry| name_and_value(entry).0 == name);
        let mut conditions = Conditions { head, cache, is_facet, error: None };
        // `all` and `not` hold whatever else is chosen, so the field's own facet obeys them too.
        let is_firm = |path: &Path| path.len() > 2 && matches!(path[1].as_str(), ALL | NONE | NOT);
        let paths: Vec<Path> = self.request.filters.iter().map(Vec::as_slice).collect();
        for (name, _) in branches(&paths) {
            let name = name.unwrap_or_default();
            let is_field = is_facet(name);
            for (firm, failure) in [(false, self.fails_only(name)), (true, Status::FailsSeveral)] {
                let own = paths.iter().filter(|path| path[0] == name && (is_field && is_firm(path)) == firm);
                let own: Vec<Path> = own.map(|path| &path[1..]).collect();
                if !own.is_empty() {
                    self.fail(&conditions.pages(None, name, &own), false, failure);
                }
            }
        }
        self.error = conditions.error;
        self.facet_values = facet_values;
    }

    /// Takes out of scope the pages that are in none of the `sets`, or with `is_excluded` those that are in any.
    fn narrow(&mut self, sets: &[Option<Entry>], is_excluded: bool) {
        self.fail(&in_any(sets, self.statuses.len() as u32), is_excluded, Status::OutOfScope);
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
        let index = self.request.filters.iter().position(|path| path[0] == name);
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
