//! The tables `[[pages]]` and `[[pins]]`.

use super::entry::Entry;
use super::{SETTINGS, field, parse_pattern, selectors};
use anyhow::{Result, ensure};
use findling_core::text::primary_subtag;
use findling_document::FieldRule;
use findling_document::web::UrlPattern;
use findling_index::corpus::{PageRule, Pin};

const RULE_KEYS: [&str; 10] =
    ["match", "index", "boost", "language", "category", "version", "content", "exclude", "keep", "fields"];
const MAX_BOOST: f32 = 1000.0;

/// A line at the end of the file lands in its last table, though it may be meant for the whole site.
fn known_as(entry: &Entry, keys: &[&'static str]) -> Result<&'static str> {
    entry.known_as(keys).map_err(|unknown| match entry.known_as(SETTINGS) {
        Ok(name) => entry.error(format!("the setting \"{name}\" must stand above the first [table]")),
        Err(_) => unknown,
    })
}

pub fn page_rule(table: &Entry) -> Result<PageRule> {
    let mut rule = PageRule { place: table.place(), ..PageRule::default() };
    let entries = table.table()?;
    for entry in &entries {
        match known_as(entry, &RULE_KEYS)? {
            "match" => rule.patterns = patterns(entry)?,
            "index" => rule.index = Some(entry.flag()?),
            "boost" => rule.boost = Some(boost(entry)?),
            "language" => rule.extraction.language = Some(entry.parsed(parse_language)?),
            "category" => rule.category = Some(entry.parsed(|text| not_empty(text.trim_matches('/')))?),
            "version" => rule.version = Some(entry.parsed(not_empty)?),
            "content" => rule.extraction.content = selectors(entry)?,
            "exclude" => rule.extraction.exclude = selectors(entry)?,
            "keep" => rule.extraction.keep = selectors(entry)?,
            _ => rule.extraction.fields = entry.table()?.iter().map(own_field).collect::<Result<_>>()?,
        }
    }
    if rule.patterns.is_empty() {
        return Err(table.error("[[pages]] needs a pattern, such as match = \"/tags/\""));
    } else if entries.len() == 1 {
        return Err(table.error("[[pages]] needs something to do, such as index = false or boost = 0.5"));
    } else if rule.index == Some(false) && entries.len() > 2 {
        // `exclude` here, for example, is likely meant for the pages that stay in.
        return Err(table.error("[[pages]] with index = false takes only match. Settings for all pages stand above it"));
    }
    if let Some(version) = &rule.version {
        if !matches!(&rule.patterns[..], [folder] if folder.text.ends_with('/') && !folder.text.contains('*')) {
            return Err(table.error("[[pages]] with a version must match one folder, such as \"/v2/\""));
        }
        let facet = FieldRule { values: vec![version.clone()], is_filter: Some(true), ..FieldRule::new("version") };
        rule.extraction.fields.push(facet);
    }
    Ok(rule)
}

pub fn pin(table: &Entry) -> Result<Pin> {
    let mut pin = Pin { place: table.place(), queries: Vec::new(), url: String::new() };
    for entry in table.table()? {
        match known_as(&entry, &["query", "url"])? {
            "query" => pin.queries = entry.items().iter().map(|item| item.parsed(not_empty)).collect::<Result<_>>()?,
            _ => pin.url = entry.parsed(not_empty)?,
        }
    }
    if pin.queries.is_empty() || pin.url.is_empty() {
        return Err(table.error("[[pins]] needs a query and a url, such as query = \"refund\" and url = \"/help/\""));
    }
    Ok(pin)
}

/// Whether a record publishes a field is decided for its whole file, so a rule for some pages could not keep one out.
fn own_field(entry: &Entry) -> Result<FieldRule> {
    Some(field(entry)?).filter(FieldRule::has_source).ok_or_else(|| {
        entry.error("a field under [[pages]] needs a selector or a value. To hold one back, name it under [fields]")
    })
}

fn patterns(entry: &Entry) -> Result<Vec<UrlPattern>> {
    let pattern = |text: &str| Ok(UrlPattern::new(&parse_pattern(&not_empty(text)?)?));
    entry.items().iter().map(|item| item.parsed(pattern)).collect()
}

fn boost(entry: &Entry) -> Result<f32> {
    let boost = entry.number(f32::MAX).ok().filter(|boost| (1.0 / MAX_BOOST..=MAX_BOOST).contains(boost));
    boost.ok_or_else(|| {
        entry
            .error("boost must be a number from 0.001 to 1000, without quotes. To leave pages out, write index = false")
    })
}

fn not_empty(text: &str) -> Result<String> {
    ensure!(!text.is_empty(), "the text between the quotes is empty");
    Ok(text.into())
}

fn parse_language(text: &str) -> Result<String> {
    let is_tag = matches!(primary_subtag(text).len(), 2 | 3)
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_'));
    ensure!(is_tag, "language is a tag such as \"de\" or \"zh-TW\"");
    Ok(text.to_ascii_lowercase())
}
