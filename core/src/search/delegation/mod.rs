//! Searches pages that another engine holds, such as a cluster of OpenSearch.
//!
//! The index is then *lexicon-only*: it has each term's forms and its count of pages, but no postings and no text. That is
//! enough to parse, correct and weigh a query as for a bundle. The other engine gets the outcome as a [`Task`], and gives
//! back the text of the best pages, from which the excerpts are cut here.

mod factors;
mod matching;
mod narrowing;
mod task;

pub use task::{Answer, Engine, FoundPage, Predicate, Score, Task};

use super::query::{self, Clause, Decoder, Phrase, Plan, Repairs};
use super::request::Request;
use super::results::{Hit, Map, Results};
use super::scoring::{PageRanks, QueryWeight, ScoredPage, Scorer};
use super::topk::{MANY_COMPLETE, Threshold};
use super::{check_length, filters, snippet};
use crate::bundle::head::Head;
use crate::bundle::long_lists::Impact;
use crate::error::Error;
use crate::index::Index;
use crate::text::{Token, tokenize};
use narrowing::Narrowing;
use std::cell::Cell;

/// An engine orders by one number, so the tiers of the results are powers of two in it: pinned pages come first, and then
/// complete matches in the preferred language. A partial match that is demoted comes last.
const PINNED: f32 = (1u128 << 100) as f32;
const PREFERRED: f32 = (1u64 << 40) as f32;
const DEMOTED: f32 = 1.0 / 1024.0;

impl Index {
    /// The outer error is a fault of the request or of this index, and the inner one is the engine's.
    pub async fn search_through<E: Engine>(
        &self,
        engine: &E,
        request: &Request,
    ) -> Result<Result<Results, E::Error>, Error> {
        check_length(request)?;
        let (head, failure) = (&self.head, Cell::new(None));
        let count = |phrase: &Phrase| {
            let counted = engine.count(&matching::has_phrase(phrase), MANY_COMPLETE);
            counted.map_err(|error| failure.set(Some(error))).unwrap_or(0)
        };
        let (query, mut plan, narrowing) = self
            .read(|cache| {
                let (query, plan) = Plan::read(head, cache, &request.query, false);
                let narrowing = Narrowing::look_up(head, cache, &query, request);
                (query, plan, narrowing)
            })
            .await?;
        let narrowing = narrowing?;
        plan.count_elsewhere = Some(&count);
        let Repairs { correction, missing } = query::repair(self, &query, &mut plan).await?;
        let (weight, pageranks) = self
            .read(|cache| {
                (
                    QueryWeight::new(&plan, &mut Decoder { head, cache, buckets: &[] }),
                    PageRanks::look_up(head, cache, false),
                )
            })
            .await?;
        let scorer = Scorer::new(&head.site, &weight, pageranks);

        let ask = || {
            failure.take().map_or(Ok(()), Err)?;
            // An empty query finds nothing, but its facets tell what there is to choose from.
            let has_results = query.has_words() || narrowing.is_listing();
            let score = match query.has_words() {
                true => score_of_words(engine, request, &plan, &scorer)?,
                false => {
                    Score::Times(Score::Constant(1.0).into(), preference(head, request, Predicate::All(Vec::new())))
                }
            };
            let answer = engine.search(&Task {
                score,
                scope: Predicate::All(vec![narrowing.scope(), matching::restrictions(&plan)]),
                filters: if has_results { narrowing.filters(None) } else { Predicate::Any(Vec::new()) },
                facets: narrowing.facets_to_count(),
                facet_values: narrowing.facet_values.len(),
                sort: narrowing.sort.clone(),
                has_groups: narrowing.has_groups,
                offset: request.offset,
                limit: request.limit,
            })?;
            Ok(Results {
                total: answer.total,
                estimated: answer.is_estimate.then_some(true),
                hits: answer.pages.iter().filter_map(|page| hit(head, request, &weight, page)).collect(),
                correction,
                missing,
                related: None,
                facets: narrowing.facets(answer.facets),
            })
        };
        Ok(ask())
    }
}

