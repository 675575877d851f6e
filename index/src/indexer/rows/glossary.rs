//! Files each glossary term under its stems, so that a query finds it in any word form.

use findling_core::bundle::keys;
use findling_core::bundle::table::Row;
use findling_core::search::is_glossary_unit;
use findling_core::text::{Analyzer, stem, tokenize};
use std::collections::{BTreeMap, BTreeSet};

/// `groups` are terms that mean the same.
pub fn rows(groups: &[Vec<String>], analyzer: &Analyzer) -> Vec<Row> {
    let mut equivalents: BTreeMap<Vec<u8>, BTreeSet<&str>> = BTreeMap::new();
    let (mut tokens, mut form) = (Vec::new(), String::new());
    for group in groups {
        for term in group {
            tokenize(term, &mut tokens);
            for &language in &analyzer.languages {
                let stems = tokens.iter().filter(|token| is_glossary_unit(token.kind)).map(|token| {
                    analyzer.fold(token.text(term), &mut form);
                    stem(token.text(term), &form, language)
                });
                let key = keys::key(keys::GLOSSARY, stems.collect::<Vec<_>>().join(" ").as_bytes());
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
