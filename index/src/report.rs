//! What a build has to tell.

use findling_document::Skip;
use std::collections::BTreeMap;
use std::fmt;
use std::path::PathBuf;

#[derive(Clone, Debug, Default)]
pub struct Report {
    pub pages: usize,
    /// Each skipped page's name, in order, with the reason.
    pub skipped: Vec<(String, Skip)>,
    /// Each copy's name, with that of the page whose hit stands for it.
    pub merged: Vec<(String, String)>,
    /// For each manual, the folders of its versions, the newest first.
    pub versions: Vec<Vec<String>>,
    /// The pages with text that is left out as nothing opens it, each with the start of that text.
    pub hidden_texts: Vec<(String, String)>,
    /// The fields of records that the bundle shows.
    pub fields: Vec<String>,
    /// The filter that the setting `topics` has added, and its values.
    pub topics: Option<(String, Vec<String>)>,
    pub warnings: Vec<Warning>,
    pub bytes: u64,
    pub files: usize,
    /// The bytes in files that the output folder did not have yet.
    pub new_bytes: u64,
    pub search_page: PathBuf,
}

impl Report {
    /// The names of the skipped pages. Those that could not be read are one group, whatever the cause.
    pub fn skipped_by_reason(&self, is_wanted: impl Fn(&Skip) -> bool) -> BTreeMap<String, Vec<&str>> {
        let mut by_reason: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for (name, reason) in self.skipped.iter().filter(|(_, reason)| is_wanted(reason)) {
            let reason =
                if matches!(reason, Skip::Unreadable(_)) { "could not be read".into() } else { reason.to_string() };
            by_reason.entry(reason).or_default().push(name);
        }
        by_reason
    }

    /// The pages that were merged, and those that lost text: what was done, why, and their names.
    pub fn partly_left_out(&self) -> [(&'static str, &'static str, Vec<&str>); 2] {
        [
            ("Merged", "same text and fields as another page", &self.merged),
            ("Left out text of", "hidden, and nothing on the page opens it", &self.hidden_texts),
        ]
        .map(|(verb, reason, pages)| (verb, reason, pages.iter().map(|(name, _)| name.as_str()).collect()))
    }
}

/// Something that may surprise the owner.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Warning {
    /// The page, file or setting that it is about.
    pub subject: String,
    pub message: String,
}

impl Warning {
    pub fn new(subject: impl Into<String>, message: impl Into<String>) -> Self {
        Self { subject: subject.into(), message: message.into() }
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.subject, self.message)
    }
}