/// How many pages are complete matches decides which others are results, so the engine counts those first.
fn score_of_words<E: Engine>(engine: &E, request: &Request, plan: &Plan, scorer: &Scorer) -> Result<Score, E::Error> {
    let query = scorer.query;
    let is_complete = matching::is_complete(query);
    let originals = vec![is_complete.clone(), matching::restrictions(plan), Predicate::IsCopy.inverse()];
    let complete_pages = engine.count(&Predicate::All(originals), MANY_COMPLETE)?.min(MANY_COMPLETE);
    let coverage = query.slots.iter().filter(|slot| slot.is_needed).map(|slot| slot.share).sum();
    let best = ScoredPage { coverage, is_complete: complete_pages > 0, ..ScoredPage::default() };
    let threshold = Threshold::new(scorer, &vec![best; complete_pages.max(1)], request.sort.is_some());

    let mut factors = factors::all(query, &scorer.site.weights);
    let mut is_result = vec![matching::is_admitted(query, &threshold)];
    let mut is_in_front = Predicate::All(Vec::new());
    if best.is_complete && threshold.admit(&best).is_some() {
        is_result.push(is_complete.clone());
        if threshold.demotes_partial() {
            factors.push((is_complete.clone().inverse(), DEMOTED));
            is_in_front = is_complete;
        }
    }
    factors.extend(preference(plan.head, request, is_in_front));
    let score = Score::Times(Score::If(Predicate::Any(is_result), matching::similarity(query).into()).into(), factors);
    // An order that the reader has chosen has no pins.
    let pinned = plan.pinned.iter().rev().zip(1u16..).filter(|_| request.sort.is_none());
    let pinned =
        pinned.map(|(&page, up)| Score::If(Predicate::Page(page), Score::Constant(PINNED * f32::from(up)).into()));
    Ok(Score::Sum(pinned.chain([score]).collect()))
}

/// The factor that puts first those of the `pages` that are in the preferred language.
fn preference(head: &Head, request: &Request, pages: Predicate) -> Vec<(Predicate, f32)> {
    let tag = request.prefer.as_ref().filter(|_| head.site.languages.len() > 1 && request.sort.is_none());
    let in_language = tag.map(|tag| Predicate::InSet(vec![filters::language_key(head, tag)]));
    Vec::from_iter(in_language.map(|in_language| (Predicate::All(vec![in_language, pages]), PREFERRED)))
}

fn hit(head: &Head, request: &Request, query: &QueryWeight, page: &FoundPage) -> Option<Hit> {
    let (title, mut tokens) = (&page.passages.first()?.title, Vec::new());
    tokenize(title, &mut tokens);
    let fold = |token: &Token| {
        let mut form = String::new();
        head.analyzer.fold(token.text(title), &mut form);
        form
    };
    let forms: Vec<String> = tokens.iter().map(fold).collect();
    let impact = |clause: &Clause| {
        let is_there = clause.lookups().iter().any(|word| forms.iter().any(|form| word.matches_form(form.as_bytes())));
        Impact { weight: 1.0, title: if is_there { u8::MAX } else { 0 }, heading: 0 }
    };
    let pattern = factors::pattern(query, &head.site.weights, impact);
    let score = match page.score {
        score if score >= PINNED || query.clauses.is_empty() => 0.0,
        score if score >= PREFERRED.sqrt() => score / PREFERRED,
        score => score,
    };
    let passages = snippet::best_passages(head, &page.passages, query, request.sections.saturating_add(1));
    let mut hit = snippet::hit(head, request, query, &passages, pattern.title_coverage, score)?;
    let known =
        [("pagerank", Some(page.pagerank)), ("boost", page.boost), ("pinned", (page.score >= PINNED).then_some(1.0))];
    let known = known.into_iter().filter_map(|(name, value)| Some((name.into(), snippet::rounded(value?))));
    hit.explain = request.explain.then(|| Map(known.collect()));
    Some(hit)
}
