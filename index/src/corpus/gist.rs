//! What a page says of its own, by which it is compared with other pages.
//!
//! For search, all that stands in `<main>` is content, though many themes put their sidebar there. For comparing pages, text
//! that many of them repeat is noise wherever it stands.

use super::locator::Locator;
use super::repetition::Spread;
use super::{Corpus, Page, frame, graph, sample, teasers};
use anyhow::Result;
use findling_document::{PageText, Paragraph, Region, Role};
use foldhash::{HashMap, HashSet};
use itertools::Itertools;
use rayon::prelude::*;

/// This many pages of each site and language tell what repeats.
const SAMPLE_PAGES: usize = 300;
/// A paragraph is no page's own if it is on this many of them, and on this share.
const MIN_REPEATS: usize = 5;
const MIN_REPEATED_SHARE: f32 = 0.03;
/// On this share, it is a part of the template.
const MIN_TEMPLATE_SHARE: f32 = 0.6;
/// A page with this many letters of its own is no mere list, however much it lists.
const ENOUGH_OWN_LETTERS: usize = 1000;
/// With fewer than this, one teaser makes it a list.
const FEW_OWN_LETTERS: usize = 30;

pub struct Gist {
    /// As from [`Corpus::content`], but the template is minor wherever it stands.
    pub content: PageText,
    /// Whether it is mostly links and teasers, as a tag's page, an archive or a table of contents is.
    pub is_list: bool,
}

pub struct Gists<'a> {
    corpus: &'a Corpus,
    locator: Locator<'a>,
    /// The share of pages that have a paragraph as content, by their site and the paragraph's fingerprint, if it repeats.
    shares: HashMap<(u32, u64), f32>,
}

impl<'a> Gists<'a> {
    pub fn of(corpus: &'a Corpus) -> Result<Self> {
        let originals = &corpus.pages[..corpus.pages.len() - corpus.copies];
        let mut shares = HashMap::default();
        for ((site, _), pages) in originals.iter().into_group_map_by(|page| (page.site, &page.lang)) {
            let fingerprints = |page| {
                let content = corpus.content(page)?;
                let paragraphs = content.paragraphs.iter().filter(|paragraph| !paragraph.is_minor);
                Ok(paragraphs.map(|paragraph| content.fingerprint(paragraph)).collect())
            };
            let sampled: Vec<HashSet<u64>> =
                sample(pages, SAMPLE_PAGES).into_par_iter().map(fingerprints).collect::<Result<_>>()?;
            for (&fingerprint, count) in sampled.iter().flatten().counts() {
                let share = count as f32 / sampled.len() as f32;
                if count >= MIN_REPEATS && share >= MIN_REPEATED_SHARE {
                    let highest: &mut f32 = shares.entry((site, fingerprint)).or_default();
                    *highest = highest.max(share);
                }
            }
        }
        Ok(Self { corpus, locator: Locator::new(originals, &corpus.aliases, &corpus.mounts), shares })
    }

    pub fn get(&self, page: &Page) -> Result<Gist> {
        let Corpus { spool, repetition, titles, .. } = self.corpus;
        let mut content: PageText = spool.load(&page.content)?;
        let is_list = self.is_list(page, &content);
        frame::apply(page, repetition.table_for(page), titles, &mut content);
        for at in 0..content.paragraphs.len() {
            content.paragraphs[at].is_minor |=
                self.share(page, &content, &content.paragraphs[at]) >= MIN_TEMPLATE_SHARE;
        }
        Ok(Gist { content, is_list })
    }

    fn share(&self, page: &Page, content: &PageText, paragraph: &Paragraph) -> f32 {
        self.shares.get(&(page.site, content.fingerprint(paragraph))).copied().unwrap_or(0.0)
    }

    /// `content` is all of the page's text.
    fn is_list(&self, page: &Page, content: &PageText) -> bool {
        let is_menu = |paragraph: &Paragraph| {
            let repeated =
                self.corpus.repetition.table_for(page).and_then(|it| it.get(&content.fingerprint(paragraph)));
            matches!(paragraph.region, Region::Aside | Region::Frame)
                || repeated.is_some_and(|repeated| repeated.spread >= Spread::Common)
                || self.share(page, content, paragraph) >= MIN_TEMPLATE_SHARE
        };
        let (mut own, mut listed, mut has_teaser) = (0, 0, false);
        let paragraphs = content.paragraphs.iter().zip(teasers::find(page, &self.corpus.titles, content));
        for (paragraph, is_teaser) in paragraphs.filter(|(paragraph, _)| !is_menu(paragraph)) {
            let letters = content.text_of(paragraph).chars().filter(|c| c.is_alphabetic()).count();
            if is_teaser || (matches!(paragraph.role, Role::Links | Role::Teaser) && !paragraph.links_to_own_page) {
                listed += letters;
                has_teaser |= is_teaser;
            } else if paragraph.is_prose()
                && paragraph.role != Role::Heading
                && self.share(page, content, paragraph) == 0.0
            {
                own += letters;
            }
            if own >= ENOUGH_OWN_LETTERS {
                return false;
            }
        }
        listed > 2 * own || (has_teaser && own < FEW_OWN_LETTERS)
    }

    /// The pages that a page links to from the `content` of its gist, apart from its minor text.
    pub fn links(&self, page: &Page, content: &PageText) -> Result<Vec<u32>> {
        let paragraphs = content.paragraphs.iter().filter(|paragraph| !paragraph.is_minor && paragraph.links > 0);
        let paragraphs = paragraphs.map(|paragraph| content.fingerprint(paragraph)).collect();
        let mut targets = Vec::new();
        graph::for_each_link(page, &self.corpus.spool, |link| {
            targets.extend(link.stands_in(&paragraphs).then(|| self.locator.find(link.target)).flatten());
        })?;
        Ok(targets)
    }

    /// The URLs of merged copies, each with the number of its page. Those of redirects may not be meant for readers.
    pub fn merged_urls(&self) -> impl Iterator<Item = (&str, u32)> {
        self.corpus.aliases[self.corpus.first_merged..]
            .iter()
            .filter_map(|(alias, _)| Some((alias.as_str(), self.locator.find(alias)?)))
    }
}
