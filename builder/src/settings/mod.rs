//! `findling.toml`: the settings that last from one build to the next, and the files that it names.

mod entry;
mod records;
mod semantic;
mod steering;
mod word_lists;

use crate::build::BuildOptions;
use anyhow::{Context, Result, anyhow, bail, ensure};
use entry::{Entry, SettingsFile};
use findling_common::sheet;
use findling_core::bundle::ranking::{Ranking, Weights};
use findling_document::web::links::{self, FOLDER_ROOT};
use findling_document::{FieldRule, Selector};
use findling_index::corpus::advice_for_path;
use findling_index::{DateOrder, DecimalMark, MAX_TOPICS, TopicCount};
use std::fs;
use std::path::{Path, PathBuf};
use url::Url;

const FILE_NAME: &str = "findling.toml";
const SETTINGS: &[&str] = &[
    "out",
    "cache",
    "base_url",
    "ranking",
    "max_files",
    "content",
    "exclude",
    "keep",
    "versions",
    "date_order",
    "decimal_mark",
    "glossary",
    "dictionary",
    "records",
    "similar",
    "topics",
    "semantic",
    "fields",
    "weights",
    "pages",
    "pins",
];
/// These settings came after the first release, so an older file may rightly have a field with such a name. Add every
/// new setting here too.
const FIELD_NAMES_TOO: &[&str] =
    &["records", "keep", "versions", "date_order", "decimal_mark", "pages", "pins", "similar", "topics", "semantic"];

pub fn usual_places<'a>(site_folders: impl IntoIterator<Item = &'a Path>) -> impl Iterator<Item = PathBuf> {
    [Path::new("")].into_iter().chain(site_folders).map(|folder| folder.join(FILE_NAME))
}

/// The settings file here or in a site's folder. Taking one of two that differ could publish what the other excludes.
pub fn find<'a>(site_folders: impl IntoIterator<Item = &'a Path>) -> Result<Option<PathBuf>> {
    let mut found = usual_places(site_folders).filter(|path| path.symlink_metadata().is_ok());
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
        match entry.known_as(SETTINGS)? {
            "out" => options.out = Some(entry.path()?),
            "cache" => options.cache = Some(entry.path()?),
            "base_url" => options.corpus.base_url = Some(entry.parsed(parse_base_url)?),
            "ranking" => options.index.ranking = entry.parsed(parse_ranking)?,
            "max_files" => options.index.max_files = Some(entry.count()?),
            "content" => options.corpus.rules.content = selectors(&entry)?,
            "exclude" => options.corpus.rules.exclude = selectors(&entry)?,
            "keep" => options.corpus.rules.keep = selectors(&entry)?,
            "versions" => options.corpus.versions = Some(versions(&entry)?),
            "date_order" => options.index.notation.date_order = Some(entry.parsed(parse_date_order)?),
            "decimal_mark" => options.index.notation.decimal_mark = Some(entry.parsed(parse_decimal_mark)?),
            "semantic" => options.index.semantic = semantic::read(&entry)?,
            "glossary" => {
                let word_lists::Glossary { groups, unrelated } = word_lists::read_glossary(&entry.existing_file()?)?;
                (options.index.glossary, options.index.unrelated) = (groups, unrelated);
            }
            "dictionary" => options.index.chinese_words = word_lists::read_dictionary(&entry.existing_file()?)?,
            "records" => options.corpus.records = records::read(&entry)?,
            "similar" => options.index.similar = entry.flag()?,
            "topics" => options.index.topics = topics(&entry)?,
            "fields" => options.corpus.rules.fields = entry.table()?.iter().map(field).collect::<Result<_>>()?,
            "weights" => options.index.weights = weights(&entry)?,
            "pages" => {
                options.corpus.page_rules = entry.tables()?.iter().map(steering::page_rule).collect::<Result<_>>()?
            }
            "pins" => options.corpus.pins = entry.tables()?.iter().map(steering::pin).collect::<Result<_>>()?,
            name => unreachable!("the setting {name} is listed but not read"),
        }
    }
    Ok(options)
}

/// In TOML, a line added at the end of the file lands in its last table. Under `[fields]`, `exclude = ".private"` would
/// then publish the very text that it is meant to keep out, so that is an error.
fn refuse_stray_setting(entry: &Entry) -> Result<()> {
    let is_selector = entry.parsed(parse_selector).is_ok() && entry.parsed(parse_date_order).is_err();
    let is_field = |name| FIELD_NAMES_TOO.contains(&name) && is_selector;
    if entry.known_as(SETTINGS).is_ok_and(|name| !is_field(name)) && !entry.is_table() {
        return Err(entry.error(format!("the setting \"{}\" must stand above the first [table]", entry.name)));
    }
    Ok(())
}

fn selectors(entry: &Entry) -> Result<Vec<Selector>> {
    let with_advice =
        |text: &str| parse_selector(text).map_err(|error| anyhow!("{error}{}", advice_for_path(&entry.name, text)));
    entry.items().iter().map(|item| item.parsed(with_advice)).collect()
}

