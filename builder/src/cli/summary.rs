//! What a build tells its owner.

use super::printable;
use findling_common::some_of;
use findling_document::Skip;
use findling_index::{Report, Warning};
use indicatif::HumanCount;
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::time::Duration;

const NAMES_PER_LINE: usize = 3;
const MAX_FIELDS_OR_VERSIONS: usize = 40;

/// Faults, and what may surprise the owner. These are printed even when all else is quiet.
pub fn warn(report: &Report) {
    let warn = |line: String| eprintln!("warning: {}", printable(&line));
    for (name, reason) in report.skipped.iter().filter(|(_, reason)| matches!(reason, Skip::Unreadable(_))) {
        warn(format!("skipped {name}: {reason}"));
    }
    for (reason, names) in by_reason(report, is_surprising) {
        warn(format!("skipped {}", counted(&reason, &names)));
    }
    report.warnings.iter().for_each(|Warning { subject, message }| warn(format!("{subject}: {message}")));
}

/// These come from files that the owner may not think of as bearing on search.
fn is_surprising(reason: &Skip) -> bool {
    matches!(reason, Skip::ByRobotsFile | Skip::NoIndexBy(_) | Skip::ClosedBy(_))
}

pub fn print(report: &Report, took: Duration) -> io::Result<()> {
    let mut lines = vec![format!("Indexed {} in {:.1} s", pages(report.pages), took.as_secs_f32())];
    for folders in &report.versions {
        lines.push(format!("Versions, newest first: {}", some_of(folders, MAX_FIELDS_OR_VERSIONS)));
    }
    if !report.fields.is_empty() {
        lines.push(format!("Published fields: {}", some_of(&report.fields, MAX_FIELDS_OR_VERSIONS)));
    }
    let skipped = by_reason(report, |reason| !is_surprising(reason));
    lines.extend(skipped.iter().map(|(reason, names)| format!("Skipped {}", counted(reason, names))));
    for (verb, reason, pages) in [
        ("Merged", "same text and fields as another page", &report.merged),
        ("Left out text of", "hidden, and nothing on the page opens it", &report.hidden_texts),
    ] {
        let names: Vec<&str> = pages.iter().map(|(name, _)| name.as_str()).collect();
        lines.extend((!names.is_empty()).then(|| format!("{verb} {}", counted(reason, &names))));
    }
    if report.skipped.len() + report.merged.len() + report.hidden_texts.len() > 0 {
        lines.push("To see what became of a page: findling inspect SOURCE PAGE".into());
    }
    let mut stdout = io::stdout().lock();
    lines.iter().try_for_each(|line| writeln!(stdout, "{}", printable(line)))
}

fn by_reason(report: &Report, is_wanted: impl Fn(&Skip) -> bool) -> BTreeMap<String, Vec<&str>> {
    let mut by_reason: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (name, reason) in report.skipped.iter().filter(|(_, reason)| is_wanted(reason)) {
        let reason =
            if matches!(reason, Skip::Unreadable(_)) { "could not be read".into() } else { reason.to_string() };
        by_reason.entry(reason).or_default().push(name);
    }
    by_reason
}

fn counted(reason: &str, names: &[&str]) -> String {
    format!("{} ({reason}): {}", pages(names.len()), some_of(names, NAMES_PER_LINE))
}

fn pages(count: usize) -> String {
    format!("{} page{}", HumanCount(count as u64), if count == 1 { "" } else { "s" })
}
