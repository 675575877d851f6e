//! The languages that a search can keep to.

use super::appendix::PageSets;
use crate::corpus::{Corpus, Page};
use findling_core::bundle::keys;
use findling_core::bundle::table::Row;
use findling_core::text::{SIMPLIFIED_CHINESE, chinese_variant, primary_subtag};
use std::collections::BTreeMap;

/// The head must stay small whatever the pages say.
const MAX_NAMED: usize = 100;

pub struct Languages {
    /// The pages of each.
    pub rows: Vec<Row>,
    /// Those that are offered to readers, in order.
    pub names: Vec<String>,
    /// The one that most of the site is in, for the labels of its search page.
    pub main: String,
}

/// A page's language without its region, if it is a language's code at all.
pub fn language_of(page: &Page) -> Option<&str> {
    Some(primary_subtag(&page.lang))
        .filter(|code| matches!(code.len(), 2 | 3) && code.bytes().all(|byte| byte.is_ascii_lowercase()))
}

/// A page's language, and for Chinese its variant. It is empty if the page has none.
pub fn written_language(page: &Page) -> &str {
    match language_of(page) {
        Some("zh") => chinese_variant(&page.lang).unwrap_or(SIMPLIFIED_CHINESE),
        code => code.unwrap_or_default(),
    }
}

/// Regions do not count, except that a site with both Simplified and Traditional Chinese offers each. `zh` then finds both.
pub fn of(corpus: &Corpus) -> Languages {
    let mut variants = corpus.pages.iter().filter(|page| language_of(page) == Some("zh")).map(written_language);
    let has_both = variants.next().is_some_and(|first| variants.any(|other| other != first));
    let (mut sets, mut counts) = (PageSets::default(), BTreeMap::<&str, usize>::new());
    for (number, page) in corpus.pages.iter().enumerate() {
        let Some(code) = language_of(page) else { continue };
        let name = if has_both { written_language(page) } else { code };
        [code, name].iter().for_each(|tag| sets.add(keys::key(keys::LANGUAGE, tag.as_bytes()), "", number));
        *counts.entry(name).or_default() += 1;
    }
    Languages {
        rows: sets.rows(),
        names: counts.keys().take(MAX_NAMED).map(|&name| name.into()).collect(),
        main: counts.into_iter().max_by_key(|&(_, count)| count).map_or("en", |(name, _)| name).into(),
    }
}
