//! The owner's rules for pages by their address: `[[pages]]`, `--include` and `--exclude`.

use crate::report::Warning;
use findling_document::web::UrlPattern;
use findling_document::web::links::{FOLDER_ROOT, decoded, normalise_escapes};
use findling_document::{Rules, Skip};
use foldhash::HashSet;
use std::borrow::Cow;
use std::sync::Mutex;

/// One `[[pages]]` table. What it leaves unsaid, earlier rules may say.
#[derive(Clone, Default)]
pub struct PageRule {
    /// The file and line, for messages.
    pub place: String,
    pub patterns: Vec<UrlPattern>,
    /// `false` leaves the pages out. `true` lets in what a guess or an earlier rule left out.
    pub index: Option<bool>,
    pub boost: Option<f32>,
    /// With `/` between its levels.
    pub category: Option<String>,
    /// The name of the version of a manual that lies in the folder of the only pattern.
    pub version: Option<String>,
    pub extraction: Rules,
}

/// The flags that choose pages. They overrule every [`PageRule`].
#[derive(Clone, Default)]
pub struct PageChoice {
    pub include: Vec<UrlPattern>,
    pub exclude: Vec<UrlPattern>,
    /// Whether a crawl of this build obeys them too. What they exclude is then never seen.
    pub binds_crawl: bool,
}

/// What all the rules together say of one page.
pub struct Verdict<'a> {
    pub reason_to_skip: Option<Skip>,
    pub boost: Option<f32>,
    pub category: Option<&'a str>,
    pub extraction: Cow<'a, Rules>,
    /// The patterns with `index = true`. They have had an effect only if the page turns out to be indexed.
    admitting: Vec<(&'a str, &'a str)>,
}

impl Verdict<'_> {
    /// Whether a rule lets the file in by a pattern that names its ending, as `*.txt` does.
    pub fn lets_in_by_ending(&self, url: &str) -> bool {
        let ending = &url[url.rfind('.').unwrap_or(0)..];
        self.extraction.is_let_in && self.admitting.iter().any(|(_, text)| text.trim_end_matches('$').ends_with(ending))
    }
}

/// Applies the rules, and notes which of them were of use.
pub struct Steering<'a> {
    rules: &'a [PageRule],
    choice: &'a PageChoice,
    site_wide: &'a Rules,
    base_url: Option<&'a str>,
    /// Each pattern that has matched, after the place or the flag that gave it.
    used_patterns: Mutex<HashSet<(&'a str, &'a str)>>,
    used_selectors: Mutex<HashSet<String>>,
}

const INCLUDE: &str = "--include";
const EXCLUDE: &str = "--exclude";

impl<'a> Steering<'a> {
    pub fn new(options: &'a super::CorpusOptions) -> Self {
        Self {
            rules: &options.page_rules,
            choice: &options.choice,
            site_wide: &options.rules,
            base_url: options.base_url.as_deref(),
            used_patterns: Mutex::default(),
            used_selectors: Mutex::default(),
        }
    }

    /// The ways in which an owner may write a page's address. For a folder's page those are its path with and without the
    /// file's name or ending, both within the folder and where that is published.
    fn spellings(&self, url: &str) -> Vec<String> {
        let Some(path) = url.strip_prefix(FOLDER_ROOT) else { return vec![normalise_escapes(url).into()] };
        let path = format!("/{}", normalise_escapes(&decoded(path)));
        let folder = path.strip_suffix("index.html").filter(|folder| folder.ends_with('/'));
        let paths = [Some(&*path), folder, folder.map(|it| it.trim_end_matches('/')).or(path.strip_suffix(".html"))];
        let roots = [Some(""), self.base_url.map(|base| base.trim_end_matches('/'))];
        let under = |root| paths.iter().flatten().map(move |path| [root, *path].concat());
        roots.into_iter().flatten().flat_map(under).collect()
    }

