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
mod query;
mod rank;
mod ranking;
mod request;
mod score;
mod span;
mod tally;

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
use rank::ranked;
use score::Scorer;
use tally::Tally;

const MAX_QUERY_CHARS: usize = 2000;

impl Index {
    pub async fn search(&self, request: &Request) -> Result<Results, Error> {
        let head = &self.head;
        if request.query.chars().nth(MAX_QUERY_CHARS).is_some() {
            return Err(Error::QueryTooLong);
        }
        let ((mut query, mut plan), filters, pageranks) = self
            .read(|cache| {
                let (query, plan) = look_up(head, cache, &request.query);
                let filters = Filters::look_up(head, cache, &query, request);
                ((query, plan), filters, ranking::look_up_pageranks(head, cache, request.explain))
            })
            .await?;
        let correction = self.read(|cache| correction::correct(cache, &query, &plan)).await?;
        if let Some(corrected) = &correction {
            (query, plan) = self.read(|cache| look_up(head, cache, corrected)).await?;
        }

        let has_words = !query.groups.is_empty();
        let wanted = request.offset.saturating_add(request.limit);
        let (case, restrictions) =
            self.decode(&[], |decoder| (Case::new(&plan, decoder), plan.restrictions(decoder))).await?;
        let mut tally = Tally::new(Scorer::new(&head.site, &case, pageranks), &filters, &restrictions);
        loop {
            let zones = tally.next_zones(wanted);
            if zones.is_empty() {
                break;
            }
            let (decoded, restrictions) =
                self.decode(&zones, |decoder| (tally.decode(decoder), plan.restrictions(decoder))).await?;
            tally.close(&zones, &decoded, &restrictions);
        }
        let (bar, mut results, unseen) = tally.results();
        // An empty query finds nothing, but its facets tell what there is to choose from.
        if !has_words && (filters.is_set() || head.site.has_filters) {
            let zones: Vec<u32> = (0..=head.site.pages / ZONE_PAGES).collect();
            let restrictions = self.decode(&zones, |decoder| plan.restrictions(decoder)).await?;
            let is_listed = |&page: &u32| filters.is_in_scope(page) && restrictions.allow(page).0;
            results.extend((0..head.site.pages).filter(is_listed).map(|page| ranked(page, 0.0)));
        }
        let scale = 1.0 + unseen.map_or(0.0, |unseen| f64::from(unseen) / results.len() as f64);
        let facets = filters.facets(&results, head.site.pages, scale);
        results.retain(|&result| filters.passes(result as u32) && (has_words || filters.is_set()));

        let pages = filters.first(&results, wanted)?;
        let pages = pages.get(request.offset..).unwrap_or_default();
        let decoded = self.decode(&tally.closed_zones(pages), |decoder| tally.decode(decoder)).await?;
        let chosen: Vec<_> =
            pages.iter().map(|&page| Chosen::new(request, &mut tally.scorer, &decoded, page)).collect();
        let passages = self.read(|cache| chosen.iter().map(|hit| hit.look_up(head, cache)).collect::<Vec<_>>()).await?;
        let make = |(chosen, found)| hit::make(head, request, &tally.scorer, &bar, chosen, found);
        let hits = chosen.iter().zip(&passages).filter_map(make).collect();
        let total = (results.len() as f64 * scale + 0.5) as u32;
        Ok(Results { total, estimated: unseen.is_some(), hits, correction, facets })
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
    query.take_flags_as_text(head, cache);
    let plan = Plan::look_up(head, cache, &query);
    (query, plan)
}
