//! Reads the directives of one `.htaccess` that decide who gets a file.

use super::pattern::url_expression;
use super::{Condition, Pattern, Section};
use findling_document::web::has_token;
use findling_document::web::robots::RobotsDirectives;
use foldhash::HashMap;
use regex::Regex;
use std::sync::LazyLock;

static WORD: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#""((?:[^"\\]|\\.)*)"|'([^']*)'|(\S+)"#).expect("the pattern is valid"));
/// The variables by which a rewrite rule tells members from the public. A negated test of one holds for the public.
const CREDENTIALS: [&str; 4] = ["%{HTTP_COOKIE}", "%{HTTP:AUTHORIZATION}", "%{REMOTE_ADDR}", "%{REMOTE_USER}"];

/// What holds inside a `<…>` block.
#[derive(Clone, Copy, Default)]
struct Scope {
    section: usize,
    /// It is for other requests than a reader's, such as a POST.
    is_irrelevant: bool,
    /// It depends on what a build cannot know, such as the reader's browser. Only a login counts there.
    is_uncertain: bool,
    /// `<RequireAll>`
    needs_all: bool,
}

/// A section whose lines are still being read.
#[derive(Default)]
struct OpenSection {
    section: Section,
    access: AccessLines,
}

/// What the `Require`, `Order`, `Allow` and `Deny` lines of a section say. Only all of them together decide on access.
#[derive(Default)]
struct AccessLines {
    grants_all: bool,
    restricts: bool,
    restricts_all: bool,
    has_host_rules: bool,
    allows_first: bool,
    allows_all: bool,
    denies_all: bool,
}

/// Its methods give `None` for a line whose pattern cannot be read.
#[derive(Default)]
struct Parser {
    sections: Vec<OpenSection>,
    /// The `RewriteCond` lines since the last rule. Each inner list is joined by `[OR]`.
    rewrite_conditions: Vec<Vec<Vec<Condition>>>,
    is_in_alternatives: bool,
    /// The variables that `SetEnvIf` sets by the URL.
    variables: HashMap<String, Vec<Vec<Condition>>>,
}

/// Also returns the lines that may bear on access, and could not be read.
pub fn sections(text: &str) -> (Vec<Section>, Vec<String>) {
    let mut parser = Parser { sections: vec![Default::default()], ..Parser::default() };
    let (mut scopes, mut unread) = (Vec::<Scope>::new(), Vec::new());
    for line in text.replace("\\\n", " ").lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        let bare = line.strip_prefix('<').map_or(line, |tag| tag.trim_end_matches('>'));
        let words = WORD.captures_iter(bare).filter_map(|word| word.iter().skip(1).flatten().next());
        let words: Vec<&str> = words.map(|word| word.as_str()).collect();
        let Some((name, arguments)) = words.split_first() else { continue };
        let (name, scope) = (name.to_ascii_lowercase(), scopes.last().copied().unwrap_or_default());
        let is_read = if line.starts_with("</") {
            scopes.pop();
            true
        } else if line.starts_with('<') {
            let inner = parser.enter(scope, &name, arguments);
            scopes.push(inner.unwrap_or(Scope { is_uncertain: true, ..scope }));
            inner.is_some()
        } else {
            scope.is_irrelevant || parser.add(scope, &name, arguments).is_some()
        };
        unread.extend((!is_read).then(|| line.into()));
    }
    (parser.sections.into_iter().map(|open| open.access.decide(open.section)).collect(), unread)
}

impl AccessLines {
    fn decide(self, section: Section) -> Section {
        let is_allowed = match self.allows_first {
            true => self.allows_all && !self.denies_all,
            false => self.allows_all || !self.denies_all,
        };
        let is_granted = (self.grants_all || self.restricts).then_some(self.grants_all && !self.restricts_all);
        Section { is_granted, is_allowed: self.has_host_rules.then_some(is_allowed), ..section }
    }
}

impl Parser {
    /// Starts a section for the files of `scope` that also meet `conditions`.
    fn narrow(&mut self, scope: Scope, conditions: impl IntoIterator<Item = Condition>) -> Scope {
        let conditions = self.sections[scope.section].section.conditions.iter().cloned().chain(conditions).collect();
        self.sections.push(OpenSection {
            section: Section { conditions, ..Section::default() },
            access: AccessLines::default(),
        });
        Scope { section: self.sections.len() - 1, ..scope }
    }

