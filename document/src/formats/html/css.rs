//! What a page's own CSS hides. Linked style sheets are not read.

use cssparser::{ParseError, Parser, Token};
use foldhash::HashMap;
use scraper::{ElementRef, Selector};
use std::cell::OnceCell;

/// Of `@media` and the like, inside one another.
const MAX_NESTING: usize = 4;
/// These bound the work for one element.
const MAX_RULES_PER_NAME: usize = 32;
const MAX_SIBLINGS: usize = 20;
/// The pseudo-classes by which a reader's action shows something.
const STATES: [&str; 5] = [":checked", ":focus", ":hover", ":target", "[open"];

/// Whether declarations such as `color: red; display: none` hide an element or show it. `None` if they do neither.
pub fn hides(declarations: &str) -> Option<bool> {
    let (mut display, mut visibility) = (None, None);
    for (property, value) in declarations.split(';').filter_map(|declaration| declaration.rsplit_once(':')) {
        let is = |text: &str, word| text.trim().eq_ignore_ascii_case(word);
        // A comment may stand before the property.
        let property = property.rsplit("*/").next().unwrap_or_default();
        let value = value.split(['!', '/']).next().unwrap_or_default();
        if is(property, "display") {
            display = Some(is(value, "none"));
        } else if is(property, "visibility") {
            visibility = Some(is(value, "hidden") || is(value, "collapse"));
        }
    }
    display.max(visibility)
}

/// The value that declarations give a property.
pub fn value_of<'a>(declarations: &'a str, property: &str) -> Option<&'a str> {
    let mut all = declarations.rsplit(';').filter_map(|declaration| declaration.split_once(':'));
    all.find(|(name, _)| name.trim().eq_ignore_ascii_case(property)).map(|(_, value)| value.trim())
}

/// Whether declarations leave an element to screen readers, by clipping it to nothing or by moving it far to the left.
pub fn moves_out_of_sight(declarations: &str) -> bool {
    let is_clipped = |clip: &str| clip.starts_with("rect(") && !clip.contains(|c| matches!(c, '2'..='9'));
    let is_far = |left: &str| left.trim_end_matches(char::is_alphabetic).parse().is_ok_and(|left: i32| left <= -999);
    declarations.contains("absolute")
        && (value_of(declarations, "clip").is_some_and(is_clipped)
            || value_of(declarations, "left").is_some_and(is_far))
}

/// The rules of a page's `<style>` elements that hide or show something.
#[derive(Default)]
pub struct StyleSheet {
    /// By each id and class that the selector's last part names, or by its tag if it names none.
    by_name: HashMap<String, Vec<usize>>,
    rules: Vec<Rule>,
    hides_any: bool,
}

struct Rule {
    text: String,
    selector: OnceCell<Option<Selector>>,
    /// The ids and classes of the selector's last part.
    names: Vec<String>,
    is_hiding: bool,
    is_important: bool,
}

impl Rule {
    fn matches(&self, element: ElementRef) -> bool {
        self.selector.get_or_init(|| Selector::parse(&self.text).ok()).as_ref().is_some_and(|it| it.matches(&element))
    }
}

impl StyleSheet {
    pub fn add(&mut self, css: &str) {
        self.add_rules(&mut Parser::new(css), 0);
    }

    /// Whether a rule hides an element, and no click or wider screen shows it.
    pub fn hides(&self, element: ElementRef) -> bool {
        let Some((index, hiding)) =
            self.rules_for(element).filter(|(_, it)| it.is_hiding && it.matches(element)).last()
        else {
            return false;
        };
        let is_shown = |element: ElementRef| {
            self.rules_for(element).filter(|(_, rule)| !rule.is_hiding).any(|(other, rule)| {
                // `.panel.open` is for when a script has added a class.
                let is_a_state = rule.names.iter().any(|name| hiding.names.contains(name)) || rule.names.is_empty();
                is_a_state || (other > index && (rule.is_important || !hiding.is_important) && rule.matches(element))
            })
        };
        // Of a row of panels such as tabs, one is shown at first. So if a sibling under the same rule shows, this can
        // too.
        let siblings = element.parent().into_iter().flat_map(|parent| parent.children()).filter_map(ElementRef::wrap);
        !is_shown(element) && !siblings.take(MAX_SIBLINGS).any(|other| hiding.matches(other) && is_shown(other))
    }

    /// The rules that may apply to an element, each with its index in the sheet.
    fn rules_for<'a>(&'a self, element: ElementRef<'a>) -> impl Iterator<Item = (usize, &'a Rule)> {
        let element = self.hides_any.then(|| element.value());
        let names =
            element.into_iter().flat_map(|element| element.classes().chain(element.id()).chain([element.name()]));
        names.filter_map(|name| self.by_name.get(name)).flatten().map(|&index| (index, &self.rules[index]))
    }

    fn add_rules(&mut self, parser: &mut Parser, nesting: usize) {
        parser.skip_whitespace();
        let mut start = parser.position();
        while let Ok(token) = parser.next() {
            match token {
                Token::CurlyBracketBlock => {
                    let prelude = parser.slice_from(start).trim_end_matches('{');
                    let _ = parser.parse_nested_block(|block| {
                        if !prelude.starts_with('@') {
                            let start = block.position();
                            while block.next().is_ok() {}
                            self.add_rule(prelude, block.slice_from(start), nesting > 0);
                        } else if nesting < MAX_NESTING && !prelude.contains("print") {
                            self.add_rules(block, nesting + 1);
                        }
                        Ok::<_, ParseError<()>>(())
                    });
                }
                Token::Semicolon => {}
                _ => continue,
            }
            parser.skip_whitespace();
            start = parser.position();
        }
    }

    fn add_rule(&mut self, selectors: &str, declarations: &str, is_conditional: bool) {
        let Some(is_hiding) = hides(declarations).filter(|&is_hiding| !(is_hiding && is_conditional)) else { return };
        let is_name = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
        for text in selectors.split(',').map(str::trim) {
            let subject = text.rsplit([' ', '\n', '>', '+', '~']).next().unwrap_or_default();
            let mut parts =
                subject.split(['.', '#']).map(|part| part.split(|c| !is_name(c)).next().unwrap_or_default());
            let (tag, names) = (parts.next().unwrap_or_default(), Vec::from_iter(parts.map(String::from)));
            // A rule for every `<p>` or `<div>` counts only as a way to show something.
            let is_a_state = !is_hiding && STATES.iter().any(|state| text.contains(state));
            for name in names.iter().map(String::as_str).chain((names.is_empty() && is_a_state).then_some(tag)) {
                let indexes = self.by_name.entry(name.into()).or_default();
                indexes.extend((indexes.len() < MAX_RULES_PER_NAME).then_some(self.rules.len()));
            }
            self.hides_any |= is_hiding;
            let is_important = declarations.contains("!important");
            self.rules.push(Rule { text: text.into(), selector: OnceCell::new(), names, is_hiding, is_important });
        }
    }
}
