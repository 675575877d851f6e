//! Reads files of *records*: JSON Lines, a JSON array, or a CSV or TSV table. A record has `url`, `title`, `text` and
//! any other fields. Each becomes a small HTML page, so that it is indexed as any other.

mod file;
mod front_matter;
mod html_lines;
mod lines;
mod list;
mod mapping;
mod record;
mod table;

pub use file::is_records;
pub(super) use front_matter::FrontMatter;
pub use html_lines::{is_html_lines, read_html_lines};
pub use mapping::{RecordSettings, Template};

use super::html::has_word;
use super::{Format, PageSink, RawPage};
use crate::page::{Field, Filter};
use crate::rules::FieldRule;
use crate::skip::Skip;
use crate::web::links::{self, FOLDER_ROOT};
use anyhow::{Context, Result, ensure};
use file::{Entries, Entry};
use foldhash::{HashMap, HashSet};
use htmlize::{escape_attribute, escape_text};
use mapping::Mapping;
use rayon::prelude::*;
use record::{Record, rule_for};
use regex::Regex;
use serde_json::{Map, Value};
use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::LazyLock;
use url::Url;

/// Every search fetches and counts the values of all facets, so only so many fields become one unasked.
const MAX_FACETS: usize = 30;
/// A facet has few values, or more if they repeat, as brands do and article numbers do not.
const FEW_VALUES: usize = 100;
const MAX_FACET_VALUES: usize = 1000;
/// A longer value is prose, which nobody filters by.
const MAX_FILTER_VALUE_BYTES: usize = 200;

/// As spreadsheets write them: with no letter but an exponent's, or with a month's name before the year.
static NUMBER_OR_DATE: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"^(\PL*\d\PL*([Ee][+-]\d+)?|(\d\d?[ -]\pL+\.?[ -]|\pL+\.? \d\d?, )\d{4}( г\.)?|\d+年\d+月(\d+日)?)$";
    Regex::new(pattern).expect("the pattern is valid")
});

/// How the records of a file use a field.
#[derive(Default)]
struct Usage {
    values: usize,
    long_values: usize,
    has_numbers: bool,
    /// In a table, where all values are text, a column holds numbers or dates if hardly any are anything else.
    words: usize,
    /// Hashes of the values, until there are too many.
    distinct: HashSet<u64>,
}

impl Usage {
    fn suits_a_facet(&self, is_table: bool) -> bool {
        let count = self.distinct.len();
        !self.has_numbers
            && (self.words * 10 > self.values || !is_table)
            && self.long_values * 10 <= self.values
            && (count <= FEW_VALUES || (count <= MAX_FACET_VALUES && count * 2 <= self.values))
    }
}

/// A file of records, and what a first pass over all its records has shown.
pub struct RecordFile<'a> {
    path: &'a Path,
    entries: Entries<'a>,
    mapping: Mapping,
    rules: &'a [FieldRule],
    /// The fields that become facets unless a rule says otherwise.
    facets: HashSet<String>,
    /// How many records it has, sound or not.
    pub count: usize,
    /// The fields that are published, the most used first.
    pub fields: Vec<String>,
    /// The fields that are left out as they look private, in alphabetical order.
    pub private_fields: Vec<String>,
    /// The fields that a rule leaves out, in alphabetical order.
    pub excluded_fields: Vec<String>,
    /// The numbers of the columns that are left out as they have no heading.
    pub unnamed_columns: Vec<usize>,
}

impl<'a> RecordFile<'a> {
    /// Reads the file once, as only all of a field's values tell whether it suits a facet.
    pub fn open(path: &'a Path, settings: &[RecordSettings], rules: &'a [FieldRule]) -> Result<Self> {
        let cannot_read = || format!("cannot read {}", path.display());
        let (mut count, mut private_fields, mut excluded_fields) = (0, BTreeSet::new(), BTreeSet::new());
        let mut usages: HashMap<String, Usage> = HashMap::default();
        let (entries, mapping) = Entries::open(path, RecordSettings::for_file(settings, path), rules)?;
        for entry in entries.iter().with_context(cannot_read)? {
            count += 1;
            let Ok(object) = entry.with_context(cannot_read)?.object else { continue };
            let record = mapped(object, &mapping, rules);
            if record.is_draft {
                continue;
            }
            private_fields.extend(record.private_fields);
            excluded_fields.extend(record.excluded_fields);
            for (name, values) in record.fields {
                let usage = usages.entry(name).or_default();
                usage.has_numbers |= values.is_number;
                for text in &values.texts {
                    usage.values += 1;
                    usage.words += usize::from(!NUMBER_OR_DATE.is_match(text));
                    usage.long_values += usize::from(text.len() > MAX_FILTER_VALUE_BYTES / 2);
                    if usage.distinct.len() <= MAX_FACET_VALUES {
                        usage.distinct.insert(xxhash_rust::xxh3::xxh3_64(text.as_bytes()));
                    }
                }
            }
        }
        let mut usages = Vec::from_iter(usages);
        usages.sort_unstable_by(|a, b| (Reverse(a.1.values), &a.0).cmp(&(Reverse(b.1.values), &b.0)));
        let table = if let Entries::Table(table) = &entries { Some(table) } else { None };
        let facets = usages.iter().filter(|(_, usage)| usage.suits_a_facet(table.is_some())).take(MAX_FACETS);
        Ok(Self {
            path,
            unnamed_columns: table.into_iter().flat_map(|table| table.unnamed_columns()).collect(),
            rules,
            facets: facets.map(|(name, _)| name.clone()).collect(),
            count,
            fields: usages.into_iter().map(|(name, _)| name).collect(),
            private_fields: Vec::from_iter(private_fields),
            excluded_fields: Vec::from_iter(excluded_fields),
            entries,
            mapping,
        })
    }