/// `false`, the folders of one manual, or a list of such lists.
fn versions(entry: &Entry) -> Result<Vec<Vec<String>>> {
    if matches!(entry.flag(), Ok(false)) {
        return Ok(Vec::new());
    }
    let lists = if entry.items().iter().all(|item| item.text().is_ok()) { vec![entry.clone()] } else { entry.items() };
    let folders =
        |list: &Entry| list.items().iter().map(|item| Ok(item.text()?.trim().to_owned())).collect::<Result<Vec<_>>>();
    match lists.iter().map(folders).collect::<Result<Vec<_>>>() {
        Ok(lists) if lists.iter().all(|folders| folders.len() != 1) => Ok(lists),
        _ => Err(entry.error("versions must be false, or two or more folders with the newest first: [\"v2\", \"v1\"]")),
    }
}

fn topics(entry: &Entry) -> Result<TopicCount> {
    let text = entry.flag().map(|flag| flag.to_string()).or_else(|_| entry.count().map(|count| count.to_string()));
    parse_topics(&text.unwrap_or_default()).map_err(|error| entry.error(format!("{error}, without quotes")))
}

fn field(entry: &Entry) -> Result<FieldRule> {
    let mut rule = FieldRule::new(&entry.name);
    if let Ok(is_published) = entry.flag() {
        return Ok(FieldRule { is_published, ..rule });
    }
    refuse_stray_setting(entry)?;
    if !entry.is_table() {
        return Ok(FieldRule { selector: Some(entry.parsed(parse_selector)?), ..rule });
    }
    for part in entry.table()? {
        refuse_stray_setting(&part)?;
        match part.known_as(&["selector", "attribute", "value", "filter", "sort"])? {
            "selector" => rule.selector = Some(part.parsed(parse_selector)?),
            "attribute" => rule.attribute = Some(part.text()?.to_ascii_lowercase()),
            "value" => rule.values = part.items().iter().map(|item| Ok(item.text()?.into())).collect::<Result<_>>()?,
            "filter" => rule.is_filter = Some(part.flag()?),
            _ => rule.is_sort = Some(part.flag()?),
        }
    }
    if rule.selector.is_none() && rule.attribute.is_some() {
        return Err(entry.error(format!("the field \"{}\" needs a selector", entry.name)));
    }
    Ok(rule)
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
    // All fields are named, so that a new one cannot be forgotten here.
    let Weights {
        title,
        heading,
        emphasis,
        anchor_text,
        pagerank,
        coverage,
        exact_title,
        exact_heading,
        proximity,
        exact_form,
    } = weights;
    [
        ("title", title),
        ("heading", heading),
        ("emphasis", emphasis),
        ("anchor_text", anchor_text),
        ("pagerank", pagerank),
        ("coverage", coverage),
        ("exact_title", exact_title),
        ("exact_heading", exact_heading),
        ("proximity", proximity),
        ("exact_form", exact_form),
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

pub fn parse_topics(text: &str) -> Result<TopicCount> {
    match (text.parse(), text.parse()) {
        (Ok(is_on), _) => Ok(if is_on { TopicCount::Chosen } else { TopicCount::Off }),
        (_, Ok(count @ 2..=MAX_TOPICS)) => Ok(TopicCount::Given(count)),
        _ => bail!("topics is true, false or a number from 2 to {MAX_TOPICS}"),
    }
}

fn parse_date_order(name: &str) -> Result<DateOrder> {
    match name.to_ascii_lowercase().as_str() {
        "day-first" => Ok(DateOrder::DayFirst),
        "month-first" => Ok(DateOrder::MonthFirst),
        _ => bail!("date_order is \"day-first\" or \"month-first\""),
    }
}

fn parse_decimal_mark(mark: &str) -> Result<DecimalMark> {
    match mark {
        "." => Ok(DecimalMark::Point),
        "," => Ok(DecimalMark::Comma),
        _ => bail!("decimal_mark is \".\" or \",\""),
    }
}

/// A web address or a path from the host's root, as a folder. It is published, so it has no credentials.
pub fn parse_base_url(text: &str) -> Result<String> {
    let root = Url::parse(FOLDER_ROOT)?;
    let is_path = text.starts_with('/');
    let url =
        links::resolve(&root, text).filter(|url| is_path == (url.origin() == root.origin()) && url.query().is_none());
    let Some(url) = url else { bail!("give an address such as https://example.org/docs/ or a path such as /docs/") };
    Ok(format!("{}/", if is_path { url.path() } else { url.as_str() }.trim_end_matches('/')))
}

/// A URL's path has no backslash, so a pattern with one would match nothing and let everything pass.
pub fn parse_pattern(text: &str) -> Result<String> {
    ensure!(!text.contains("\\."), "a pattern is no regular expression: only * and a last $ are special");
    Ok(text.replace('\\', "/"))
}

fn parse_selector(text: &str) -> Result<Selector> {
    Selector::parse(text).ok_or_else(|| anyhow!("\"{text}\" is not a CSS selector that Findling can use"))
}
