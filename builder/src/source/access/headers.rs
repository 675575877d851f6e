//! The `_headers` file of Netlify and Cloudflare Pages: lines of paths, each followed by the headers to send for it.

use super::Verdict;
use findling_document::web::links::decoded;
use findling_document::web::robots::RobotsDirectives;
use regex::Regex;

pub const FILE_NAME: &str = "_headers";

pub struct Headers(Vec<Rule>);

#[derive(Default)]
struct Rule {
    paths: Vec<Regex>,
    /// `Some(false)` where `! X-Robots-Tag` takes back what an earlier rule set.
    is_noindex: Option<bool>,
    has_login: bool,
}

impl Headers {
    pub fn parse(text: &str) -> Self {
        let (mut rules, mut follows_path) = (Vec::<Rule>::new(), false);
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let is_path = line.starts_with(['/', '*']) || line.starts_with("https://") || line.starts_with("http://");
            if is_path && !follows_path {
                rules.push(Rule::default());
            }
            follows_path = is_path;
            let Some(rule) = rules.last_mut() else { continue };
            let (name, value) = line.split_once(':').unwrap_or((line, ""));
            match name.to_ascii_lowercase().replace(' ', "").as_str() {
                _ if is_path => rule.paths.extend(pattern(line)),
                "x-robots-tag" if RobotsDirectives::from_header(value).noindex => rule.is_noindex = Some(true),
                "!x-robots-tag" => rule.is_noindex = rule.is_noindex.or(Some(false)),
                "basic-auth" => rule.has_login = true,
                _ => {}
            }
        }
        Self(rules)
    }

    /// `paths` are those of one file.
    pub fn judge(&self, paths: &[String]) -> Verdict<'static> {
        let matches = |pattern: &Regex| paths.iter().any(|path| pattern.is_match(&decoded(path)));
        let rules = || self.0.iter().filter(|rule| rule.paths.iter().any(matches));
        Verdict {
            closed_by: rules().any(|rule| rule.has_login).then_some(FILE_NAME),
            noindex_by: (rules().rev().find_map(|rule| rule.is_noindex) == Some(true)).then_some(FILE_NAME),
        }
    }
}

/// `*` is any text, and `:name` is one segment.
fn pattern(line: &str) -> Option<Regex> {
    let path = match line.split_once("://") {
        // A rule for all of one host keeps a preview's domain out of search engines, and not the site's pages.
        Some((_, rest)) => rest.find('/').map(|at| &rest[at..]).filter(|&path| path != "/*")?,
        None => line,
    };
    let segment = |segment: &str| match segment {
        _ if segment.starts_with(':') => "[^/]+".into(),
        _ => segment.split('*').map(regex::escape).collect::<Vec<_>>().join(".*"),
    };
    Regex::new(&format!("(?i)^{}$", decoded(path).split('/').map(segment).collect::<Vec<_>>().join("/"))).ok()
}
