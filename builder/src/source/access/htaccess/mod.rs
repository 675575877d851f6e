//! What Apache's `.htaccess` files give a reader who has not logged in.

mod parse;
mod pattern;

use super::Verdict;
use findling_document::web::links::decoded;
use findling_index::Warning;
use pattern::Pattern;
use std::path::{Path, PathBuf};

pub const FILE_NAME: &str = ".htaccess";

pub struct Htaccess {
    /// Where it lies, from the site's root.
    folder: PathBuf,
    name: String,
    /// The first is for the whole folder.
    sections: Vec<Section>,
    /// The lines that may bear on access, and could not be read.
    unread: Vec<String>,
}

/// The directives that hold for some files. What is `None` is inherited.
#[derive(Default)]
struct Section {
    /// A file must meet all.
    conditions: Vec<Condition>,
    /// By `Require`.
    is_granted: Option<bool>,
    /// By `Order`, `Allow` and `Deny`.
    is_allowed: Option<bool>,
    /// `Satisfy any`: one of those two is enough.
    is_either_enough: Option<bool>,
    is_noindex: Option<bool>,
    /// A redirect or a rewrite answers with an error.
    is_refused: bool,
}

#[derive(Clone)]
enum Condition {
    FileName(Pattern),
    Url(Pattern),
    /// As `RewriteRule` sees it: the path from the folder of the `.htaccess`.
    Below(Pattern),
    /// Met if all of any one list are.
    AnyOf(Vec<Vec<Condition>>),
}

impl Htaccess {
    /// `folder` is where it lies, from the site's root.
    pub fn parse(folder: &Path, text: &str) -> Self {
        let name = folder.join(FILE_NAME).to_string_lossy().replace('\\', "/");
        let (sections, unread) = parse::sections(text);
        Self { folder: folder.into(), name, sections, unread }
    }

    pub fn warnings(&self) -> impl Iterator<Item = Warning> {
        self.unread.iter().map(|line| {
            Warning::new(&self.name, format!("cannot tell which pages this line is for, so it keeps none out: {line}"))
        })
    }

    fn meets(&self, condition: &Condition, file: &Path, urls: &[String]) -> bool {
        match condition {
            Condition::FileName(pattern) => pattern.matches([file.file_name().unwrap_or_default().to_string_lossy()]),
            Condition::Url(pattern) => pattern.matches(urls.iter().map(|url| decoded(url))),
            Condition::AnyOf(lists) => lists.iter().any(|all| all.iter().all(|it| self.meets(it, file, urls))),
            Condition::Below(pattern) => {
                let below = file.strip_prefix(&self.folder).unwrap_or(file).to_string_lossy().replace('\\', "/");
                pattern.matches([below.as_str(), below.strip_suffix("index.html").unwrap_or(&below)])
            }
        }
    }
}

/// `chain` leads from the site's root down to the folder of `file`, and `urls` are the paths at which that is served.
pub fn judge<'a>(chain: &[&'a Htaccess], file: &Path, urls: &[String]) -> Verdict<'a> {
    let applying = chain.iter().flat_map(|&htaccess| {
        let applies = move |section: &&Section| section.conditions.iter().all(|it| htaccess.meets(it, file, urls));
        htaccess.sections.iter().filter(applies).map(move |section| (section, htaccess.name.as_str()))
    });
    // Apache merges the directives of all folders first, and then those for single files. The last one counts.
    let mut sections: Vec<(&Section, &str)> = applying.collect();
    sections.sort_by_key(|(section, _)| !section.conditions.is_empty());
    let set_by = |get: fn(&Section) -> Option<bool>, wanted: bool| {
        let (value, name) = sections.iter().rev().find_map(|&(section, name)| Some((get(section)?, name)))?;
        (value == wanted).then_some(name)
    };
    let (not_granted, not_allowed) = (set_by(|it| it.is_granted, false), set_by(|it| it.is_allowed, false));
    let is_either_enough = set_by(|it| it.is_either_enough, true).is_some();
    let denied = if is_either_enough { not_granted.and(not_allowed) } else { not_granted.or(not_allowed) };
    Verdict {
        closed_by: denied.or(set_by(|it| it.is_refused.then_some(true), true)),
        noindex_by: set_by(|it| it.is_noindex, true),
    }
}