    /// The same for the files whose URL sets a variable, if any does. Others tell of the visitor or the host.
    fn narrow_to_variable(&mut self, scope: Scope, name: &str) -> Option<Scope> {
        let tests = self.variables.get(&name.to_lowercase())?.clone();
        Some(self.narrow(scope, [Condition::AnyOf(tests)]))
    }

    fn enter(&mut self, scope: Scope, name: &str, arguments: &[&str]) -> Option<Scope> {
        let has_get = arguments.contains(&"GET");
        Some(match (name, arguments) {
            ("files", ["~", pattern, ..]) | ("filesmatch", [pattern, ..]) => {
                self.narrow(scope, [Condition::FileName(Pattern::regex(pattern)?)])
            }
            ("files", [pattern, ..]) => self.narrow(scope, [Condition::FileName(Pattern::wildcard(pattern)?)]),
            ("if" | "elseif", [test]) if tests_the_path(test) => self.narrow(scope, [url_expression(test)?]),
            ("if" | "elseif" | "else", _) => Scope { is_uncertain: true, ..scope },
            ("limit", _) if !has_get => Scope { is_irrelevant: true, ..scope },
            ("limitexcept", _) if has_get => Scope { is_irrelevant: true, ..scope },
            ("requirenone", _) => Scope { is_irrelevant: true, ..scope },
            ("requireall", _) => Scope { needs_all: true, ..scope },
            _ => scope,
        })
    }

    fn add(&mut self, scope: Scope, name: &str, arguments: &[&str]) -> Option<()> {
        let lower: Vec<String> = arguments.iter().map(|word| word.to_lowercase()).collect();
        let lower: Vec<&str> = lower.iter().map(String::as_str).collect();
        let OpenSection { section, access } = &mut self.sections[scope.section];
        match (name, &lower[..]) {
            ("require", [kind, ..]) if scope.is_uncertain && (kind.contains("user") || kind.contains("group")) => {
                (access.restricts, access.restricts_all) = (true, true)
            }
            _ if scope.is_uncertain => {}
            ("require" | "order" | "allow" | "deny", _) => self.add_access_rule(scope, name, &lower),
            ("satisfy", [which]) => section.is_either_enough = Some(*which == "any"),
            ("header", _)
                if let Some(at) = lower.iter().position(|word| word.trim_end_matches(':') == "x-robots-tag") =>
            {
                self.add_robots_header(scope, lower[..at].contains(&"unset"), &arguments[at + 1..])?
            }
            ("setenvif" | "setenvifnocase", ["request_uri", _, variable, ..]) => {
                let test = Condition::Url(Pattern::negatable(arguments[1], name != "setenvif")?);
                self.variables.entry(variable.split('=').next()?.into()).or_default().push(vec![test]);
            }
            ("redirect", [status, _, ..]) if is_refusal(status) => {
                let pattern = format!("^{}(/|$)", regex::escape(arguments[1].trim_end_matches('/')));
                self.refuse(scope, vec![Condition::Url(Pattern::regex(&pattern)?)]);
            }
            ("redirectmatch", [status, _, ..]) if is_refusal(status) => {
                self.refuse(scope, vec![Condition::Url(Pattern::regex(arguments[1])?)])
            }
            ("rewritecond", [_, _, flags @ ..]) => {
                self.add_rewrite_condition(arguments[0], arguments[1], &flags.concat())?
            }
            ("rewriterule", [_, target, flags @ ..]) => {
                self.add_rewrite_rule(scope, arguments[0], target, &flags.concat())?
            }
            _ => {}
        }
        Some(())
    }

