//! Finds the elements that a script shows, by the look of its text. Nothing is run.

use crate::formats::html::conventions;
use regex::bytes::Regex;
use std::sync::LazyLock;

/// How far before and after an element's name a script is read.
const BYTES_BEFORE: usize = 100;
const BYTES_AFTER: usize = 300;

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// A quoted id, class or tag, and whether the element is only read; or a variable that a browser makes of an id.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    let quoted = r#"["'`]#?(?<name>\.?[\w-]+)["'`](?<read>\)\.(?:textContent|inner|text|html|val|data|getAttribute))?"#;
    regex(&format!(r"(?-u){quoted}|(?<global>\w+)\.(?:show|togglePopover|hidden|style)"))
});

static SHOWS: LazyLock<Regex> = LazyLock::new(|| {
    let assigns = r#"(?:display|visibility)\s*=\s*(?:[^="'\s]|["'](?:["']|block|flex|grid|inline|table|visible))|hidden\s*=\s*(?:false|!)"#;
    regex(&format!(
        r"(?-u)\.(?:{assigns}|class(?:List|Name)|removeAttribute|(?:toggle|show|slide[DT]|fade[IT]|removeClass)\w*\()"
    ))
});

/// The ids, the tags and, after their dot, the classes that an event handler names.
pub fn names(handler: &str) -> impl Iterator<Item = &str> {
    named_at(handler).map(|(_, name)| name).filter(|_| !conventions::mentions_login(handler))
}

/// Those that a script shows to every reader: on a click, or at once. `has_handlers` tells whether the page's
/// attributes may call it.
pub fn shown(script: &str, has_handlers: bool) -> impl Iterator<Item = &str> {
    let reacts = has_handlers || script.contains("click");
    let is_shown = move |&(at, _): &(usize, &str)| {
        let before = &script[script.floor_char_boundary(at.saturating_sub(BYTES_BEFORE))..at];
        let after = &script[at..script.floor_char_boundary(at + BYTES_AFTER)];
        SHOWS.is_match(after.as_bytes())
            && (reacts || !before.contains("if"))
            && ![before, after].into_iter().any(conventions::mentions_login)
    };
    named_at(script).filter(is_shown).map(|(_, name)| name)
}

fn named_at(script: &str) -> impl Iterator<Item = (usize, &str)> {
    let found = NAME.captures_iter(script.as_bytes()).filter(|found| found.name("read").is_none());
    found
        .filter_map(|found| found.name("name").or(found.name("global")))
        .map(|name| (name.start(), &script[name.range()]))
}
