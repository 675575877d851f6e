//! What each HTML element means for the text of a page.

use super::{conventions, css};
use crate::web::has_token;
use html5ever::local_name;
use scraper::node::Element;

/// Faster than `Element::attr`, which interns the name on each call.
pub fn attribute<'a>(element: &'a Element, name: &str) -> Option<&'a str> {
    element.attrs.iter().find(|(found, _)| &*found.local == name).map(|(_, value)| &**value)
}

/// `body` for `data-findling-body`, and so on. Pagefind's attributes mean the same.
pub fn owner_attribute(name: &str) -> Option<&str> {
    let name = name.strip_prefix("data-")?;
    name.strip_prefix("findling-").or_else(|| name.strip_prefix("pagefind-"))
}

/// A longer `id` is ignored, as each section below a heading may hold a copy of it.
const MAX_ID_BYTES: usize = 1000;

/// The attributes that bear on an element's text, read in one pass.
#[derive(Default)]
pub struct Attributes<'a> {
    pub id: Option<&'a str>,
    pub class: &'a str,
    pub style: &'a str,
    pub lang: &'a str,
    pub alt: &'a str,
    pub href: Option<&'a str>,
    pub is_nofollow: bool,
    pub weight: Option<f32>,
    pub is_ignored: bool,
    /// The list in `data-findling-index-attrs`.
    pub indexed: &'a str,
    pub role: &'a str,
    /// `None` if only a class can tell.
    pub is_hidden: Option<bool>,
    /// `aria-hidden`
    pub is_decoration: bool,
}

impl<'a> Attributes<'a> {
    pub fn read(element: &'a Element) -> Self {
        let mut found = Self::default();
        let (mut is_closed, mut by_style) = (element.name.local == local_name!("dialog"), None);
        let mut is_hidden = false;
        for (name, value) in &element.attrs {
            let value: &str = value;
            let is_id = (1..=MAX_ID_BYTES).contains(&value.len());
            match name.local {
                local_name!("class") => found.class = value,
                local_name!("href") => found.href = Some(value),
                local_name!("id") if is_id => found.id = Some(value),
                local_name!("name") if element.name.local == local_name!("a") && is_id => {
                    found.id = found.id.or(Some(value))
                }
                local_name!("rel") => found.is_nofollow = has_token(value, "nofollow"),
                local_name!("role") => found.role = value,
                local_name!("hidden") => is_hidden = !value.eq_ignore_ascii_case("until-found"),
                local_name!("open") => is_closed = false,
                local_name!("style") => (found.style, by_style) = (value, css::hides(value)),
                local_name!("lang") => found.lang = value,
                local_name!("alt") => found.alt = value,
                local_name!("aria-hidden") => found.is_decoration = has_token(value, "true"),
                ref other if &**other == "popover" => is_closed = true,
                ref other => match owner_attribute(other) {
                    Some("ignore") => found.is_ignored = true,
                    Some("index-attrs") => found.indexed = value,
                    Some("weight") => {
                        found.weight = value.trim().parse().ok().filter(|weight| (0.0..=100.0).contains(weight))
                    }
                    _ => {}
                },
            }
        }
        found.is_hidden = if is_hidden || is_closed { Some(true) } else { by_style };
        found
    }

    fn is_named(&self, names: &[&str]) -> bool {
        self.class.split_ascii_whitespace().chain(self.id).any(|name| names.contains(&name))
    }
}

/// Elements whose children are not text for a reader.
pub fn is_opaque(element: &Element) -> bool {
    matches!(
        element.name.local,
        local_name!("head")
            | local_name!("title")
            | local_name!("script")
            | local_name!("style")
            | local_name!("noscript")
            | local_name!("noembed")
            | local_name!("noframes")
            | local_name!("iframe")
            | local_name!("desc")
            | local_name!("metadata")
            | local_name!("canvas")
            | local_name!("audio")
            | local_name!("video")
            | local_name!("datalist")
            | local_name!("textarea")
            | local_name!("rp")
            | local_name!("annotation")
            | local_name!("annotation-xml")
    ) || (element.name.local == local_name!("template") && attribute(element, "shadowrootmode").is_none())
}

/// Elements whose text a reader sees, but not as a part of the sentence around it: the reading above a Chinese
/// character, the labels of a drawing, the options of a menu, an icon's name.
pub fn is_annotation(element: &Element, attributes: &Attributes) -> bool {
    matches!(element.name.local, local_name!("rt") | local_name!("svg") | local_name!("select"))
        || (attributes.is_decoration && !is_block(element) && element.name.local != local_name!("html"))
}

/// Menus and the site's footer. Inside an article, a footer belongs to the article.
pub fn is_landmark(element: &Element, attributes: &Attributes, in_article: bool) -> bool {
    let by_name = match element.name.local {
        local_name!("nav") | local_name!("search") => true,
        local_name!("footer") => !in_article && !conventions::has_word(attributes.class, &conventions::POST),
        local_name!("div") | local_name!("p") | local_name!("ul") | local_name!("ol") | local_name!("table") => {
            attributes.is_named(&conventions::NAVIGATION) || (!in_article && attributes.is_named(&conventions::FOOTER))
        }
        _ => false,
    };
    by_name
        || matches!(attributes.role, "navigation" | "search" | "menu" | "menubar" | "toolbar" | "doc-toc")
        || attributes.role == "contentinfo"
        || (is_container(element) && attributes.is_named(&conventions::SITE_FOOTER))
}

