//! Finds the sibling folders that hold versions of one manual, and the pages that are versions of one another.

mod likeness;
mod name;

use super::{Page, PageRule};
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_document::web::links::{FOLDER_ROOT, decoded};
use foldhash::HashMap;
use likeness::{Tree, are_alike};
use name::Version;
pub use name::parse as parse_name;
use std::collections::BTreeMap;
use std::ops::Range;

/// The URLs of the folders of each manual, the newest first.
#[derive(Default)]
pub struct Versions {
    manuals: Vec<Vec<String>>,
}

impl Versions {
    /// `pages` are in the order of their URLs.
    pub fn detect(pages: &[Page], spool: &Spool) -> Result<Self> {
        let mut manuals: Vec<Vec<String>> = Vec::new();
        let mut taken: Vec<Range<usize>> = Vec::new();
        for (parent, mut named) in candidates(pages) {
            let below_parent = below(pages, parent);
            if taken.iter().any(|range| range.contains(&below_parent.start)) {
                continue;
            }
            named.sort();
            let ranges: Vec<_> = named.iter().map(|(_, url)| below(pages, url)).collect();
            let trees = named.iter().zip(&ranges);
            let trees = Vec::from_iter(
                trees.map(|((_, url), range)| Tree { url, pages: Vec::from_iter(&pages[range.clone()]) }),
            );
            let is_doubtful =
                |(_, url): &(Version, &str)| name::is_doubtful(url[parent.len()..].trim_end_matches('/'), parent);
            let is_strict = named.iter().all(is_doubtful);
            // An old version may be nothing like the newest, so each is held against its neighbour.
            let alike = trees.windows(2).map(|pair| are_alike(&pair[0], &pair[1], is_strict, spool).map(usize::from));
            if alike.sum::<Result<usize>>()? * 2 < trees.len() - 1 {
                continue;
            }
            let mut is_own = vec![true; below_parent.len()];
            ranges.iter().for_each(|it| is_own[it.start - below_parent.start..it.end - below_parent.start].fill(false));
            let own = pages[below_parent].iter().zip(is_own).filter_map(|(page, is_own)| is_own.then_some(page));
            if are_alike(&Tree { url: parent, pages: own.collect() }, &trees[0], is_strict, spool)? {
                named.push((Version::Unnamed, parent));
                named.sort();
            }
            if named.len() > 1 {
                taken.extend(ranges);
                manuals.push(named.into_iter().map(|(_, url)| url.into()).collect());
            }
        }
        Ok(Self { manuals })
    }

    /// Takes the owner's lists of folders, each a path from the site's root or a URL. Also returns those with no page.
    pub fn named(lists: &[Vec<String>], pages: &[Page]) -> (Self, Vec<String>) {
        let mut empty = Vec::new();
        let mut url_of = |name: &String| {
            let root = FOLDER_ROOT.parse::<url::Url>().ok()?;
            let url = format!("{}/", root.join(name).ok()?.as_str().trim_end_matches('/'));
            let has_pages = !below(pages, &url).is_empty();
            empty.extend((!has_pages).then(|| name.clone()));
            has_pages.then_some(url)
        };
        let manuals = lists.iter().map(|list| list.iter().filter_map(&mut url_of).collect::<Vec<_>>());
        (Self { manuals: manuals.filter(|folders| folders.len() > 1).collect() }, empty)
    }

    /// Each folder with its manual's number and its place in that manual.
    fn folders(&self) -> impl Iterator<Item = (&str, usize, u32)> {
        let manuals = self.manuals.iter().enumerate();
        manuals.flat_map(|(manual, urls)| (0..).zip(urls).map(move |(age, url)| (url.as_str(), manual, age)))
    }

