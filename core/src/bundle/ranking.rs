//! The settings of ranking, which the head stores. The builder works out the page's side of a score with them, and the
//! engine the query's side. `docs/ranking.md` gives the whole formula.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Ranking {
    /// TF-IDF cosine per field, times a PageRank prior.
    #[default]
    Cosine,
    /// BM25F, times the same prior.
    Bm25,
    /// 0.7 · plain TF-IDF cosine + 0.3 · 10 · PageRank, and nothing else.
    Classic,
}

impl Ranking {
    /// The inverse document frequency of a term that `containing` of all `pages` contain.
    pub fn idf(self, containing: usize, pages: u32) -> f32 {
        let (containing, pages) = (containing.max(1) as f32, pages as f32);
        match self {
            Self::Classic => libm::logf(1.0 + pages / containing),
            Self::Cosine | Self::Bm25 => libm::logf(0.5 + (pages + 1.0) / (containing + 0.5)),
        }
    }

    pub fn classic_score(cosine: f32, pagerank: f32) -> f32 {
        0.7 * cosine + 0.3 * 10.0 * pagerank
    }
}

/// How much each signal counts. Zero turns one off.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Weights {
    /// A field's weight against the body's 1. The builder folds these into the postings.
    pub title: f32,
    pub heading: f32,
    pub emphasis: f32,
    pub anchor_text: f32,
    /// The exponent of the prior, which is folded in as well.
    pub pagerank: f32,
    /// The exponent of the share of the query that a page contains.
    pub coverage: f32,
    /// What a page gains at most: when the query is its title, or one of its headings; when it has
    /// the words side by side; and when it has a word in the form that was typed.
    pub exact_title: f32,
    pub exact_heading: f32,
    pub proximity: f32,
    pub exact_form: f32,
}

impl Default for Weights {
    fn default() -> Self {
        Self {
            title: 1.3,
            heading: 0.5,
            emphasis: 0.1,
            anchor_text: 0.75,
            pagerank: 0.08,
            coverage: 0.7,
            exact_title: 0.8,
            exact_heading: 0.4,
            proximity: 0.8,
            exact_form: 0.15,
        }
    }
}

impl Weights {
    /// What PageRank multiplies a score by. It is 1 for an average page.
    pub fn prior(&self, pagerank: f32, pages: u32) -> f32 {
        power(pagerank * pages as f32, self.pagerank)
    }
}

/// libm gives the same bits in wasm as natively. Its `powf` is more exact, and three times the code.
pub fn power(base: f32, exponent: f32) -> f32 {
    if exponent == 0.0 { 1.0 } else { libm::expf(exponent * libm::logf(base)) }
}
