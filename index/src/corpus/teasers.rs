//! Finds teasers: what a home page, a tag's page or an archive shows of other pages. They count as minor text, so that a
//! post ranks above the lists that repeat it.

use super::Page;
use findling_document::{Card, Format, PageText, Paragraph, Role, fingerprint};
use foldhash::HashSet;

/// The fingerprints of the titles and first headings of a site's pages.
pub struct Titles(HashSet<u64>);

impl Titles {
    pub fn of(pages: &[Page]) -> Self {
        // Records and documents are in no template's lists.
        let pages = pages.iter().filter(|page| page.format == Format::Html);
        // A list's first heading may be its first teaser's, so a heading counts only if the title has it too.
        let heading =
            |page: &Page| page.title.contains(page.first_heading()).then(|| fingerprint(page.first_heading()));
        Self(pages.flat_map(|page| [Some(fingerprint(page.short_title())), heading(page)]).flatten().collect())
    }

    fn names_another_page(&self, page: &Page, text: &str) -> bool {
        self.0.contains(&fingerprint(text)) && !is_own_title(page, text)
    }
}

fn is_own_title(page: &Page, text: &str) -> bool {
    text == page.short_title() || (text == page.first_heading() && page.title.contains(text))
}

/// For each paragraph, whether it is a part of a teaser, or a link that has only another page's title.
pub fn find(page: &Page, titles: &Titles, content: &PageText) -> Vec<bool> {
    let paragraphs = &content.paragraphs;
    let text = |at: u32| content.text_of(&paragraphs[at as usize]);
    let is_own_heading = |&at: &u32| {
        paragraphs[at as usize].role == Role::Heading
            && (text(at) == page.first_heading() || text(at) == page.short_title())
            && !titles.names_another_page(page, text(at))
    };
    let mut teasers: Vec<&Card> = Vec::new();
    let mut taken = HashSet::default();
    let mut own_heading = None;
    for card in content.cards.iter().filter(|card| titles.names_another_page(page, text(card.title))) {
        let own_heading = *own_heading.get_or_insert_with(|| (0..paragraphs.len() as u32).find(is_own_heading));
        // Inner boxes come first. The list around a teaser starts with the same title, but is no part of it.
        if !own_heading.is_some_and(|at| card.paragraphs.contains(&at)) && (taken.insert(card.title) || card.is_article)
        {
            teasers.push(card);
        }
    }
    // One link above some text proves little. A heading or a row of such boxes does.
    let is_headed = |card: &Card| {
        paragraphs[card.title as usize..card.paragraphs.end as usize]
            .iter()
            .take(2)
            .any(|paragraph| matches!(paragraph.role, Role::Heading | Role::Teaser))
    };
    let is_row = teasers.iter().any(|card| card.paragraphs.start >= teasers[0].paragraphs.end);
    let is_title = |paragraph: &Paragraph| {
        paragraph.role == Role::Links
            && !paragraph.is_minor
            && titles.names_another_page(page, content.text_of(paragraph))
    };
    let mut found: Vec<bool> = paragraphs.iter().map(is_title).collect();
    for card in teasers.iter().filter(|card| is_row || is_headed(card)) {
        found[card.paragraphs.start as usize..card.paragraphs.end as usize].fill(true);
    }
    found
}
