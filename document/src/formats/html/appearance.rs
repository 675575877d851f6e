//! Finds the elements whose text is not what a reader sees in their place.
//!
//! A class name only raises the suspicion. Text is left out only if it also has the shape that the name promises, such as
//! rising numbers in a gutter.

use super::conventions::{self, Hint};
use super::css;
use super::elements::{self, Attributes};
use ego_tree::NodeRef;
use foldhash::HashMap;
use html5ever::local_name;
use scraper::node::Element;
use scraper::{ElementRef, Node};

/// A longer text for screen readers is no label but a description, such as that of a chart.
const MAX_LABEL_BYTES: usize = 100;
/// Gutters and labels are no deeper than this. The limit also keeps nested suspects from being read again and again.
const MAX_DEPTH: usize = 4;

#[derive(Clone, Copy, PartialEq)]
pub enum Appearance {
    /// Its text stands in the sentence around it.
    Text,
    /// Its text is found, but stands apart. See [`elements::is_annotation`].
    Annotation,
    /// The source from which a script draws a diagram. Only its labels show.
    Diagram,
    /// TeX, which a script sets as a formula.
    Formula,
    /// Line numbers, the name of an icon, or a label for screen readers.
    NoText,
}

#[derive(Default)]
pub struct Appearances<'a> {
    /// By `class` attribute. A page has the same few on thousands of elements.
    hints: HashMap<&'a str, Option<Hint>>,
}

impl<'a> Appearances<'a> {
    pub fn of(&mut self, node: ElementRef<'a>, attributes: &Attributes<'a>, in_code: bool) -> Appearance {
        let name = &node.value().name.local;
        let by_hint = match self.hint(node, attributes) {
            // One number alone may be a bus line's.
            Some(Hint::LineNumbers)
                if is_gutter(node) && (in_code || is_beside_code(node) || has_several_words(node)) =>
            {
                Some(Appearance::NoText)
            }
            Some(Hint::Margin) if (in_code || is_beside_code(node)) && is_gutter(node) => Some(Appearance::NoText),
            Some(Hint::IconFont) if is_icon_name(node) => Some(Appearance::NoText),
            Some(Hint::Icon) if matches!(*name, local_name!("i") | local_name!("span")) && is_icon_name(node) => {
                Some(Appearance::Annotation)
            }
            // An `<h1>` names the page, whoever sees it.
            Some(Hint::ScreenReader) if !matches!(*name, local_name!("h1") | local_name!("body")) => {
                Some(if is_label(node) { Appearance::NoText } else { Appearance::Annotation })
            }
            Some(Hint::Diagram) if holds_only_text(*node) => Some(Appearance::Diagram),
            Some(Hint::DiagramOrSample) if holds_only_text(*node) => Some(Appearance::Annotation),
            Some(Hint::Formula) if holds_only_text(*node) => Some(Appearance::Formula),
            _ if *name == local_name!("pre") && is_gutter(node) && is_beside_code(node) => Some(Appearance::NoText),
            _ => None,
        };
        let is_annotation = || elements::is_annotation(node.value(), attributes);
        by_hint.unwrap_or_else(|| if is_annotation() { Appearance::Annotation } else { Appearance::Text })
    }

    fn hint(&mut self, node: ElementRef<'a>, attributes: &Attributes<'a>) -> Option<Hint> {
        let mut by_names = |names: &'a str| *self.hints.entry(names).or_insert_with(|| conventions::hint(names));
        let name: &str = &node.value().name.local;
        let by_class = if attributes.class.len() > 1 { by_names(attributes.class) } else { None };
        by_class.or_else(|| elements::is_custom(node.value()).then(|| by_names(name))?).or_else(|| {
            match attributes.style {
                "" => None,
                style if css::moves_out_of_sight(style) => Some(Hint::ScreenReader),
                style => css::value_of(style, "user-select").filter(|&value| value == "none").map(|_| Hint::Margin),
            }
        })
    }
}

