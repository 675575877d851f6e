//! The rows of the bundle's tables that are not terms. Each module makes one kind.

pub mod appendix;
pub mod categories;
mod collation;
pub mod filters;
pub mod glossary;
pub mod languages;
pub mod pins;
pub mod pinyin;
pub mod sorting;
mod stem_keys;
pub mod topics;
pub mod translations;
pub mod vocabulary;

use crate::corpus::Corpus;
use findling_core::bundle::table::Row;
use findling_core::text::Analyzer;

/// The rows that follow from the pages alone, without their text.
pub struct PageRows {
    /// For the lexicon.
    pub facets: Vec<Row>,
    pub appendix: Vec<Row>,
    /// See [`languages::Languages`].
    pub languages: Vec<String>,
    pub main_language: String,
}

impl PageRows {
    pub fn new(corpus: &Corpus, topics: &topics::Topics, analyzer: &Analyzer, sorts: Vec<Row>) -> Self {
        let filters::FilterRows { facets, uncounted } = filters::rows(corpus, topics);
        let languages::Languages { rows, names, main } = languages::of(corpus);
        let (places, categories) =
            (appendix::rows(corpus, corpus.base_url.as_deref()), categories::rows(corpus, topics, analyzer));
        let appendix = [places, categories, sorts, uncounted, rows].into_iter().flatten().collect();
        Self { facets, appendix, languages: names, main_language: main }
    }
}
