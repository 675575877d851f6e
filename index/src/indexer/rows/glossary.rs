//! The equivalents of each glossary term.

use super::stem_keys;
use findling_core::bundle::keys;
use findling_core::bundle::table::Row;
use findling_core::text::Analyzer;
use std::collections::{BTreeMap, BTreeSet};

/// `groups` are terms that mean the same.
pub fn rows(groups: &[Vec<String>], analyzer: &Analyzer) -> Vec<Row> {
    let mut equivalents: BTreeMap<Vec<u8>, BTreeSet<&str>> = BTreeMap::new();
    for group in groups {
        for term in group {
            for key in stem_keys::of(keys::GLOSSARY, term, analyzer) {
                equivalents
                    .entry(key)
                    .or_default()
                    .extend(group.iter().filter(|other| *other != term).map(String::as_str));
            }
        }
    }
    let row = |(key, others): (Vec<u8>, BTreeSet<&str>)| Row {
        key,
        plain: Vec::from_iter(others).join("\n").into(),
        ..Row::default()
    };
    equivalents.into_iter().map(row).collect()
}
