//! Finds the menus and footers that no markup gives away: they repeat from page to page.

use super::{Page, sample};
use crate::extract::{Content, Paragraph, Role};
use crate::spool::Spool;
use anyhow::Result;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

/// This many pages of each site and language are enough to tell what repeats.
const SAMPLE: usize = 200;
const MIN_PAGES: u32 = 3;
/// The share of pages on which a paragraph must stand to belong to the template.
const TEMPLATE_SHARE: f32 = 0.4;
/// This many repeating links in a row are a menu, even if only one part of the site has it.
const MIN_MENU_ITEMS: usize = 3;
/// A list or table up to this size goes as a whole when a third of it is template links.
const MAX_PAGER_CELLS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Spread {
    Own,
    Some,
    Template,
}

/// By origin and language, the fingerprints of the paragraphs that repeat.
pub struct Boilerplate(HashMap<String, HashMap<Box<str>, HashMap<u64, Spread>>>);

impl Boilerplate {
    pub fn find(pages: &[Page], spool: &Spool) -> Result<Self> {
        let mut groups: HashMap<(&str, &str), Vec<&Page>> = HashMap::default();
        pages.iter().for_each(|page| groups.entry((page.origin(), &page.lang)).or_default().push(page));
        let mut found = Self(HashMap::default());
        for ((origin, lang), group) in groups {
            let sample = sample(group, SAMPLE);
            let fingerprints = sample.par_iter().map(|page| {
                let content: Content = spool.load(&page.content)?;
                let suspects = content.paragraphs.iter().filter(|paragraph| is_suspect(paragraph));
                Ok(suspects.map(|paragraph| content.fingerprint(paragraph)).collect())
            });
            let mut counts: HashMap<u64, u32> = HashMap::default();
            for fingerprint in fingerprints.collect::<Result<Vec<HashSet<u64>>>>()?.into_iter().flatten() {
                *counts.entry(fingerprint).or_default() += 1;
            }
            let spread = |count| {
                if count as f32 >= TEMPLATE_SHARE * sample.len() as f32 { Spread::Template } else { Spread::Some }
            };
            let repeated = counts
                .into_iter()
                .filter(|&(_, count)| count >= MIN_PAGES.min(sample.len() as u32).max(2))
                .map(|(print, count)| (print, spread(count)));
            found.0.entry(origin.into()).or_default().insert(lang.into(), repeated.collect());
        }
        Ok(found)
    }

    fn repeated_for(&self, page: &Page) -> &HashMap<u64, Spread> {
        &self.0[page.origin()][&page.lang]
    }

    /// Tells by its fingerprint whether a paragraph of `page` belongs to the template.
    pub fn template_test(&self, page: &Page) -> impl Fn(u64) -> bool {
        let repeated = self.repeated_for(page);
        move |fingerprint| repeated.get(&fingerprint) == Some(&Spread::Template)
    }

    pub fn remove(&self, page: &Page, content: &mut Content) {
        let repeated = self.repeated_for(page);
        if repeated.is_empty() {
            return;
        }
        let spread = |paragraph| {
            Some(paragraph)
                .filter(|&paragraph| is_suspect(paragraph))
                .and_then(|p| repeated.get(&content.fingerprint(p)))
        };
        let rated: Vec<Rated> = content
            .paragraphs
            .iter()
            .map(|paragraph| (paragraph, *spread(paragraph).unwrap_or(&Spread::Own)))
            .collect();
        let mut goes = verdicts(&rated).into_iter();
        content.paragraphs.retain(|_| goes.next() != Some(true));
    }
}

/// What the author put in the main content is content, unless it is only links.
fn is_suspect(paragraph: &Paragraph) -> bool {
    !paragraph.is_main || paragraph.role == Role::Links
}

type Rated<'a> = (&'a Paragraph, Spread);

/// For each paragraph, whether it goes.
fn verdicts(paragraphs: &[Rated]) -> Vec<bool> {
    let is_template_link = |&(paragraph, spread): &Rated| paragraph.role == Role::Links && spread == Spread::Template;
    // Text that is set like the page's own, such as a standard warning, is content however often it stands.
    let own =
        || paragraphs.iter().filter(|(paragraph, spread)| *spread == Spread::Own && paragraph.role != Role::Links);
    let own_shapes: HashSet<u32> =
        own().filter(|(paragraph, _)| !paragraph.is_main).map(|(paragraph, _)| paragraph.shape).collect();
    // So is text that stands between two of the page's own paragraphs.
    let is_own_prose = |&(paragraph, spread): &Rated| {
        spread == Spread::Own && matches!(paragraph.role, Role::Prose | Role::RowLabel | Role::Teaser)
    };
    let own_prose = paragraphs.iter().position(is_own_prose).zip(paragraphs.iter().rposition(is_own_prose));
    let is_template_text = |index: usize, &(paragraph, spread): &Rated| {
        let is_at_edge = own_prose.is_some_and(|(first, last)| index < first || last < index);
        spread == Spread::Template
            && is_at_edge
            && (paragraph.looks_like_furniture || !own_shapes.contains(&paragraph.shape))
    };
    let mut goes: Vec<bool> = paragraphs
        .iter()
        .enumerate()
        .map(|(index, rated)| is_template_link(rated) || is_template_text(index, rated))
        .collect();

    let mut remove_runs = |together: &dyn Fn(&Rated, &Rated) -> bool, is_furniture: &dyn Fn(&[Rated]) -> bool| {
        let mut at = 0;
        for run in paragraphs.chunk_by(together) {
            if is_furniture(run) {
                goes[at..at + run.len()].fill(true);
            }
            at += run.len();
        }
    };
    let is_menu_item =
        |&(paragraph, spread): &Rated| paragraph.role == Role::Links && !paragraph.is_main && spread != Spread::Own;
    remove_runs(&|a, b| is_menu_item(a) && is_menu_item(b), &|run| run.len() >= MIN_MENU_ITEMS);
    // "Previous, Up, Next" comes with the titles of those pages, which differ from page to page.
    let is_pager = |run: &[Rated]| {
        let is_label = |(paragraph, _): &Rated| paragraph.range.len() < 150 && paragraph.role != Role::Heading;
        let links = run.iter().filter(|rated| is_template_link(rated)).count();
        run[0].0.list > 0
            && run.len() <= MAX_PAGER_CELLS
            && links >= 2
            && links * 3 >= run.len()
            && run.iter().all(is_label)
    };
    remove_runs(&|a, b| a.0.list == b.0.list, &is_pager);
    goes
}
