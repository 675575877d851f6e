//! Reads a folder's name as a version.

use regex::Regex;
use std::cmp::Reverse;
use std::sync::LazyLock;

/// In the order in which readers want them, so the least is the newest release.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Version {
    Latest,
    Stable,
    /// The folder that holds the versions, where it has a manual of its own.
    Unnamed,
    Numbered(Reverse<Vec<u32>>),
    /// A release candidate or the like.
    Preview(Reverse<Vec<u32>>),
    InDevelopment,
}

static NUMBERED: LazyLock<Regex> = LazyLock::new(|| {
    let prefix = r"(?<prefix>(?:v|ver|version|release|rel|r)[-_.]?v?)?";
    let numbers = r"(?<numbers>[0-9]{1,9}(?:[._-](?:[0-9]{1,9}|x))*)";
    let suffix = r"(?:[-_.+]?(?:(?<preview>(?:a|alpha|b|beta|dev|pre|preview|rc|snapshot)[-_.]?[0-9]*)|lts|stable))?";
    Regex::new(&format!("^{prefix}{numbers}{suffix}$")).expect("the pattern is valid")
});

pub fn parse(name: &str) -> Option<Version> {
    let name = name.to_ascii_lowercase();
    match name.as_str() {
        "latest" => return Some(Version::Latest),
        "current" | "stable" => return Some(Version::Stable),
        "beta" | "dev" | "devel" | "develop" | "edge" | "main" | "master" | "next" | "nightly" | "unstable" => {
            return Some(Version::InDevelopment);
        }
        _ => {}
    }
    let found = NUMBERED.captures(&name)?;
    // `2.x` is the line's newest.
    let numbers: Vec<u32> =
        found["numbers"].split(['.', '_', '-']).map(|part| part.parse().unwrap_or(u32::MAX)).collect();
    // `2024` and `2024-03` are dates, and `03` is a month or a chapter. `2024.1` is a release.
    let is_date = (1900..2200).contains(&numbers[0]) && !name.contains('.');
    let is_padded = numbers.len() == 1 && name.starts_with('0');
    if found.name("prefix").is_none() && (is_date || is_padded) {
        return None;
    }
    Some(if found.name("preview").is_some() { Version::Preview } else { Version::Numbered }(Reverse(numbers)))
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn the_newest_release_sorts_first() {
        let names =
            ["latest", "Stable", "2024.1", "v10", "9.x", "9.10", "version-9.5.1", "9.5", "1", "11.0-rc1", "dev"];
        let versions = names.map(|name| parse(name).expect(name));
        assert!(versions.is_sorted_by(|a, b| a < b), "{versions:?}");
    }

    #[test]
    fn years_months_and_chapters_are_no_versions() {
        for name in ["2024", "2024-03", "2024-03-01", "03", "chapter-1", "ch2", "vol", "1st", "1.2-setup", ""] {
            assert_eq!(parse(name), None, "{name}");
        }
    }
}
