//! Narrows and orders results by what is not text: filters and their facets, `site:`,
//! category, language and sort fields.

use super::grouping::Groups;
use super::query::Query;
use super::rank::{Ranked, Scored, smallest};
use super::request::{Map, Request};
use crate::bundle::head::Head;
use crate::bundle::long_lists::ZONE_PAGES;
use crate::bundle::table::Entry;
use crate::bundle::{Cache, groups, keys, postings};
use crate::text::platform;
use crate::{Error, Extras};

/// A page's standing is one of these, or one more than the index in the request of the only filter that it fails.
const PASSES: u32 = 0;
const FAILS_SEVERAL: u32 = u32::MAX - 1;
/// Outside the category, the language or the sites.
const OUT_OF_SCOPE: u32 = u32::MAX;

pub(super) struct Filters<'a> {
    request: &'a Request,
    /// One entry for each value of each filter, in the order of the names.
    values: Vec<Entry>,
    /// For each page. Empty when nothing narrows the search.
    standings: Vec<u32>,
    sort_column: Option<Entry>,
    groups: Option<Groups>,
    pages: u32,
    /// The pages from this one on are copies that the search need not look at.
    end: u32,
    unknown_filter: Option<&'a str>,
    /// None when the site has no filters and the search asks for nothing of this.
    extras: Option<Extras>,
}

