//! Tells whether a page has a way to open a hidden element. A tab's panel is one click from view and belongs in the
//! index. A members' block or a script's data was never meant for readers.

mod neighbours;
mod script;

use super::conventions::{self, has_word};
use super::elements::{Attributes, attribute};
use ego_tree::NodeId;
use foldhash::{HashMap, HashSet};
use html5ever::local_name;
use percent_encoding::percent_decode_str;
use scraper::{ElementRef, Html};
use std::borrow::Cow;

/// The elements that name one target. Only the first and the last are kept, which bounds the work for each hidden
/// element.
struct Controls<'a> {
    first: ElementRef<'a>,
    last: ElementRef<'a>,
}

/// All that may open a hidden element on one page: buttons, links and scripts.
#[derive(Default)]
pub struct Openers<'a> {
    /// By the id that they name in one of the ways that HTML and ARIA define.
    declared: HashMap<Cow<'a, str>, Controls<'a>>,
    /// By the `id` or `.class` that they name in a handler, a link's fragment or a `data-` attribute.
    scripted: HashMap<Cow<'a, str>, Controls<'a>>,
    /// The names that a script shows.
    shown: HashSet<&'a str>,
    button_ids: HashSet<&'a str>,
    /// The elements that hold a password field.
    with_password: HashSet<NodeId>,
    has_scripts: bool,
    has_handlers: bool,
}

impl<'a> Openers<'a> {
    pub fn find(html: &'a Html) -> Self {
        let (mut found, mut scripts) = (Self::default(), Vec::new());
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
            element.value().attrs().for_each(|(name, value)| found.add_attribute(element, name, value));
        }
        found.shown.extend(scripts.into_iter().flat_map(|text| script::shown(text, found.has_handlers)));
        found
    }

    fn add_attribute(&mut self, element: ElementRef<'a>, name: &str, value: &'a str) {
        let listed = || value.split([' ', ',']).map(|name| name.trim_start_matches('#').into()).collect();
        let (controls, targets): (_, Vec<Cow<str>>) = match name {
            "class" | "style" => return,
            "id" => return self.button_ids.extend(neighbours::is_button(element).then_some(value)),
            "aria-controls" | "aria-describedby" | "aria-details" | "aria-owns" | "commandfor" | "popovertarget" => {
                (&mut self.declared, listed())
            }
            _ if is_handler(name, value) => {
                self.has_handlers = true;
                (&mut self.scripted, script::names(value).map(Cow::from).collect())
            }
            "href" if let Some((_, id)) = value.split_once('#').filter(|(page, _)| !page.contains("//")) => {
                (&mut self.scripted, vec![percent_decode_str(id).decode_utf8_lossy()])
            }
            _ if name.contains('-') && (value.starts_with('#') || has_word(name, &conventions::TARGET_ATTRIBUTE)) => {
                (&mut self.scripted, listed())
            }
            _ => return,
        };
        for target in targets.into_iter().filter(|target| !target.is_empty()) {
            controls.entry(target).or_insert(Controls { first: element, last: element }).last = element;
        }
    }

    /// Whether a reader can bring `hidden` into view. `holds_main` tells whether the page's `<main>` is inside the
    /// element.
    pub fn opens(&self, hidden: ElementRef, holds_main: bool) -> bool {
        self.opens_by(hidden, holds_main, &|control| {
            // The button that closes a dialog names it too. One in a closed menu counts if that menu opens.
            let is_in_reach = |outer: ElementRef| {
                outer != hidden
                    && outer.value().name.local != local_name!("template")
                    && (Attributes::read(outer.value()).is_hidden != Some(true)
                        || self.opens_by(outer, false, &|_| true))
            };
            std::iter::once(*control).chain(control.ancestors()).filter_map(ElementRef::wrap).all(is_in_reach)
        })
    }

    fn opens_by(&self, hidden: ElementRef, holds_main: bool, is_usable: &dyn Fn(ElementRef) -> bool) -> bool {
        let (attributes, parent) = (Attributes::read(hidden.value()), hidden.parent().and_then(ElementRef::wrap));
        let get = |name| attribute(hidden.value(), name);
        let is_named_in = |controls: &HashMap<Cow<str>, Controls>| {
            names(hidden)
                .any(|name| controls.get(&name).is_some_and(|found| is_usable(found.first) || is_usable(found.last)))
        };
        let is_declared = matches!(attributes.role, "tabpanel" | "menu" | "tooltip")
            || attributes.id.is_some_and(|id| id.starts_with(conventions::STREAMED_ID_PREFIX))
            || get("aria-labelledby").is_some_and(|id| self.button_ids.contains(id))
            || is_named_in(&self.declared);
        if is_declared || is_private(hidden, &attributes) {
            return is_declared;
        }
        let before = neighbours::element_before(hidden);
        if neighbours::is_panel(hidden) || before.is_some_and(neighbours::is_toggle) {
            return true;
        }

        // What a script does beside a password field, it may do only for those who know the password.
        let around = if holds_main { Some(hidden.tree().root().id()) } else { parent.map(|parent| parent.id()) };
        let is_locked =
            !self.with_password.contains(&hidden.id()) && around.is_some_and(|it| self.with_password.contains(&it));
        let is_shown = |element: ElementRef| names(element).any(|name| self.shown.contains(&*name));
        !is_locked
            && (is_named_in(&self.scripted)
                || is_shown(hidden)
                || before.is_some_and(is_shown)
                || (self.has_handlers && (get("x-show").is_some() || get("v-show").is_some()))
                || parent.is_some_and(|parent| attribute(parent.value(), "onclick").is_some())
                // A page that hides all of itself does so until its script has run.
                || (self.has_scripts && (holds_main || parent.is_some_and(neighbours::holds_alternatives))))
    }
}

/// How a control or a script may name an element.
fn names(element: ElementRef<'_>) -> impl Iterator<Item = Cow<'_, str>> {
    let element = element.value();
    let tag = (element.name.local == local_name!("dialog")).then_some("dialog");
    element.id().into_iter().chain(tag).map(Cow::from).chain(element.classes().map(|class| format!(".{class}").into()))
}

fn is_handler(name: &str, value: &str) -> bool {
    match name {
        "href" => value.starts_with("javascript:"),
        _ => ["click", "onchange", "onload", "onmouseover", "onmouseenter"].iter().any(|event| name.contains(event)),
    }
}

/// Whether its names say that it is for members, or its text is data for a script.
pub fn is_private(element: ElementRef, attributes: &Attributes) -> bool {
    let start = element
        .descendants()
        .take(8)
        .filter_map(|node| Some(node.value().as_text()?.trim()))
        .find(|text| !text.is_empty());
    let is_data = |text: &str| {
        let start = &text[..text.floor_char_boundary(100)];
        let is_literal = ["{", "[{", "[\""].iter().any(|sign| start.starts_with(sign)) && text.ends_with(['}', ']']);
        is_literal || (start.contains('=') && start.is_ascii() && !start.contains(' '))
    };
    attributes.id.into_iter().chain([attributes.class]).any(conventions::names_something_private)
        || start.is_some_and(is_data)
}
