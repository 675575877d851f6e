//! What only convention tells: the class names, ids and labels that themes and scripts have in common.

use foldhash::HashMap;
use std::sync::LazyLock;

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
/// Words in the classes of a box that interrupts the text, and whose heading is only its own.
const INSET_WORDS: &str = "admonition alert aside callout caution danger hint important infobox note notice sidebar tip \
    warning";
/// Words in the classes of a box that holds a heading and its subtitle, for the text below the box.
const HEADER_WORDS: [&str; 7] = ["head", "header", "heading", "hero", "intro", "title", "titlepage"];
/// Words in the classes of a small label that is drawn as a box within a line.
const BADGE_WORDS: &str = "badge btn button category chip count counter label lozenge pill ribbon status sticker tag";
/// Words in the classes by which CSS frameworks give an element a box or a margin of its own.
const BOX_WORDS: [&str; 11] = ["block", "flex", "me", "ml", "mr", "ms", "mx", "pl", "pr", "px", "rounded"];
/// Words in the classes of an element whose children are drawn as boxes.
const ROW_WORDS: [&str; 9] = ["badges", "categories", "chips", "flex", "grid", "labels", "meta", "pills", "tags"];
/// Words of Mermaid, PlantUML and Graphviz that a diagram does not show.
const DIAGRAM_KEYWORDS: &str = "BT LR RL TB TD classDef classDiagram digraph enduml erDiagram flowchart gitGraph graph \
    linkStyle participant rankdir sequenceDiagram startuml stateDiagram subgraph";

/// What a class suggests about an element's text. Of several, the first in this order counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Hint {
    /// It undoes a class for screen readers, as in `sr-only md:not-sr-only`.
    Shown,
    ScreenReader,
    LineNumbers,
    /// Line numbers if it stands in or beside code.
    Margin,
    IconFont,
    /// The visible text beside an icon.
    IconCaption,
    Icon,
    /// A block of code in a diagram's language, which a script may or may not draw.
    DiagramOrSample,
    Diagram,
    Formula,
}

/// Each name is one word of a class or two in a row, in small letters and joined. So `sronly` stands for `sr-only`,
/// `u-sr-only` and `srOnly_x7f`.
const HINTS: [(Hint, &str); 10] = [
    (Hint::Shown, "notsr"),
    (
        Hint::ScreenReader,
        "assistivetext elementinvisible forsr hiddenvisually offscreen readeronly readertext screenreader sronly srtext \
        visuallyhidden",
    ),
    (Hint::LineNumbers, "blobnum lineno linenodiv linenos linenr linenum linenumber linenumbers linenums lnum"),
    (Hint::Margin, "gl gutter ln lnr lnt lntd selectnone"),
    (Hint::IconFont, "googlesymbols materialicon materialicons materialsymbols maticon mdicon"),
    (Hint::IconCaption, "iconcaption iconlabel iconname icontext icontitle"),
    (Hint::Icon, "icon icons"),
    (Hint::DiagramOrSample, "langmermaid languagegraphviz languagemermaid languageplantuml"),
    (Hint::Diagram, "graphviz mermaid nomnoml plantuml wavedrom"),
    (Hint::Formula, "arithmatex katex math mathjax"),
];
/// A class that starts with one of these words tells what an element is about, holds or lacks, or holds only for a moment.
const QUALIFIERS: [&str; 7] = ["category", "focus", "has", "no", "print", "tag", "with"];
/// These may follow a name without changing its sense. `math-lesson` and `offscreen-menu` are about something else.
const ENDINGS: [&str; 8] = ["block", "diagram", "display", "focusable", "inline", "only", "tex", "text"];

pub fn hint(classes: &str) -> Option<Hint> {
    static BY_NAME: LazyLock<HashMap<&[u8], Hint>> = LazyLock::new(|| {
        let names = |(hint, names): (Hint, &'static str)| names.split(' ').map(move |name| (name.as_bytes(), hint));
        HINTS.into_iter().flat_map(names).collect()
    });
    let mut found: Option<Hint> = None;
    // The last word and the current one.
    let mut pair = Vec::with_capacity(32);
    for class in classes[..classes.floor_char_boundary(MAX_NAME_BYTES)].split_ascii_whitespace() {
        pair.clear();
        let parts: Vec<&[u8]> = words(class).filter(|word| word[0].is_ascii_alphabetic()).collect();
        for (at, word) in parts.iter().enumerate() {
            let start = pair.len();
            pair.extend(word.iter().map(u8::to_ascii_lowercase));
            if start == 0 && QUALIFIERS.iter().any(|qualifier| qualifier.as_bytes() == pair) {
                break;
            }
            // These three take text out of an excerpt, so the class must say just that. It may end in a hash, but must not
            // be for some screens only, as `md:sr-only` is.
            let is_sure = |hint: &Hint| {
                let is_ending =
                    |word: &&[u8]| ENDINGS.iter().any(|ending| ending.as_bytes().eq_ignore_ascii_case(word));
                let has_hash = || {
                    class
                        .rsplit_once('_')
                        .is_some_and(|(_, end)| end.contains(|c: char| c.is_ascii_digit() || c.is_ascii_uppercase()))
                };
                !matches!(hint, Hint::ScreenReader | Hint::Diagram | Hint::Formula)
                    || (!class.contains([':', '@']) && (parts[at + 1..].iter().all(is_ending) || has_hash()))
            };
            let hints = [&pair[..], &pair[start..]].map(|name| BY_NAME.get(name).copied().filter(is_sure));
            found = hints.into_iter().chain([found]).flatten().min();
            pair.drain(..start);
        }
    }
    found
}

/// Whether a line of a diagram's source draws nothing: it is a comment, or gives a link, a style or a file to include.
pub fn is_diagram_directive(line: &str) -> bool {
    let starts =
        ["%%", "'", "//", "#", "!", "click ", "link ", "url ", "style ", "classDef ", "linkStyle ", "skinparam "];
    starts.iter().any(|start| line.trim_start().starts_with(start))
}

pub fn is_diagram_keyword(word: &str) -> bool {
    DIAGRAM_KEYWORDS.split(' ').any(|keyword| keyword == word)
}

pub fn names_an_inset(classes: &str) -> bool {
    has_listed_word(classes, INSET_WORDS)
}

pub fn names_a_header(classes: &str) -> bool {
    has_word(classes, &HEADER_WORDS)
}

pub fn names_a_badge(classes: &str) -> bool {
    has_listed_word(classes, BADGE_WORDS)
}

pub fn names_a_box(classes: &str) -> bool {
    has_word(classes, &BOX_WORDS)
}

pub fn names_a_row(classes: &str) -> bool {
    has_word(classes, &ROW_WORDS)
}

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
    has_listed_word(names, PRIVATE_WORDS)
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
    self::words(name).any(|part| words.iter().any(|word| word.as_bytes().eq_ignore_ascii_case(part)))
}

/// The same for a list with spaces between its words.
fn has_listed_word(name: &str, list: &str) -> bool {
    !name.is_empty() && has_word(name, &Vec::from_iter(list.split_ascii_whitespace()))
}

/// The words of a name, and each byte between them.
fn words(name: &str) -> impl Iterator<Item = &[u8]> {
    name.as_bytes()[..name.len().min(MAX_NAME_BYTES)].chunk_by(|a, b| {
        a.is_ascii_alphabetic() && b.is_ascii_alphabetic() && !(a.is_ascii_lowercase() && b.is_ascii_uppercase())
    })
}