fn name_and_value(entry: &Entry) -> (&str, &str) {
    let mut parts = entry.plain().split(|&byte| byte == 0).map(|part| str::from_utf8(part).unwrap_or_default());
    (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
}

/// How `site:` and the builder both spell a host or a folder: `example.org/docs`.
pub fn site_name(place: &str) -> String {
    let place = ["https://", "http://"].iter().find_map(|scheme| place.strip_prefix(scheme)).unwrap_or(place);
    let place: String = place.chars().map(|c| if c == '\\' { '/' } else { c }).collect();
    platform::lowercase(place.trim_matches('/'))
}

impl<'a> Filters<'a> {
    pub fn look_up(head: &Head, cache: &mut Cache, query: &Query, request: &'a Request) -> Self {
        let is_named = |name: &Option<String>| name.as_ref().is_some_and(|name| !name.is_empty());
        let site = &head.site;
        let is_scoped = is_named(&request.category) || is_named(&request.language) || !query.sites.is_empty();
        let is_needed =
            site.has_filters || site.has_versions || is_scoped || request.sort.is_some() || !request.filters.is_empty();
        let extras = is_needed.then(|| cache.extras()).flatten();
        // Here, so that they come in one round trip with the extras.
        let values =
            if head.site.has_filters { head.lexicon.table.with_prefix(cache, &[keys::FILTER]) } else { Vec::new() };
        let has_groups = site.has_versions || (is_scoped && site.copies > 0);
        let groups = has_groups.then(|| head.lexicon.table.get(cache, groups::KEY)).flatten();
        let mut filters = Self {
            request,
            values,
            standings: Vec::new(),
            sort_column: None,
            groups: None,
            pages: site.pages,
            end: site.pages.saturating_sub(if has_groups { 0 } else { site.copies }),
            unknown_filter: None,
            extras,
        };
        if let Some(extras) = extras {
            extras.run(|| {
                filters.groups = groups.map(|entry| Groups::new(&entry, site.pages));
                filters.rate_pages(head, cache, query);
            });
        }
        filters
    }

    fn rate_pages(&mut self, head: &Head, cache: &mut Cache, query: &Query) {
        let (request, pages) = (self.request, head.site.pages as usize);
        let mut entry = |kind: u8, name: &str| head.appendix.get(cache, &keys::key(kind, name.as_bytes()));
        self.sort_column = request.sort.as_ref().and_then(|sort| entry(keys::SORT, &sort.field));

        for is_excluded in [false, true] {
            let sites = query.sites.iter().filter(|site| site.1 == is_excluded);
            let sets: Vec<_> = sites.map(|(place, _)| entry(keys::SITE, &site_name(place))).collect();
            if !sets.is_empty() {
                self.narrow(pages, &sets, is_excluded, OUT_OF_SCOPE);
            }
        }
        for (kind, name) in [(keys::CATEGORY, &request.category), (keys::LANGUAGE, &request.language)] {
            if let Some(name) = name.as_ref().filter(|name| !name.is_empty()) {
                self.narrow(pages, &[entry(kind, name)], false, OUT_OF_SCOPE);
            }
        }
        for (standing, (name, _)) in (1..).zip(&request.filters) {
            if self.standing_for(name) != standing {
                continue;
            }
            let is_facet = self.values.iter().any(|entry| name_and_value(entry).0 == name);
            let table = if is_facet { &head.lexicon.table } else { &head.appendix };
            if !is_facet && table.get(cache, &keys::filter(name, "")).is_none() {
                self.unknown_filter = Some(name);
            }
            let chosen = request.filters.iter().filter(|filter| filter.0 == *name);
            let sets: Vec<_> = chosen.map(|(_, value)| table.get(cache, &keys::filter(name, value))).collect();
            self.narrow(pages, &sets, false, standing);
        }
    }

    /// Fails if the request names a filter that the site lacks.
    pub fn check(&self) -> Result<(), Error> {
        self.unknown_filter.map_or(Ok(()), |name| Err(Error::UnknownFilter(name.into())))
    }

    /// One of `pages` for each group of versions and copies. `None` if the search has no groups.
    pub fn one_of_each_group(&self, pages: &[Scored]) -> Option<Vec<Scored>> {
        let (groups, extras) = self.groups.as_ref().zip(self.extras)?;
        Some(extras.run(|| groups.best(pages, |page| self.passes(page))))
    }

    /// Gives `standing` to the pages that are in none of the sets, or with `is_excluded` in any.
    #[inline(never)]
    fn narrow(&mut self, pages: usize, sets: &[Option<Entry>], is_excluded: bool, standing: u32) {
        let mut is_held = vec![false; pages];
        for page in sets.iter().flatten().flat_map(|set| postings::read_pages(set.bits())) {
            is_held.get_mut(page as usize).into_iter().for_each(|is_held| *is_held = true);
        }
        self.standings.resize(pages, PASSES);
        for (own, _) in self.standings.iter_mut().zip(is_held).filter(|(_, is_held)| *is_held == is_excluded) {
            *own = if *own == PASSES { standing } else { standing.max(*own).max(FAILS_SEVERAL) };
        }
    }

    /// The standing of a page that fails only the filter `name`.
    fn standing_for(&self, name: &str) -> u32 {
        self.request.filters.iter().position(|filter| filter.0 == name).map_or(PASSES, |index| index as u32 + 1)
    }

    #[inline(always)]
    fn standing(&self, page: u32) -> u32 {
        if (page as usize) < self.standings.len() { self.standings[page as usize] } else { PASSES }
    }

    /// Whether there is something to list even without words.
    pub fn is_set(&self) -> bool {
        !self.standings.is_empty() || self.request.sort.is_some()
    }

    /// Whether a page with any score may be among the first hits, or decide which version of a page is.
    pub fn needs_all_results(&self) -> bool {
        self.request.sort.is_some() || self.groups.is_some()
    }

    #[inline(always)]
    pub fn is_in_scope(&self, page: u32) -> bool {
        page < self.end && self.standing(page) != OUT_OF_SCOPE
    }

    #[inline(always)]
    pub fn passes(&self, page: u32) -> bool {
        self.standing(page) == PASSES
    }

    /// How many pages are in scope in each zone.
    pub fn count_by_zone(&self) -> Vec<u32> {
        let mut counts = vec![ZONE_PAGES; (self.end / ZONE_PAGES) as usize];
        counts.push(self.end % ZONE_PAGES);
        for (page, _) in
            self.standings.iter().take(self.end as usize).enumerate().filter(|(_, standing)| **standing == OUT_OF_SCOPE)
        {
            counts[page / ZONE_PAGES as usize] -= 1;
        }
        counts
    }

    /// Counts the facets of the results in scope, and multiplies the counts by `scale`. A filter's own
    /// choice is left out of its counts, so that they tell what choosing another value would give.
    pub fn facets(&self, results: [&[Ranked]; 2], scale: f64) -> Map<Map<u32>> {
        Map(self.extras.map(|extras| extras.run(|| self.count_facets(results, scale))).unwrap_or_default())
    }

    fn count_facets(&self, results: [&[Ranked]; 2], scale: f64) -> Vec<(String, Map<u32>)> {
        let mut facets: Vec<(String, Map<u32>)> = Vec::new();
        let mut is_result = vec![false; if self.values.is_empty() { 0 } else { self.pages as usize }];
        for &result in results.into_iter().flatten().filter(|_| !self.values.is_empty()) {
            is_result.get_mut(result as u32 as usize).into_iter().for_each(|is_result| *is_result = true);
        }
        for entry in &self.values {
            let (name, value) = name_and_value(entry);
            let own = self.standing_for(name);
            let mut pages = postings::read_pages(entry.bits());
            pages.retain(|&page| {
                is_result.get(page as usize) == Some(&true) && [PASSES, own].contains(&self.standing(page))
            });
            let count = self.groups.as_ref().map_or(pages.len(), |groups| groups.count(&pages));
            if facets.last().is_none_or(|facet| facet.0 != name) {
                facets.push((name.into(), Map(Vec::new())));
            }
            if let Some(facet) = facets.last_mut().filter(|_| count > 0) {
                facet.1.0.push((value.into(), (count as f64 * scale + 0.5) as u32));
            }
        }
        facets
    }

    /// The first `count` pages, by score or by the sort field. Pages without that field come last.
    pub fn first(&self, ranked: &[Ranked], count: usize) -> Result<Vec<u32>, Error> {
        let sorted =
            |keys: &[u64], count| -> Vec<u32> { smallest(keys, count).iter().map(|&key| key as u32).collect() };
        let pages = sorted(ranked, if self.request.sort.is_some() { usize::MAX } else { count });
        let Some((sort, extras)) = self.request.sort.as_ref().zip(self.extras) else { return Ok(pages) };
        extras.run(|| {
            let column = self.sort_column.as_ref().ok_or_else(|| Error::UnknownSort(sort.field.clone()))?;
            let key = |(place, &page): (usize, &u32)| {
                let rank = keys::read_sparse_column(column.bits(), page, self.pages);
                u64::from(if sort.descending { !rank } else { rank.wrapping_sub(1) }) << 32 | place as u64
            };
            Ok(sorted(&pages.iter().enumerate().map(key).collect::<Vec<_>>(), count)
                .iter()
                .map(|&place| pages[place as usize])
                .collect())
        })
    }
}
