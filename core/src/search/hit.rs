//! Makes a hit from a ranked page: picks its best passages, and fills in what the reader sees.

use super::evidence::Case;
use super::excerpt::Excerpts;
use super::matches::Matches;
use super::proximity;
use super::rank::Bar;
use super::request::{Hit, Map, Request, Spot};
use super::score::{Factors, Scorer};
use crate::bundle::Cache;
use crate::bundle::head::Head;
use crate::bundle::passages::{Passage, Section, split_url};
use crate::bundle::postings::{Place, Posting};
use std::sync::Arc;

/// A further section is shown only if it has this much of the first one's match.
const MIN_SHARE_OF_BEST: f32 = 0.6;

pub(super) fn page_url(head: &Head, root_url: &str, stored: &str) -> String {
    let is_absolute = stored.starts_with("http://") || stored.starts_with("https://");
    let root = if is_absolute { "" } else { head.site.base_url.as_deref().unwrap_or(root_url) };
    let (url, file_only) = split_url(stored);
    [root, url, if root.starts_with("file:") { file_only } else { "" }].concat()
}

/// Passages, each as its block and its index in that.
type Found = Vec<(Arc<Vec<Passage>>, usize)>;

/// A page that is to be a hit.
pub(super) struct Chosen {
    page: u32,
    factors: Factors,
    /// The passages to show, the best first.
    passages: Vec<u32>,
}

impl Chosen {
    /// `decoded` is what long lists have in the zones that were read.
    pub fn new(request: &Request, scorer: &mut Scorer, decoded: &[Option<Matches>], page: u32) -> Self {
        let held = scorer.case.held(decoded, page);
        let passages = best_passages(scorer.case, &held, page, request.sections.saturating_add(1));
        Self { page, factors: scorer.factors_held(page, &held), passages }
    }

    pub fn want(&self, head: &Head, cache: &mut Cache) {
        self.passages.iter().for_each(|&number| head.passages.want(cache, self.page, number));
    }

    pub fn look_up(&self, head: &Head, cache: &mut Cache) -> Found {
        self.passages.iter().filter_map(|&number| head.passages.get(cache, self.page, number)).collect()
    }
}

pub(super) fn make(
    head: &Head,
    request: &Request,
    scorer: &Scorer,
    bar: &Bar,
    chosen: &Chosen,
    blocks: &Found,
) -> Option<Hit> {
    let (block, index) = blocks.first()?;
    let first = &block[*index];
    let url = page_url(head, &request.root_url, &first.url);

    let mut spots = Vec::new();
    let mut shown: Vec<Section> = Vec::new();
    let mut best_value = None;
    for (block, index) in blocks {
        let excerpts = Excerpts::new(head, &block[*index], &scorer.case.evidence);
        while spots.len() <= request.sections {
            let excerpt = excerpts.best(&shown);
            if best_value.is_some_and(|best| excerpt.value <= best * MIN_SHARE_OF_BEST) {
                break;
            }
            best_value.get_or_insert(excerpt.value);
            let Section { heading, anchor, .. } = &excerpt.section;
            spots.push(Spot {
                url: if anchor.is_empty() { url.clone() } else { [&url, "#", anchor].concat() },
                excerpt: excerpt.html,
                section: Some(heading.clone()).filter(|heading| !heading.is_empty()),
            });
            shown.push(excerpt.section);
        }
    }

    let factors = &chosen.factors;
    let partial = bar.partial_factor(factors);
    let mut best = spots.remove(0);
    // When the title holds the whole query, the page is the answer and not a part of it.
    if factors.title_coverage > 0.99 {
        (best.url, best.section) = (url, None);
    }
    let explain =
        || Map(scorer.explain(factors, partial).iter().map(|&(name, value)| (name.into(), rounded(value))).collect());
    Some(Hit {
        url: best.url,
        title: first.title.clone(),
        excerpt: best.excerpt,
        section: best.section,
        score: rounded(scorer.scored(chosen.page, factors).score * partial),
        meta: Map(first.meta.clone()),
        more: (request.sections > 0).then_some(spots),
        explain: request.explain.then(explain),
    })
}

/// Widening an `f32` would show digits that mean nothing.
fn rounded(value: f32) -> f64 {
    libm::floor(f64::from(value) * 1e8 + 0.5) / 1e8
}

/// From one to `count` passages that hold most of the query, with extra for a heading and for
/// words side by side.
fn best_passages(case: &Case, held: &[Option<&Posting>], page: u32, count: usize) -> Vec<u32> {
    let mut totals: Vec<f32> = vec![0.0];
    let mut add = |passage: u32, amount: f32| {
        let passage = (passage as usize).min(u16::MAX.into());
        totals.resize(totals.len().max(passage + 1), 0.0);
        totals[passage] += amount;
    };
    for (item, posting) in case.evidence.iter().zip(held) {
        let Some(posting) = posting else { continue };
        add(posting.passage, item.importance * if posting.place == Place::Body { 1.01 } else { 1.6 });
        let mut last = posting.passage;
        for passage in item.matches.spots_on(page).iter().map(|&spot| Matches::passage(spot)) {
            if std::mem::replace(&mut last, passage) != passage && passage != posting.passage {
                add(passage, item.importance);
            }
        }
    }
    for &(first, second, distance) in &case.neighbours {
        let (first, second) = (&case.evidence[first], &case.evidence[second]);
        let (mut passage, mut best) = (0, 0.0);
        proximity::for_each_miss(
            first.matches.spots_on(page),
            second.matches.spots_on(page),
            distance,
            &mut |spot, miss| {
                if std::mem::replace(&mut passage, Matches::passage(spot)) != passage {
                    best = 0.0;
                }
                let gain = (proximity::nearness(miss) - best).max(0.0);
                add(passage, gain * (first.importance + second.importance));
                best += gain;
            },
        );
    }
    let mut chosen = Vec::new();
    while chosen.len() < count {
        let best =
            (0..totals.len()).fold(0, |best, passage| if totals[passage] > totals[best] { passage } else { best });
        if std::mem::take(&mut totals[best]) == 0.0 && !chosen.is_empty() {
            break;
        }
        chosen.push(best as u32);
    }
    chosen
}
