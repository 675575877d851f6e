//! What a page says about itself, and where its main content is.

use super::css::StyleSheet;
use super::elements::{self, attribute};
use super::{Rules, Skipped, links, rules, text};
use crate::report::Skip;
use ego_tree::NodeId;
use encoding_rs::{Encoding, UTF_8};
use foldhash::HashSet;
use html5ever::{local_name, ns};
use scraper::{ElementRef, Html};
use url::Url;

/// The `generator` of the pages that Findling writes.
pub const GENERATOR: &str = "Findling";
/// Anything longer is no language tag.
const MAX_LANG_BYTES: usize = 100;

pub struct Metadata {
    pub title: String,
    pub lang: String,
    pub url: Url,
    pub base: Url,
    pub encoding: &'static Encoding,
    pub canonical: Option<Url>,
    /// The elements that hold the main content, if the page tells.
    pub main: HashSet<NodeId>,
    /// Whether the owner named them, so that nothing else is content.
    pub is_main_chosen: bool,
    pub excluded: HashSet<NodeId>,
    pub kept: HashSet<NodeId>,
    /// The `<h1>` elements.
    pub top_headings: Vec<NodeId>,
    pub style_sheet: StyleSheet,
    pub has_marked_body: bool,
    /// The elements that carry a `meta`, `filter` or `sort` attribute.
    pub field_elements: Vec<NodeId>,
    is_noindex: bool,
    is_ours: bool,
    redirect: Option<Url>,
}

impl Metadata {
    pub fn read(html: &Html, url: &Url, encoding: &'static Encoding, rules: &Rules) -> Self {
        let (mut title, mut base, mut canonical, mut refresh) = (None, None, None, None);
        let (mut main, mut marked, mut field_elements) = (Vec::new(), Vec::new(), Vec::new());
        let (mut top_headings, mut style_sheet) = (Vec::new(), StyleSheet::default());
        let (mut is_noindex, mut is_ours) = (false, false);
        for node in html.tree.nodes().filter_map(ElementRef::wrap).filter(|node| node.value().name.ns == ns!(html)) {
            let element = node.value();
            let get = |name| attribute(element, name).unwrap_or_default();
            let is_live = || !node.ancestors().any(|ancestor| ancestor.value().is_fragment());
            match element.name.local {
                local_name!("title") if title.is_none() && is_live() => title = Some(text::line(node.text())),
                local_name!("h1") => top_headings.push(node.id()),
                local_name!("style") if matches!(get("media").trim(), "" | "all" | "screen") && is_live() => {
                    node.text().for_each(|css| style_sheet.add(css))
                }
                local_name!("base") => base = base.or(attribute(element, "href")),
                local_name!("link") if links::lists(get("rel"), "canonical") => {
                    canonical = canonical.or(attribute(element, "href"))
                }
                local_name!("meta") => {
                    let (name, content) = (get("name"), get("content"));
                    is_noindex |= links::meta_forbids(|name| get(name).into(), "noindex");
                    is_ours |= links::lists(name, "generator") && content.trim().eq_ignore_ascii_case(GENERATOR);
                    if get("http-equiv").eq_ignore_ascii_case("refresh") && is_live() {
                        refresh = refresh.or(links::refresh_target(content));
                    }
                }
                local_name!("main") if attribute(element, "hidden").is_none() && is_live() => main.push(node.id()),
                _ => {}
            }
            for (name, value) in &element.attrs {
                match elements::owner_attribute(&name.local) {
                    Some("body") if is_live() => marked.push(node.id()),
                    Some("meta" | "filter" | "sort") if field_elements.last() != Some(&node.id()) => {
                        field_elements.push(node.id())
                    }
                    None if name.local == local_name!("role") && links::lists(value, "main") && is_live() => {
                        main.push(node.id())
                    }
                    _ => {}
                }
            }
        }
        let base = links::base(url, base);
        // A script fills an empty one, and what is there now stands beside it.
        main.retain(|&id| {
            html.tree
                .get(id)
                .and_then(ElementRef::wrap)
                .is_some_and(|main| main.text().any(|text| !text.trim().is_empty()))
        });
        let has_marked_body = !marked.is_empty();
        let chosen = if has_marked_body { HashSet::from_iter(marked) } else { rules::matches(html, &rules.content) };
        let root = html.root_element().value();
        Self {
            title: title.unwrap_or_default(),
            lang: attribute(root, "lang")
                .or(attribute(root, "xml:lang"))
                .filter(|tag| tag.len() <= MAX_LANG_BYTES)
                .unwrap_or_default()
                .trim()
                .to_ascii_lowercase(),
            canonical: canonical.and_then(|href| links::resolve_link(&base, href, UTF_8)),
            // A page that refreshes to itself is still a page.
            redirect: refresh.and_then(|href| links::resolve(&base, href)).filter(|target| target != url),
            url: url.clone(),
            base,
            encoding,
            has_marked_body,
            is_main_chosen: !chosen.is_empty(),
            main: if chosen.is_empty() { HashSet::from_iter(main) } else { chosen },
            excluded: rules::matches(html, &rules.exclude),
            kept: rules::matches(html, &rules.keep),
            top_headings,
            style_sheet,
            field_elements,
            is_noindex,
            is_ours,
        }
    }

    pub fn reason_to_skip(&self) -> Option<Skipped> {
        if self.is_ours {
            Some((Skip::OwnOutput, None))
        } else if self.redirect.is_some() {
            Some((Skip::Redirect, self.redirect.clone()))
        } else {
            self.is_noindex.then_some((Skip::NoIndex, None))
        }
    }
}
