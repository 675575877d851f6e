//! Measures a bundle against judgments: queries, each with the pages that are right for it.

use crate::reader::Bundle;
use crate::report::Skip;
use crate::settings::sheet;
use anyhow::{Context, Result, bail};
use findling_core::Request;
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::Path;

pub struct Judgment {
    pub query: String,
    /// Each right page's grade, and where the file names it.
    pub pages: BTreeMap<String, (f64, String)>,
}

pub struct Outcome<'a> {
    pub judgment: &'a Judgment,
    pub ndcg: f64,
    /// From 1. `None` when no right page is among the first ten.
    pub first_right: Option<usize>,
    pub top_url: Option<String>,
}

/// The same for `/guide/`, `guide/index.html#intro` and `guide\index.html`.
fn page_name(url: &str) -> String {
    let url = percent_decode_str(url.split('#').next().unwrap_or(url)).decode_utf8_lossy().replace('\\', "/");
    url.trim_start_matches("./").trim_end_matches("index.html").trim_matches('/').into()
}

#[derive(Deserialize)]
struct JsonJudgment {
    #[serde(alias = "text")]
    query: String,
    relevant: Relevant,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a list of pages, or an object of pages and grades")]
enum Relevant {
    Pages(Vec<String>),
    Grades(BTreeMap<String, f64>),
}

/// Reads rows of a query and its pages, each page perhaps followed by a grade; or JSON Lines.
pub fn read_judgments(path: &Path) -> Result<Vec<Judgment>> {
    let text = sheet::read_text(path)?;
    let mut judgments: Vec<Judgment> = Vec::new();
    let mut add = |place: &str, query: &str, pages: Vec<(String, f64)>| {
        if query.is_empty()
            || pages.is_empty()
            || pages.iter().any(|&(_, grade)| !(0.0..f64::INFINITY).contains(&grade))
        {
            bail!("{place}: a judgment is a query and its right pages, each perhaps with a grade of 0 or more");
        }
        let at = judgments.iter().rposition(|known| known.query == query).unwrap_or_else(|| {
            judgments.push(Judgment { query: query.into(), pages: BTreeMap::new() });
            judgments.len() - 1
        });
        let right = pages.into_iter().filter(|&(_, grade)| grade > 0.0);
        judgments[at].pages.extend(right.map(|(page, grade)| (page_name(&page), (grade, place.into()))));
        Ok(())
    };
    if text.trim_start().starts_with('{') {
        for (line, json) in (1..).zip(text.lines()).filter(|(_, json)| !json.trim().is_empty()) {
            let place = format!("{}:{line}", path.display());
            let JsonJudgment { query, relevant } = serde_json::from_str(json).context(place.clone())?;
            let pages = match relevant {
                Relevant::Pages(pages) => pages.into_iter().map(|page| (page, 1.0)).collect(),
                Relevant::Grades(grades) => grades.into_iter().collect(),
            };
            add(&place, &query, pages)?;
        }
    } else {
        for (index, row) in sheet::rows(path, &text)?.iter().enumerate() {
            // A header names no page: a page's URL has a dot or a slash in it.
            if index > 0 || row.cells.len() < 2 || row.cells[1].contains(['.', '/']) {
                add(&row.place, &row.cells[0], graded_pages(&row.cells[1..]))?;
            }
        }
    }
    judgments.retain(|judgment| !judgment.pages.is_empty());
    if judgments.is_empty() {
        bail!("{} holds no query with a right page", path.display());
    }
    Ok(judgments)
}

fn graded_pages(cells: &[String]) -> Vec<(String, f64)> {
    let mut pages: Vec<(String, f64)> = Vec::new();
    for cell in cells.iter().filter(|cell| !cell.is_empty()) {
        match (pages.last_mut(), cell.replace(',', ".").parse()) {
            (Some((_, grade)), Ok(number)) => *grade = number,
            _ => pages.push((cell.clone(), 1.0)),
        }
    }
    pages
}

/// A judgment of a page that does not exist would count as a miss of the search, so it is an error.
/// Pages that the build `skipped` do exist, and are misses.
pub fn check_pages(bundle: &mut Bundle, skipped: &[(String, Skip)], judgments: &[Judgment]) -> Result<()> {
    let known: foldhash::HashSet<String> =
        bundle.urls()?.iter().chain(skipped.iter().map(|(name, _)| name)).map(|url| name_in(bundle, url)).collect();
    for (page, (_, place)) in judgments.iter().flat_map(|judgment| &judgment.pages) {
        if !known.contains(&name_in(bundle, page)) {
            bail!("{place}: the site has no indexed page \"{page}\"");
        }
    }
    Ok(())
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
        let right: BTreeMap<String, f64> =
            judgment.pages.iter().map(|(page, (grade, _))| (name_in(bundle, page), *grade)).collect();
        let found: Vec<f64> =
            hits.iter().map(|hit| right.get(&name_in(bundle, &hit.url)).copied().unwrap_or(0.0)).collect();
        let mut ideal: Vec<f64> = right.into_values().collect();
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
