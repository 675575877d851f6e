//! The owner's CSS selectors, which overrule what extraction would find by itself.

use ego_tree::NodeId;
use foldhash::HashSet;
use scraper::{ElementRef, Html};

/// A CSS selector, or several with commas between them.
#[derive(Clone, Debug)]
pub struct Selector(scraper::Selector);

impl Selector {
    /// `None` if `text` is no selector, or uses a feature that is not supported.
    pub fn parse(text: &str) -> Option<Self> {
        scraper::Selector::parse(text).ok().map(Self)
    }

    pub(crate) fn select<'a>(&self, html: &'a Html) -> impl Iterator<Item = ElementRef<'a>> {
        html.select(&self.0)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Rules {
    /// The main content, on the pages that have a match.
    pub content: Vec<Selector>,
    pub exclude: Vec<Selector>,
    /// Content on each page that has it, though it be hidden or look like a part of the site's frame.
    pub keep: Vec<Selector>,
    pub fields: Vec<FieldRule>,
}

/// A named value, such as an author or a date. Each hit has it in its `meta`.
#[derive(Clone, Debug)]
pub struct FieldRule {
    pub name: String,
    /// Where a page has it. Without one, the rule is only for the field of this name in records.
    pub selector: Option<Selector>,
    /// Where the value is, if it is not the element's text.
    pub attribute: Option<String>,
    /// `None` means no for a page. For a record, it leaves the choice to Findling.
    pub is_filter: Option<bool>,
    pub is_sort: Option<bool>,
    /// Whether a record's field of this name enters the bundle.
    pub is_published: bool,
}

impl FieldRule {
    /// Whether a record's field has this rule's name, or lies within the object of that name.
    pub fn covers(&self, field: &str) -> bool {
        let (start, rest) = field.trim().split_at_checked(self.name.len()).unwrap_or_default();
        start.eq_ignore_ascii_case(&self.name) && (rest.is_empty() || rest.starts_with('.'))
    }
}

pub fn matches(html: &Html, selectors: &[Selector]) -> HashSet<NodeId> {
    selectors.iter().flat_map(|selector| selector.select(html)).map(|element| element.id()).collect()
}