    fn add_access_rule(&mut self, scope: Scope, name: &str, arguments: &[&str]) {
        let access = &mut self.sections[scope.section].access;
        match (name, arguments) {
            ("require", ["not", ..]) => {}
            ("require", ["all", "granted"] | ["method", ..]) => access.grants_all = true,
            ("require", _) => {
                (access.restricts, access.restricts_all) = (true, access.restricts_all || scope.needs_all)
            }
            _ => {
                access.has_host_rules = true;
                access.allows_first |= name == "order" && arguments.first().is_some_and(|it| !it.starts_with("deny"));
                access.allows_all |= name == "allow" && arguments.contains(&"all");
                access.denies_all |= name == "deny" && arguments.contains(&"all");
            }
        }
        // A rule for a variable is the same rule for all, on the files that set the variable.
        let (variable, for_all): (_, &[&str]) = match arguments {
            ["env", variable] if !scope.needs_all => (Some(*variable), &["all", "granted"]),
            ["from", who] => (who.strip_prefix("env="), &["all"]),
            _ => return,
        };
        if let Some(narrowed) = variable.and_then(|variable| self.narrow_to_variable(scope, variable)) {
            self.add_access_rule(narrowed, name, for_all);
        }
    }

    /// `rest` is the header's value, and perhaps the condition under which it is sent.
    fn add_robots_header(&mut self, scope: Scope, is_unset: bool, rest: &[&str]) -> Option<()> {
        let is_condition = |word: &&&str| word.starts_with("env=") || word.starts_with("expr=");
        let (conditions, value): (Vec<&str>, Vec<&str>) = rest.iter().partition(is_condition);
        let scope = match conditions.first().and_then(|condition| condition.split_once('=')) {
            None => Some(scope),
            Some(("env", variable)) => self.narrow_to_variable(scope, variable),
            Some((_, test)) if tests_the_path(test) => Some(self.narrow(scope, [url_expression(test)?])),
            Some(_) => None,
        };
        if let Some(scope) = scope {
            let is_noindex = &mut self.sections[scope.section].section.is_noindex;
            *is_noindex = Some(
                !is_unset && (RobotsDirectives::from_header(&value.join(" ")).noindex || *is_noindex == Some(true)),
            );
        }
        Some(())
    }

    fn add_rewrite_condition(&mut self, subject: &str, pattern: &str, flags: &str) -> Option<()> {
        if !std::mem::replace(&mut self.is_in_alternatives, has_flag(flags, "or")) {
            self.rewrite_conditions.push(Vec::new());
        }
        // A test that always holds is an empty list, and one that fails for a reader is left out.
        let test = match subject.to_ascii_uppercase().as_str() {
            "%{REQUEST_URI}" => Some(vec![Condition::Url(Pattern::negatable(pattern, has_flag(flags, "nc"))?)]),
            subject => (CREDENTIALS.contains(&subject) && pattern.starts_with('!')).then(Vec::new),
        };
        self.rewrite_conditions.last_mut()?.extend(test);
        Some(())
    }

    fn add_rewrite_rule(&mut self, scope: Scope, pattern: &str, target: &str, flags: &str) -> Option<()> {
        let tests = std::mem::take(&mut self.rewrite_conditions);
        self.is_in_alternatives = false;
        let is_login = |text: &str| ["login", "signin", "sign-in", "auth"].iter().any(|word| text.contains(word));
        let refuses = ["f", "forbidden", "g", "gone"].iter().any(|flag| has_flag(flags, flag))
            || ["r=4", "redirect=4"].iter().any(|flag| flags.contains(flag))
            || (is_login(target) && !is_login(pattern) && tests.iter().flatten().any(Vec::is_empty));
        if refuses && !tests.iter().any(Vec::is_empty) {
            let path = Condition::Below(Pattern::negatable(pattern, has_flag(flags, "nc"))?);
            self.refuse(scope, tests.into_iter().map(Condition::AnyOf).chain([path]).collect());
        }
        Some(())
    }

    fn refuse(&mut self, scope: Scope, conditions: Vec<Condition>) {
        let section = self.narrow(scope, conditions).section;
        self.sections[section].section.is_refused = true;
    }
}

fn tests_the_path(expression: &str) -> bool {
    ["REQUEST_URI", "REQUEST_FILENAME", "DOCUMENT_URI"].iter().any(|name| expression.contains(name))
}

fn is_refusal(status: &str) -> bool {
    status == "gone" || status.starts_with('4')
}

/// `flags` are written `[NC,L]`.
fn has_flag(flags: &str, flag: &str) -> bool {
    has_token(flags.trim_matches(['[', ']']), flag)
}
