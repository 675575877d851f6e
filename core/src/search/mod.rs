//! Search, for the browser, the CLI and the server alike.
//!
//! It does no I/O. A search is a future that waits when it lacks blocks, and [`Index::step`] names
//! them; the caller supplies them and steps again. From a cold start it waits twice: for postings,
//! and for passages.

mod browse;
mod correction;
mod evidence;
mod excerpt;
mod filters;
mod glossary;
mod hit;
mod lookup;
mod marks;
mod matches;
mod plan;
mod proximity;
mod prune;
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

use crate::bundle::Cache;
use crate::bundle::head::Head;
use crate::bundle::long_lists::ZONE_PAGES;
use crate::{Error, Index};
use evidence::Case;
use filters::Filters;
use hit::Chosen;
use matches::{Decoder, Matches};
use plan::{Plan, Restrictions};
use prune::Pruner;
use query::Query;
use rank::{Bar, Ranks, ranked};
use score::Scorer;

const MAX_QUERY_CHARS: usize = 2000;

/// Which pages are results, and which of them are hits.
struct Outcome {
    bar: Bar,
    pages: Vec<u32>,
    /// What long lists have for those pages.
    decoded: Vec<Option<Matches>>,
    /// Without the hits and the correction.
    results: Results,
}

impl Index {
    pub async fn search(&self, request: &Request) -> Result<Results, Error> {
        let head = &self.head;
        if request.query.chars().nth(MAX_QUERY_CHARS).is_some() {
            return Err(Error::QueryTooLong);
        }
        let ((query, mut plan), filters, pageranks) = self
            .read(|cache| {
                let (query, plan) = look_up(head, cache, &request.query);
                let filters = Filters::look_up(head, cache, &query, request);
                ((query, plan), filters, ranking::look_up_pageranks(head, cache, request.explain))
            })
            .await?;
        let correction = self.read(|cache| correction::correct(cache, &query, &plan)).await?;
        if let Some(corrected) = &correction {
            plan = self.read(|cache| look_up(head, cache, corrected).1).await?;
        }

        // Without words there is no evidence to bound, so exclusions are read whole.
        let zones: Vec<u32> =
            if query.groups.is_empty() { (0..=head.site.pages / ZONE_PAGES).collect() } else { Vec::new() };
        let (case, restrictions) =
            self.decode(&zones, |decoder| (Case::new(&plan, decoder), plan.restrictions(decoder))).await?;
        let mut scorer = Scorer::new(&head.site, &case, pageranks);
        let outcome = if case.has_rest() || restrictions.have_rest() {
            self.rank_pruned(request, &plan, &mut scorer, &filters, &restrictions).await?
        } else {
            rank_all(request, &mut scorer, &filters, &restrictions, !query.groups.is_empty())?
        };

        let chosen: Vec<_> =
            outcome.pages.iter().map(|&page| Chosen::new(request, &mut scorer, &outcome.decoded, page)).collect();
        let hits = self
            .wait_for(|cache| {
                let code = cache.hit_code();
                let passages: Vec<_> = chosen.iter().map(|hit| hit.look_up(head, cache)).collect();
                let make = |(chosen, found)| hit::make(head, request, &scorer, &outcome.bar, chosen, found);
                Some(code.filter(|_| cache.has_all())?.run(|| chosen.iter().zip(&passages).filter_map(make).collect()))
            })
            .await?;
        Ok(Results { hits, correction, ..outcome.results })
    }

    async fn rank_pruned(
        &self,
        request: &Request,
        plan: &Plan<'_>,
        scorer: &mut Scorer<'_>,
        filters: &Filters<'_>,
        restrictions: &Restrictions,
    ) -> Result<Outcome, Error> {
        let extras = self.extras().await?;
        let mut pruner = extras.run(|| Pruner::new(scorer, filters, restrictions));
        loop {
            let zones = extras.run(|| pruner.next_zones(request.offset.saturating_add(request.limit)));
            if zones.is_empty() {
                break;
            }
            let decode = |decoder: &mut Decoder| extras.run(|| (pruner.decode(decoder), plan.restrictions(decoder)));
            let (decoded, restrictions) = self.decode(&zones, decode).await?;
            extras.run(|| pruner.read(&zones, &decoded, &restrictions));
        }
        let mut outcome = Outcome::new(request, extras.run(|| pruner.ranks()), filters, self.head.site.pages)?;
        let zones = extras.run(|| pruner.read_zones(&outcome.pages));
        outcome.decoded = self.decode(&zones, |decoder| extras.run(|| pruner.decode(decoder))).await?;
        Ok(outcome)
    }

    fn decode<T>(
        &self,
        zones: &[u32],
        mut decode: impl FnMut(&mut Decoder) -> T,
    ) -> impl Future<Output = Result<T, Error>> {
        self.read(move |cache| decode(&mut Decoder { head: &self.head, cache, zones }))
    }
}

fn look_up<'a>(head: &'a Head, cache: &mut Cache, text: &str) -> (Query, Plan<'a>) {
    let mut query = Query::parse(text);
    if !query.excluded.is_empty() {
        cache.with_extras(|cache| query.take_flags_as_text(head, cache));
    }
    let plan = Plan::look_up(head, cache, &query);
    (query, plan)
}

fn rank_all(
    request: &Request,
    scorer: &mut Scorer,
    filters: &Filters,
    restrictions: &Restrictions,
    has_words: bool,
) -> Result<Outcome, Error> {
    let site = scorer.site;
    let allows = |page| filters.is_in_scope(page) && restrictions.allow(page).0;
    let mut scored = Vec::new();
    rank::score_pages(scorer, &[], allows, &mut scored);
    let mut ranks = Ranks::new(scorer, &scored);
    if !has_words && (filters.is_set() || site.has_filters) {
        ranks.results.extend((0..site.pages).filter(|&page| allows(page)).map(|page| ranked(page, 0.0)));
    }
    let mut outcome = Outcome::new(request, ranks, filters, site.pages)?;
    // An empty query finds nothing, but its facets tell what there is to choose from.
    if !has_words && !filters.is_set() {
        (outcome.pages, outcome.results.total) = (Vec::new(), 0);
    }
    Ok(outcome)
}

impl Outcome {
    fn new(request: &Request, ranks: Ranks, filters: &Filters, site_pages: u32) -> Result<Self, Error> {
        let Ranks { bar, mut results, unseen } = ranks;
        let scale = 1.0 + unseen.map_or(0.0, |unseen| f64::from(unseen) / results.len() as f64);
        let facets = filters.facets(&results, site_pages, scale);
        results.retain(|&result| filters.passes(result as u32));
        let mut pages = filters.first(&results, request.offset.saturating_add(request.limit))?;
        let total = (results.len() as f64 * scale + 0.5) as u32;
        let results = Results { total, estimated: unseen.map(|_| true), hits: Vec::new(), correction: None, facets };
        Ok(Self { bar, pages: pages.split_off(request.offset.min(pages.len())), decoded: Vec::new(), results })
    }
}
