//! Decides which languages of inner elements, as in `<q lang="de">`, are worth a stemmer. Every reader of the site
//! downloads each stemmer, and each one adds a lookup to each word of a query.

use super::{Corpus, Page};
use findling_core::text::Language;
use findling_document::PageText;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A language needs one word for this many pages of the site, or else this many words in all.
const PAGES_PER_WORD: usize = 10;
const ENOUGH_WORDS: usize = 500;

/// How much of a page's prose is in another language than the page.
#[derive(PartialEq, Serialize, Deserialize)]
pub struct InnerLanguage {
    language: Language,
    words: u32,
}

/// Links, menus and a word that stands alone do not count, as a language switcher is made of those.
pub fn count(content: &PageText, page_lang: &str) -> Vec<InnerLanguage> {
    let mut counts: BTreeMap<Language, u32> = BTreeMap::new();
    for span in content.languages.iter().filter(|span| !span.is_control) {
        let at = content.paragraphs.partition_point(|paragraph| paragraph.range.end <= span.range.start);
        let Some(paragraph) = content.paragraphs.get(at).filter(|paragraph| paragraph.is_prose()) else { continue };
        let words = content.text[span.range.start as usize..span.range.end as usize].split_whitespace().count();
        let is_in_sentence = || content.text_of(paragraph).split(' ').nth(2).is_some() && paragraph.links == 0;
        if span.language != Language::of_page(page_lang) && (words > 1 || is_in_sentence()) {
            *counts.entry(span.language).or_default() += words as u32;
        }
    }
    counts.into_iter().map(|(language, words)| InnerLanguage { language, words }).collect()
}

impl Corpus {
    /// The languages of inner elements that the site has enough text in.
    pub fn inner_languages(&self) -> impl Iterator<Item = Language> {
        let mut totals: BTreeMap<Language, usize> = BTreeMap::new();
        for inner in self.pages.iter().flat_map(Page::inner_languages) {
            *totals.entry(inner.language).or_default() += inner.words as usize;
        }
        let enough = (self.pages.len() / PAGES_PER_WORD).min(ENOUGH_WORDS);
        totals.into_iter().filter(move |&(_, words)| words >= enough).map(|(language, _)| language)
    }
}