    pub fn judge(&self, url: &str) -> Verdict<'a> {
        let extraction = Cow::Borrowed(self.site_wide);
        let mut verdict = Verdict { reason_to_skip: None, boost: None, category: None, extraction, admitting: vec![] };
        let PageChoice { include, exclude, .. } = self.choice;
        if self.rules.is_empty() && include.is_empty() && exclude.is_empty() {
            return verdict;
        }
        let spellings = self.spellings(url);
        let matching = |place: &'a str, patterns: &'a [UrlPattern]| {
            let matching = patterns.iter().filter(|pattern| spellings.iter().any(|url| pattern.matches(url)));
            Vec::from_iter(matching.map(|pattern| (place, pattern.text.as_str())))
        };
        let mut used = Vec::new();
        for rule in self.rules {
            let matched = matching(&rule.place, &rule.patterns);
            let Some((place, pattern)) = matched.first() else { continue };
            let extraction = verdict.extraction.to_mut();
            extraction.overlay(&rule.extraction);
            if let Some(index) = rule.index {
                extraction.is_let_in = index;
                verdict.reason_to_skip = (!index).then(|| Skip::ByOwner(format!("\"{pattern}\" in {place}")));
            }
            verdict.boost = rule.boost.or(verdict.boost);
            verdict.category = rule.category.as_deref().or(verdict.category);
            if rule.index == Some(true) { &mut verdict.admitting } else { &mut used }.extend(matched);
        }
        let (included, excluded) = (matching(INCLUDE, include), matching(EXCLUDE, exclude));
        if let Some((flag, pattern)) = excluded.first() {
            verdict.reason_to_skip = Some(Skip::ByOwner(format!("{flag} {pattern}")));
        } else if included.is_empty() && !include.is_empty() {
            verdict.reason_to_skip = Some(Skip::ByOwner(INCLUDE.into()));
        }
        self.used_patterns.lock().expect("no reader panicked").extend([used, included, excluded].concat());
        verdict
    }

    /// Notes that a page was extracted, and which selectors matched in it.
    pub fn note_indexed(&self, verdict: &Verdict<'a>, selectors: Vec<String>) {
        if !verdict.admitting.is_empty() || !selectors.is_empty() {
            self.used_patterns.lock().expect("no reader panicked").extend(&verdict.admitting);
            self.used_selectors.lock().expect("no reader panicked").extend(selectors);
        }
    }

    /// Names each pattern and each selector that has had no effect. A selector for one of the `record_fields` may be meant
    /// for records alone.
    pub fn warnings(&self, record_fields: &[String]) -> Vec<Warning> {
        let (mut warnings, used) = (Vec::new(), self.used_patterns.lock().expect("no reader panicked"));
        let flags = [(INCLUDE, &self.choice.include, None), (EXCLUDE, &self.choice.exclude, None)];
        let flags = flags.into_iter().filter(|_| !self.choice.binds_crawl);
        for (place, patterns, index) in self.rules.iter().map(|it| (&*it.place, &it.patterns, it.index)).chain(flags) {
            let why =
                if index == Some(true) { ". No rule overrules noindex, a login, a draft or robots.txt" } else { "" };
            for UrlPattern { text, .. } in patterns.iter().filter(|it| !used.contains(&(place, &*it.text))) {
                warnings.push(Warning::new(place, format!("\"{text}\" matches no page that can be indexed{why}")));
            }
        }

        let used = self.used_selectors.lock().expect("no reader panicked");
        let of_rules = self.rules.iter().map(|rule| (format!("{}: ", rule.place), &rule.extraction));
        for (place, rules) in [(String::new(), self.site_wide)].into_iter().chain(of_rules) {
            for (name, selector) in rules.selectors().filter(|(_, selector)| !used.contains(&selector.text)) {
                if !record_fields.iter().any(|field| field.eq_ignore_ascii_case(name)) {
                    let (text, advice) = (&selector.text, advice_for_path(name, &selector.text));
                    let message = format!("the CSS selector \"{text}\" matches nothing on any page{advice}");
                    warnings.push(Warning::new(format!("{place}{name}"), message));
                }
            }
        }
        warnings
    }
}

/// If what a setting got as a selector looks like a path: a sentence with the rule that was meant. Otherwise nothing.
pub fn advice_for_path(setting: &str, text: &str) -> String {
    let is_path = (text.contains('/') || text.ends_with(".html") || text.ends_with(".pdf")) && !text.contains('[');
    if !is_path {
        return String::new();
    }
    let pattern = text.trim_start_matches("./").replace("**/", "*").replace("**", "*");
    let pattern =
        format!("{}{}", if pattern.starts_with(['/', '*']) { "" } else { "/" }, pattern.trim_end_matches('*'));
    let (verb, index) = if setting.eq_ignore_ascii_case("exclude") { ("leave out", false) } else { ("let in", true) };
    format!(". To {verb} pages by their path, write [[pages]] and below it match = \"{pattern}\" and index = {index}")
}
