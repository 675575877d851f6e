//! `findling.toml`: the settings that last from one build to the next, and the files that it names.

pub mod columns;
mod entry;
pub mod sheet;
mod word_lists;

use crate::build::BuildOptions;
use crate::extract::FieldRule;
use crate::source::FOLDER_ROOT;
use anyhow::{Context, Result, anyhow, bail};
use entry::{Entry, SettingsFile};
use findling_core::search::{Ranking, Weights};
use scraper::Selector;
use std::fs;
use std::path::{Path, PathBuf};
use url::Url;

const FILE_NAME: &str = "findling.toml";
const SETTINGS: [&str; 11] = [
    "out",
    "cache",
    "base_url",
    "ranking",
    "max_files",
    "content",
    "exclude",
    "glossary",
    "dictionary",
    "fields",
    "weights",
];

/// The settings file here or in a site's folder. Taking one of two that differ could publish what the other excludes.
pub fn find<'a>(site_folders: impl IntoIterator<Item = &'a Path>) -> Result<Option<PathBuf>> {
    let usual = [Path::new("")].into_iter().chain(site_folders).map(|folder| folder.join(FILE_NAME));
    let mut found = usual.filter(|path| path.symlink_metadata().is_ok());
    let Some(first) = found.next() else { return Ok(None) };
    if let Some(other) = found.find(|other| fs::read(other).ok() != fs::read(&first).ok()) {
        bail!("{} and {} differ: remove one, or choose with --config", first.display(), other.display());
    }
    Ok(Some(first))
}

pub fn load(path: &Path) -> Result<BuildOptions> {
    let file = SettingsFile { path, text: &sheet::read_text(path)? };
    let mut options = BuildOptions::default();
    for entry in file.entries()? {
        if weight_names().contains(&entry.name.as_str()) {
            return Err(entry.error(format!("\"{}\" belongs under [weights]", entry.name)));
        }
        match entry.known_as(&SETTINGS)? {
            "out" => options.out = Some(entry.path()?),
            "cache" => options.cache = Some(entry.path()?),
            "base_url" => options.base_url = Some(entry.parsed(parse_base_url)?),
            "ranking" => options.ranking = entry.parsed(parse_ranking)?,
            "max_files" => options.max_files = Some(entry.count()?),
            "content" => options.rules.content = selectors(&entry)?,
            "exclude" => options.rules.exclude = selectors(&entry)?,
            "glossary" => options.glossary = word_lists::read_glossary(&entry.existing_file()?)?,
            "dictionary" => options.dictionary = word_lists::read_dictionary(&entry.existing_file()?)?,
            "fields" => options.rules.fields = entry.table()?.iter().map(field).collect::<Result<_>>()?,
            _ => options.weights = weights(&entry)?,
        }
    }
    Ok(options)
}

/// A line added at the end of the file lands in its last table. As a field, `exclude` would publish what it names.
fn refuse_stray_setting(entry: &Entry) -> Result<()> {
    if entry.known_as(&SETTINGS).is_ok() && !entry.is_table() {
        return Err(entry.error(format!("the setting \"{}\" must stand above the first [table]", entry.name)));
    }
    Ok(())
}

fn selectors(entry: &Entry) -> Result<Vec<Selector>> {
    entry.items().iter().map(|item| item.parsed(parse_selector)).collect()
}

fn field(entry: &Entry) -> Result<FieldRule> {
    refuse_stray_setting(entry)?;
    let (mut selector, mut attribute, mut is_filter, mut is_sort) = (None, None, false, false);
    if entry.is_table() {
        for part in entry.table()? {
            refuse_stray_setting(&part)?;
            match part.known_as(&["selector", "attribute", "filter", "sort"])? {
                "selector" => selector = Some(part.parsed(parse_selector)?),
                "attribute" => attribute = Some(part.text()?.to_ascii_lowercase()),
                "filter" => is_filter = part.flag()?,
                _ => is_sort = part.flag()?,
            }
        }
    } else {
        selector = Some(entry.parsed(parse_selector)?);
    }
    let selector = selector.ok_or_else(|| entry.error(format!("the field \"{}\" needs a selector", entry.name)))?;
    Ok(FieldRule { name: entry.name.clone(), selector, attribute, is_filter, is_sort })
}

fn weights(table: &Entry) -> Result<Weights> {
    let mut weights = Weights::default();
    for entry in table.table()? {
        refuse_stray_setting(&entry)?;
        let name = entry.known_as(&weight_names())?;
        // These two are exponents.
        let value = entry.number(if matches!(name, "pagerank" | "coverage") { 4.0 } else { 100.0 })?;
        *named_weights(&mut weights).into_iter().find(|(known, _)| *known == name).context("no such weight")?.1 = value;
    }
    Ok(weights)
}

fn weight_names() -> [&'static str; 10] {
    named_weights(&mut Weights::default()).map(|(name, _)| name)
}

/// Each weight under the name that the settings give it.
pub fn named_weights(weights: &mut Weights) -> [(&'static str, &mut f32); 10] {
    [
        ("title", &mut weights.title),
        ("heading", &mut weights.heading),
        ("emphasis", &mut weights.emphasis),
        ("anchor_text", &mut weights.anchor_text),
        ("pagerank", &mut weights.pagerank),
        ("coverage", &mut weights.coverage),
        ("exact_title", &mut weights.exact_title),
        ("exact_heading", &mut weights.exact_heading),
        ("proximity", &mut weights.proximity),
        ("exact_form", &mut weights.exact_form),
    ]
}

pub fn parse_ranking(name: &str) -> Result<Ranking> {
    match name.to_ascii_lowercase().as_str() {
        "cosine" => Ok(Ranking::Cosine),
        "bm25" => Ok(Ranking::Bm25),
        "classic" => Ok(Ranking::Classic),
        _ => bail!("the ranking is one of cosine, bm25 and classic"),
    }
}

/// A web address or a path from the host's root, as a folder. It is published, so it has no credentials.
pub fn parse_base_url(text: &str) -> Result<String> {
    let root = Url::parse(FOLDER_ROOT)?;
    let is_path = text.starts_with('/');
    let url = crate::extract::links::resolve(&root, text)
        .filter(|url| is_path == (url.origin() == root.origin()) && url.query().is_none());
    let Some(url) = url else { bail!("give an address such as https://example.org/docs/ or a path such as /docs/") };
    Ok(format!("{}/", if is_path { url.path() } else { url.as_str() }.trim_end_matches('/')))
}

fn parse_selector(text: &str) -> Result<Selector> {
    Selector::parse(text).map_err(|_| anyhow!("\"{text}\" is not a CSS selector that Findling can use"))
}
