//! Search, for the browser, the CLI and the server alike.
//!
//! It does no I/O. When it lacks blocks it stops and names them; the caller supplies them and
//! searches again. A search from a cold start stops twice: for postings, and for passages.

mod excerpt;
mod filters;
mod hit;
mod lookup;
mod plan;
mod proximity;
mod query;
mod ranking;
mod request;
mod score;
mod span;

pub use filters::site_name;
pub use ranking::{Ranking, Weights};
pub use request::{Hit, Map, Request, Results, Sort};

use crate::Error;
use crate::bundle::head::Head;
use crate::bundle::{Address, Cache};
use filters::Filters;
use plan::Plan;
use query::Query;
use score::{Ranked, Scorer};

const MAX_QUERY_CHARS: usize = 2000;

/// Why a search gave no results yet.
#[derive(Debug)]
pub enum Stop {
    /// Put these blocks in the cache and search again.
    Need(Vec<Address>),
    Failed(Error),
}

pub struct Index {
    head: Head,
    pub cache: Cache,
}

impl Index {
    /// Opens a bundle from its head block.
    pub fn open(address: Address, head: &[u8]) -> Result<Self, Error> {
        let head = Head::read(address, head).ok_or(Error::Damaged(address.file))?;
        Ok(Self { head, cache: Cache::default() })
    }

    pub fn search(&mut self, request: &Request) -> Result<Results, Stop> {
        let Self { head, cache } = self;
        if request.query.chars().nth(MAX_QUERY_CHARS).is_some() {
            return Err(Stop::Failed(Error::QueryTooLong));
        }
        let query = Query::parse(&request.query);
        let plan = Plan::look_up(head, cache, &query);
        let filters = Filters::look_up(head, cache, &query, request);
        let pageranks = ranking::look_up_pageranks(head, cache, request.explain);
        cache.ready()?;

        let restrictions = plan.restrictions();
        let allows = |page| filters.is_in_site(page) && restrictions.allow(page);
        let mut scorer = Scorer::new(&head.site, &plan, pageranks);
        let is_browsing = query.groups.is_empty();
        let mut ranked = if is_browsing {
            (0..head.site.pages).filter(|&page| allows(page)).map(|page| Ranked::new(page, true, 0.0)).collect()
        } else {
            scorer.rank(&allows)
        };
        let facets = filters.apply(&mut ranked, head.site.pages);
        // An empty query finds nothing, but its facets tell what there is to choose from.
        if is_browsing && !filters.is_set() {
            ranked.clear();
        }

        let mut hits = Vec::new();
        for &page in filters.order(&ranked).map_err(Stop::Failed)?.iter().skip(request.offset).take(request.limit) {
            hits.extend(hit::make(head, cache, request, &scorer, page));
        }
        cache.ready()?;
        Ok(Results { total: ranked.len() as u32, hits, correction: None, facets })
    }
}