/// Dialogs, sidebars and decoration. Inside an article, an aside belongs to the article.
pub fn is_aside(element: &Element, attributes: &Attributes, in_article: bool) -> bool {
    let is_note = || attributes.role == "note" || attributes.is_named(&conventions::NOTE);
    let is_sidebar = attributes.role == "complementary" || (element.name.local == local_name!("aside") && !is_note());
    (is_sidebar && !in_article)
        || (attributes.is_decoration && is_block(element) && element.name.local != local_name!("body"))
        || element.name.local == local_name!("dialog")
        || matches!(attributes.role, "dialog" | "alertdialog")
}

/// Elements that a template uses to set the parts of a page apart.
pub fn is_container(element: &Element) -> bool {
    matches!(
        element.name.local,
        local_name!("div")
            | local_name!("section")
            | local_name!("header")
            | local_name!("footer")
            | local_name!("aside")
            | local_name!("address")
            | local_name!("center")
            | local_name!("form")
    )
}

pub fn is_article(element: &Element) -> bool {
    matches!(
        element.name.local,
        local_name!("article") | local_name!("section") | local_name!("blockquote") | local_name!("figure")
    )
}

pub fn is_heading(element: &Element) -> bool {
    matches!(
        element.name.local,
        local_name!("h1")
            | local_name!("h2")
            | local_name!("h3")
            | local_name!("h4")
            | local_name!("h5")
            | local_name!("h6")
    )
}

pub fn is_emphasis(element: &Element) -> bool {
    matches!(
        element.name.local,
        local_name!("b")
            | local_name!("strong")
            | local_name!("i")
            | local_name!("em")
            | local_name!("dfn")
            | local_name!("mark")
    )
}

/// Elements whose text is shown letter for letter.
pub fn is_code(element: &Element) -> bool {
    matches!(element.name.local, local_name!("pre") | local_name!("code") | local_name!("samp") | local_name!("tt"))
}

pub fn is_custom(element: &Element) -> bool {
    element.name.local.bytes().any(|byte| byte == b'-')
}

/// The text that stands for an image, unless it is a file's name or path, which an editor has filled in, or the image is a
/// tracking pixel.
pub fn image_text<'a>(element: &Element, attributes: &Attributes<'a>) -> Option<&'a str> {
    let alt = attributes.alt.trim();
    if alt.is_empty() || element.name.local != local_name!("img") || attributes.is_decoration {
        return None;
    }
    let endings = ["avif", "bmp", "gif", "heic", "jpeg", "jpg", "png", "svg", "tif", "tiff", "webp"];
    let is_file = alt.rsplit_once('.').is_some_and(|(_, end)| endings.iter().any(|it| it.eq_ignore_ascii_case(end)));
    let is_path =
        ["/", "~/", "\\\\", "file:"].iter().any(|start| alt.starts_with(start)) || alt.get(1..3) == Some(":\\");
    let is_pixel = matches!(attribute(element, "width"), Some("0" | "1"));
    (!is_file && !is_path && !is_pixel).then_some(alt)
}

/// The values of the attributes that the owner wants searched, but for an `alt` that is searched anyway.
pub fn indexed_values<'a>(element: &'a Element, attributes: &Attributes<'a>) -> impl Iterator<Item = &'a str> {
    let is_listed = |name: &str| has_token(attributes.indexed, name);
    let is_taken = |name: &str| name == "alt" && image_text(element, attributes).is_some();
    element.attrs().filter(move |(name, _)| is_listed(name) && !is_taken(name)).map(|(_, value)| value)
}

pub fn is_list(element: &Element) -> bool {
    matches!(element.name.local, local_name!("ul") | local_name!("ol") | local_name!("table") | local_name!("dl"))
}

/// Elements that start and end a paragraph.
pub fn is_block(element: &Element) -> bool {
    is_heading(element)
        || is_list(element)
        || is_article(element)
        || matches!(
            element.name.local,
            local_name!("p")
                | local_name!("div")
                | local_name!("li")
                | local_name!("dt")
                | local_name!("dd")
                | local_name!("tr")
                | local_name!("td")
                | local_name!("th")
                | local_name!("caption")
                | local_name!("pre")
                | local_name!("body")
                | local_name!("main")
                | local_name!("header")
                | local_name!("footer")
                | local_name!("nav")
                | local_name!("aside")
                | local_name!("address")
                | local_name!("figcaption")
                | local_name!("dialog")
                | local_name!("details")
                | local_name!("summary")
                | local_name!("form")
                | local_name!("fieldset")
                | local_name!("legend")
                | local_name!("hr")
                | local_name!("hgroup")
                | local_name!("center")
                | local_name!("menu")
                | local_name!("xmp")
                | local_name!("listing")
        )
}

/// Elements that stand within a line, but apart from the words beside them. Custom elements are
/// among them: most are boxes, and few split a word.
pub fn separates_words(element: &Element) -> bool {
    matches!(
        element.name.local,
        local_name!("br")
            | local_name!("img")
            | local_name!("input")
            | local_name!("button")
            | local_name!("label")
            | local_name!("select")
            | local_name!("option")
            | local_name!("svg")
            | local_name!("text")
            | local_name!("tspan")
    ) || is_custom(element)
}
