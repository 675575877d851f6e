//! Sorts the pages into the categories that readers browse: by seed category, host and folder, or else by topic.

use super::collation;
use super::topics::Topics;
use crate::corpus::{Corpus, Page};
use findling_core::bundle::categories::{self, Category, ChildCategory, PAGES_PER_LISTING, PageLink};
use findling_core::bundle::postings;
use findling_core::bundle::table::Row;
use findling_core::text::Analyzer;
use percent_encoding::percent_decode_str;
use std::collections::BTreeMap;

/// Deeper folders belong to the category at this depth.
const MAX_LEVELS: usize = 6;
const MAX_PATH_BYTES: usize = 250;

#[derive(Default)]
struct Node<'a> {
    below: Vec<u32>,
    own: Vec<&'a Page>,
    /// The title of the folder's index page.
    title: Option<&'a str>,
    children: Vec<String>,
}

/// A page's category, level by level, and whether it is the index page of the last one.
fn levels(page: &Page) -> (Vec<String>, bool) {
    let url = page.url().split('?').next().unwrap_or_default();
    let (folders, file) = url.split_once("://").map_or(url, |(_, rest)| rest).rsplit_once('/').unwrap_or(("", url));
    let named =
        page.category().into_iter().flat_map(|category| category.split('/')).map(|level| level.trim().to_owned());
    let folders = folders.split('/').map(|folder| percent_decode_str(folder).decode_utf8_lossy().replace('/', " "));
    (named.chain(folders).filter(|level| !level.is_empty()).collect(), matches!(file, "" | "index.html" | "index.htm"))
}

pub fn rows(corpus: &Corpus, topics: &Topics, analyzer: &Analyzer) -> Vec<Row> {
    let mut nodes = tree(&corpus.pages);
    if nodes.len() == 1 && topics.names.len() > 1 {
        nodes = tree_of_topics(&corpus.pages, topics);
    }
    let alphabetical = |title: &str| collation::sort_key(title, analyzer);
    let mut rows = Vec::new();
    for (number, (path, node)) in (0..).zip(&nodes) {
        let child = |path| {
            let (path, child) = nodes.get_key_value(path).expect("every child is a node");
            let title = child.title.unwrap_or_else(|| path.rsplit('/').next().unwrap_or(path));
            ChildCategory { path, title, pages: child.below.len() as u32 }
        };
        let mut children: Vec<_> = node.children.iter().map(child).collect();
        children.sort_by_cached_key(|child| alphabetical(child.title));
        let category = Category { number, own_pages: node.own.len() as u32, children };
        rows.push(Row {
            bits: postings::write_pages(&node.below),
            ..Row::with(categories::category_key(path), &category)
        });

        let urls: Vec<String> = node.own.iter().map(|page| page.stored_url()).collect();
        let mut pages: Vec<_> =
            urls.iter().zip(&node.own).map(|(url, page)| PageLink { url, title: page.short_title() }).collect();
        pages.sort_by_cached_key(|page| alphabetical(page.title));
        let listings = pages.chunks(PAGES_PER_LISTING).enumerate();
        rows.extend(listings.map(|(listing, pages)| Row::with(categories::listing_key(number, listing), &pages)));
    }
    rows
}

/// A page that has no topic stays at the top.
fn tree_of_topics<'a>(pages: &'a [Page], topics: &Topics) -> BTreeMap<String, Node<'a>> {
    let top = Node { below: (0..pages.len() as u32).collect(), children: topics.names.clone(), ..Node::default() };
    let mut nodes = BTreeMap::from([(String::new(), top)]);
    for (number, page) in pages.iter().enumerate() {
        let topic = topics.of_page(number);
        let node = nodes.entry(topic.unwrap_or_default().into()).or_default();
        node.below.extend(topic.map(|_| number as u32));
        node.own.push(page);
    }
    nodes
}

fn tree(pages: &[Page]) -> BTreeMap<String, Node<'_>> {
    // Levels that all pages share would be clicks without a choice, unless the owner named them.
    let (first, _) = levels(&pages[0]);
    let shared = pages
        .iter()
        .map(|page| levels(page).0.iter().zip(&first).take_while(|(a, b)| a == b).count())
        .min()
        .unwrap_or(0);
    let shared = if pages[0].category().is_some() { 0 } else { shared };
    // Many generators give each page a folder. One with nothing but its index page is no category.
    let mut sizes: BTreeMap<Vec<String>, usize> = BTreeMap::new();
    for page in pages {
        let (mut levels, _) = levels(page);
        while levels.len() > shared {
            *sizes.entry(levels.clone()).or_default() += 1;
            levels.pop();
        }
    }

    let mut nodes: BTreeMap<String, Node> = BTreeMap::new();
    for (number, page) in (0..).zip(pages) {
        let (mut levels, mut is_index) = levels(page);
        let named_levels = page.category().map_or(0, |category| category.split('/').count());
        if is_index && levels.len() > named_levels && sizes.get(&levels) == Some(&1) {
            (_, is_index) = (levels.pop(), false);
        }
        let mut path = String::new();
        nodes.entry(path.clone()).or_default().below.push(number);
        for (depth, level) in levels.iter().skip(shared).enumerate() {
            let child = if path.is_empty() { level.clone() } else { format!("{path}/{level}") };
            if depth == MAX_LEVELS || child.len() > MAX_PATH_BYTES {
                is_index = false;
                break;
            }
            if !nodes.contains_key(&child) {
                nodes.entry(path).or_default().children.push(child.clone());
            }
            nodes.entry(child.clone()).or_default().below.push(number);
            path = child;
        }
        let node = nodes.entry(path).or_default();
        node.own.push(page);
        node.title = node.title.or((is_index && !page.title.is_empty()).then(|| page.short_title()));
    }
    nodes
}
