//! What a page's own CSS hides. Only the plainest rules are followed, and linked style sheets are not read.

use cssparser::{ParseError, Parser, Token};
use foldhash::HashSet;

/// Of `@media` and the like, inside one another.
const MAX_NESTING: usize = 4;

/// Whether declarations such as `color: red; display: none` hide an element or show it. `None` if they do neither.
pub fn hides(declarations: &str) -> Option<bool> {
    let (mut display, mut visibility) = (None, None);
    for (property, value) in declarations.split(';').filter_map(|declaration| declaration.split_once(':')) {
        let is = |text: &str, word| text.trim().eq_ignore_ascii_case(word);
        let value = value.split('!').next().unwrap_or_default();
        if is(property, "display") {
            display = Some(is(value, "none"));
        } else if is(property, "visibility") {
            visibility = Some(is(value, "hidden") || is(value, "collapse"));
        }
    }
    display.max(visibility)
}

/// The classes and ids that a page's `<style>` elements name.
#[derive(Default)]
pub struct StyleSheet {
    /// By a rule that always applies, and whose selector is just that name.
    hidden: Names,
    /// By any rule, such as `.tab.active` or `:checked + .panel`.
    shown: Names,
}

#[derive(Default)]
struct Names {
    classes: HashSet<String>,
    ids: HashSet<String>,
}

impl Names {
    fn add(&mut self, sign: char, name: &str) {
        if sign == '#' { &mut self.ids } else { &mut self.classes }.insert(name.into());
    }

    fn has(&self, id: Option<&str>, classes: &str) -> bool {
        id.is_some_and(|id| self.ids.contains(id))
            || (!self.classes.is_empty() && classes.split_ascii_whitespace().any(|class| self.classes.contains(class)))
    }
}

impl StyleSheet {
    pub fn add(&mut self, css: &str) {
        self.add_rules(&mut Parser::new(css), 0);
    }

    pub fn hides(&self, id: Option<&str>, classes: &str) -> bool {
        self.hidden.has(id, classes) && !self.shown.has(id, classes)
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
                        } else if nesting < MAX_NESTING {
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
        let Some(is_hiding) = hides(declarations) else { return };
        let is_name = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_');
        for selector in selectors.split(',').map(str::trim) {
            for (at, sign) in selector.char_indices().filter(|&(_, c)| matches!(c, '.' | '#')) {
                let name = selector[at + 1..].split(|c| !is_name(c)).next().unwrap_or_default();
                let is_plain = || at + 1 + name.len() == selector.len() && selector[..at].chars().all(is_name);
                if !is_hiding {
                    self.shown.add(sign, name);
                } else if !is_conditional && is_plain() {
                    self.hidden.add(sign, name);
                }
            }
        }
    }
}
