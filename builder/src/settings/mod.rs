//! `findling.toml`: the settings that last from one build to the next.

pub mod sheet;
mod word_lists;

use crate::build::BuildOptions;
use crate::extract::{FieldRule, Rules};
use crate::source::FOLDER_ROOT;
use anyhow::{Context, Result, anyhow, bail};
use findling_core::search::{Ranking, Weights};
use scraper::Selector;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::ops::Range;
use std::path::{Path, PathBuf};
use toml::Spanned;
use url::Url;

pub const FILE_NAME: &str = "findling.toml";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    out: Option<PathBuf>,
    base_url: Option<Spanned<String>>,
    ranking: Option<Spanned<String>>,
    max_files: Option<NonZeroUsize>,
    content: Option<Spanned<Selectors>>,
    exclude: Option<Spanned<Selectors>>,
    glossary: Option<PathBuf>,
    dictionary: Option<PathBuf>,
    #[serde(default)]
    fields: BTreeMap<String, Spanned<toml::Value>>,
    #[serde(default)]
    weights: BTreeMap<String, Spanned<f32>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a CSS selector, or a list of them")]
enum Selectors {
    One(String),
    Many(Vec<String>),
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct Field {
    selector: String,
    attribute: Option<String>,
    #[serde(default)]
    filter: bool,
    #[serde(default)]
    sort: bool,
}

/// Each weight under the name that the settings give it.
pub fn named_weights(weights: &mut Weights) -> [(&'static str, &mut f32); 10] {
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

fn parse_selectors(selectors: &Selectors) -> Result<Vec<Selector>> {
    match selectors {
        Selectors::One(text) => Ok(vec![parse_selector(text)?]),
        Selectors::Many(texts) => texts.iter().map(|text| parse_selector(text)).collect(),
    }
}

fn parse_field(name: &str, value: &toml::Value) -> Result<FieldRule> {
    let Field { selector, attribute, filter, sort } = match value.as_str() {
        Some(selector) => Field { selector: selector.into(), ..Field::default() },
        None => value.clone().try_into().map_err(|error: toml::de::Error| anyhow!(reworded(error.message())))?,
    };
    Ok(FieldRule {
        name: name.into(),
        selector: parse_selector(&selector)?,
        attribute,
        is_filter: filter,
        is_sort: sort,
    })
}

fn unknown(name: &str, known: &[&str]) -> String {
    let likeness = |known: &&&str| (strsim::jaro_winkler(&name.to_lowercase(), known) * 1000.0) as u32;
    format!("unknown setting \"{name}\": did you mean \"{}\"?", known.iter().max_by_key(likeness).unwrap_or(&""))
}

/// serde lists the known names between backticks.
fn reworded(message: &str) -> String {
    match message.split('`').skip(1).step_by(2).collect::<Vec<_>>().as_slice() {
        [name, known @ ..] if message.starts_with("unknown field") => unknown(name, known),
        _ => message.trim().replace('\n', "; "),
    }
}

/// The settings file: the one named, else the one here, else the one in the site's folder.
pub fn find(named: Option<&Path>, site_folder: Option<&Path>) -> Option<PathBuf> {
    let usual = [Some(Path::new("")), site_folder].into_iter().flatten().map(|folder| folder.join(FILE_NAME));
    named.map(Path::to_owned).or_else(|| usual.into_iter().find(|path| path.exists()))
}

/// Paths in the file count from its own folder.
pub fn load(path: &Path) -> Result<BuildOptions> {
    let text = sheet::read_text(path)?;
    let place = |span: Range<usize>| format!("{}:{}", path.display(), 1 + text[..span.start].matches('\n').count());
    let settings: Settings = toml::from_str(&text)
        .map_err(|error| anyhow!("{}: {}", place(error.span().unwrap_or_default()), reworded(error.message())))?;
    let beside = |file: PathBuf| path.with_file_name("").join(file.to_string_lossy().replace('\\', "/"));
    let selectors = |given: Option<Spanned<Selectors>>| {
        given.map_or(Ok(Vec::new()), |given| parse_selectors(given.get_ref()).context(place(given.span())))
    };
    let fields =
        settings.fields.iter().map(|(name, value)| parse_field(name, value.get_ref()).context(place(value.span())));

    let mut weights = Weights::default();
    for (name, value) in &settings.weights {
        let mut named = named_weights(&mut weights);
        let known = named.each_ref().map(|(name, _)| *name);
        let (_, weight) = named
            .iter_mut()
            .find(|(known, _)| known == name)
            .with_context(|| format!("{}: {}", place(value.span()), unknown(name, &known)))?;
        let most = if matches!(name.as_str(), "pagerank" | "coverage") { 4.0 } else { 100.0 };
        **weight = Some(*value.get_ref())
            .filter(|value| (0.0..=most).contains(value))
            .with_context(|| format!("{}: {name} must be from 0 to {most}", place(value.span())))?;
    }
    Ok(BuildOptions {
        out: settings.out.map(beside),
        base_url: settings.base_url.map(|url| parse_base_url(url.get_ref()).context(place(url.span()))).transpose()?,
        ranking: settings
            .ranking
            .map(|name| parse_ranking(name.get_ref()).context(place(name.span())))
            .transpose()?
            .unwrap_or_default(),
        max_files: settings.max_files.map(NonZeroUsize::get),
        rules: Rules {
            content: selectors(settings.content)?,
            exclude: selectors(settings.exclude)?,
            fields: fields.collect::<Result<_>>()?,
        },
        glossary: settings
            .glossary
            .map(|file| word_lists::read_glossary(&beside(file)))
            .transpose()?
            .unwrap_or_default(),
        dictionary: settings
            .dictionary
            .map(|file| word_lists::read_dictionary(&beside(file)))
            .transpose()?
            .unwrap_or_default(),
        weights,
        ..BuildOptions::default()
    })
}
