//! The index of pages: its mapping, and the document of a page.
//!
//! Findling has analysed the text already, so the cluster only splits it at spaces. Each term's weight on the page is a
//! *rank feature*, which the cluster multiplies and adds up as the engine does with postings.

use findling_core::bundle::passages::Passage;
use findling_core::bundle::postings::BestField;
use findling_index::Document;
use serde::{Deserialize, Serialize, Serializer};
use serde_json::{Map, Value, json};
use std::borrow::Cow;
use std::fmt::Write;
use std::mem::take;

/// Whole numbers are shorter and quicker to parse, so weights are sent times this.
pub const WEIGHT_SCALE: f32 = 10_000.0;
/// In `text`, the first stands for a position that has no term. The second follows each term that has no position.
const GAP: &str = "-";
pub const UNPLACED: &str = "~";
/// Parts terms that share a position.
const STACK: char = '|';
/// Longer titles and headings all count as this long.
const MAX_LINE: u8 = 33;
const OTHER_FIELDS: usize = 100;

pub fn mapping(sort_fields: &[&str]) -> Value {
    let text = json!({ "type": "text", "analyzer": "findling", "norms": false });
    let only_searched = json!({ "type": "keyword", "doc_values": false });
    let only_read = |kind: &str| json!({ "type": kind, "index": false });
    let places: Map<_, _> =
        sort_fields.iter().map(|name| (escaped(name).into(), json!({ "type": "integer" }))).collect();
    json!({
        "settings": {
            "mapping.total_fields.limit": sort_fields.len() + OTHER_FIELDS,
            "analysis": {
                "tokenizer": { "findling": { "type": "whitespace", "max_token_length": 4096 } },
                "filter": {
                    "findling": { "type": "pattern_capture", "preserve_original": false, "patterns": [format!("([^{STACK}]+)")] },
                },
                "analyzer": { "findling": { "type": "custom", "tokenizer": "findling", "filter": ["findling"] } },
            },
        },
        "mappings": {
            "dynamic": false,
            "_source": { "excludes": ["weights", "text", "title_text", "lines", "facets", "places"] },
            "properties": {
                "weights": { "type": "rank_features" },
                "text": text,
                "title_text": text,
                "lines": only_searched,
                "sets": only_searched,
                "facets": only_read("keyword"),
                "places": { "properties": places },
                "group": only_read("integer"),
                "is_copy": { "type": "boolean" },
            },
        },
    })
}

/// With no sign that means anything in a field's name or in `text`, such as a dot or a space.
pub fn escaped(term: &str) -> Cow<'_, str> {
    let is_plain = |c: char| if c.is_ascii() { c.is_ascii_alphanumeric() || c == '_' } else { !c.is_whitespace() };
    if term.chars().all(is_plain) {
        return term.into();
    }
    let mut escaped = String::new();
    for c in term.chars() {
        if is_plain(c) { escaped.push(c) } else { write!(escaped, "%{:x}%", c as u32).expect("a string grows") }
    }
    escaped.into()
}

/// The value in `lines` for a term that is in a title or a heading.
fn line(field: BestField, term: &str, length: u8) -> String {
    format!("{} {length} {}", if field == BestField::Title { "title" } else { "heading" }, escaped(term))
}

/// All such values up to a line ratio, which is twice the line's length.
pub fn lines(field: BestField, term: &str, max_ratio: u8) -> impl Iterator<Item = String> {
    (0..=(max_ratio / 2).min(MAX_LINE)).map(move |length| line(field, term, length))
}

/// What a search reads back.
#[derive(Serialize, Deserialize)]
pub struct Shown {
    url: String,
    title: String,
    meta: Vec<(String, String)>,
    /// Without the three above, which are the same in all.
    passages: Vec<Passage>,
    pub pagerank: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub boost: Option<f32>,
}

impl Shown {
    pub const FIELDS: [&str; 6] = ["url", "title", "meta", "passages", "pagerank", "boost"];

    pub fn into_passages(mut self) -> Vec<Passage> {
        self.passages.iter_mut().for_each(|passage| passage.title.clone_from(&self.title));
        let whole = |passage| Passage { url: self.url.clone(), meta: self.meta.clone(), ..passage };
        take(&mut self.passages).into_iter().map(whole).collect()
    }
}

#[derive(Serialize)]
struct Source<'a> {
    #[serde(flatten)]
    shown: Shown,
    anchor_text: &'a [&'a str],
    #[serde(serialize_with = "as_object")]
    weights: Vec<(&'a str, u64)>,
    text: &'a str,
    title_text: &'a str,
    lines: Vec<String>,
    sets: Vec<&'a str>,
    facets: Vec<&'a str>,
    #[serde(serialize_with = "as_object")]
    places: Vec<(Cow<'a, str>, u32)>,
    group: u32,
    is_copy: bool,
}

fn as_object<S: Serializer>(pairs: &[(impl Serialize, impl Serialize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().map(|(name, value)| (name, value)))
}

/// A page's document, as one line.
pub fn source(mut document: Document) -> serde_json::Result<Vec<u8>> {
    let (mut url, mut title, mut meta) = Default::default();
    for passage in &mut document.passages {
        (url, title, meta) = (take(&mut passage.url), take(&mut passage.title), take(&mut passage.meta));
    }
    let keys: Vec<Cow<str>> = document.terms.iter().map(|term| escaped(term.key)).collect();
    let (text, title_end) = text(&document, &keys);
    let Document { page, passages, terms, sets, pagerank, .. } = document;
    let in_lines = terms.iter().filter(|term| term.best_field != BestField::Body);
    serde_json::to_vec(&Source {
        shown: Shown { url, title, meta, passages, pagerank, boost: page.boost() },
        anchor_text: &document.anchor_texts,
        weights: keys
            .iter()
            .zip(&terms)
            .map(|(key, term)| (&**key, (term.weight * WEIGHT_SCALE).ceil() as u64))
            .collect(),
        text: &text,
        title_text: &text[..title_end],
        lines: in_lines.map(|term| line(term.best_field, term.key, (term.line_ratio / 2).min(MAX_LINE))).collect(),
        sets: sets.iter().map(|&(name, _)| name).collect(),
        facets: sets.iter().filter_map(|&(name, is_facet)| is_facet.then_some(name)).collect(),
        places: document.places.iter().map(|&(name, place)| (escaped(name), place)).collect(),
        group: document.group,
        is_copy: document.is_copy,
    })
}

/// The terms by their positions, and then those that have none. Also gives where the title ends, which is at the first gap.
fn text(document: &Document, keys: &[Cow<str>]) -> (String, usize) {
    let (mut text, mut title_end, mut next) = (String::new(), None, 0);
    for &(position, term) in &document.positions {
        if position > next {
            title_end.get_or_insert(text.len());
            text.extend([" ", GAP]);
        }
        text.push(if position < next { STACK } else { ' ' });
        text.push_str(&keys[term as usize]);
        next = position + 1;
    }
    let title_end = title_end.unwrap_or(text.len());
    text.extend([" ", GAP]);
    for (key, _) in keys.iter().zip(&document.terms).filter(|(_, term)| !term.has_positions) {
        text.extend([" ", key, " ", UNPLACED]);
    }
    (text, title_end)
}
