//! What only convention tells: the class names, ids and labels that themes and scripts have in common.

/// Classes and ids of menus, wherever they stand.
pub const NAVIGATION: [&str; 7] =
    ["breadcrumb", "breadcrumbs", "navbar", "navfooter", "navheader", "pager", "pagination"];
/// Classes and ids of a site's footer: outside an article, and anywhere.
pub const FOOTER: [&str; 2] = ["footer", "page-footer"];
pub const SITE_FOOTER: [&str; 2] = ["site-footer", "colophon"];
/// Words in the class of a `<footer>` that belongs to a post, though no `<article>` says so.
pub const POST: [&str; 5] = ["article", "card", "entry", "post", "product"];
/// Classes of an `<aside>` that belongs to the text around it.
pub const NOTE: [&str; 5] = ["admonition", "callout", "note", "tip", "warning"];
/// Classes by which CSS frameworks hide an element.
const HIDING: [&str; 7] = ["d-none", "hidden", "hide", "is-hidden", "u-hidden", "uk-hidden", "w3-hide"];
/// Words in the classes and ids of widgets that show their hidden parts on a click, or as the reader scrolls.
const WIDGET_WORDS: [&str; 7] = ["answer", "faq", "more", "slide", "tab", "tabs", "wow"];
/// The same, but long enough to be told within a name such as `togglebox`.
const WIDGET_STEMS: &str =
    "accordion animate carousel collaps dropdown expandable slideshow spoiler submenu switch tabcontent toggle";
/// Words in the classes and ids of what is for some readers only, or for none.
const PRIVATE_WORDS: &str = "admin draft internal locked member members paywall premium private protected secret state \
    subscriber subscribers token vip";
/// Words in a handler that opens something.
const TOGGLE_WORDS: [&str; 8] = ["expand", "next", "open", "reveal", "show", "slide", "this", "toggle"];
/// Words in a handler that does something else with its element.
const ACTION_WORDS: [&str; 5] = ["buy", "cart", "copy", "share", "submit"];
/// Parts of the label of a button that opens something.
const MORE: [&str; 12] =
    ["?", "？", "details", "expand", "more", "show", "подробн", "показать", "развернуть", "展开", "更多", "详情"];
/// Names are read no further than this.
const MAX_NAME_BYTES: usize = 500;
/// Words in the name of a `data-` attribute whose value names the element that a click opens.
pub const TARGET_ATTRIBUTE: [&str; 11] =
    ["collapse", "controls", "dropdown", "href", "modal", "open", "panel", "reveal", "tab", "target", "toggle"];
/// Parts of a script that asks for the right to read.
const LOGIN: [&str; 9] = ["auth(", "login", "logged", "member", "password", "prompt(", "unlock", "парол", "密码"];
/// React sends a late part of a page hidden, under an id that starts so, and moves it into place at once.
pub const STREAMED_ID_PREFIX: &str = "S:";

/// Whether these classes hide an element on every screen. `hidden md:block` and `d-none d-md-block` do not.
pub fn is_hiding(classes: &str) -> bool {
    let shows = |class: &str| {
        let display = class.rsplit_once(':').or(class.rsplit_once('-').filter(|_| class.starts_with("d-")));
        let displays = ["block", "contents", "flex", "grid", "inline", "list-item", "table"];
        class.starts_with("visible-")
            || display.is_some_and(|(_, value)| displays.iter().any(|display| value.starts_with(display)))
    };
    let classes = || classes.split_ascii_whitespace();
    classes().any(|class| HIDING.contains(&class)) && !classes().any(shows)
}

pub fn names_a_widget(names: &str) -> bool {
    let lower = names[..names.floor_char_boundary(MAX_NAME_BYTES)].to_ascii_lowercase();
    has_word(names, &WIDGET_WORDS) || WIDGET_STEMS.split(' ').any(|stem| lower.contains(stem))
}

pub fn names_something_private(names: &str) -> bool {
    !names.is_empty() && has_word(names, &Vec::from_iter(PRIVATE_WORDS.split_whitespace()))
}

pub fn names_a_toggle(handler: &str) -> bool {
    has_word(handler, &TOGGLE_WORDS) && !has_word(handler, &ACTION_WORDS) && !mentions_login(handler)
}

pub fn asks_for_more(label: &str) -> bool {
    let label = label.to_lowercase();
    MORE.iter().any(|part| label.contains(part))
}

pub fn mentions_login(text: &str) -> bool {
    let text = text.to_lowercase();
    LOGIN.iter().any(|word| text.contains(word))
}

/// Whether a name such as `faq-item`, `faq_item` or `faqItem` has one of `words`, which are in small letters.
pub fn has_word(name: &str, words: &[&str]) -> bool {
    let parts = name.as_bytes()[..name.len().min(MAX_NAME_BYTES)].chunk_by(|a, b| {
        a.is_ascii_alphabetic() && b.is_ascii_alphabetic() && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    });
    parts.into_iter().any(|part| words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(part)))
}
