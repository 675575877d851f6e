//! Turns one HTML page into what a reader sees in it: its title, sections, text and links.

mod content;
mod conventions;
mod css;
mod elements;
pub mod encoding;
mod fields;
mod limits;
pub mod links;
mod metadata;
mod open_tag;
mod openers;
mod outline;
mod outlinks;
mod parse;
mod redirect;
mod rules;
mod text;
pub mod xhtml;
mod zone;

use crate::report::Skip;
use crate::source::RawPage;
use metadata::Metadata;
use serde::{Deserialize, Serialize};
use std::ops::Range;

pub use conventions::has_word;
pub use fields::{Field, Filter};
pub use metadata::GENERATOR;
pub use rules::{FieldRule, Rules};

/// A page's text and structure.
#[derive(Default, Serialize, Deserialize)]
pub struct Content {
    /// The paragraphs, one after the other with nothing between them.
    pub text: String,
    pub paragraphs: Vec<Paragraph>,
    /// The first is the top of the page.
    pub sections: Vec<Section>,
    /// In order.
    pub styles: Vec<Style>,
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
    /// As the entry of a menu does on the page that it names.
    pub links_to_own_page: bool,
    /// These number the nearest `<div>` or the like, table cell, and list or table that it is in. 0 is none.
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
}

/// A stretch of text that does not count as the rest does.
#[derive(Serialize, Deserialize)]
pub struct Style {
    pub range: Range<u32>,
    /// Bold or italic.
    pub is_emphasis: bool,
    /// From `data-findling-weight`.
    pub weight: f32,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Section {
    pub heading: String,
    pub anchor: String,
}

#[derive(Serialize, Deserialize)]
pub struct Link {
    /// Without its fragment.
    pub target: String,
    /// Each text under which the content, and not a menu, links there, with its paragraph's fingerprint.
    pub texts: Vec<(String, u64)>,
}

/// What the owner filters and sorts by, as names and values.
#[derive(Default, PartialEq, Hash, Serialize, Deserialize)]
pub struct Fields {
    pub facets: Vec<(String, String)>,
    /// See [`Filter::Uncounted`].
    pub uncounted: Vec<(String, String)>,
    pub sorts: Vec<(String, String)>,
}

pub struct Page {
    pub title: String,
    pub first_heading: String,
    pub lang: String,
    pub canonical: Option<url::Url>,
    pub has_marked_body: bool,
    pub content: Content,
    pub links: Vec<Link>,
    pub fields: Fields,
    /// The start of the text that is left out as nothing on the page opens it.
    pub hidden_text: String,
    /// A fault that did not keep the page from being read.
    pub warning: Option<String>,
}

/// Why a page is left out. A redirect also names where it leads.
pub type Skipped = (Skip, Option<url::Url>);

impl Content {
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

pub fn fingerprint(text: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(text.as_bytes())
}

pub fn extract(raw: &RawPage, rules: &Rules) -> Result<Page, Skipped> {
    let (html, encoding, warning) =
        parse::parse(&raw.bytes, raw.charset.as_deref()).map_err(|cause| (Skip::Unreadable(cause), None))?;
    let metadata = Metadata::read(&html, &raw.url, encoding, rules);
    if let Some(skipped) = metadata.reason_to_skip() {
        return Err(skipped);
    }
    let mut walked = content::walk(&html, &metadata);
    if let Some(target) = redirect::by_script(&html, &metadata, &walked.content, &walked.links) {
        return Err((Skip::Redirect, target));
    }
    let found = fields::read(&html, &metadata, &rules.fields, &raw.fields);
    walked.content.meta = found.meta;
    let warnings: Vec<&str> = [warning.as_deref(), walked.warning, found.warning].into_iter().flatten().collect();
    let title = found.title.unwrap_or(metadata.title);
    if title.is_empty() && walked.content.text.is_empty() {
        return Err((Skip::Empty, None));
    }
    Ok(Page {
        title,
        first_heading: walked.first_heading,
        lang: metadata.lang,
        canonical: metadata.canonical,
        has_marked_body: metadata.has_marked_body,
        content: walked.content,
        links: walked.links,
        fields: found.fields,
        hidden_text: walked.hidden_text,
        warning: (!warnings.is_empty()).then(|| warnings.join("; ")),
    })
}
