//! Measures a bundle against judgments: queries, each with the pages that are right for it.

mod judgments;
pub mod tune;

pub use judgments::Judgment;

use crate::search::Bundle;
use anyhow::{Context, Result};
use findling_core::Request;
use findling_core::text::platform;
use findling_document::Skip;
use percent_encoding::percent_decode_str;
use std::path::Path;

pub struct Outcome<'a> {
    pub judgment: &'a Judgment,
    pub ndcg: f64,
    /// From 1. `None` when no right page is among the first ten.
    pub first_right: Option<usize>,
    pub top_url: Option<String>,
}

/// The same for `/guide/`, `guide.html`, `guide/index.html#intro` and `guide\index.html`.
pub fn page_name(url: &str) -> String {
    let url = percent_decode_str(url.split('#').next().unwrap_or(url)).decode_utf8_lossy().replace('\\', "/");
    let path = format!("/{}", url.trim_start_matches("./"));
    let page = path.strip_suffix("/index.html").or(path.strip_suffix(".html")).unwrap_or(&path);
    // macOS spells the names of files with separate accents.
    platform::compose(page.trim_matches('/'))
}

/// Reads the judgments of the site in `bundle`. The pages that its build `skipped` do exist, and are misses.
pub fn read_judgments(path: &Path, bundle: &mut Bundle, skipped: &[(String, Skip)]) -> Result<Vec<Judgment>> {
    let urls: Vec<String> = bundle.pages()?.into_iter().map(|(url, _)| url).collect();
    let known: foldhash::HashSet<String> =
        urls.iter().chain(skipped.iter().map(|(name, _)| name)).map(|url| name_in(bundle, url)).collect();
    judgments::read(path, &|url| {
        Some(name_in(bundle, url)).filter(|name| known.contains(name) && !url.starts_with('#'))
    })
}

/// A page may be named with or without the site's base URL.
pub fn name_in(bundle: &Bundle, url: &str) -> String {
    let name = page_name(url);
    let base = bundle.site().base_url.as_deref().map(page_name).unwrap_or_default();
    name.strip_prefix(&base).filter(|rest| rest.is_empty() || rest.starts_with('/')).map_or(name.clone(), page_name)
}

pub fn evaluate<'a>(bundle: &mut Bundle, judgments: &'a [Judgment]) -> Result<Vec<Outcome<'a>>> {
    let gain =
        |grades: &[f64]| -> f64 { (2..12).zip(grades).map(|(place, grade)| grade / f64::from(place).log2()).sum() };
    let outcome = |judgment: &'a Judgment| {
        let hits = bundle
            .search(&Request::new(&judgment.query))
            .with_context(|| format!("cannot search for \"{}\"", judgment.query))?
            .hits;
        // Two hits may have one name, as records that differ in their fragment do. Only the first gains.
        let mut right = judgment.pages.clone();
        let found: Vec<f64> = hits.iter().map(|hit| right.remove(&name_in(bundle, &hit.url)).unwrap_or(0.0)).collect();
        let mut ideal: Vec<f64> = judgment.pages.values().copied().collect();
        ideal.sort_by(|a, b| b.total_cmp(a));
        let first_right = found.iter().position(|&grade| grade > 0.0).map(|index| index + 1);
        Ok(Outcome {
            judgment,
            ndcg: gain(&found) / gain(&ideal),
            first_right,
            top_url: hits.into_iter().next().map(|hit| hit.url),
        })
    };
    judgments.iter().map(outcome).collect()
}

pub fn mean<'a>(outcomes: impl IntoIterator<Item = &'a Outcome<'a>>) -> f64 {
    let (sum, count) = outcomes.into_iter().fold((0.0, 0.0), |(sum, count), outcome| (sum + outcome.ndcg, count + 1.0));
    sum / count
}
