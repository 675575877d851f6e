//! Gathers a page's links with their texts.

use super::metadata::Metadata;
use crate::page::{Link, LinkText, PageText};
use crate::web::links;
use foldhash::HashMap;
use std::ops::Range;
use url::Url;

/// Further distinct links of a page do not count.
const MAX_LINKS: usize = 50_000;
/// A longer text is a teaser, not a name for the page that it links to.
const MAX_ANCHOR_TEXT_BYTES: usize = 200;

/// By `href`, so that each is resolved once.
#[derive(Default)]
pub struct Outlinks<'a> {
    uses: HashMap<&'a str, Uses>,
    is_past_limit: bool,
}

struct Uses {
    order: usize,
    /// Where each link's text lies in the page's text.
    texts: Vec<Range<usize>>,
}

impl<'a> Outlinks<'a> {
    pub fn add(&mut self, href: &'a str, text: Option<Range<usize>>) {
        let (target, order) = (href.split('#').next().unwrap_or_default().trim(), self.uses.len());
        if order == MAX_LINKS && !self.uses.contains_key(target) {
            self.is_past_limit |= !target.is_empty();
        } else if !target.is_empty() {
            let uses = self.uses.entry(target).or_insert(Uses { order, texts: Vec::new() });
            uses.texts.extend(text.filter(|text| text.len() <= MAX_ANCHOR_TEXT_BYTES));
        }
    }

    pub fn warning(&self) -> Option<&'static str> {
        self.is_past_limit.then_some("it has more links than the limit of 50,000, and the rest do not count")
    }

    /// In the order of their first use.
    pub fn resolve(self, metadata: &Metadata, content: &mut PageText) -> Vec<Link> {
        let mut hrefs: Vec<_> = self.uses.into_iter().collect();
        hrefs.sort_unstable_by_key(|(_, uses)| uses.order);
        // Many links may stand in one long paragraph.
        let mut fingerprints = vec![None; content.paragraphs.len()];
        let link = |(href, uses): (&str, Uses)| {
            let target = links::resolve_link(&metadata.base, href, metadata.encoding)?;
            let is_own_page = is_same_page(&target, &metadata.url);
            let mut texts = Vec::new();
            for range in uses.texts {
                let first = content.paragraphs.partition_point(|paragraph| paragraph.range.end as usize <= range.start);
                let Some(paragraph) = content.paragraphs.get_mut(first) else { continue };
                paragraph.links_to_own_page |= is_own_page;
                if !paragraph.is_minor {
                    texts.push((anchor_text(content, range, first), first));
                }
            }
            texts.sort_unstable();
            texts.dedup_by(|a, b| a.0 == b.0);
            let mut fingerprint =
                |at: usize| *fingerprints[at].get_or_insert_with(|| content.fingerprint(&content.paragraphs[at]));
            Some(Link {
                target: target.into(),
                texts: texts
                    .into_iter()
                    .map(|(text, first)| LinkText { text, paragraph: fingerprint(first) })
                    .collect(),
            })
        };
        hrefs.into_iter().filter_map(link).collect()
    }
}

/// A folder's page does not know under which path the folder is published, so only the end of a link is compared.
fn is_same_page(link: &Url, page: &Url) -> bool {
    let [link, page] =
        [link, page].map(|url| url.path().trim_end_matches(".html").trim_end_matches("index").trim_end_matches('/'));
    link == page || (!page.is_empty() && link.ends_with(page))
}

/// The text of a link, which may reach over several paragraphs from `first` on.
fn anchor_text(content: &PageText, range: Range<usize>, first: usize) -> String {
    let paragraphs = content.paragraphs[first..]
        .iter()
        .map(|paragraph| paragraph.range.start as usize..paragraph.range.end as usize);
    let pieces = paragraphs.take_while(|paragraph| paragraph.start < range.end);
    let pieces =
        pieces.filter_map(|paragraph| content.text.get(paragraph.start.max(range.start)..paragraph.end.min(range.end)));
    pieces.map(str::trim).collect::<Vec<_>>().join(" ")
}
