//! Gives a folder's pages the form of address that the site's own links have: `guide/index.html`, `guide/` or `guide`.

use super::graph::for_each_link;
use super::locator::Locator;
use super::{Page, PageSource, sample};
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_document::Format;
use foldhash::HashMap;

const SAMPLE_PAGES: usize = 100;

/// Without a majority for another, the first stands.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Form {
    FileName,
    Slash,
    Bare,
}

pub fn settle(pages: &mut [Page], sources: &[impl PageSource], mounts: &[String], spool: &Spool) -> Result<()> {
    let is_file = |page: &Page| page.format == Format::Html && sources[page.source as usize].is_folder();
    let sampled = sample(pages.iter().filter(|page| is_file(page)), SAMPLE_PAGES);
    if sampled.is_empty() {
        return Ok(());
    }
    // Index pages and other pages are counted apart: many sites have `/guide/` beside `/guide/install.html`.
    let mut votes: HashMap<(u32, bool), HashMap<Form, usize>> = HashMap::default();
    // A host that serves bare names may not do so for a page that is only ever linked to as a file.
    let mut only_as_file: HashMap<usize, bool> = HashMap::default();
    let locator = Locator::new(pages, &[], mounts);
    let mut vote = |url: &str| {
        let Some(number) = locator.find(url).map(|number| number as usize) else { return };
        let target = &pages[number];
        let form = match url.split('?').next().unwrap_or(url) {
            path if Format::of_name(path).is_some() => Form::FileName,
            path if path.ends_with('/') && target.is_index() => Form::Slash,
            _ => Form::Bare,
        };
        *only_as_file.entry(number).or_insert(true) &= form == Form::FileName;
        *votes.entry((target.source, target.is_index())).or_default().entry(form).or_default() += 1;
    };
    for page in sampled {
        page.canonical().into_iter().for_each(&mut vote);
        for_each_link(page, spool, |link| vote(link.target))?;
    }

    let winner =
        |votes: HashMap<Form, usize>| votes.into_iter().min_by_key(|&(form, count)| (usize::MAX - count, form));
    let forms: HashMap<_, _> = votes.into_iter().filter_map(|(kind, votes)| Some((kind, winner(votes)?.0))).collect();
    for (number, page) in pages.iter_mut().enumerate().filter(|(_, page)| is_file(page)) {
        let file = &page.url[page.folder().len()..];
        page.file_only_bytes = match forms.get(&(page.source, page.is_index())) {
            None | Some(Form::FileName) => 0,
            Some(_) if only_as_file.get(&number) == Some(&true) => 0,
            Some(Form::Bare) if page.is_index() && !page.is_home() => file.len() + 1,
            Some(_) if page.is_index() => file.len(),
            Some(_) => file.len() - file.strip_suffix(".html").unwrap_or(file).len(),
        } as u8;
    }
    Ok(())
}
