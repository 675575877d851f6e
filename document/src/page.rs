//! What is read from a page, whatever its format was.

use findling_core::text::Language;
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A page's text and structure.
#[derive(Default, Serialize, Deserialize)]
pub struct PageText {
    /// The paragraphs, one after the other with nothing between them.
    pub text: String,
    pub paragraphs: Vec<Paragraph>,
    /// The first is the top of the page.
    pub sections: Vec<PageSection>,
    /// In order.
    pub styles: Vec<Style>,
    /// In order.
    pub languages: Vec<LanguageSpan>,
    /// Each comes before those around it.
    pub cards: Vec<Card>,
    pub meta: Vec<(String, String)>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Paragraph {
    pub range: Range<u32>,
    pub role: Role,
    pub region: Region,
    pub section: u32,
    /// Whether it is likely no part of the content. It is then found, but counts for less.
    pub is_minor: bool,
    /// How many links it has.
    pub links: u32,
    /// Whether it links to the page that it stands on, as a menu's entry for the current page does.
    pub links_to_own_page: bool,
    /// The nearest `<div>` or the like, table cell, and list or table around the paragraph. Each is an id that is
    /// unique within the page, so paragraphs with the same id are in the same element. Outside any such element it is
    /// 0.
    pub container: u32,
    pub cell: u32,
    pub list: u32,
}

/// Where the markup puts a paragraph.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Region {
    /// Named by the setting `keep`.
    Kept,
    /// In `<main>`, an `<article>` or what the owner has chosen as the content.
    Main,
    /// The markup does not tell.
    Body,
    /// In a sidebar or a dialog, or outside the page's `<main>`.
    Aside,
    /// In a menu, or in the site's header or footer.
    Frame,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Role {
    Prose,
    /// Little but the text of links.
    Links,
    Heading,
    /// What a definition or a `<details>` is about.
    Term,
    /// Text under a heading that links to another page, which it sums up.
    Teaser,
    /// The start of a table row, which often names what the row is about.
    RowLabel,
    /// A sample of code or of a program's output.
    Code,
    /// Minor text that stands beside the paragraph before it, such as an image's `alt` or the labels of a drawing.
    Annotation,
}

/// A range of the text that has another weight than plain text.
#[derive(Serialize, Deserialize)]
pub struct Style {
    pub range: Range<u32>,
    /// Bold or italic.
    pub is_emphasis: bool,
    /// From `data-findling-weight`.
    pub weight: f32,
}

/// A range of the text within an element that has a `lang` of its own.
#[derive(Serialize, Deserialize)]
pub struct LanguageSpan {
    pub range: Range<u32>,
    pub language: Language,
    /// Whether it is the text of a link or a button.
    pub is_control: bool,
}

/// A box that may be a teaser for another page. Its numbers are indexes of paragraphs.
#[derive(Serialize, Deserialize)]
pub struct Card {
    pub paragraphs: Range<u32>,
    pub title: u32,
    /// Whether the box is an `<article>`, and so surely holds one thing.
    pub is_article: bool,
}

#[derive(Default, Serialize, Deserialize)]
pub struct PageSection {
    pub heading: String,
    pub anchor: String,
}

#[derive(Serialize, Deserialize)]
pub struct Link {
    /// Without its fragment.
    pub target: String,
    /// The texts under which the content, and not a menu, links there.
    pub texts: Vec<LinkText>,
}

#[derive(Serialize, Deserialize)]
pub struct LinkText {
    pub text: String,
    /// The [`fingerprint`] of the paragraph that the link stands in.
    pub paragraph: u64,
}

/// A named value, or a list of them.
#[derive(Clone, Hash)]
pub struct Field {
    pub name: String,
    pub values: Vec<String>,
    pub filter: Filter,
    pub is_sort: bool,
    /// Whether its values are numbers in JSON's notation, which no language reads in another way.
    pub is_number: bool,
}

/// Whether a search can keep to the pages with a value of a field.
#[derive(Clone, Copy, Hash)]
pub enum Filter {
    No,
    /// It can, but results do not count the values, of which there are too many.
    Uncounted,
    Facet,
}

/// What the owner filters and sorts by, as names and values.
#[derive(Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Fields {
    pub facets: Vec<(String, String)>,
    /// See [`Filter::Uncounted`].
    pub uncounted: Vec<(String, String)>,
    pub sorts: Vec<(String, String)>,
    /// Sort fields that no menu offers, such as `sku`.
    pub unlisted_sorts: Vec<(String, String)>,
}

/// What a reader sees in one page, and what the page says about itself.
pub struct ExtractedPage {
    pub title: String,
    pub first_heading: String,
    pub lang: String,
    /// The language under which the page lists itself among its translations.
    pub hreflang: Option<String>,
    /// The least of those translations' addresses. They all list one another, and so have this in common.
    pub first_alternate: Option<url::Url>,
    /// Where its hit is to lead, if not to the page: a whole URL, a path from the host's root, or one within the folder.
    pub link: Option<String>,
    pub canonical: Option<url::Url>,
    pub has_marked_body: bool,
    pub content: PageText,
    pub links: Vec<Link>,
    pub fields: Fields,
    /// The start of the text that is left out as nothing on the page opens it.
    pub hidden_text: String,
    /// Those of the rules' selectors that match in the page.
    pub used_selectors: Vec<String>,
    /// A fault that did not keep the page from being read.
    pub warning: Option<String>,
}

impl PageText {
    pub fn text_of(&self, paragraph: &Paragraph) -> &str {
        &self.text[paragraph.range.start as usize..paragraph.range.end as usize]
    }

    /// Equal for paragraphs with the same text.
    pub fn fingerprint(&self, paragraph: &Paragraph) -> u64 {
        fingerprint(self.text_of(paragraph))
    }

    /// The bytes of text that is neither minor nor a list of links.
    pub fn prose_bytes(&self) -> usize {
        self.paragraphs.iter().filter(|paragraph| paragraph.is_prose()).map(|paragraph| paragraph.range.len()).sum()
    }
}

impl Paragraph {
    pub fn is_prose(&self) -> bool {
        !self.is_minor && self.role != Role::Links
    }
}

/// A hash by which the same paragraph is recognised on other pages.
pub fn fingerprint(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes())
}
