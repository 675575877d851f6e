//! What a page says about itself, and where its main content is.

use super::css::StyleSheet;
use super::elements::{self, attribute};
use super::{generator_marks, hreflang, text};
use crate::rules::{self, Rules};
use crate::skip::{Skip, Skipped};
use crate::web::{PageDirectives, has_token, links};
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
const MAX_DECLARING_ELEMENTS: usize = 200;
const MAX_ALTERNATES: usize = 300;
const MAX_IMAGES: usize = 20;

pub struct Metadata {
    pub title: String,
    pub lang: String,
    pub hreflang: Option<String>,
    pub first_alternate: Option<Url>,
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
    /// The first images after the first `<h1>`.
    pub images: Vec<NodeId>,
    pub style_sheet: StyleSheet,
    pub has_marked_body: bool,
    /// The elements that carry a `meta`, `default-meta`, `filter` or `sort` attribute.
    pub field_elements: Vec<NodeId>,
    /// The elements that may hold Open Graph or schema.org data.
    pub declaring_elements: Vec<NodeId>,
    is_noindex: bool,
    is_ours: bool,
    redirect: Option<Url>,
}

/// In small letters. `und` stands for a language that is not known.
fn language_tag(text: &str) -> Option<String> {
    Some(text.trim().to_ascii_lowercase()).filter(|tag| (1..=MAX_LANG_BYTES).contains(&tag.len()) && tag != "und")
}

impl Metadata {
    pub fn read(html: &Html, url: &Url, encoding: &'static Encoding, rules: &Rules) -> Self {
        let (mut title, mut canonical, mut directives) = (None, None, PageDirectives::default());
        let (mut main, mut marked, mut field_elements) = (Vec::new(), Vec::new(), Vec::new());
        let (mut top_headings, mut style_sheet) = (Vec::new(), StyleSheet::default());
        let (mut is_ours, mut declaring_elements) = (false, Vec::new());
        let (mut alternates, mut content_language, mut images) = (Vec::new(), None, Vec::new());
        let (mut marked_out, mut classed_out) = (Vec::new(), Vec::new());
        for node in html.tree.nodes().filter_map(ElementRef::wrap).filter(|node| node.value().name.ns == ns!(html)) {
            let element = node.value();
            let get = |name| attribute(element, name).unwrap_or_default();
            let is_live = || !node.ancestors().any(|ancestor| ancestor.value().is_fragment());
            match element.name.local {
                local_name!("title") if title.is_none() && is_live() => title = Some(text::line(node.text())),
                local_name!("h1") => top_headings.push(node.id()),
                local_name!("img") if !top_headings.is_empty() && images.len() < MAX_IMAGES => images.push(node.id()),
                local_name!("style") if matches!(get("media").trim(), "" | "all" | "screen") && is_live() => {
                    node.text().for_each(|css| style_sheet.add(css))
                }
                local_name!("base") => directives.add_base(attribute(element, "href")),
                local_name!("link") if has_token(get("rel"), "canonical") => {
                    canonical = canonical.or(attribute(element, "href"))
                }
                local_name!("link") if has_token(get("rel"), "alternate") && alternates.len() < MAX_ALTERNATES => {
                    // A feed has a type.
                    let tag = language_tag(get("hreflang")).filter(|tag| tag != "x-default" && get("type").is_empty());
                    alternates.extend(tag.zip(attribute(element, "href")))
                }
                local_name!("meta") => {
                    if get("http-equiv").eq_ignore_ascii_case("content-language") {
                        content_language = Some(get("content")).filter(|tags| !tags.contains(','));
                    }
                    directives.add_meta(get, is_live);
                    is_ours |=
                        has_token(get("name"), "generator") && get("content").trim().eq_ignore_ascii_case(GENERATOR);
                }
                local_name!("main") if attribute(element, "hidden").is_none() && is_live() => main.push(node.id()),
                _ => {}
            }
            let declares = match element.name.local {
                local_name!("meta") => get("property").contains(':') || get("name").contains(':'),
                local_name!("script") => get("type").trim().eq_ignore_ascii_case("application/ld+json"),
                _ => element.attrs.iter().any(|(name, _)| name.local == local_name!("itemscope")),
            };
            if declares && declaring_elements.len() < MAX_DECLARING_ELEMENTS {
                declaring_elements.push(node.id());
            }
            for (name, value) in &element.attrs {
                match elements::owner_attribute(&name.local) {
                    Some("body") if is_live() => marked.push(node.id()),
                    Some("meta" | "default-meta" | "filter" | "sort") if field_elements.last() != Some(&node.id()) => {
                        field_elements.push(node.id())
                    }
                    None if generator_marks::is_excluding(&name.local, value) => marked_out.push(node),
                    None if name.local == local_name!("class") && generator_marks::is_excluding_class(value) => {
                        classed_out.push(node)
                    }
                    None if name.local == local_name!("role") && has_token(value, "main") && is_live() => {
                        main.push(node.id())
                    }
                    _ => {}
                }
            }
        }
        let base = directives.base_url(url);
        // An empty `<main>` is filled by a script later. It does not count, or all text would be taken for a sidebar.
        main.retain(|&id| {
            html.tree
                .get(id)
                .and_then(ElementRef::wrap)
                .is_some_and(|main| main.text().any(|text| !text.trim().is_empty()))
        });
        let has_marked_body = !marked.is_empty();
        let chosen = if has_marked_body { HashSet::from_iter(marked) } else { rules::matches(html, &rules.content) };
        let is_main_chosen = !chosen.is_empty();
        let main = if is_main_chosen { chosen } else { HashSet::from_iter(main) };
        classed_out.retain(|element| element.ancestors().any(|ancestor| main.contains(&ancestor.id())));
        let mut excluded = rules::matches(html, &rules.exclude);
        excluded.extend(classed_out.iter().map(|element| element.id()));
        marked_out.into_iter().for_each(|element| generator_marks::exclude(element, &mut excluded));
        let root = html.root_element().value();
        let canonical = canonical.and_then(|href| links::resolve_link(&base, href, UTF_8));
        let resolved = |(tag, href)| Some((tag, links::resolve_link(&base, href, UTF_8)?));
        let alternates: Vec<_> = alternates.into_iter().filter_map(resolved).collect();
        let langs = [attribute(root, "lang"), attribute(root, "xml:lang"), content_language];
        Self {
            title: title.unwrap_or_default(),
            lang: langs.into_iter().flatten().find_map(language_tag).unwrap_or_default(),
            hreflang: hreflang::own_language(url, canonical.as_ref(), &alternates),
            first_alternate: alternates.into_iter().map(|(_, address)| address).min(),
            canonical,
            redirect: directives.refresh.and_then(|refresh| refresh.target(url, |href| links::resolve(&base, href))),
            url: url.clone(),
            base,
            encoding,
            has_marked_body,
            is_main_chosen,
            main,
            excluded,
            kept: rules::matches(html, &rules.keep),
            top_headings,
            images,
            style_sheet,
            field_elements,
            declaring_elements,
            is_noindex: directives.robots.noindex,
            is_ours,
        }
    }

    pub fn reason_to_skip(&self) -> Option<Skipped> {
        if self.is_ours {
            Some(Skip::OwnOutput.into())
        } else if self.redirect.is_some() {
            Some(Skipped::redirect(self.redirect.clone()))
        } else {
            self.is_noindex.then(|| Skip::NoIndex.into())
        }
    }
}
