//! Tells whether a page has a way to open a hidden element. A tab's panel is one click from view and belongs in the
//! index. A members' block or a script's data was never meant for readers.

use super::conventions::{self, has_word};
use super::elements::{Attributes, attribute};
use ego_tree::NodeId;
use foldhash::{HashMap, HashSet};
use html5ever::local_name;
use regex::bytes::Regex;
use scraper::{ElementRef, Html};
use std::sync::LazyLock;

/// A larger element in front of a hidden one is a part of the page that has a button, not a button in a wrapper.
const MAX_WRAPPER_NODES: usize = 16;
/// How soon after naming an element a script must show or hide something.
const MAX_BYTES_TO_TOGGLE: usize = 300;

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

/// A quoted id or class in a script, and whether the element is only read.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    regex(r#"(?-u)["'`]#?(?<name>\.?[\w-]+)["'`](?<read>\)\.(?:textContent|inner|text|html|val|data|getAttribute))?"#)
});
static TOGGLE: LazyLock<Regex> = LazyLock::new(|| {
    regex(r"(?-u)\.(?:style|hidden|class(?:List|Name)|removeAttribute|(?:toggle|show|slide|fade|removeClass)\w*\()")
});

#[derive(Default)]
pub struct Openers<'a> {
    /// By an id, or a dot and a class: the first and the last element that name it as their target.
    controls: HashMap<&'a str, [NodeId; 2]>,
    /// The same names, where a script shows them on a click.
    toggled: HashSet<&'a str>,
    /// The elements that hold a password field.
    with_password: HashSet<NodeId>,
    has_scripts: bool,
}

impl<'a> Openers<'a> {
    pub fn find(html: &'a Html) -> Self {
        let mut found = Self::default();
        let (mut scripts, mut has_handlers) = (Vec::new(), false);
        for element in html.tree.nodes().filter_map(ElementRef::wrap) {
            let kind = || attribute(element.value(), "type").unwrap_or_default().trim();
            match element.value().name.local {
                local_name!("script") if !kind().contains("json") => {
                    found.has_scripts = true;
                    scripts.extend(element.text());
                }
                local_name!("input") if kind().eq_ignore_ascii_case("password") => {
                    element.ancestors().take_while(|outer| found.with_password.insert(outer.id())).for_each(drop)
                }
                _ => {}
            }
            for (name, value) in &element.value().attrs {
                has_handlers |= is_handler(&name.local, value);
                for target in targets(&name.local, value) {
                    found.controls.entry(target).or_insert([element.id(); 2])[1] = element.id();
                }
            }
        }
        let reacts = |script: &&str| (has_handlers || script.contains("click")) && !conventions::mentions_login(script);
        for script in scripts.into_iter().filter(reacts) {
            let toggles = |&(at, _): &(usize, &str)| {
                TOGGLE.is_match(&script.as_bytes()[at..script.len().min(at + MAX_BYTES_TO_TOGGLE)])
            };
            found.toggled.extend(names_in_script(script).filter(toggles).map(|(_, name)| name));
        }
        found
    }

    /// `holds_main` tells whether the page's `<main>` is inside the element.
    pub fn opens(&self, hidden: ElementRef, attributes: &Attributes, holds_main: bool) -> bool {
        let parent = hidden.parent().and_then(ElementRef::wrap);
        let is_locked = !self.with_password.contains(&hidden.id())
            && parent.is_some_and(|parent| self.with_password.contains(&parent.id()));
        let is_declared = matches!(attributes.role, "tabpanel" | "menu" | "tooltip")
            || attributes.id.is_some_and(|id| id.starts_with(conventions::STREAMED_ID_PREFIX));
        // A page that hides all of itself does so until its script has run.
        let is_shown_by_script = || self.has_scripts && (holds_main || parent.is_some_and(holds_alternatives));
        let has_control = || self.is_named(hidden, attributes) || has_control_beside(hidden, parent);
        is_declared || (!is_locked && (is_shown_by_script() || has_control()) && !is_json(hidden))
    }

    fn is_named(&self, hidden: ElementRef, attributes: &Attributes) -> bool {
        // The button that closes a dialog names it too.
        let is_outside = |&control: &NodeId| {
            hidden.tree().get(control).is_some_and(|node| node != *hidden && node.ancestors().all(|it| it != *hidden))
        };
        let is_named = |name: &str| {
            self.toggled.contains(name) || self.controls.get(name).is_some_and(|found| found.iter().any(is_outside))
        };
        attributes.id.is_some_and(is_named)
            || attributes.class.split_ascii_whitespace().any(|class| is_named(&format!(".{class}")))
    }
}

