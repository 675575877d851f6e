//! Counts on how many pages of a site each paragraph stands, and picks the one page that it is to find if it turns out
//! to belong to the site's frame.

use super::{Page, sample};
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_core::text::primary_subtag;
use findling_document::{Format, PageText, Paragraph, Region, Role};
use foldhash::HashMap;
use rayon::prelude::*;

/// This many pages of each site and language are enough to tell what repeats.
const SAMPLE_PAGES: usize = 1000;
/// A menu stands on more pages than this. The title in a "next page" link does not.
const FEW_PAGES: u32 = 5;

/// On how many of a site's pages a paragraph stands.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Spread {
    /// On one page, or on a few.
    Own,
    Several,
    /// On two fifths.
    Common,
    /// On more than half.
    Most,
    /// On nine tenths.
    SiteWide,
}

#[derive(Clone, Copy)]
pub struct Repeated {
    pub spread: Spread,
    /// The [`Page::url_hash`] of the page that keeps it.
    pub owner: u64,
}

/// Why a page is a good owner. The least is the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Claim {
    HasItAsContent,
    IsItsTarget,
    OnlyShowsIt,
}

/// By a paragraph's fingerprint.
pub type Table = HashMap<u64, Repeated>;

/// A table for each site and language.
pub struct Repetition(HashMap<u32, HashMap<Box<str>, Table>>);

impl Repetition {
    pub fn find(pages: &[Page], spool: &Spool) -> Result<Self> {
        let mut groups: HashMap<(u32, &str), Vec<&Page>> = HashMap::default();
        // Records and documents have no template.
        for page in pages.iter().filter(|page| page.format == Format::Html) {
            groups.entry((page.site, language(page))).or_default().push(page);
        }
        let count = |(key, group): (_, Vec<&Page>)| Ok((key, count(group, spool)?));
        let mut found = Self(HashMap::default());
        for ((site, lang), table) in Vec::from_iter(groups).into_par_iter().map(count).collect::<Result<Vec<_>>>()? {
            found.0.entry(site).or_default().insert(lang.into(), table);
        }
        Ok(found)
    }

    /// `None` if nothing repeats on the pages like this one.
    pub fn table_for(&self, page: &Page) -> Option<&Table> {
        self.0.get(&page.site)?.get(language(page)).filter(|table| !table.is_empty() && page.format == Format::Html)
    }
}

/// A page that names no language is stemmed as English, and mostly is.
fn language(page: &Page) -> &str {
    Some(primary_subtag(page.declared_lang())).filter(|code| !code.is_empty()).unwrap_or("en")
}

/// What the author put in the main content is content, unless it is only links.
pub fn may_be_frame(paragraph: &Paragraph) -> bool {
    match paragraph.region {
        Region::Kept => false,
        Region::Main => paragraph.role == Role::Links,
        Region::Body | Region::Aside | Region::Frame => true,
    }
}

fn count(mut group: Vec<&Page>, spool: &Spool) -> Result<Table> {
    // Of the pages with the same claim, the one nearest the home page holds a paragraph.
    let nearness = |page: &Page| (page.folder().matches('/').count(), !page.is_index(), page.url.len());
    group.sort_by_cached_key(|page| nearness(page));
    let mut sampled = sample(group[1..].iter().copied(), SAMPLE_PAGES - 1);
    sampled.sort_by_cached_key(|page| (nearness(page), &page.url));
    sampled.insert(0, group[0]);

    let appearances = sampled.par_iter().map(|page| Ok(appearances(&spool.load(&page.content)?)));
    let appearances: Vec<_> = appearances.collect::<Result<_>>()?;
    let mut counts: HashMap<u64, u32> = HashMap::default();
    for appearance in appearances.iter().flatten().filter(|appearance| appearance.may_be_frame) {
        *counts.entry(appearance.fingerprint).or_default() += 1;
    }
    let repeated = counts.into_iter().map(|(fingerprint, count)| (fingerprint, spread(count, sampled.len() as u32)));
    let mut claims: HashMap<u64, (Spread, Option<(Claim, u64)>)> =
        repeated.filter(|&(_, spread)| spread > Spread::Own).map(|(print, spread)| (print, (spread, None))).collect();

    let shown = sampled
        .iter()
        .zip(&appearances)
        .flat_map(|(page, all)| all.iter().map(move |it| (page, it.fingerprint, it.claim)));
    let titles =
        group.iter().map(|page| (page, findling_document::fingerprint(page.short_title()), Claim::HasItAsContent));
    for (page, fingerprint, claim) in titles.chain(shown) {
        if let Some((_, best)) = claims.get_mut(&fingerprint).filter(|(_, best)| best.is_none_or(|best| claim < best.0))
        {
            *best = Some((claim, page.url_hash()));
        }
    }
    Ok(claims
        .into_iter()
        .filter_map(|(print, (spread, best))| Some((print, Repeated { spread, owner: best?.1 })))
        .collect())
}

struct Appearance {
    fingerprint: u64,
    claim: Claim,
    may_be_frame: bool,
}

/// One for each text of a page.
fn appearances(content: &PageText) -> Vec<Appearance> {
    let appearance = |paragraph: &Paragraph| {
        let claim = if !may_be_frame(paragraph) {
            Claim::HasItAsContent
        } else if paragraph.links_to_own_page {
            Claim::IsItsTarget
        } else {
            Claim::OnlyShowsIt
        };
        Appearance { fingerprint: content.fingerprint(paragraph), claim, may_be_frame: may_be_frame(paragraph) }
    };
    let mut all: Vec<Appearance> = content.paragraphs.iter().map(appearance).collect();
    all.sort_unstable_by_key(|appearance| (appearance.fingerprint, appearance.claim));
    all.dedup_by(|later, first| {
        let is_same = later.fingerprint == first.fingerprint;
        first.may_be_frame |= is_same && later.may_be_frame;
        is_same
    });
    all
}

fn spread(count: u32, pages: u32) -> Spread {
    match count {
        ..2 => Spread::Own,
        _ if count * 10 >= pages * 9 => Spread::SiteWide,
        _ if count * 2 > pages && count > 2 => Spread::Most,
        _ if count * 5 >= pages * 2 && count > FEW_PAGES => Spread::Common,
        _ if count > FEW_PAGES => Spread::Several,
        _ => Spread::Own,
    }
}
