//! Tells a page's content from the site's frame: the menus, sidebars and footers around it.
//!
//! No text is lost by a wrong guess. What looks like frame counts for less, and what frames the whole site is left to
//! one page, its owner.

use super::Page;
use super::repetition::{Repeated, Spread, Table, may_be_frame};
use super::teasers::{self, Titles};
use findling_document::{PageSection, PageText, Paragraph, Region, Role};
use foldhash::HashSet;
use std::ops::Range;

/// This many repeated links in a row are a menu. Amid the content it takes more, as those may be a post's authors.
const MIN_MENU_LINKS: u32 = 3;
const MIN_MENU_LINKS_IN_CONTENT: u32 = 6;
/// This many links in a row to the page itself are its table of contents.
const MIN_CONTENTS_ENTRIES: usize = 3;
/// A list or table of "Previous, Up, Next" has no more cells than this, and none longer.
const MAX_PAGER_CELLS: usize = 8;
const MAX_PAGER_CELL_BYTES: usize = 150;

/// What becomes of a paragraph.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Content,
    Minor,
    /// It is minor, and the page's title or headings have all its words, as with a table of contents.
    Redundant,
    /// It finds the page with this [`Page::url_hash`].
    OwnedBy(u64),
}

/// Leaves the content in its order, and then the minor paragraphs.
pub fn apply(page: &Page, table: Option<&Table>, titles: &Titles, content: &mut PageText) {
    let mut minor = Vec::new();
    let teasers = teasers::find(page, titles, content);
    let mut fates = fates_with(page, table, &teasers, content).into_iter().zip(teasers);
    content.paragraphs.retain(|paragraph| {
        let (fate, is_teaser) = fates.next().unwrap_or((Fate::Content, false));
        // The site's name does not head a section.
        if fate != Fate::Content && paragraph.role == Role::Heading {
            content.sections[paragraph.section as usize] = PageSection::default();
        }
        let role = match paragraph.role {
            Role::Links => Role::Links,
            _ if is_teaser => Role::Teaser,
            _ => Role::Prose,
        };
        // An image and a table of contents lie in a section. A footer only follows the last one.
        let section = if paragraph.role == Role::Annotation || is_entry(paragraph) { paragraph.section } else { 0 };
        minor.extend((fate == Fate::Minor).then(|| Paragraph { is_minor: true, role, section, ..paragraph.clone() }));
        fate == Fate::Content
    });
    content.paragraphs.append(&mut minor);
}

/// One for each paragraph. `table` tells what repeats on the pages like this one.
pub fn fates(page: &Page, table: Option<&Table>, titles: &Titles, content: &PageText) -> Vec<Fate> {
    fates_with(page, table, &teasers::find(page, titles, content), content)
}

fn fates_with(page: &Page, table: Option<&Table>, teasers: &[bool], content: &PageText) -> Vec<Fate> {
    let by_markup = |paragraph: &Paragraph| if paragraph.is_minor { Fate::Minor } else { Fate::Content };
    let mut fates: Vec<Fate> = content.paragraphs.iter().map(by_markup).collect();
    if let Some(table) = table {
        Judge::new(page, table, content).judge(&mut fates);
    }
    mark_contents(content, &mut fates);
    for ((fate, paragraph), _) in
        fates.iter_mut().zip(&content.paragraphs).zip(teasers).filter(|(_, is_teaser)| **is_teaser)
    {
        if *fate == Fate::Content && paragraph.region != Region::Kept {
            *fate = Fate::Minor;
        }
    }
    if fates.contains(&Fate::Minor) {
        mark_redundant(page, content, &mut fates);
    }
    fates
}

struct Judge<'a> {
    content: &'a PageText,
    url_hash: u64,
    repeated: Vec<Option<&'a Repeated>>,
    /// From the page's own first heading to its own last paragraph.
    span: Range<usize>,
    /// The containers and cells that hold text of the page's own.
    own_boxes: HashSet<(u32, u32)>,
}

impl<'a> Judge<'a> {
    fn new(page: &Page, table: &'a Table, content: &'a PageText) -> Self {
        let look_up = |paragraph| may_be_frame(paragraph).then(|| table.get(&content.fingerprint(paragraph)))?;
        let repeated = content.paragraphs.iter().map(look_up).collect();
        let mut judge =
            Self { content, url_hash: page.url_hash(), repeated, span: 0..0, own_boxes: HashSet::default() };
        let paragraphs = &content.paragraphs;
        let is_own = |&at: &usize| paragraphs[at].is_prose() && judge.spread(at) < Spread::Common;
        let own: Vec<usize> = (0..paragraphs.len()).filter(is_own).collect();
        let first = own.iter().find(|&&at| paragraphs[at].role == Role::Heading).or(own.first());
        // With no text of its own, a page gives no clue to where its content is.
        judge.span = first.zip(own.last()).map_or(0..paragraphs.len(), |(&first, &last)| first..last + 1);
        let unmarked = own.iter().map(|&at| &paragraphs[at]).filter(|paragraph| paragraph.region == Region::Body);
        judge.own_boxes = unmarked.map(|paragraph| (paragraph.container, paragraph.cell)).collect();
        judge
    }

    fn spread(&self, at: usize) -> Spread {
        self.repeated[at].map_or(Spread::Own, |repeated| repeated.spread)
    }