/// Whether `holds` is true of each text within `depth` levels below a node, and nothing lies deeper.
fn all_texts(node: NodeRef<Node>, depth: usize, holds: &mut impl FnMut(&str) -> bool) -> bool {
    node.children().all(|child| match child.value() {
        Node::Text(text) => holds(text),
        _ => depth > 0 && all_texts(child, depth - 1, holds),
    })
}

/// Whether an element holds nothing but numbers, each one more than the last.
fn is_gutter(node: ElementRef) -> bool {
    let (mut count, mut last) = (0, None);
    let mut counts_on = |word: &str| {
        let Ok(number) = word.trim_end_matches(['.', ':']).parse::<u32>() else { return false };
        count += 1;
        last.replace(number).is_none_or(|last| number.checked_sub(last) == Some(1))
    };
    all_texts(*node, MAX_DEPTH, &mut |text| text.split_whitespace().all(&mut counts_on))
        // Prism puts its class for line numbers on the sample itself, which may be a single number.
        && (count > 1 || last == Some(1) || (count == 1 && !elements::is_code(node.value())))
}

fn has_several_words(node: ElementRef) -> bool {
    node.text().flat_map(str::split_whitespace).nth(1).is_some()
}

/// Whether an element fills a column that has a block of code in the next one.
fn is_beside_code(node: ElementRef) -> bool {
    let next_element =
        |node: NodeRef<'_, Node>| node.next_siblings().find(|next| next.value().is_element()).map(|it| it.id());
    let mut around = std::iter::once(*node).chain(node.ancestors()).take(MAX_DEPTH).filter_map(ElementRef::wrap);
    // Two samples in a row, such as an output and the next input, are not columns.
    let column = if elements::is_code(node.value()) { around.find(|it| it.value().name() == "td") } else { Some(node) };
    let next = column.and_then(|column| node.tree().get(next_element(*column)?));
    let is_code = |it: &Element| {
        elements::is_code(it)
            || elements::attribute(it, "class").is_some_and(|class| conventions::has_word(class, &["code"]))
    };
    next.is_some_and(|next| {
        next.descendants().take(4 * MAX_DEPTH).any(|inner| inner.value().as_element().is_some_and(is_code))
    })
}

/// An icon font draws a name such as `arrow_back` as one picture.
fn is_icon_name(node: ElementRef) -> bool {
    let is_in_name = |c: char| matches!(c, 'a'..='z' | '0'..='9' | '_' | '-');
    all_texts(*node, 0, &mut |text| text.trim().chars().all(is_in_name))
}

fn is_label(node: ElementRef) -> bool {
    let mut bytes = 0;
    all_texts(*node, MAX_DEPTH, &mut |text| {
        bytes += text.trim().len();
        bytes <= MAX_LABEL_BYTES
    })
}

/// Source has no markup but a `<pre>`, a `<code>` or line breaks. A wrapper with the same class has.
fn holds_only_text(node: NodeRef<Node>) -> bool {
    let is_plain = |inner: NodeRef<Node>| {
        inner.value().as_element().is_none_or(|element| elements::is_code(element) || element.name() == "br")
    };
    node.children().all(|child| is_plain(child) && child.children().all(is_plain))
}

/// Whether a text is one private-use character, which only the site's own icon font can draw.
pub fn is_icon_glyph(text: &str) -> bool {
    text.len() == 3 && text.starts_with(|c| matches!(c, '\u{E000}'..='\u{F8FF}'))
}

/// The words of a diagram's source that may be labels. Comments and addresses are not drawn, and may be private.
pub fn diagram_labels(source: &str) -> impl Iterator<Item = &str> {
    let is_label = |word: &&str| word.len() > 1 && !conventions::is_diagram_keyword(word);
    let lines = source.lines().filter(|line| !conventions::is_diagram_directive(line));
    let drawn = lines
        .flat_map(|line| line.split("%%").take(1))
        .flat_map(str::split_whitespace)
        .filter(|word| !word.contains("://"));
    drawn.flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_')).filter(is_label)
}