    /// Sets each page's `version`: one more than its folder's place among all folders.
    pub fn mark(&self, pages: &mut [Page]) {
        let mut folders: Vec<_> = (1..).zip(self.folders()).collect();
        // A folder that holds the others comes first, and they then take their pages from it.
        folders.sort_by_key(|(_, (url, ..))| url.len());
        for (version, (url, _, age)) in folders {
            let range = below(pages, url);
            pages[range].iter_mut().for_each(|page| (page.version, page.is_superseded) = (version, age > 0));
        }
    }

    /// For each page, the number of its newest version, and the age of its own folder. 0 is the newest folder.
    ///
    /// The versions of a page have the same path in their folders, or else the same text.
    pub fn newest(&self, pages: &[Page]) -> Vec<(u32, u32)> {
        let mut newest: Vec<(u32, u32)> = (0..pages.len() as u32).map(|number| (number, 0)).collect();
        let folders: Vec<_> = self.folders().collect();
        let mut versioned: Vec<_> = (0u32..).zip(pages).filter(|(_, page)| page.version > 0).collect();
        versioned.sort_by_key(|(_, page)| page.version);
        let (mut by_path, mut by_text) = (HashMap::default(), HashMap::default());
        let mut previous = "";
        for (number, page) in versioned {
            let (folder, manual, age) = folders[page.version as usize - 1];
            let (path, text) = ((manual, &page.url[folder.len()..]), (manual, page.text_hash));
            // Two records may have one address, and are no versions of one another.
            let has_same_url = std::mem::replace(&mut previous, &page.url) == &*page.url;
            let leader = *by_path.get(&path).filter(|_| !has_same_url).or(by_text.get(&text)).unwrap_or(&number);
            by_path.entry(path).or_insert(leader);
            by_text.entry(text).or_insert(leader);
            newest[number as usize] = (leader, age);
        }
        newest
    }

    pub fn is_empty(&self) -> bool {
        self.manuals.is_empty()
    }

    /// For messages.
    pub fn names(&self) -> Vec<Vec<String>> {
        let name = |url: &String| match url.strip_prefix(FOLDER_ROOT).unwrap_or(url) {
            "" => "/".into(),
            path => decoded(path).into_owned(),
        };
        self.manuals.iter().map(|urls| urls.iter().map(name).collect()).collect()
    }
}

/// The folders that rules give a version, the newest first, if there are several. Names that are no versions keep the
/// order of their rules, after the others.
pub fn of_rules(rules: &[PageRule]) -> Option<Vec<String>> {
    let named = |rule: &PageRule| Some((name::parse(rule.version.as_ref()?), rule.patterns.first()?.text.clone()));
    let mut folders: Vec<_> = rules.iter().filter_map(named).collect();
    folders.sort_by_key(|(version, _)| (version.is_none(), version.clone()));
    (folders.len() > 1).then(|| folders.into_iter().map(|(_, folder)| folder).collect())
}

/// By the URL of their parent, the folders whose names may be versions.
fn candidates(pages: &[Page]) -> BTreeMap<&str, Vec<(Version, &str)>> {
    let mut found: BTreeMap<&str, Vec<(Version, &str)>> = BTreeMap::new();
    let mut previous = "";
    for page in pages {
        let (folder, mut start) = (page.folder(), page.origin().len() + 1);
        for name in folder.get(start..).unwrap_or_default().split_inclusive('/') {
            let url = &folder[..start + name.len()];
            // The numbers below a year are months and days.
            if name.len() == 5 && name.starts_with(['1', '2']) && name.trim_end_matches('/').parse::<u32>().is_ok() {
                break;
            }
            // The pages of a folder stand together, so it is looked at once.
            if let Some(version) =
                (!previous.starts_with(url)).then(|| name::parse(name.trim_end_matches('/'))).flatten()
            {
                found.entry(&folder[..start]).or_default().push((version, url));
            }
            start = url.len();
        }
        previous = &page.url;
    }
    found
}

fn below(pages: &[Page], folder: &str) -> Range<usize> {
    let start = pages.partition_point(|page| &*page.url < folder);
    start..start + pages[start..].partition_point(|page| page.url.starts_with(folder))
}
