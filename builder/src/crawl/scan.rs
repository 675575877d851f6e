//! Finds a page's links in one pass, without building its tree.

use super::frontier::Kind;
use super::normalise::normalise;
use crate::extract::links;
use encoding_rs::{Encoding, UTF_8};
use foldhash::HashSet;
use lol_html::html_content::{Element, TextType};
use lol_html::{HtmlRewriter, Settings, doc_text, element};
use url::Url;

#[derive(Default)]
pub struct Scan {
    /// In the page's order, once each.
    pub links: Vec<(Url, Kind)>,
    /// Where a `<meta>` refresh leads at once.
    pub refresh: Option<Url>,
    /// Empty unless it was asked for.
    pub text: String,
    pub encoding: Option<&'static Encoding>,
}

/// What a page's tags say, as it is written.
#[derive(Default)]
struct Tags {
    hrefs: Vec<(String, Kind)>,
    base: Option<String>,
    refresh: Option<String>,
    encoding: Option<&'static Encoding>,
    is_nofollow: bool,
}

/// The encoding is chosen as `extract` chooses it: the BOM's, the header's, that of a `<meta>`, UTF-8.
pub fn scan(url: &Url, bytes: &[u8], charset: Option<&'static Encoding>, max_links: usize, wants_text: bool) -> Scan {
    let declared = Encoding::for_bom(bytes).map(|(encoding, _)| encoding).or(charset);
    let mut encoding = declared.unwrap_or(UTF_8);
    let (mut tags, mut text) = read(bytes, encoding, wants_text);
    if let Some(own) = tags.encoding.filter(|&own| declared.is_none() && own != UTF_8) {
        encoding = own;
        (tags, text) = read(bytes, encoding, wants_text);
    }
    let base = links::base(url, tags.base.as_deref());
    let resolve = |href: &str| links::resolve_link(&base, href, encoding).map(normalise);
    let (mut written, mut found) = (HashSet::default(), HashSet::default());
    let links = tags.hrefs.iter().filter(|(href, _)| !tags.is_nofollow && written.insert(href));
    let links = links.filter_map(|(href, kind)| Some((resolve(href)?, *kind)));
    let links = links.filter(|(link, _)| link != url && found.insert(link.clone())).take(max_links).collect();
    let refresh = tags.refresh.as_deref().and_then(links::refresh_target).and_then(resolve);
    Scan { links, refresh: refresh.filter(|target| target != url), text, encoding: Some(encoding) }
}

/// The media type and the encoding in a `Content-Type`.
pub fn content_type(header: &str) -> (String, Option<&'static Encoding>) {
    (header.split([';', ',']).next().unwrap_or_default().trim().to_ascii_lowercase(), encoding_in(header))
}

/// The encoding that a `Content-Type` names. Servers and authors write it in more ways than its grammar has.
fn encoding_in(content_type: &str) -> Option<&'static Encoding> {
    let text = content_type.to_ascii_lowercase();
    let value = text.split_once("charset")?.1.trim_start().strip_prefix('=')?;
    label(value.split(['"', '\'', ' ', ';', ',']).find(|word| !word.is_empty())?)
}

fn label(name: &str) -> Option<&'static Encoding> {
    Encoding::for_label_no_replacement(name.as_bytes())
}

fn read(bytes: &[u8], encoding: &'static Encoding, wants_text: bool) -> (Tags, String) {
    let (mut tags, mut text) = (Tags::default(), String::new());
    let mut settings = Settings::new().with_strict(false).append_element_content_handler(element!(
        "a, area, frame, iframe, link, base, meta",
        |element| {
            tags.add(element);
            Ok(())
        }
    ));
    if wants_text {
        settings = settings.append_document_content_handler(doc_text!(|chunk| {
            if matches!(chunk.text_type(), TextType::Data | TextType::RCData) {
                text.extend([chunk.as_str(), if chunk.last_in_text_node() { " " } else { "" }]);
            }
            Ok(())
        }));
    }
    let mut rewriter = HtmlRewriter::new(settings, |_: &[u8]| {});
    // With no memory limit, no strict mode and no handler that fails, there is no error to tell.
    let _ = rewriter.write(encoding.decode_with_bom_removal(bytes).0.as_bytes()).and_then(|()| rewriter.end());
    (tags, text)
}

impl Tags {
    fn add(&mut self, element: &Element) {
        let attribute = |name| {
            let value = element.get_attribute(name)?;
            Some(if value.contains('&') { htmlize::unescape_attribute(value).into_owned() } else { value })
        };
        let get = |name| attribute(name).unwrap_or_default();
        let has_rel = |word| links::lists(&get("rel"), word);
        let (source, kind) = match element.tag_name().as_str() {
            "a" | "area" => ("href", Kind::Page),
            "frame" | "iframe" => ("src", Kind::Page),
            "link" if has_rel("sitemap") || (has_rel("alternate") && is_feed(&get("type"))) => ("href", Kind::List),
            "link" if ["next", "prev", "canonical"].into_iter().any(has_rel) => ("href", Kind::Page),
            "link" if has_rel("alternate") && element.has_attribute("hreflang") => ("href", Kind::Page),
            "base" => return self.base = self.base.take().or(attribute("href")),
            "meta" => return self.add_meta(&get("name"), &get("http-equiv"), get("content"), &get("charset")),
            _ => return,
        };
        if let Some(mut href) = attribute(source).filter(|_| !has_rel("nofollow")) {
            href.truncate(href.find('#').unwrap_or(href.len()));
            self.hrefs.push((href, kind));
        }
    }

    fn add_meta(&mut self, name: &str, header: &str, content: String, charset: &str) {
        self.is_nofollow |= links::addresses_us(name) && links::forbids(&content, "nofollow");
        let in_content = || encoding_in(&content).filter(|_| header.eq_ignore_ascii_case("content-type"));
        self.encoding = self.encoding.or_else(|| label(charset).or_else(in_content).map(Encoding::output_encoding));
        if header.eq_ignore_ascii_case("refresh") {
            self.refresh.get_or_insert(content);
        }
    }
}

fn is_feed(media_type: &str) -> bool {
    ["rss+xml", "atom+xml", "rdf+xml", "feed+json"].iter().any(|feed| media_type.to_ascii_lowercase().contains(feed))
}