    fn is_links(&self, at: usize) -> bool {
        self.content.paragraphs[at].role == Role::Links
    }

    /// Whether an unmarked paragraph stands before or after the page's own text, and not in one flow with it.
    fn is_apart(&self, at: usize) -> bool {
        let paragraph = &self.content.paragraphs[at];
        let is_in_flow = [paragraph.cell, 0].iter().any(|&cell| self.own_boxes.contains(&(paragraph.container, cell)));
        !self.span.contains(&at)
            && (!is_in_flow
                || (at < self.span.start && self.is_links(at))
                || is_copyright(self.content.text_of(paragraph)))
    }

    fn frame(&self, at: usize) -> Fate {
        match self.repeated[at] {
            Some(repeated) if repeated.owner != self.url_hash => Fate::OwnedBy(repeated.owner),
            _ => Fate::Minor,
        }
    }

    fn judge(&self, fates: &mut [Fate]) {
        let paragraphs = &self.content.paragraphs;
        // An icon's text does not interrupt a menu.
        let numbers = Vec::from_iter((0..paragraphs.len()).filter(|&at| paragraphs[at].role != Role::Annotation));
        for list in numbers.chunk_by(|&a, &b| paragraphs[a].list == paragraphs[b].list) {
            list.iter().filter(|_| self.is_pager(list)).for_each(|&at| fates[at] = Fate::Minor);
        }
        for (at, paragraph) in paragraphs.iter().enumerate().filter(|&(at, _)| self.repeated[at].is_some()) {
            let spread = self.spread(at);
            fates[at] = match paragraph.region {
                Region::Frame if spread >= Spread::Most || self.is_links(at) => self.frame(at),
                Region::Aside if spread == Spread::SiteWide => self.frame(at),
                Region::Body if spread == Spread::SiteWide && self.is_apart(at) => self.frame(at),
                Region::Body if spread >= Spread::Common && self.is_apart(at) => Fate::Minor,
                _ => fates[at],
            };
        }
        let is_beside = |at: usize| match paragraphs[at].region {
            Region::Body => self.is_apart(at),
            region => region != Region::Main,
        };
        let links = |run: &[usize]| run.iter().map(|&at| paragraphs[at].links.max(1)).sum::<u32>();
        let mut find_menus = |is_item: &dyn Fn(usize) -> bool, min_links| {
            for run in numbers.split(|&at| !self.is_links(at) || !is_item(at)).filter(|run| links(run) >= min_links) {
                run.iter().for_each(|&at| fates[at] = self.frame(at));
            }
        };
        find_menus(&|at| self.spread(at) >= Spread::Several && is_beside(at), MIN_MENU_LINKS);
        find_menus(&|at| self.spread(at) == Spread::SiteWide, MIN_MENU_LINKS_IN_CONTENT);
    }

    /// "Previous, Up, Next" comes with the titles of those pages, which differ from page to page.
    fn is_pager(&self, list: &[usize]) -> bool {
        let is_label = |&at: &usize| {
            let paragraph = &self.content.paragraphs[at];
            paragraph.list > 0
                && paragraph.region == Region::Body
                && paragraph.role != Role::Heading
                && paragraph.range.len() <= MAX_PAGER_CELL_BYTES
        };
        let links = || list.iter().filter(|&&at| self.is_links(at) && self.spread(at) >= Spread::Common).count();
        list.len() <= MAX_PAGER_CELLS && list.iter().all(is_label) && links() >= 2.max(list.len().div_ceil(3))
    }
}

/// Whether a paragraph may be an entry in a table of the page's own contents.
fn is_entry(paragraph: &Paragraph) -> bool {
    paragraph.role == Role::Links && paragraph.links_to_own_page && paragraph.region != Region::Kept
}

/// Makes a table of the page's own contents minor, so that a hit shows a section and not the entry for it.
fn mark_contents(content: &PageText, fates: &mut [Fate]) {
    let mut rest = fates;
    for run in content.paragraphs.chunk_by(|a, b| is_entry(a) && is_entry(b)) {
        let fates = rest.split_off_mut(..run.len()).unwrap_or_default();
        if run.len() >= MIN_CONTENTS_ENTRIES {
            fates.iter_mut().filter(|fate| **fate == Fate::Content).for_each(|fate| *fate = Fate::Minor);
        }
    }
}

fn is_copyright(text: &str) -> bool {
    let signs = ["©", "Copyright ", "rights reserved", "版权所有", "版權所有", "права защищены"];
    signs.iter().any(|sign| text.contains(sign))
}

fn mark_redundant(page: &Page, content: &PageText, fates: &mut [Fate]) {
    fn words(text: &str) -> impl Iterator<Item = &str> {
        text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
    }
    let headings =
        content.paragraphs.iter().zip(&*fates).filter(|&(paragraph, &fate)| {
            fate == Fate::Content && matches!(paragraph.role, Role::Heading | Role::Term)
        });
    let headings = headings.map(|(paragraph, _)| content.text_of(paragraph));
    let mut known: HashSet<&str> = headings.chain([&*page.title]).flat_map(words).collect();
    for (paragraph, fate) in content.paragraphs.iter().zip(fates).filter(|(_, fate)| **fate == Fate::Minor) {
        let before = known.len();
        known.extend(words(content.text_of(paragraph)));
        if known.len() == before {
            *fate = Fate::Redundant;
        }
    }
}
