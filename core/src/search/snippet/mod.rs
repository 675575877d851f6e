//! Makes a hit from a ranked page. `passages.rs` picks which passages to fetch, `highlight.rs` finds the query in one, and
//! `excerpt.rs` cuts the text that is shown.

mod excerpt;
mod explain;
mod highlight;
mod passages;
mod related;

pub(super) use related::used_terms;

use super::request::Request;
use super::results::{Hit, Map, SectionHit};
use super::scoring::{Factors, FromChunks, QueryWeight, Scorer};
use super::topk::Threshold;
use crate::bundle::BlockCache;
use crate::bundle::head::Head;
use crate::bundle::passages::{PageSection, Passage, SharedPassage, split_url};
use excerpt::Excerpts;
pub(super) use explain::Explainer;
use std::ops::Deref;

/// A further section is shown only if its excerpt has this much of the first one's value.
const MIN_SHARE_OF_BEST: f32 = 0.6;

pub(super) fn page_url(head: &Head, root_url: &str, stored: &str) -> String {
    joined_url(head.site.base_url.as_deref().unwrap_or(root_url), stored)
}

/// The address of a page, from its stored URL and the site's `root`.
pub fn joined_url(root: &str, stored: &str) -> String {
    let is_absolute = stored.starts_with("/") || stored.starts_with("http://") || stored.starts_with("https://");
    let root = if is_absolute { "" } else { root };
    let (url, file_only) = split_url(stored);
    [root, url, if root.starts_with("file:") { file_only } else { "" }].concat()
}

/// A hit whose text is still to be fetched.
pub(super) struct PendingHit {
    page: u32,
    factors: Factors,
    /// The numbers of the passages to show, the best first.
    passages: Vec<u32>,
}

impl PendingHit {
    pub fn new(request: &Request, scorer: &mut Scorer, from_chunks: &FromChunks, page: u32) -> Self {
        let postings = scorer.query.postings_of(from_chunks, page);
        let passages = passages::best(scorer.query, &postings, page, request.sections.saturating_add(1));
        Self { page, factors: scorer.factors(page, &postings), passages }
    }

    pub fn passages(&self, head: &Head, cache: &mut BlockCache) -> Vec<SharedPassage> {
        self.passages.iter().filter_map(|&number| head.passages().get(cache, self.page, number)).collect()
    }

    pub fn finish(
        &self,
        head: &Head,
        request: &Request,
        scorer: &Scorer,
        threshold: &Threshold,
        passages: &[SharedPassage],
    ) -> Option<Hit> {
        let factors = &self.factors;
        let score = scorer.score_factors(self.page, factors).score * threshold.partial_factor(factors);
        hit(head, request, scorer.query, passages, factors.pattern.title_coverage, score)
    }
}

/// Of all `passages` of a page, the `count` that give the best excerpts, the best first.
#[cfg(not(target_arch = "wasm32"))]
pub(super) fn best_passages<'a>(
    head: &Head,
    passages: &'a [Passage],
    query: &QueryWeight,
    count: usize,
) -> Vec<&'a Passage> {
    let valued = |passage| (Excerpts::new(head, passage, &query.clauses).best(&[]).value, passage);
    let mut valued: Vec<_> = passages.iter().map(valued).collect();
    valued.sort_by(|a, b| b.0.total_cmp(&a.0));
    valued.into_iter().take(count).map(|(_, passage)| passage).collect()
}

/// The hit that shows `passages`. `title_coverage` is the share of the query that is in the title.
#[inline(always)]
pub(super) fn hit(
    head: &Head,
    request: &Request,
    query: &QueryWeight,
    passages: &[impl Deref<Target = Passage>],
    title_coverage: f32,
    score: f32,
) -> Option<Hit> {
    let first = passages.first()?;
    let url = page_url(head, &request.root_url, &first.url);

    let mut sections = Vec::new();
    let mut shown: Vec<PageSection> = Vec::new();
    let mut best_value = None;
    for passage in passages {
        let excerpts = Excerpts::new(head, passage, &query.clauses);
        while sections.len() <= request.sections {
            let excerpt = excerpts.best(&shown);
            if best_value.is_some_and(|best| excerpt.value <= best * MIN_SHARE_OF_BEST) {
                break;
            }
            best_value.get_or_insert(excerpt.value);
            let PageSection { heading, anchor, .. } = &excerpt.section;
            sections.push(SectionHit {
                url: if anchor.is_empty() || url.as_bytes().contains(&b'#') {
                    url.clone()
                } else {
                    [&url, "#", anchor].concat()
                },
                excerpt: excerpt.html,
                section: Some(heading.clone()).filter(|heading| !heading.is_empty()),
            });
            shown.push(excerpt.section);
        }
    }

    let mut best = sections.remove(0);
    // When the title contains the whole query, the page is the answer and not a part of it.
    if title_coverage > 0.99 {
        (best.url, best.section) = (url, None);
    }
    let mut meta = first.meta.clone();
    meta.push(("title".into(), first.title.clone()));
    Some(Hit {
        url: best.url,
        title: first.title.clone(),
        excerpt: best.excerpt,
        section: best.section,
        score: rounded(score),
        meta: Map(meta),
        more: (request.sections > 0).then_some(sections),
        explain: None,
    })
}

/// Widening an `f32` would show digits that mean nothing.
pub(super) fn rounded(value: f32) -> f64 {
    f64::floor(f64::from(value) * 1e8 + 0.5) / 1e8
}
