//! Search, for the browser, the CLI and the server alike.
//!
//! It does no I/O. A search is a future that waits when it lacks blocks, and [`Index::step`] names
//! them; the caller supplies them and steps again. From a cold start it waits twice: for postings,
//! and for passages.

mod browse;
mod correction;
mod estimate;
mod evidence;
mod excerpt;
mod filters;
mod glossary;
mod grouping;
mod hit;
mod lookup;
mod marks;
mod matches;
mod outcome;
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
use matches::Decoder;
use plan::Plan;
use query::Query;
use score::Scorer;

const MAX_QUERY_CHARS: usize = 2000;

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
        filters.check()?;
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
            let ranking = prune::rank(self, request, &plan, &mut scorer, &filters, &restrictions);
            self.extras().await?.drive(ranking).await?
        } else {
            outcome::rank_all(request, &mut scorer, &filters, &restrictions, !query.groups.is_empty())?
        };

        let chosen: Vec<_> =
            outcome.pages.iter().map(|&page| Chosen::new(request, &mut scorer, &outcome.decoded, page)).collect();
        let hits = self
            .wait_for(|cache| {
                chosen.iter().for_each(|hit| hit.want(head, cache));
                head.passages.dictionary(cache);
                let code = cache.hit_code().filter(|_| cache.has_all())?;
                let make = |chosen: &Chosen| {
                    hit::make(head, request, &scorer, &outcome.bar, chosen, &chosen.look_up(head, cache))
                };
                Some(code.run(|| chosen.iter().filter_map(make).collect()))
            })
            .await?;
        Ok(Results { hits, correction, ..outcome.results })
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
