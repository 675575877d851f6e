//! The owner's settings that overrule what extraction would find by itself. Most are CSS selectors.

use ego_tree::NodeId;
use foldhash::HashSet;
use scraper::{ElementRef, Html};
use std::hash::{Hash, Hasher};

/// A CSS selector, or several with commas between them.
#[derive(Clone)]
pub struct Selector {
    pub text: String,
    parsed: scraper::Selector,
}

impl Hash for Selector {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.text.hash(hasher);
    }
}

impl Selector {
    /// `None` if `text` is no selector, or uses a feature that is not supported.
    pub fn parse(text: &str) -> Option<Self> {
        Some(Self { text: text.into(), parsed: scraper::Selector::parse(text).ok()? })
    }

    pub(crate) fn select<'a>(&self, html: &'a Html) -> impl Iterator<Item = ElementRef<'a>> {
        html.select(&self.parsed)
    }
}

#[derive(Clone, Default, Hash)]
pub struct Rules {
    /// The main content, on the pages that have a match.
    pub content: Vec<Selector>,
    pub exclude: Vec<Selector>,
    /// Content on each page that has it, though it be hidden or look like a part of the site's frame.
    pub keep: Vec<Selector>,
    pub fields: Vec<FieldRule>,
    /// A language tag in small letters, which counts whatever the page says.
    pub language: Option<String>,
    /// Whether the owner wants the page in, so that no guess may leave it out.
    pub is_let_in: bool,
}

impl Rules {
    /// Each selector, with the name of its setting.
    pub fn selectors(&self) -> impl Iterator<Item = (&str, &Selector)> {
        let lists = [("content", &self.content), ("exclude", &self.exclude), ("keep", &self.keep)];
        let fields = self.fields.iter().filter_map(|field| Some((field.name.as_str(), field.selector.as_ref()?)));
        lists.into_iter().flat_map(|(name, list)| list.iter().map(move |selector| (name, selector))).chain(fields)
    }

    /// Lays more specific rules over these. Their `content`, `language` and fields replace, and the other selectors add.
    pub fn overlay(&mut self, other: &Self) {
        if !other.content.is_empty() {
            self.content.clone_from(&other.content);
        }
        self.exclude.extend_from_slice(&other.exclude);
        self.keep.extend_from_slice(&other.keep);
        self.fields.retain(|own| !other.fields.iter().any(|field| field.name.eq_ignore_ascii_case(&own.name)));
        self.fields.extend_from_slice(&other.fields);
        self.language = other.language.clone().or(self.language.take());
    }
}

/// A named value, such as an author or a date. Each hit has it in its `meta`.
#[derive(Clone, Hash)]
pub struct FieldRule {
    pub name: String,
    /// Where a page has it. Without this or `values`, the rule is for the field of this name that a record or a page
    /// has by itself.
    pub selector: Option<Selector>,
    /// Where the value is, if it is not the element's text.
    pub attribute: Option<String>,
    /// Given in the settings, and so the same on each page.
    pub values: Vec<String>,
    /// `None` means no for a page. For a record, it leaves the choice to Findling.
    pub is_filter: Option<bool>,
    pub is_sort: Option<bool>,
    /// Whether a record's field of this name enters the bundle.
    pub is_published: bool,
}

impl FieldRule {
    /// A rule that only publishes the field.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            selector: None,
            attribute: None,
            values: Vec::new(),
            is_filter: None,
            is_sort: None,
            is_published: true,
        }
    }

    /// Whether the rule itself says where the field's values come from.
    pub fn has_source(&self) -> bool {
        self.selector.is_some() || !self.values.is_empty()
    }

    /// Whether a record's field has this rule's name, or lies within the object of that name.
    pub fn covers(&self, field: &str) -> bool {
        let (start, rest) = field.trim().split_at_checked(self.name.len()).unwrap_or_default();
        start.eq_ignore_ascii_case(&self.name) && (rest.is_empty() || rest.starts_with('.'))
    }
}

pub fn matches(html: &Html, selectors: &[Selector]) -> HashSet<NodeId> {
    selectors.iter().flat_map(|selector| selector.select(html)).map(|element| element.id()).collect()
}
