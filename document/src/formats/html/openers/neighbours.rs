//! An accordion's script finds the answer by its place after the question, so nothing names the hidden element.

use super::is_handler;
use crate::formats::html::conventions::{self, names_a_widget};
use crate::formats::html::elements::{self, Attributes, attribute};
use html5ever::local_name;
use scraper::ElementRef;

/// A larger element in front of a hidden one is a part of the page that has a button, not a button in a wrapper.
const MAX_WRAPPER_NODES: usize = 16;
const MAX_HIDDEN_IN_A_ROW: usize = 8;

/// What stands before a hidden element, or before the run of like ones that it is in.
pub fn element_before(hidden: ElementRef) -> Option<ElementRef> {
    let is_like = |other: &ElementRef| {
        other.value().name == hidden.value().name
            && hidden.value().id().is_none()
            && Attributes::read(other.value()).is_hidden == Some(true)
    };
    hidden.prev_siblings().filter_map(ElementRef::wrap).take(MAX_HIDDEN_IN_A_ROW).find(|other| !is_like(other))
}

/// Whether the classes around a hidden element make it a widget's panel or slide. A widget may also hold other things.
pub fn is_panel(hidden: ElementRef) -> bool {
    let is_in_widget = hidden.parent().and_then(ElementRef::wrap).is_some_and(is_widget);
    let is_one_of_many = |before: ElementRef| {
        let class = |element: ElementRef<'_>| attribute(element.value(), "class")?.split(' ').next().map(String::from);
        elements::is_heading(before.value())
            || matches!(hidden.value().name.local, local_name!("dd") | local_name!("li"))
            || (class(before).is_some() && class(before) == class(hidden))
    };
    let is_inline = hidden.value().name.local == local_name!("span");
    is_widget(hidden) || (is_in_widget && (is_inline || element_before(hidden).is_some_and(is_one_of_many)))
}

/// Whether an element, or a button that it wraps, opens what follows. "Add to cart" and "Back to top" do not.
pub fn is_toggle(before: ElementRef) -> bool {
    if before.descendants().nth(MAX_WRAPPER_NODES).is_some() {
        return false;
    }
    let parts = || before.descendants().filter_map(ElementRef::wrap);
    let label = || before.text().map(|text| &text[..text.floor_char_boundary(500)]).collect::<String>();
    let is_heading = elements::is_heading(before.value()) || before.value().name.local == local_name!("dt");
    let is_declared = |part: ElementRef| {
        let toggles = |(name, value): (&str, &str)| {
            name == "aria-expanded"
                || ((is_handler(name, value) || name.starts_with("data-")) && conventions::names_a_toggle(value))
        };
        is_widget(part) || part.value().attrs().any(toggles)
    };
    !parts().any(opens_another)
        && (parts().any(is_declared)
            || (parts().any(is_button) && (is_heading || conventions::asks_for_more(&label()))))
}

fn is_widget(element: ElementRef) -> bool {
    element.value().name.local != local_name!("body")
        && ["class", "id"].into_iter().filter_map(|name| attribute(element.value(), name)).any(names_a_widget)
}

pub fn is_button(element: ElementRef) -> bool {
    let get = |name| attribute(element.value(), name);
    element.value().name.local == local_name!("button")
        || matches!(get("role"), Some("button" | "tab"))
        || get("href") == Some("#")
        || element.value().attrs().any(|(name, value)| is_handler(name, value))
}

/// Whether it names an element by its id. The hidden one would have been found by that name.
fn opens_another(control: ElementRef) -> bool {
    control.value().attrs().any(|(name, value)| {
        matches!(name, "aria-controls" | "commandfor" | "popovertarget")
            || (value.len() > 1 && value.starts_with('#'))
            || value.contains("getElementById")
    })
}

/// A script picks one of several hidden wordings within a line, such as the keys for the reader's system.
pub fn holds_alternatives(element: ElementRef) -> bool {
    const MAX_ALTERNATIVES: usize = 20;
    let children =
        || element.children().filter(|child| child.value().as_text().is_none_or(|text| !text.trim().is_empty()));
    let is_hidden =
        |child| ElementRef::wrap(child).is_some_and(|it| Attributes::read(it.value()).is_hidden == Some(true));
    element.value().name.local == local_name!("span")
        && (2..MAX_ALTERNATIVES).contains(&children().take(MAX_ALTERNATIVES).count())
        && children().all(is_hidden)
}
