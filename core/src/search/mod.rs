//! Search, for the browser, the CLI and the server alike.
//!
//! It does no I/O. When it lacks blocks it stops and names them; the caller supplies them and
//! searches again. A search from a cold start stops twice: for postings, and for passages.

mod browse;
mod correction;
mod evidence;
mod excerpt;
mod filters;
mod glossary;
mod hit;
mod lookup;
mod marks;
mod plan;
mod proximity;
mod query;
mod rank;
mod ranking;
mod request;
mod score;
mod span;

pub use browse::Listing;
pub use filters::site_name;
pub use glossary::is_glossary_unit;
pub use ranking::{Ranking, Weights, power};
pub use request::{Hit, Map, Request, Results, Sort, Spot};

use crate::Error;
use crate::bundle::head::{Head, Site};
use crate::bundle::{Address, Cache};
use evidence::Case;
use filters::Filters;
use plan::Plan;
use query::Query;
use rank::Ranks;
use score::Scorer;
use std::ops::Range;

const MAX_QUERY_CHARS: usize = 2000;

/// Why a search gave no results yet.
#[derive(Debug)]
pub enum Stop {
    /// Put these blocks in the cache and search again.
    Need(Vec<Address>),
    Failed(Error),
}

pub struct Index {
    pub head: Head,
    pub cache: Cache,
}

impl Index {
    /// Opens a bundle from its head block.
    pub fn open(address: Address, head: &[u8]) -> Result<Self, Error> {
        let head = Head::read(address, head).ok_or(Error::Damaged(address.file))?;
        Ok(Self { head, cache: Cache::default() })
    }

    pub fn site(&self) -> &Site {
        &self.head.site
    }

    /// Where the blocks of each part of the bundle lie.
    pub fn blocks(&mut self) -> Result<Vec<Vec<Address>>, Stop> {
        let mut parts = Vec::new();
        for directory in self.head.directories() {
            let mut addresses = Vec::new();
            directory.collect_addresses(&mut self.cache, &mut addresses);
            parts.push(addresses);
        }
        self.cache.ready().map(|()| parts)
    }

    /// Lists the category at `path`, with the `wanted` ones of its own pages.
    pub fn browse(&mut self, path: &str, wanted: Range<usize>, root_url: &str) -> Result<Listing, Stop> {
        browse::browse(&self.head, &mut self.cache, path, wanted, root_url)
    }

    pub fn search(&mut self, request: &Request) -> Result<Results, Stop> {
        let Self { head, cache } = self;
        if request.query.chars().nth(MAX_QUERY_CHARS).is_some() {
            return Err(Stop::Failed(Error::QueryTooLong));
        }
        let mut query = Query::parse(&request.query);
        query.take_flags_as_text(head, cache);
        let mut plan = Plan::look_up(head, cache, &query);
        let filters = Filters::look_up(head, cache, &query, request);
        let pageranks = ranking::look_up_pageranks(head, cache, request.explain);
        cache.ready()?;

        let correction = correction::correct(cache, &query, &plan);
        cache.ready()?;
        if let Some(corrected) = &correction {
            query = Query::parse(corrected);
            query.take_flags_as_text(head, cache);
            plan = Plan::look_up(head, cache, &query);
            cache.ready()?;
        }

        let restrictions = plan.restrictions();
        let allows = |page| filters.is_in_scope(page) && restrictions.allow(page);
        let scorer = Scorer { site: &head.site, case: Case::new(&plan), pageranks };
        let has_words = !query.groups.is_empty();
        let mut ranks = if has_words {
            rank::rank(&scorer, &allows)
        } else {
            // An empty query finds nothing, but its facets tell what there is to choose from.
            Ranks::unscored(
                (0..if filters.is_set() || head.site.has_filters { head.site.pages } else { 0 })
                    .filter(|&page| allows(page)),
            )
        };
        let facets = filters.apply(&mut ranks.results, head.site.pages);
        if !has_words && !filters.is_set() {
            ranks.results.clear();
        }

        let pages =
            filters.first(&ranks.results, request.offset.saturating_add(request.limit)).map_err(Stop::Failed)?;
        let passages: Vec<_> = pages
            .iter()
            .skip(request.offset)
            .map(|&page| hit::look_up(head, cache, request, &scorer.case, page))
            .collect();
        cache.ready()?;
        let hits = passages.iter().filter_map(|found| hit::make(head, request, &scorer, &ranks, found)).collect();
        Ok(Results { total: ranks.results.len() as u32, hits, correction, facets })
    }
}
