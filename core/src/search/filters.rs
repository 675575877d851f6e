//! Narrows and orders results by what is not text: filters and their facets, `site:`,
//! category, language and sort fields.

use super::query::Query;
use super::rank::{Ranked, smallest};
use super::request::{Map, Request};
use crate::Error;
use crate::bundle::head::Head;
use crate::bundle::table::Entry;
use crate::bundle::{Cache, keys, postings};
use crate::text::platform;

pub(super) struct Filters<'a> {
    request: &'a Request,
    /// One entry for each value of each filter, in the order of the names.
    values: Vec<Entry>,
    /// The pages of each `site:`, and whether they are excluded.
    sites: Vec<(Vec<u32>, bool)>,
    /// The pages of the chosen category and language.
    scopes: Vec<Vec<u32>>,
    sort_column: Option<Entry>,
}

fn name_and_value(entry: &Entry) -> (&str, &str) {
    let mut parts = entry.plain().split(|&byte| byte == 0).map(|part| str::from_utf8(part).unwrap_or_default());
    (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
}

/// How `site:` and the builder both spell a host or a folder: `example.org/docs`.
pub fn site_name(place: &str) -> String {
    let place = ["https://", "http://"].iter().find_map(|scheme| place.strip_prefix(scheme)).unwrap_or(place);
    platform::lowercase(place.trim_matches('/'))
}

impl<'a> Filters<'a> {
    pub fn look_up(head: &Head, cache: &mut Cache, query: &Query, request: &'a Request) -> Self {
        let values =
            if head.site.has_filters { head.lexicon.table.with_prefix(cache, &[keys::FILTER]) } else { Vec::new() };
        let mut pages = |kind: u8, name: &str| {
            let entry = head.appendix.get(cache, &keys::key(kind, name.as_bytes()));
            entry.map(|entry| postings::read_pages(entry.bits())).unwrap_or_default()
        };
        let sites = query
            .sites
            .iter()
            .map(|(place, is_excluded)| (pages(keys::SITE, &site_name(place)), *is_excluded))
            .collect();
        let scopes = [(keys::CATEGORY, &request.category), (keys::LANGUAGE, &request.language)];
        let scopes = scopes
            .iter()
            .filter_map(|(kind, name)| Some(pages(*kind, name.as_ref().filter(|name| !name.is_empty())?)))
            .collect();
        let sort_column = request
            .sort
            .as_ref()
            .and_then(|sort| head.appendix.get(cache, &keys::key(keys::SORT, sort.field.as_bytes())));
        Self { request, values, sites, scopes, sort_column }
    }

    /// Whether there is something to list even without words.
    pub fn is_set(&self) -> bool {
        !(self.request.filters.is_empty()
            && self.sites.is_empty()
            && self.scopes.is_empty()
            && self.request.sort.is_none())
    }

    /// Whether a page is in the scopes, in one of the named sites and in none of the excluded ones.
    pub fn is_in_scope(&self, page: u32) -> bool {
        let holds =
            |excluded: bool| self.sites.iter().any(|site| site.1 == excluded && site.0.binary_search(&page).is_ok());
        self.scopes.iter().all(|pages| pages.binary_search(&page).is_ok())
            && !holds(true)
            && (holds(false) || self.sites.iter().all(|site| site.1))
    }

    /// Keeps the pages that pass the filters, and counts the facets. A filter's own choice is left
    /// out of its counts, so that they tell what choosing another value would give.
    pub fn apply(&self, ranked: &mut Vec<Ranked>, pages: u32) -> Map<Map<u32>> {
        let mut facets: Vec<(String, Map<u32>)> = Vec::new();
        if self.values.is_empty() && self.request.filters.is_empty() {
            return Map(facets);
        }
        // For each page, the index in the request of the one filter that it fails.
        const PASSES: usize = usize::MAX;
        const OUT: usize = usize::MAX - 1;
        let mut failed = vec![OUT; pages as usize];
        ranked
            .iter()
            .for_each(|entry| failed.get_mut(entry.page() as usize).into_iter().for_each(|state| *state = PASSES));
        let index_of = |name: &str| self.request.filters.iter().position(|filter| filter.0 == name);
        for (index, (name, _)) in
            self.request.filters.iter().enumerate().filter(|(index, filter)| index_of(&filter.0) == Some(*index))
        {
            let mut has_value = vec![false; failed.len()];
            for entry in &self.values {
                let (its_name, value) = name_and_value(entry);
                if its_name == name && self.request.filters.iter().any(|filter| filter.0 == *name && filter.1 == value)
                {
                    for page in postings::read_pages(entry.bits()) {
                        has_value.get_mut(page as usize).into_iter().for_each(|has| *has = true);
                    }
                }
            }
            for (state, _) in failed.iter_mut().zip(has_value).filter(|(_, has)| !has) {
                *state = if *state == PASSES { index } else { OUT };
            }
        }
        ranked.retain(|entry| failed.get(entry.page() as usize) == Some(&PASSES));

        for entry in &self.values {
            let (name, value) = name_and_value(entry);
            let own = index_of(name).unwrap_or(PASSES);
            let counts =
                |page: &&u32| failed.get(**page as usize).is_some_and(|&state| state == PASSES || state == own);
            let count = postings::read_pages(entry.bits()).iter().filter(counts).count() as u32;
            if facets.last().is_none_or(|facet| facet.0 != name) {
                facets.push((name.into(), Map(Vec::new())));
            }
            if let Some(facet) = facets.last_mut().filter(|_| count > 0) {
                facet.1.0.push((value.into(), count));
            }
        }
        Map(facets)
    }

    /// The first `count` pages, by score or by the sort field. Pages without that field come last.
    pub fn first(&self, ranked: &[Ranked], count: usize) -> Result<Vec<u32>, Error> {
        let sorted =
            |keys: Vec<u64>, count| -> Vec<u32> { smallest(&keys, count).iter().map(|&key| key as u32).collect() };
        let pages = sorted(
            ranked.iter().map(|entry| entry.0).collect(),
            if self.request.sort.is_some() { usize::MAX } else { count },
        );
        let Some(sort) = &self.request.sort else { return Ok(pages) };
        let column = self.sort_column.as_ref().ok_or_else(|| Error::UnknownSort(sort.field.clone()))?;
        let key = |(place, &page): (usize, &u32)| {
            let rank = keys::read_column(column.bits(), page);
            u64::from(if sort.descending { !rank } else { rank.wrapping_sub(1) }) << 32 | place as u64
        };
        Ok(sorted(pages.iter().enumerate().map(key).collect(), count)
            .iter()
            .map(|&place| pages[place as usize])
            .collect())
    }
}