    /// Reads the file again, and gives `visit` each record as a page that is named `FILE:LINE`.
    pub fn for_each_page(&self, visit: &PageSink) -> Result<()> {
        let cannot_read = || format!("cannot read {}", self.path.display());
        self.entries.iter().with_context(cannot_read)?.par_bridge().try_for_each(|entry| {
            let Entry { line, object } = entry.with_context(cannot_read)?;
            let place = format!("{}:{line}", self.path.display());
            let record = object.map(|object| mapped(object, &self.mapping, self.rules));
            match record.and_then(|record| convert(&record, self.rules, &self.facets)) {
                Ok(Converted::Page(page)) => visit(place, Ok(page)),
                Ok(Converted::LeftOut { url, reason }) => visit(format!("{place} {url}"), Err(reason)),
                Err(error) => visit(place, Err(Skip::Unreadable(error.to_string()))),
            }
        })
    }
}

fn mapped(object: Map<String, Value>, mapping: &Mapping, rules: &[FieldRule]) -> Record {
    // The mapping may rename the very column that marks a draft.
    let is_draft = record::is_marked_as_draft(&object);
    let mut record = Record::new(&mapping.apply(object), rules);
    record.is_draft |= is_draft;
    record
}

/// The `url` of the record that starts on one line of a file.
pub fn url_on_line(path: &Path, number: usize, settings: &[RecordSettings]) -> Option<String> {
    let (entries, mapping) =
        is_records(path).then(|| Entries::open(path, RecordSettings::for_file(settings, path), &[]))?.ok()?;
    let entry = entries.iter().ok()?.map_while(Result::ok).find(|entry| entry.line == number)?;
    Some(mapped(entry.object.ok()?, &mapping, &[]).own("url", " "))
}

/// `/img/a` and `img/a.png` are, but not `TCP/IP`, `React/Node.js` or `2021/03/04`.
fn is_address(text: &str) -> bool {
    const ENDINGS: [&str; 10] = ["avif", "gif", "html", "jpeg", "jpg", "mp4", "pdf", "png", "svg", "webp"];
    let has_ending =
        text.rsplit_once('.').is_some_and(|(name, ending)| name.contains('/') && has_word(ending, &ENDINGS));
    !text.contains(' ') && (has_ending || text.starts_with('/') || text.contains("://") || text.starts_with("data:"))
}

enum Converted {
    Page(RawPage),
    /// A draft, or a record that is marked `noindex`.
    LeftOut {
        url: String,
        reason: Skip,
    },
}

/// Fails for a record that lacks what a page needs.
fn convert(record: &Record, rules: &[FieldRule], facets: &HashSet<String>) -> Result<Converted> {
    let href = record.own("url", "\n");
    let href = href.lines().next().unwrap_or_default().trim();
    let root = Url::parse(FOLDER_ROOT)?;
    let url = links::resolve(&root, href);
    if let Some(reason) = record.reason_to_skip() {
        let url = url.map(String::from).unwrap_or_default().replace(FOLDER_ROOT, "/");
        return Ok(Converted::LeftOut { url, reason });
    }
    ensure!(!href.is_empty(), "it has no \"url\"");
    let mut url = url.context("its \"url\" is neither a path nor an http(s) address")?;
    url.set_fragment(href.split_once('#').map(|(_, fragment)| fragment));
    let (title, text) = (record.own("title", " "), record.own("text", "\n\n").replace("\r\n", "\n"));
    ensure!(!(title.trim().is_empty() && text.trim().is_empty()), "it has neither \"title\" nor \"text\"");

    let lang = record.own("lang", " ");
    let mut html = format!("<html lang=\"{}\"><title>{}</title><main>", escape_attribute(lang), escape_text(title));
    // Words such as an author's name are searched too. An address of an image is not words.
    let values = record.fields.values().filter(|values| !values.is_flag).flat_map(|values| &values.texts);
    for paragraph in text.split("\n\n").chain(values.map(String::as_str).filter(|text| !is_address(text))) {
        html.extend(["<p>", &escape_text(paragraph)]);
    }
    let field = |(name, values): (&String, &record::Values)| {
        let rule = rule_for(name, rules);
        let filter = match rule.and_then(|rule| rule.is_filter) {
            Some(true) => Filter::Facet,
            Some(false) => Filter::No,
            None if facets.contains(name.as_str()) => Filter::Facet,
            None if values.texts.iter().all(|text| text.len() > MAX_FILTER_VALUE_BYTES) => Filter::No,
            None => Filter::Uncounted,
        };
        let is_sort = rule.and_then(|rule| rule.is_sort).unwrap_or(!values.is_list);
        Field { name: name.clone(), values: values.texts.clone(), filter, is_sort, is_number: values.is_number }
    };
    let fields = record.fields.iter().map(field).collect();
    let (bytes, charset) = (html.into(), Some("utf-8".into()));
    Ok(Converted::Page(RawPage { url, format: Format::Record, bytes, charset, category: None, fields }))
}
