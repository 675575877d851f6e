//! Which pages a search may give, whatever their text.
//!
//! `site:`, the category and the language set the *scope*. A page outside it counts for nothing. A page that fails a filter
//! still counts in that filter's facet, which tells what choosing another value would give.

use super::conditions::{self, in_any};
use super::query::Query;
use super::request::Request;
use crate::bundle::head::{Head, Site};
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

/// Gives `narrow` each part of the scope: the keys of some sets of pages, and whether a page must be in none or in any of them.
pub(super) fn for_each_scope(
    head: &Head,
    query: &Query,
    request: &Request,
    narrow: &mut dyn FnMut(Vec<Vec<u8>>, bool),
) {
    for is_excluded in [false, true] {
        let sites = query.sites.iter().filter(|site| site.is_excluded == is_excluded);
        let keys: Vec<_> = sites.map(|site| keys::key(keys::SITE, site_name(&site.place).as_bytes())).collect();
        if !keys.is_empty() {
            narrow(keys, is_excluded);
        }
    }
    if let Some(category) = &request.category {
        narrow(vec![keys::key(keys::CATEGORY, category.as_bytes())], false);
    }
    if let Some(tag) = &request.language {
        narrow(vec![language_key(head, tag)], false);
    }
}

/// See [`Filters::has_groups`]. A copy matters only when the page that it copies may be out of scope.
#[inline(always)]
pub(super) fn has_groups(site: &Site, is_scoped: bool) -> bool {
    site.has_versions || (is_scoped && site.copies > 0)
}

impl<'a> Filters<'a> {
    pub fn look_up(head: &Head, cache: &mut BlockCache, query: &Query, request: &'a Request) -> Self {
        let site = &head.site;
        let is_scoped = request.category.is_some() || request.language.is_some() || !query.sites.is_empty();
        let has_groups = has_groups(site, is_scoped);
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
        self.statuses = vec![Status::Passes; head.site.pages as usize];
        for_each_scope(head, query, self.request, &mut |keys, is_excluded| {
            let sets: Vec<_> = keys.iter().map(|key| head.appendix().get(cache, key)).collect();
            self.fail(&in_any(&sets, head.site.pages), is_excluded, Status::OutOfScope);
        });
    }

    fn apply_filters(&mut self, head: &Head, cache: &mut BlockCache) {
        let facet_values = std::mem::take(&mut self.facet_values);
        self.error =
            conditions::for_each(head, cache, self.request, &facet_values, &mut |name, is_firm, pages: Vec<bool>| {
                self.fail(&pages, false, if is_firm { Status::FailsSeveral } else { self.fails_only(name) })
            });
        self.facet_values = facet_values;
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
