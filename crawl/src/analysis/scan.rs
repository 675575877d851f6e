//! Finds a page's links in one pass, without building its tree.

use super::tokens::{self, Tag, Token};
use crate::urls::link::{FoundLink, LinkKind};
use crate::urls::tidy;
use encoding_rs::{Encoding, UTF_8};
use findling_document::web::{PageDirectives, encoding, has_token, links};
use foldhash::{HashMap, HashSet};
use url::Url;

/// So many links beyond the limit are looked at, as some lead to no web page or are another spelling of an earlier one.
const MAX_USELESS_LINKS: usize = 100_000;

pub struct Scan {
    /// In the page's order, once each.
    pub links: Vec<FoundLink>,
    /// Where a `<meta>` refresh leads at once.
    pub refresh: Option<Url>,
    /// A line for each run of text. It and the title are empty unless they were asked for.
    pub text: String,
    pub title: String,
    pub is_noindex: bool,
    pub encoding: &'static Encoding,
}

/// What one pass over a page has found, with its URLs as they are written.
#[derive(Default)]
struct Pass {
    hrefs: HashMap<String, FirstUse>,
    directives: PageDirectives,
    encoding: Option<&'static Encoding>,
    text: String,
    title: String,
}

struct FirstUse {
    /// How many other links come before it.
    order: usize,
    kind: LinkKind,
}

/// The encoding is chosen as in `document/src/formats/html/parse.rs`, which reads a tree and not tokens. It is the
/// BOM's, the header's, a `<meta>`'s, an XML declaration's, UTF-8.
pub fn scan(url: &Url, bytes: &[u8], charset: Option<&'static Encoding>, max_links: usize, wants_text: bool) -> Scan {
    let declared = encoding::declared(bytes, charset);
    let mut encoding = declared.or_else(|| encoding::in_xml_declaration(bytes)).unwrap_or(UTF_8);
    let mut pass = read(bytes, encoding, wants_text);
    if let Some(own) = pass.encoding.filter(|&own| declared.is_none() && own != encoding) {
        encoding = own;
        pass = read(bytes, encoding, wants_text);
    }
    let (base, robots) = (pass.directives.base_url(url), pass.directives.robots);
    let resolve = |href: &str| links::resolve_link(&base, href, encoding).map(tidy);
    let mut hrefs: Vec<_> = pass.hrefs.into_iter().filter(|_| !robots.nofollow).collect();
    hrefs.sort_unstable_by_key(|(_, first)| first.order);
    hrefs.truncate(max_links + MAX_USELESS_LINKS);
    let mut found = HashSet::default();
    let links = hrefs.iter().filter_map(|(href, first)| Some(FoundLink { url: resolve(href)?, kind: first.kind }));
    let links = links.filter(|link| link.url != *url && found.insert(link.url.clone())).take(max_links).collect();
    let refresh = pass.directives.refresh.and_then(|refresh| refresh.target(url, resolve));
    Scan { links, refresh, text: pass.text, title: pass.title, is_noindex: robots.noindex, encoding }
}

fn read(bytes: &[u8], encoding: &'static Encoding, wants_text: bool) -> Pass {
    let mut pass = Pass::default();
    tokens::for_each(&encoding.decode_with_bom_removal(bytes).0, wants_text, |token| match token {
        Token::Tag(tag) => pass.add(tag),
        Token::Text { text: run, is_title } => {
            let run = String::from_utf8_lossy(run);
            pass.text.extend([&run, "\n"]);
            if is_title && pass.title.is_empty() {
                pass.title = run.trim().into();
            }
        }
    });
    pass
}

impl Pass {
    fn add(&mut self, tag: &Tag) {
        let get = |name| tag.attribute(name).unwrap_or_default();
        let has_rel = |word| tag.attribute("rel").is_some_and(|rel| has_token(rel, word));
        let (source, kind) = match tag.name {
            "a" | "area" => ("href", LinkKind::Page),
            "frame" | "iframe" => ("src", LinkKind::Page),
            "link" if has_rel("sitemap") || (has_rel("alternate") && is_feed(get("type"))) => ("href", LinkKind::List),
            "link" if ["next", "prev", "canonical"].into_iter().any(has_rel) => ("href", LinkKind::Page),
            "link" if has_rel("alternate") && tag.attribute("hreflang").is_some() => ("href", LinkKind::Page),
            "base" => return self.directives.add_base(tag.attribute("href")),
            "meta" => {
                // Without a tree, nothing tells whether the tag is inside a `<template>`.
                self.directives.add_meta(get, || true);
                return self.add_encoding(get("http-equiv"), get("content"), get("charset"));
            }
            _ => return,
        };
        let href = tag.attribute(source).filter(|_| !has_rel("nofollow")).and_then(|href| href.split('#').next());
        if let Some(href) = href.filter(|&href| !self.hrefs.contains_key(href)) {
            self.hrefs.insert(href.into(), FirstUse { order: self.hrefs.len(), kind });
        }
    }

    fn add_encoding(&mut self, header: &str, content: &str, charset: &str) {
        let in_content = || encoding::content_type(content).1.filter(|_| header.eq_ignore_ascii_case("content-type"));
        self.encoding =
            self.encoding.or_else(|| encoding::named(charset).or_else(in_content).map(Encoding::output_encoding));
    }
}

fn is_feed(media_type: &str) -> bool {
    ["rss+xml", "atom+xml", "rdf+xml", "feed+json"].iter().any(|feed| media_type.to_ascii_lowercase().contains(feed))
}