fn is_handler(name: &str, value: &str) -> bool {
    match name {
        "href" => value.starts_with("javascript:"),
        _ => ["click", "onchange", "onmouseover", "onmouseenter"].iter().any(|event| name.contains(event)),
    }
}

/// The ids, and the classes after their dot, that an attribute names as what its element opens.
fn targets<'a>(name: &str, value: &'a str) -> Vec<&'a str> {
    let is_list = match name {
        "class" | "id" | "style" => return Vec::new(),
        "aria-controls" | "aria-describedby" | "aria-details" | "aria-owns" | "commandfor" | "popovertarget" => true,
        "href" => value.starts_with('#'),
        _ => name.starts_with("data-") && has_word(name, &conventions::TARGET_ATTRIBUTE),
    };
    if is_list {
        value.split([' ', ',']).map(|name| name.trim_start_matches('#')).filter(|name| !name.is_empty()).collect()
    } else if is_handler(name, value) && !conventions::mentions_login(value) {
        names_in_script(value).map(|(_, name)| name).collect()
    } else {
        Vec::new()
    }
}

/// Each with its place in the script.
fn names_in_script(script: &str) -> impl Iterator<Item = (usize, &str)> {
    let found = NAME.captures_iter(script.as_bytes()).filter(|found| found.name("read").is_none());
    found.filter_map(|found| found.name("name")).map(|name| (name.start(), &script[name.range()]))
}

/// An accordion's script finds the answer by its place after the question, so nothing names it.
fn has_control_beside(hidden: ElementRef, parent: Option<ElementRef>) -> bool {
    let before = hidden.prev_siblings().find_map(ElementRef::wrap);
    let before = before.filter(|before| before.descendants().nth(MAX_WRAPPER_NODES).is_none());
    let is_widget = |element: ElementRef| {
        let Attributes { id, class, .. } = Attributes::read(element.value());
        element.value().name.local != local_name!("body")
            && id.into_iter().chain([class]).any(conventions::names_a_widget)
    };
    let is_question = |before: ElementRef| {
        let parts = || before.descendants().filter_map(ElementRef::wrap);
        (is_widget(before) || parts().any(is_button))
            && !parts().any(opens_another)
            && !before.text().any(conventions::mentions_login)
    };
    is_widget(hidden)
        || before.is_some_and(is_question)
        || parent.is_some_and(|parent| is_widget(parent) || attribute(parent.value(), "onclick").is_some())
}

/// A script picks one of several hidden wordings within a line, such as the keys for the reader's system.
fn holds_alternatives(element: ElementRef) -> bool {
    const MAX_ALTERNATIVES: usize = 20;
    let children =
        || element.children().filter(|child| child.value().as_text().is_none_or(|text| !text.trim().is_empty()));
    let is_hidden =
        |child| ElementRef::wrap(child).is_some_and(|it| Attributes::read(it.value()).is_hidden == Some(true));
    element.value().name.local == local_name!("span")
        && (2..MAX_ALTERNATIVES).contains(&children().take(MAX_ALTERNATIVES).count())
        && children().all(is_hidden)
}

fn is_button(element: ElementRef) -> bool {
    let get = |name| attribute(element.value(), name);
    let is_form = |outer: ElementRef| outer.value().name.local == local_name!("form");
    let submits = || get("type") != Some("button") && element.ancestors().filter_map(ElementRef::wrap).any(is_form);
    (element.value().name.local == local_name!("button") && !submits())
        || get("aria-expanded").is_some()
        || get("role") == Some("button")
        || get("href") == Some("#")
        || element.value().attrs.iter().any(|(name, value)| is_handler(&name.local, value))
}

/// Whether it names an element by its id. The hidden one would have been found by that name.
fn opens_another(control: ElementRef) -> bool {
    control.value().attrs.iter().any(|(name, value)| {
        matches!(&*name.local, "aria-controls" | "commandfor" | "popovertarget")
            || (value.len() > 1 && value.starts_with('#'))
            || value.contains("getElementById")
    })
}

/// Pages hand data to their scripts in hidden elements.
fn is_json(hidden: ElementRef) -> bool {
    let text = hidden.first_child().filter(|child| !child.has_siblings()).and_then(|child| child.value().as_text());
    text.is_some_and(|text| {
        text.trim_start().starts_with(['{', '[']) && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
    })
}
