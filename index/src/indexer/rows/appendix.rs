//! The rows of the appendix that follow from the pages alone: what `site:` can name, PageRank and boosts.

use crate::corpus::{Corpus, Page};
use findling_core::bundle::table::Row;
use findling_core::bundle::{keys, postings};
use findling_core::search::site_name;
use findling_document::web::links::decoded;
use std::collections::BTreeMap;

/// Sets of pages by key, each with the plain bytes of its row.
#[derive(Default)]
pub struct PageSets(BTreeMap<Vec<u8>, (Vec<u8>, Vec<u32>)>);

impl PageSets {
    pub fn add(&mut self, key: Vec<u8>, plain: &str, page: usize) {
        let (_, pages) = self.0.entry(key).or_insert_with(|| (plain.into(), Vec::new()));
        if pages.last() != Some(&(page as u32)) {
            pages.push(page as u32);
        }
    }

    pub fn rows(self) -> Vec<Row> {
        self.0
            .into_iter()
            .map(|(key, (plain, pages))| Row { key, plain, bits: postings::write_pages(&pages) })
            .collect()
    }
}

pub fn rows(corpus: &Corpus, base_url: Option<&str>) -> Vec<Row> {
    let pageranks = keys::write_column(corpus.pageranks.iter().map(|&pagerank| (pagerank as f32).to_bits()));
    let mut rows = sites(corpus, base_url);
    let boosts = (0..).zip(&corpus.pages).filter_map(|(number, page)| Some((number, page.boost()?.to_bits())));
    let bits = keys::write_sparse_column(&Vec::from_iter(boosts), corpus.pages.len());
    rows.extend((!bits.is_empty()).then(|| Row { key: vec![keys::BOOST], bits, ..Row::default() }));
    rows.push(Row { key: vec![keys::PAGERANK], bits: pageranks, ..Row::default() });
    rows
}

/// What `site:` can name: each folder of a page's URL, its host, and the domains above that host.
fn sites(corpus: &Corpus, base_url: Option<&str>) -> Vec<Row> {
    let mut sets = PageSets::default();
    let published =
        |page: &Page| base_url.filter(|_| !page.url().contains("://")).map(|base| [base, page.url()].concat());
    let urls = corpus.pages.iter().map(|page| published(page).into_iter().chain([page.url().to_owned()]));
    // People type a folder's name as they read it, or paste it from the address bar.
    let spellings = |url: String| {
        let as_read = Some(decoded(&url)).filter(|as_read| *as_read != url).map(String::from);
        as_read.into_iter().chain([url])
    };
    let urls =
        urls.map(|urls| urls.map(|url| url.split('?').next().unwrap_or_default().to_owned()).flat_map(spellings));
    for (number, url) in urls.enumerate().flat_map(|(number, urls)| urls.map(move |url| (number, url))) {
        let is_absolute = url.contains("://");

        let name = site_name(url.rsplit_once('/').map_or("", |(folder, _)| folder)) + "/";
        let mut places: Vec<&str> =
            name.match_indices('/').map(|(at, _)| &name[..at]).filter(|place| !place.is_empty()).collect();
        if let Some(&authority) = places.first().filter(|_| is_absolute) {
            places.extend(places.clone().iter().filter_map(|place| place.strip_prefix("www.")));
            let host = authority.rsplit_once(':').map_or(authority, |(host, _)| host);
            places.push(host);
            places.extend(host.match_indices('.').map(|(at, _)| &host[at + 1..]));
        }
        places.into_iter().for_each(|place| sets.add(keys::key(keys::SITE, place.as_bytes()), "", number));
    }
    sets.rows()
}
