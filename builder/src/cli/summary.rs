//! What a build tells its owner.

use super::printable;
use findling_common::some_of;
use findling_document::Skip;
use findling_index::Report;
use indicatif::HumanCount;
use serde_json::{Value, json};
use std::io::{self, Write};
use std::path::{Path, absolute};
use std::time::{Duration, Instant};

const NAMES_PER_LINE: usize = 3;
const MAX_FIELDS_OR_VERSIONS: usize = 40;

/// Prints what a build that began at `start` has indexed, and what it has not.
pub fn tell(report: &Report, start: Instant, is_in_full: bool) -> io::Result<()> {
    warn(report);
    if is_in_full { print(report, start.elapsed()) } else { Ok(()) }
}

/// Faults, and what may surprise the owner. These are printed even when all else is quiet.
pub fn warn(report: &Report) {
    warnings(report).for_each(|line| eprintln!("warning: {}", printable(&line)));
}

fn warnings(report: &Report) -> impl Iterator<Item = String> {
    let unreadable = report.skipped.iter().filter(|(_, reason)| matches!(reason, Skip::Unreadable(_)));
    let surprising = report.skipped_by_reason(is_surprising).into_iter();
    unreadable
        .map(|(name, reason)| format!("skipped {name}: {reason}"))
        .chain(surprising.map(|(reason, names)| format!("skipped {}", counted(&reason, &names))))
        .chain(report.warnings.iter().map(ToString::to_string))
}

/// For programs. `out` is the bundle's folder.
pub fn as_json(report: &Report, out: &Path) -> io::Result<Value> {
    let skipped = report.skipped.iter().map(|(name, reason)| json!({ "name": name, "reason": reason.to_string() }));
    Ok(json!({
        "out": absolute(out)?.to_string_lossy(),
        "pages": report.pages,
        "bytes": report.bytes,
        "files": report.files,
        "skipped": Vec::from_iter(skipped),
        "warnings": Vec::from_iter(warnings(report)),
    }))
}

/// These come from files that the owner may not think of as bearing on search.
fn is_surprising(reason: &Skip) -> bool {
    matches!(reason, Skip::ByRobotsFile | Skip::NoIndexBy(_) | Skip::ClosedBy(_))
}

fn print(report: &Report, took: Duration) -> io::Result<()> {
    let mut lines = vec![format!("Indexed {} in {:.1} s", pages(report.pages), took.as_secs_f32())];
    for folders in &report.versions {
        lines.push(format!("Versions, newest first: {}", some_of(folders, MAX_FIELDS_OR_VERSIONS)));
    }
    if !report.fields.is_empty() {
        lines.push(format!("Published fields: {}", some_of(&report.fields, MAX_FIELDS_OR_VERSIONS)));
    }
    if let Some((filter, names)) = &report.topics {
        lines.push(format!("Topics, as the filter \"{filter}\": {}", names.join("; ")));
    }
    let skipped = report.skipped_by_reason(|reason| !is_surprising(reason));
    lines.extend(skipped.iter().map(|(reason, names)| format!("Skipped {}", counted(reason, names))));
    for (verb, reason, names) in report.partly_left_out() {
        lines.extend((!names.is_empty()).then(|| format!("{verb} {}", counted(reason, &names))));
    }
    if report.skipped.len() + report.merged.len() + report.hidden_texts.len() > 0 {
        lines.push("To see what became of a page: findling inspect SOURCE PAGE".into());
    }
    let mut stdout = io::stdout().lock();
    lines.iter().try_for_each(|line| writeln!(stdout, "{}", printable(line)))
}

fn counted(reason: &str, names: &[&str]) -> String {
    format!("{} ({reason}): {}", pages(names.len()), some_of(names, NAMES_PER_LINE))
}

fn pages(count: usize) -> String {
    format!("{} page{}", HumanCount(count as u64), if count == 1 { "" } else { "s" })
}
