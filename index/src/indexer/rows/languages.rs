//! The language that most of a site is in, for the labels of its search page.

use super::appendix::language_of;
use crate::corpus::{Corpus, Page};
use findling_core::text::is_han;
use std::collections::BTreeMap;

/// A page that names no language counts by its title's script.
pub fn main_language(corpus: &Corpus) -> String {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for page in &corpus.pages {
        *counts.entry(language_of(page).unwrap_or_else(|| by_script(page))).or_default() += 1;
    }
    counts.into_iter().max_by_key(|&(_, count)| count).map_or("en", |(language, _)| language).into()
}

/// It tells apart only the languages that there are labels in.
fn by_script(page: &Page) -> &'static str {
    let has = |is_wanted: fn(char) -> bool| page.title.chars().any(is_wanted);
    let is_russian = |c: char| matches!(c, 'А'..='я' | 'ё' | 'Ё');
    // Cyrillic letters that Russian lacks, and Japanese kana.
    if has(|c| matches!(c, '\u{402}'..='\u{40F}' | '\u{452}'..='\u{4FF}' | '\u{3040}'..='\u{30FF}')) {
        "en"
    } else if has(is_russian) {
        "ru"
    } else if has(is_han) {
        "zh"
    } else {
        "en"
    }
}
