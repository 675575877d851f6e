//! Makes a hit from a ranked page: picks its best passage, and fills in what the reader sees.

use super::excerpt;
use super::lookup::Matches;
use super::proximity;
use super::request::{Hit, Map, Request};
use super::score::Scorer;
use crate::bundle::Cache;
use crate::bundle::head::Head;
use crate::bundle::postings::Place;

/// `None` while the passage is still to be fetched.
pub(super) fn make(head: &Head, cache: &mut Cache, request: &Request, scorer: &Scorer, page: u32) -> Option<Hit> {
    let (block, index) = head.passages.get(cache, page, best_passage(scorer, page))?;
    let passage = &block[index];
    let (factors, score) = scorer.assess(page);
    let excerpt = excerpt::cut(head, passage, &scorer.evidence);

    let is_absolute = passage.url.starts_with("http://") || passage.url.starts_with("https://");
    let root = if is_absolute { "" } else { head.site.base_url.as_deref().unwrap_or(&request.root_url) };
    let mut url = [root, &passage.url].concat();
    // When the title holds the whole query, the page is the answer and not a part of it.
    let section = passage.sections.iter().rfind(|section| section.start as usize <= excerpt.first_mark);
    let section = section.filter(|section| !section.heading.is_empty() && factors.title_coverage < 0.99);
    if let Some(section) = section.filter(|section| !section.anchor.is_empty()) {
        url.extend(["#", &section.anchor]);
    }
    let explain = || Map(scorer.explain(&factors).iter().map(|&(name, value)| (name.into(), rounded(value))).collect());
    Some(Hit {
        url,
        title: passage.title.clone(),
        excerpt: excerpt.html,
        section: section.map(|section| section.heading.clone()),
        score: rounded(score),
        meta: Map(passage.meta.clone()),
        explain: request.explain.then(explain),
    })
}

/// Widening an `f32` would show digits that mean nothing.
fn rounded(value: f32) -> f64 {
    libm::floor(f64::from(value) * 1e8 + 0.5) / 1e8
}

/// The passage that holds most of the query, with extra for a heading and for words side by side.
fn best_passage(scorer: &Scorer, page: u32) -> u32 {
    let mut totals: Vec<f32> = vec![0.0];
    let mut add = |passage: u32, amount: f32| {
        let passage = (passage as usize).min(u16::MAX.into());
        totals.resize(totals.len().max(passage + 1), 0.0);
        totals[passage] += amount;
    };
    for item in &scorer.evidence {
        let Some(posting) = item.matches.on(page) else { continue };
        add(posting.passage, item.importance * if posting.place == Place::Body { 1.01 } else { 1.6 });
        let mut last = posting.passage;
        for passage in item.matches.spots_on(page).iter().map(|&spot| Matches::passage(spot)) {
            if std::mem::replace(&mut last, passage) != passage && passage != posting.passage {
                add(passage, item.importance);
            }
        }
    }
    for &(first, second, distance) in &scorer.neighbours {
        let (first, second) = (&scorer.evidence[first], &scorer.evidence[second]);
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
    (0..totals.len()).fold(0, |best, passage| if totals[passage] > totals[best] { passage } else { best }) as u32
}
