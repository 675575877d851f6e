//! Search, for the browser, the CLI and the server alike. [`Index::search`] runs these stages in order, and each
//! folder uses only those before it.
//!
//! | Stage | Job |
//! |---|---|
//! | `query/` | parses the query, looks its words up, and corrects those that no page has |
//! | `filters.rs` | works out which pages the filters, the category, the language and `site:` let through |
//! | `scoring/` | weighs the query's clauses, and scores one page |
//! | `topk/` | scores the pages that match, and skips those that cannot reach the first hits |
//! | `rerank/` | turns scored pages into results: one for each group of versions, in their order, with pins and facets |
//! | `snippet/` | fetches each hit's best passage and cuts an excerpt from it |
//!
//! From a cold start a search waits twice: for postings, and for passages. `delegation/` leaves the last three stages
//! but for the excerpts to another engine.

mod browse;
mod conditions;
#[cfg(not(target_arch = "wasm32"))]
pub mod delegation;
mod filters;
mod query;
mod range;
mod request;
mod rerank;
mod results;
mod scoring;
mod snippet;
mod topk;

pub use browse::Listing;
pub use filters::site_name;
pub use query::is_glossary_unit;
#[cfg(not(target_arch = "wasm32"))]
pub use request::OptionInfo;
pub use request::{Request, Sort};
pub use results::{Hit, Map, Results, SectionHit};
pub use snippet::joined_url;

use crate::bundle::long_lists::BUCKET_PAGES;
use crate::error::Error;
use crate::index::Index;
use filters::Filters;
use query::{Decoder, Plan, Repairs};
use rerank::Reranker;
use scoring::{PageRanks, QueryWeight, Scorer};
use snippet::{Explainer, PendingHit};

const MAX_QUERY_CHARS: usize = 2000;

fn check_length(request: &Request) -> Result<(), Error> {
    request.query.chars().nth(MAX_QUERY_CHARS).map_or(Ok(()), |_| Err(Error::QueryTooLong))
}

impl Index {
    pub async fn search(&self, request: &Request) -> Result<Results, Error> {
        check_length(request)?;
        let mut must_widen = false;
        loop {
            if let Some(results) = self.attempt(request, must_widen).await? {
                return Ok(results);
            }
            must_widen = true;
        }
    }

    /// `None` if the query finds little as it stands, and is worth searching again with related terms.
    async fn attempt(&self, request: &Request, must_widen: bool) -> Result<Option<Results>, Error> {
        let head = &self.head;
        // All in one read, so that their blocks come in one round trip.
        let (query, mut plan, mut reranker, pageranks, explainer) = self
            .read(|cache| {
                let (query, plan) = Plan::read(head, cache, &request.query, must_widen);
                let filters = Filters::look_up(head, cache, &query, request);
                let reranker = Reranker::look_up(head, cache, &query, request, filters);
                let explainer = request.explain.then(|| Explainer::look_up(head, cache)).flatten();
                (query, plan, reranker, PageRanks::look_up(head, cache, request.explain), explainer)
            })
            .await?;
        reranker.check()?;
        let Repairs { correction, missing } = query::repair(self, &query, &mut plan).await?;

        // Without words there are no scores to bound, so the long lists of exclusions are read whole.
        let buckets: Vec<u32> =
            if query.has_words() { Vec::new() } else { (0..=head.site.pages / BUCKET_PAGES).collect() };
        let (weight, restrictions) = self
            .read(|cache| {
                let decoder = &mut Decoder { head, cache, buckets: &buckets };
                (QueryWeight::new(&plan, decoder), plan.restrictions(decoder))
            })
            .await?;
        let mut scorer = Scorer::new(&head.site, &weight, pageranks);
        let mut candidates = topk::collect(self, &plan, &restrictions, &mut scorer, &reranker).await?;
        // An order that the reader has chosen has no pins.
        let pinned = if request.sort.is_some() { &[] } else { &plan.pinned[..] };
        let ranked = reranker.rerank(&scorer, &mut candidates, pinned);
        let may_widen = head.site.related.buckets > 0 && plan.meaning.is_none() && query.has_words();
        if may_widen && ranked.threshold.has_few_complete() {
            return Ok(None);
        }

        let from_chunks = topk::postings_of_hits(self, &weight, &ranked.pages).await?;
        let pending: Vec<PendingHit> =
            ranked.pages.iter().map(|&page| PendingHit::new(request, &mut scorer, &from_chunks, page)).collect();
        let passages: Vec<_> = self.read(|cache| pending.iter().map(|hit| hit.passages(head, cache)).collect()).await?;
        let mut hits = Vec::new();
        for (pending, passages) in pending.iter().zip(&passages) {
            let Some(mut hit) = pending.finish(head, request, &scorer, &ranked.threshold, passages) else { continue };
            if let Some(explainer) = &explainer {
                explainer.explain(&mut hit, pending, &scorer, &ranked.threshold, pinned);
            }
            hits.push(hit);
        }
        let used_terms = || snippet::used_terms(&weight, &from_chunks, &ranked.pages, &mut hits);
        let related = plan.meaning.and_then(|meaning| meaning.run(used_terms));
        Ok(Some(Results {
            total: ranked.total,
            estimated: ranked.is_estimate.then_some(true),
            hits,
            correction,
            missing,
            related,
            facets: ranked.facets,
        }))
    }
}
