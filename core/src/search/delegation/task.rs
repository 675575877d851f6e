//! What another search engine is asked, and what it answers. Nothing here is any engine's own syntax.

use crate::bundle::passages::Passage;
use crate::bundle::postings::BestField;
use std::ops::RangeInclusive;

/// What a page must be like.
#[derive(Clone)]
pub enum Predicate {
    /// It has any of these terms.
    Terms(Vec<String>),
    /// It has one of them, though in no position: only as a part of an identifier, say.
    Unplaced(Vec<String>),
    /// It has one of them in this field, and with no higher [`line_ratio`](crate::bundle::postings::Posting::line_ratio).
    InLine {
        field: BestField,
        terms: Vec<String>,
        max_ratio: u8,
    },
    /// It has the words at their positions, counted from anywhere. Each word is any of its terms.
    Phrase {
        words: Vec<(u32, Vec<String>)>,
        in_title: bool,
    },
    /// It has two words in either order, with no more positions between them than `slop`.
    Near {
        words: [Vec<String>; 2],
        slop: u32,
    },
    /// It is in any of the sets of pages that have these [keys](crate::bundle::keys).
    InSet(Vec<Vec<u8>>),
    /// Its place in the order of the sort field with this key is one of `places`.
    Placed {
        key: Vec<u8>,
        places: RangeInclusive<u32>,
    },
    Page(u32),
    IsCopy,
    All(Vec<Self>),
    Any(Vec<Self>),
    Not(Box<Self>),
    /// The shares of the parts that it meets add up to `least` or more.
    Covers {
        parts: Vec<(Self, f32)>,
        least: f32,
    },
}

impl Predicate {
    /// It joins lists of terms, as engines limit the size of a query.
    pub(super) fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        let (mut terms, mut others) = (Vec::new(), Vec::new());
        for part in parts {
            match part {
                Self::Terms(more) => terms.extend(more),
                other => others.push(other),
            }
        }
        others.extend((!terms.is_empty()).then_some(Self::Terms(terms)));
        if others.len() == 1 { others.remove(0) } else { Self::Any(others) }
    }

    pub(super) fn inverse(self) -> Self {
        Self::Not(self.into())
    }
}

/// A page's score. A page that has none is no result.
pub enum Score {
    /// The page's weight for a term, times this factor.
    Term(String, f32),
    Constant(f32),
    /// Of those parts for which the page has a score.
    Sum(Vec<Self>),
    Max(Vec<Self>),
    If(Predicate, Box<Self>),
    /// Times each factor whose predicate the page meets.
    Times(Box<Self>, Vec<(Predicate, f32)>),
}

pub struct Task {
    pub score: Score,
    /// A page outside it counts for nothing.
    pub scope: Predicate,
    /// A page that fails them is no result, but may count in `facets`.
    pub filters: Predicate,
    /// For each of these, the values of all facets are counted among the pages that meet it.
    pub facets: Vec<Predicate>,
    /// How many such values there are.
    pub facet_values: usize,
    /// The key of a sort field, and whether to start with its last place. Equal pages go by score.
    pub sort: Option<(Vec<u8>, bool)>,
    /// Whether the versions and copies of a page are one result.
    pub has_groups: bool,
    pub offset: usize,
    pub limit: usize,
}

pub struct Answer {
    pub total: u32,
    pub is_estimate: bool,
    pub pages: Vec<FoundPage>,
    /// For each of the task's `facets`: the [names](crate::bundle::keys::set_name) of the values, with their counts.
    pub facets: Vec<Vec<(String, u32)>>,
}

pub struct FoundPage {
    pub score: f32,
    pub pagerank: f32,
    pub boost: Option<f32>,
    /// All that the page has.
    pub passages: Vec<Passage>,
}

/// Holds the pages that `findling_index::export` has given out.
pub trait Engine {
    type Error;

    /// It may stop counting at `enough`.
    fn count(&self, pages: &Predicate, enough: usize) -> Result<usize, Self::Error>;

    fn search(&self, task: &Task) -> Result<Answer, Self::Error>;
}
