//! Gives the records of a file in any of the formats as JSON objects.

use super::lines::{self, Line};
use super::list;
use super::mapping::{Mapping, RecordSettings};
use super::table::Table;
use crate::rules::FieldRule;
use anyhow::{Context, Result, ensure};
use findling_common::sheet;
use serde_json::{Map, Value};
use std::collections::BTreeSet;
use std::path::Path;

/// A table or an array is read into memory. JSON Lines may have any size.
const MAX_BYTES_IN_MEMORY: u64 = 1_000_000_000;

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|ending| endings.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

pub fn is_records(path: &Path) -> bool {
    has_ending(path, &["jsonl", "ndjson", "json", "csv", "tsv", "tab"])
}

/// A record that has been cut out of its file, or why it is none.
pub struct Entry {
    pub line: usize,
    pub object: Result<Map<String, Value>>,
}

pub enum Entries<'a> {
    Lines(&'a Path),
    List(String),
    Table(Table),
}

impl<'a> Entries<'a> {
    pub fn open(path: &'a Path, settings: Option<&RecordSettings>, rules: &[FieldRule]) -> Result<(Self, Mapping)> {
        let (cannot_read, default) = (|| format!("cannot read {}", path.display()), RecordSettings::default());
        let map = |columns: &[String]| Mapping::new(settings.unwrap_or(&default), columns, rules);
        let entries = if has_ending(path, &["jsonl", "ndjson"]) {
            if let Some(Ok(Line { number, bytes })) = lines::lines(path).with_context(cannot_read)?.next() {
                lines::check_layout(&bytes).with_context(|| format!("{}:{number}", path.display()))?;
            }
            if settings.is_none() {
                return Ok((Self::Lines(path), Mapping::default()));
            }
            Self::Lines(path)
        } else {
            let size = path.metadata().with_context(cannot_read)?.len();
            ensure!(size <= MAX_BYTES_IN_MEMORY, "{} is larger than the limit of 1 GB: use JSON Lines", path.display());
            let encoding = settings.and_then(|settings| settings.encoding);
            let text = sheet::read_text_in(path, encoding, ", or name its encoding under [records] in findling.toml")?;
            if !has_ending(path, &["json"]) {
                let (table, mapping) = Table::new(text, map).with_context(cannot_read)?;
                return Ok((Self::Table(table), mapping));
            }
            Self::List(text)
        };
        let keys = entries.keys().with_context(cannot_read)?;
        ensure!(!keys.is_empty(), "{} has no records", path.display());
        Ok((entries, map(&keys).with_context(cannot_read)?))
    }

    pub fn iter(&self) -> Result<Box<dyn Iterator<Item = Result<Entry>> + Send + '_>> {
        Ok(match self {
            Self::Lines(path) => Box::new(lines::lines(path)?.map(|line| {
                let Line { number, bytes } = line?;
                Ok(Entry { line: number, object: lines::parse(&bytes) })
            })),
            Self::List(text) => Box::new(
                list::items(text)?
                    .into_iter()
                    .map(|(line, json)| Ok(Entry { line, object: lines::parse(json.as_bytes()) })),
            ),
            Self::Table(table) => {
                Box::new(table.rows().map(|row| Ok(Entry { line: row.line, object: table.parse(&row) })))
            }
        })
    }

    /// All that any record has.
    fn keys(&self) -> Result<Vec<String>> {
        let mut keys = BTreeSet::new();
        for entry in self.iter()? {
            keys.extend(entry?.object.unwrap_or_default().into_iter().map(|(key, _)| key));
        }
        Ok(Vec::from_iter(keys))
    }
}
