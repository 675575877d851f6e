//! Sitemaps and feeds: documents that only name other URLs.

use crate::urls::link::{FoundLink, LinkKind};
use crate::urls::{is_url, tidy};
use anyhow::{Context, Result, ensure};
use findling_document::read_within_limit;
use findling_document::web::links;
use quick_xml::events::Event;
use regex::bytes::{Captures, Regex};
use serde::Deserialize;
use std::sync::LazyLock;
use url::Url;

/// The reader of feeds recurses, and would overflow the stack.
const MAX_FEED_DEPTH: usize = 100;

/// A CDATA section, a reference that XML knows, or else a bare `&`.
static AMPERSAND: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s-u)<!\[CDATA\[.*?(?:\]\]>|\z)|&(?:(?:amp|lt|gt|quot|apos|#[0-9]+|#x[0-9a-fA-F]+);)?")
        .expect("the pattern is valid")
});

/// A `<urlset>` or a `<sitemapindex>`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Sitemap {
    url: Vec<Entry>,
    sitemap: Vec<Entry>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Entry {
    loc: String,
}

/// The URLs that a document names, or `None` if it is neither a sitemap nor a feed.
pub fn read(url: &Url, bytes: &[u8]) -> Result<Option<Vec<FoundLink>>> {
    let is_zipped = bytes.starts_with(&[0x1f, 0x8b]);
    let unzipped = is_zipped.then(|| read_within_limit(flate2::read::MultiGzDecoder::new(bytes))).transpose()?;
    let bytes = unzipped.as_deref().unwrap_or(bytes);
    // Many generators forget to escape the `&` of a URL, and one such would cost the whole list.
    let is_xml = encoding_rs::UTF_8.decode(&bytes[..bytes.len().min(100)]).0.trim_start().starts_with('<');
    let escape = |found: &Captures| if &found[0] == b"&" { b"&amp;".to_vec() } else { found[0].to_vec() };
    let is_utf16 = bytes.starts_with(b"\xFF\xFE") || bytes.starts_with(b"\xFE\xFF");
    let bytes = &*if is_xml && !is_utf16 { AMPERSAND.replace_all(bytes, escape) } else { bytes.into() };
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let start = &text[..text.floor_char_boundary(2000)];
    let link = |href: &str, kind| Some(FoundLink { url: tidy(links::resolve(url, href.trim())?), kind });
    Ok(if ["<urlset", ":urlset", "<sitemapindex", ":sitemapindex"].iter().any(|root| start.contains(root)) {
        let sitemap: Sitemap = quick_xml::de::from_str(&text).context("not a valid sitemap")?;
        let pages = sitemap.url.iter().filter_map(|entry| link(&entry.loc, LinkKind::Page));
        Some(pages.chain(sitemap.sitemap.iter().filter_map(|entry| link(&entry.loc, LinkKind::List))).collect())
    } else if is_url(start) {
        Some(text.lines().filter(|line| is_url(line)).filter_map(|line| link(line, LinkKind::Page)).collect())
    } else {
        let is_json = text.trim_start().starts_with('{');
        ensure!(is_json || !is_too_deep(&text), "its elements are nested deeper than the limit of {MAX_FEED_DEPTH}");
        let feed = feed_rs::parser::Builder::new().base_uri(Some(url)).build().parse(bytes).ok();
        feed.map(|feed| {
            let links = feed.entries.iter().flat_map(|entry| &entry.links);
            let pages = links.filter(|page| page.rel.as_deref().is_none_or(|rel| rel == "alternate"));
            pages.filter_map(|page| link(&page.href, LinkKind::Page)).collect()
        })
    })
}

fn is_too_deep(xml: &str) -> bool {
    let (mut reader, mut depth) = (quick_xml::Reader::from_str(xml), 0);
    while depth <= MAX_FEED_DEPTH {
        match reader.read_event() {
            Ok(Event::Start(_)) => depth += 1,
            Ok(Event::End(_)) => depth -= 1,
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
    true
}
