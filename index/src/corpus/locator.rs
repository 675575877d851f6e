//! Finds the page that a URL means, the way a static host would.

use super::Page;
use super::page::sample;
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_document::Link;
use findling_document::web::links::{FOLDER_ROOT, decoded};
use foldhash::{HashMap, HashSet};
use std::borrow::Cow;
use url::Url;

pub struct Locator<'a> {
    exact: HashMap<Cow<'a, str>, u32>,
    loose: HashMap<Cow<'a, str>, u32>,
    mounts: &'a [String],
}

/// The same for `guide/`, `guide/index.html`, `guide.html` and `guide?from=menu`.
fn loose(url: &str) -> Cow<'_, str> {
    let url = url.split('?').next().unwrap_or(url);
    let url = [".html", ".htm"].iter().find_map(|ending| url.strip_suffix(ending)).unwrap_or(url);
    decoded(url.strip_suffix("/index").unwrap_or(url).trim_end_matches('/'))
}

impl<'a> Locator<'a> {
    /// `aliases` are URLs that stand for another, and `mounts` come from [`find_mounts`].
    pub fn new(pages: &'a [Page], aliases: &'a [(String, String)], mounts: &'a [String]) -> Self {
        let map = || HashMap::with_capacity_and_hasher(pages.len() + aliases.len(), Default::default());
        let mut locator = Self { exact: map(), loose: map(), mounts };
        for (number, page) in pages.iter().enumerate() {
            locator.add(&page.url, number as u32);
        }
        // Twice, for an alias of an alias.
        for (alias, target) in aliases.iter().chain(aliases) {
            if let Some(number) = locator.find(target) {
                locator.add(alias, number);
            }
        }
        locator
    }

    fn add(&mut self, url: &'a str, number: u32) {
        self.exact.entry(decoded(url)).or_insert(number);
        if !url.contains('?') {
            self.loose.entry(loose(url)).or_insert(number);
        }
    }

    pub fn find(&self, url: &str) -> Option<u32> {
        let mounted =
            || self.mounts.iter().find_map(|mount| self.find_as_is(&[FOLDER_ROOT, url.strip_prefix(mount)?].concat()));
        self.find_as_is(url).or_else(mounted)
    }

    fn find_as_is(&self, url: &str) -> Option<u32> {
        self.exact.get(&decoded(url)).or_else(|| self.loose.get(&loose(url))).copied()
    }
}

/// The URLs under which a folder is published, as its own links name it. Many generators write
/// `https://example.org/blog/post/` or `/blog/post/` for the folder's `post/index.html`.
pub fn find_mounts(pages: &[Page], base_url: Option<&str>, spool: &Spool) -> Result<Vec<String>> {
    const SAMPLE: usize = 100;
    const MAX_LEVELS: usize = 10;
    let locator = Locator::new(pages, &[], &[]);
    let mut reached: HashMap<String, HashSet<u32>> = HashMap::default();
    for page in sample(pages, SAMPLE).into_iter().filter(|page| page.url.starts_with(FOLDER_ROOT)) {
        let links: Vec<Link> = spool.load(&page.links)?;
        for url in links.iter().map(|link| link.target.as_str()).chain(page.canonical()) {
            if locator.find(url).is_some() {
                continue;
            }
            for (at, _) in url.match_indices('/').skip(2).take(MAX_LEVELS) {
                let (mount, rest) = url.split_at(at + 1);
                // Any site has a home page, so that proves nothing.
                if let Some(number) =
                    locator.find(&[FOLDER_ROOT, rest].concat()).filter(|_| !loose(&["/", rest].concat()).is_empty())
                {
                    reached.entry(mount.into()).or_default().insert(number);
                }
            }
        }
    }
    let enough = pages.len().min(SAMPLE).div_ceil(4);
    let mut mounts: Vec<String> =
        reached.into_iter().filter(|(_, found)| found.len() >= enough).map(|(mount, _)| mount).collect();
    // A page that names itself as canonical gives its address away.
    let own_mount = |page: &Page| {
        let path = loose(page.url.strip_prefix(FOLDER_ROOT)?);
        Some(
            loose(page.canonical()?)
                .strip_suffix(&*path)
                .filter(|mount| mount.ends_with('/') && *mount != FOLDER_ROOT)?
                .to_owned(),
        )
    };
    mounts.extend(pages.iter().find_map(own_mount));
    mounts.sort_unstable();
    if let Some(base) = base_url.and_then(|base| Url::parse(FOLDER_ROOT).ok()?.join(base).ok()) {
        mounts.extend([[FOLDER_ROOT, base.path().trim_start_matches('/')].concat(), base.into()]);
    }
    Ok(mounts)
}
