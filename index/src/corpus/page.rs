//! What stays in memory of a page. A site may have a million, so each byte here is a megabyte.

use super::language_detection::Evidence;
use super::languages::InnerLanguage;
use super::titles;
use crate::storage::spool::Stored;
use findling_core::bundle::passages::FILE_ONLY;
use findling_document::web::links::FOLDER_ROOT;
use findling_document::{Fields, Format};
use std::ops::Range;

pub struct Page {
    /// For a page of a folder, that of its file.
    pub(super) url: Box<str>,
    /// How much of the URL's end the site's own links leave out, such as `index.html`.
    pub(super) file_only_bytes: u8,
    pub title: Box<str>,
    pub(super) without_site_name: Range<u32>,
    pub lang: Box<str>,
    pub(super) lang_evidence: Evidence,
    /// Whether a rule wants it in, so that no guess may leave it out.
    pub(super) is_let_in: bool,
    pub(super) optional: Option<Box<OptionalParts>>,
    pub(super) format: Format,
    pub(super) has_marked_body: bool,
    pub(super) is_title_first_heading: bool,
    /// An older version, or a view of the page that it names as canonical. It ranks lower.
    pub is_superseded: bool,
    /// Its place among the build's sources.
    pub(super) source: u32,
    /// The same for the pages that share a template.
    pub(super) site: u32,
    /// Numbers the folder of its version. 0 is none.
    pub(super) version: u32,
    /// Of its title, text and fields.
    pub(super) text_hash: u64,
    pub(super) content: Stored,
    pub(super) links: Stored,
}

/// What many sites have on none of their pages. It is boxed, so that such pages pay only for a pointer.
#[derive(Default, PartialEq)]
pub struct OptionalParts {
    pub category: Option<Box<str>>,
    pub boost: Option<f32>,
    pub translation_set: Option<u64>,
    /// See [`ExtractedPage::link`](findling_document::ExtractedPage::link).
    pub link: Option<Box<str>>,
    pub fields: Fields,
    /// Empty if it is the title.
    pub first_heading: Box<str>,
    pub canonical: Option<Box<str>>,
    pub inner_languages: Box<[InnerLanguage]>,
}

impl Page {
    /// Relative for a folder's page.
    pub fn url(&self) -> &str {
        self.url.strip_prefix(FOLDER_ROOT).unwrap_or(&self.url)
    }

    /// The same for pages that list one another with `hreflang`.
    pub fn translation_set(&self) -> Option<u64> {
        self.optional.as_ref()?.translation_set
    }

    /// As the site's own links have it.
    pub fn web_url(&self) -> &str {
        &self.url()[..self.url().len() - usize::from(self.file_only_bytes)]
    }

    /// As the bundle stores it for a hit. See [`FILE_ONLY`].
    pub fn stored_url(&self) -> String {
        if let Some(link) = self.link() {
            return link.into();
        }
        match self.url().split_at(self.web_url().len()) {
            (url, "") => url.into(),
            (url, file_only) => format!("{url}{FILE_ONLY}{file_only}"),
        }
    }

    /// The URL up to the last `/` of its path.
    pub(super) fn folder(&self) -> &str {
        let path = self.url.split(['?', '#']).next().unwrap_or_default();
        &path[..path.rfind('/').map_or(0, |at| at + 1)]
    }

    pub(super) fn is_index(&self) -> bool {
        matches!(&self.url[self.folder().len()..], "" | "index.html" | "index.htm")
    }

    pub(super) fn is_home(&self) -> bool {
        self.is_index() && self.folder().len() == self.origin().len() + 1
    }

    pub(super) fn first_heading(&self) -> &str {
        match &self.optional {
            _ if self.is_title_first_heading => &self.title,
            Some(optional) => &optional.first_heading,
            None => "",
        }
    }

    fn without_site_name(&self) -> &str {
        &self.title[self.without_site_name.start as usize..self.without_site_name.end as usize]
    }

    /// The title without the site's name, or the URL of a page that has none.
    pub fn short_title(&self) -> &str {
        if self.title.is_empty() { self.url() } else { self.without_site_name() }
    }

    /// The title of its hit.
    pub fn shown_title(&self) -> String {
        if self.title.is_empty() { self.name() } else { self.short_title().into() }
    }

    /// The title as it is indexed: without a chapter's number either.
    pub fn own_title(&self) -> &str {
        titles::without_chapter_number(self.without_site_name())
    }

    /// What stands before and after the own title.
    pub fn rest_of_title(&self) -> [&str; 2] {
        let end = self.without_site_name.end as usize;
        [&self.title[..end - self.own_title().len()], &self.title[end..]]
    }

    /// For messages.
    pub fn name(&self) -> String {
        percent_encoding::percent_decode_str(self.url()).decode_utf8_lossy().into_owned()
    }

    /// `https://example.org`. Pages with one origin sort next to one another.
    pub(super) fn origin(&self) -> &str {
        self.url.match_indices('/').nth(2).map_or(&self.url, |(at, _)| &self.url[..at])
    }

    /// A number that is as good as random, and stays the page's when others come and go.
    pub fn url_hash(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(self.url.as_bytes())
    }

    /// The same for the pages of one version of a manual.
    pub fn version(&self) -> u32 {
        self.version
    }

    pub fn category(&self) -> Option<&str> {
        self.optional.as_ref()?.category.as_deref()
    }

    /// Where its hit leads, if not to itself.
    pub fn link(&self) -> Option<&str> {
        self.optional.as_ref()?.link.as_deref()
    }

    /// What the owner multiplies its score by.
    pub fn boost(&self) -> Option<f32> {
        self.optional.as_ref()?.boost
    }

    /// Its language, unless that is a guess.
    pub fn declared_lang(&self) -> &str {
        if self.lang_evidence == Evidence::Declared { &self.lang } else { "" }
    }

    pub fn fields(&self) -> &Fields {
        static NONE: Fields =
            Fields { facets: Vec::new(), uncounted: Vec::new(), sorts: Vec::new(), unlisted_sorts: Vec::new() };
        self.optional.as_ref().map_or(&NONE, |optional| &optional.fields)
    }

    pub(super) fn inner_languages(&self) -> &[InnerLanguage] {
        self.optional.as_ref().map_or(&[], |optional| &optional.inner_languages)
    }

    pub(super) fn canonical(&self) -> Option<&str> {
        self.optional.as_ref()?.canonical.as_deref()
    }
}

/// Up to `count` pages, those with the least [`Page::url_hash`]: after a few edits, a site gives nearly the same ones.
pub fn sample<'a>(pages: impl IntoIterator<Item = &'a Page>, count: usize) -> Vec<&'a Page> {
    let mut sampled: Vec<_> = pages.into_iter().map(|page| (page.url_hash(), page)).collect();
    sampled.sort_by_key(|&(url_hash, _)| url_hash);
    sampled.into_iter().take(count).map(|(_, page)| page).collect()
}
