//! The pages that are pinned to each query.

use super::stem_keys;
use crate::report::Warning;
use findling_core::bundle::keys;
use findling_core::bundle::table::Row;
use findling_core::text::Analyzer;
use itertools::Itertools;
use std::collections::BTreeMap;

/// `pins` are queries with their pages. The pages of one query keep their order.
pub fn rows(pins: &[(String, u32)], analyzer: &Analyzer, warnings: &mut Vec<Warning>) -> Vec<Row> {
    let mut pages: BTreeMap<Vec<u8>, Vec<u32>> = BTreeMap::new();
    for (query, page) in pins {
        let keys = stem_keys::of(keys::PIN, query, analyzer);
        warnings.extend(keys.is_empty().then(|| Warning::new("[[pins]]", format!("\"{query}\" has no word"))));
        keys.into_iter().for_each(|key| pages.entry(key).or_default().push(*page));
    }
    let row = |(key, pages): (_, Vec<u32>)| Row {
        key,
        plain: keys::write_column(pages.into_iter().unique()),
        ..Row::default()
    };
    pages.into_iter().map(row).collect()
}
