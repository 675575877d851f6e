//! Reads the directives of one `.htaccess` that decide who gets a file.

use super::{Condition, Pattern, Section};
use crate::extract::links::{header_forbids, lists};
use foldhash::HashMap;
use regex::Regex;
use std::sync::LazyLock;

fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}

static WORD: LazyLock<Regex> = LazyLock::new(|| regex(r#""((?:[^"\\]|\\.)*)"|'([^']*)'|(\S+)"#));
/// In an `<If>`.
static URL_TEST: LazyLock<Regex> =
    LazyLock::new(|| regex(r"^%\{REQUEST_URI\}\s*(?<sign>[=!])~\s*m?[/#|!](?<pattern>.*)[/#|!](?<case>i?)$"));
/// What a reader who has not logged in sends nothing in, or nothing that the owner has listed.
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

/// The lines of a section that only together decide.
#[derive(Default)]
struct Votes {
    grants_all: bool,
    restricts: bool,
    restricts_all: bool,
    has_host_rules: bool,
    allows_first: bool,
    allows_all: bool,
    denies_all: bool,
}

#[derive(Default)]
struct Parser {
    sections: Vec<(Section, Votes)>,
    scopes: Vec<Scope>,
    /// Of the `RewriteCond` lines since the last rule: their tests of the URL, and whether one fails for a reader.
    rewrite_conditions: (Vec<Condition>, bool),
    /// The variables that `SetEnvIf` sets by the URL.
    variables: HashMap<String, Condition>,
}

pub fn sections(text: &str) -> Vec<Section> {
    let mut parser = Parser { sections: vec![Default::default()], ..Parser::default() };
    for line in text.replace("\\\n", " ").lines().map(str::trim).filter(|line| !line.starts_with('#')) {
        let bare = line.strip_prefix('<').map_or(line, |tag| tag.trim_end_matches('>'));
        let words: Vec<&str> = WORD
            .captures_iter(bare)
            .filter_map(|word| word.iter().skip(1).flatten().next())
            .map(|it| it.as_str())
            .collect();
        let Some((name, arguments)) = words.split_first() else { continue };
        let (name, scope) = (name.to_ascii_lowercase(), parser.scopes.last().copied().unwrap_or_default());
        if line.starts_with("</") {
            parser.scopes.pop();
        } else if line.starts_with('<') {
            let inner = parser.enter(scope, &name, arguments);
            parser.scopes.push(inner);
        } else if !scope.is_irrelevant {
            parser.add(scope, &name, arguments);
        }
    }
    parser.sections.into_iter().map(|(section, votes)| votes.decide(section)).collect()
}

impl Votes {
    fn decide(self, section: Section) -> Section {
        let is_allowed = match self.allows_first {
            true => self.allows_all && !self.denies_all,
            false => self.allows_all || !self.denies_all,
        };
        Section {
            is_granted: (self.grants_all || self.restricts).then_some(self.grants_all && !self.restricts_all),
            is_allowed: self.has_host_rules.then_some(is_allowed),
            ..section
        }
    }
}

impl Parser {
    /// Starts a section for the files of `scope` that also meet `conditions`.
    fn narrow(&mut self, scope: Scope, conditions: impl IntoIterator<Item = Condition>) -> Scope {
        let conditions = self.sections[scope.section].0.conditions.iter().cloned().chain(conditions).collect();
        self.sections.push((Section { conditions, ..Section::default() }, Votes::default()));
        Scope { section: self.sections.len() - 1, ..scope }
    }

    fn enter(&mut self, scope: Scope, name: &str, arguments: &[&str]) -> Scope {
        let has_get = arguments.contains(&"GET");
        match (name, arguments) {
            ("files", ["~", pattern, ..]) | ("filesmatch", [pattern, ..]) => {
                self.narrow(scope, [Condition::FileName(Pattern::regex(pattern))])
            }
            ("files", [pattern, ..]) => self.narrow(scope, [Condition::FileName(Pattern::wildcard(pattern))]),
            ("if" | "elseif", [test]) if let Some(test) = URL_TEST.captures(test) => {
                let pattern = [test["sign"].trim_start_matches('='), &test["pattern"]].concat();
                self.narrow(scope, [Condition::Url(Pattern::negatable(&pattern, &test["case"] == "i"))])
            }
            ("if" | "elseif" | "else", _) => Scope { is_uncertain: true, ..scope },
            ("limit", _) if !has_get => Scope { is_irrelevant: true, ..scope },
            ("limitexcept", _) if has_get => Scope { is_irrelevant: true, ..scope },
            ("requirenone", _) => Scope { is_irrelevant: true, ..scope },
            ("requireall", _) => Scope { needs_all: true, ..scope },
            _ => scope,
        }
    }

    fn add(&mut self, scope: Scope, name: &str, arguments: &[&str]) {
        let lower: Vec<String> = arguments.iter().map(|word| word.to_lowercase()).collect();
        let lower: Vec<&str> = lower.iter().map(String::as_str).collect();
        let (section, votes) = &mut self.sections[scope.section];
        match (name, &lower[..]) {
            ("require", [kind, ..]) if scope.is_uncertain && (kind.contains("user") || kind.contains("group")) => {
                (votes.restricts, votes.restricts_all) = (true, true)
            }
            _ if scope.is_uncertain => {}
            ("require", ["not", ..]) => {}
            ("require", ["all", "granted"] | ["method", ..]) => votes.grants_all = true,
            ("require", _) => (votes.restricts, votes.restricts_all) = (true, votes.restricts_all || scope.needs_all),
            ("order" | "allow" | "deny", _) => {
                votes.has_host_rules = true;
                votes.allows_first |= name == "order" && lower.first().is_some_and(|order| !order.starts_with("deny"));
                votes.allows_all |= name == "allow" && lower.contains(&"all");
                votes.denies_all |= name == "deny" && lower.contains(&"all");
            }
            ("satisfy", [which]) => section.is_either_enough = Some(*which == "any"),
            ("header", _)
                if let Some(at) = lower.iter().position(|word| word.trim_end_matches(':') == "x-robots-tag") =>
            {
                self.add_robots_header(scope, lower[..at].contains(&"unset"), &arguments[at + 1..])
            }
            ("setenvif" | "setenvifnocase", ["request_uri", _, _, ..]) => {
                let condition = Condition::Url(Pattern::negatable(arguments[1], name != "setenvif"));
                self.variables.insert(arguments[2].split('=').next().unwrap_or_default().into(), condition);
            }
            ("redirect", [status, _, ..]) if is_refusal(status) => {
                let pattern = format!("^{}(/|$)", regex::escape(arguments[1].trim_end_matches('/')));
                self.refuse(scope, vec![Condition::Url(Pattern::regex(&pattern))]);
            }
            ("redirectmatch", [status, _, ..]) if is_refusal(status) => {
                self.refuse(scope, vec![Condition::Url(Pattern::regex(arguments[1]))])
            }
            ("rewritecond", [_, _, flags @ ..]) => {
                self.add_rewrite_condition(arguments[0], arguments[1], &flags.concat())
            }
            ("rewriterule", [_, target, flags @ ..]) => {
                self.add_rewrite_rule(scope, arguments[0], target, &flags.concat())
            }
            _ => {}
        }
    }

    /// `rest` is the header's value, and perhaps the condition under which it is sent.
    fn add_robots_header(&mut self, mut scope: Scope, is_unset: bool, rest: &[&str]) {
        let (conditions, value): (Vec<&str>, Vec<&str>) =
            rest.iter().partition(|word| word.starts_with("env=") || word.starts_with("expr="));
        if let Some(condition) = conditions.first() {
            // Any other condition picks a host or a kind of visitor, and not pages.
            let Some(condition) = self.variables.get(condition.trim_start_matches("env=")).cloned() else { return };
            scope = self.narrow(scope, [condition]);
        }
        let is_noindex = &mut self.sections[scope.section].0.is_noindex;
        *is_noindex = Some(!is_unset && (header_forbids(&value.join(" "), "noindex") || *is_noindex == Some(true)));
    }

    fn add_rewrite_condition(&mut self, subject: &str, pattern: &str, flags: &str) {
        let (conditions, fails) = &mut self.rewrite_conditions;
        let is_alternative = has_flag(flags, "or");
        match subject.to_ascii_uppercase().as_str() {
            "%{REQUEST_URI}" if !is_alternative => {
                conditions.push(Condition::Url(Pattern::negatable(pattern, has_flag(flags, "nc"))))
            }
            subject if CREDENTIALS.contains(&subject) && pattern.starts_with('!') => {}
            _ => *fails |= !is_alternative,
        }
    }

    fn add_rewrite_rule(&mut self, scope: Scope, pattern: &str, target: &str, flags: &str) {
        let (mut conditions, fails) = std::mem::take(&mut self.rewrite_conditions);
        let refuses = ["f", "forbidden", "g", "gone"].iter().any(|flag| has_flag(flags, flag))
            || ["r=4", "redirect=4"].iter().any(|flag| flags.contains(flag))
            || (target.contains("login") && !pattern.contains("login"));
        if refuses && !fails {
            conditions.push(Condition::Below(Pattern::negatable(pattern, has_flag(flags, "nc"))));
            self.refuse(scope, conditions);
        }
    }

    fn refuse(&mut self, scope: Scope, conditions: Vec<Condition>) {
        let section = self.narrow(scope, conditions).section;
        self.sections[section].0.is_refused = true;
    }
}

fn is_refusal(status: &str) -> bool {
    status == "gone" || status.starts_with('4')
}

/// `flags` are written `[NC,L]`.
fn has_flag(flags: &str, flag: &str) -> bool {
    lists(flags.trim_matches(['[', ']']), flag)
}
