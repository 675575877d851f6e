//! The owner's CSS selectors, which overrule what extraction would find by itself.

use ego_tree::NodeId;
use foldhash::HashSet;
use scraper::{Html, Selector};

#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// The main content, on the pages that have a match.
    pub content: Vec<Selector>,
    pub exclude: Vec<Selector>,
    pub fields: Vec<FieldRule>,
}

/// A named value, such as an author or a date. Each hit has it in its `meta`.
#[derive(Clone, Debug)]
pub struct FieldRule {
    pub name: String,
    pub selector: Selector,
    /// Where the value is, if it is not the element's text.
    pub attribute: Option<String>,
    pub is_filter: bool,
    pub is_sort: bool,
}

pub fn matches(html: &Html, selectors: &[Selector]) -> HashSet<NodeId> {
    selectors.iter().flat_map(|selector| html.select(selector)).map(|element| element.id()).collect()
}
