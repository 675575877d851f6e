//! Reads a folder's name as a version.

use findling_document::has_word;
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
    let prefix = r"(?<prefix>(?:v|ver|version|release|rel|r)[-_.]?v?|(?<product>[a-z]+[-_]v?))?";
    let numbers = r"(?<numbers>[0-9]{1,9}(?:[._-](?:[0-9]{1,9}|x))*)";
    let suffix = r"(?:[-_.+]?(?:(?<preview>(?:a|alpha|b|beta|dev|pre|preview|rc|snapshot)[-_.]?[0-9]*)|final|ga|lts|release|stable))?";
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
    // `2024`, `2024-03` and `20240301` are dates, and `03` is a month or a chapter. `2024.1` is a release.
    let is_date =
        (1900..2200).contains(&numbers[0]) && (!name.contains('.') || (numbers.len() == 3 && name.len() == 10));
    let is_count = numbers.len() == 1 && (name.starts_with('0') || numbers[0] >= 1000);
    let is_chapter = found.name("product").is_some() && numbers.len() == 1;
    if is_chapter || (found.name("prefix").is_none() && (is_date || is_count)) {
        return None;
    }
    Some(if found.name("preview").is_some() { Version::Preview } else { Version::Numbered }(Reverse(numbers)))
}

/// Whether folders of this name are as likely to be something else: products, chapters or release notes. `parent` is the
/// URL of the folder that holds it.
pub fn is_doubtful(name: &str, parent: &str) -> bool {
    const SERIES: [&str; 10] =
        ["blog", "book", "changelog", "changes", "chapter", "chapters", "news", "notes", "releases", "section"];
    let parent = parent.trim_end_matches('/').rsplit('/').next().unwrap_or_default();
    name.parse::<u32>().is_ok() || has_word(parent, &SERIES) || has_word(name, &SERIES)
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
        for name in [
            "2024",
            "2024-03",
            "2024-03-01",
            "03",
            "chapter-1",
            "ch2",
            "vol",
            "1st",
            "20240301",
            "2024.03.01",
            "1.2-setup",
            "",
        ] {
            assert_eq!(parse(name), None, "{name}");
        }
    }
}
