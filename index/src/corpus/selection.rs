//! Leaves out the pages that only the other pages show to be unwanted.

use super::{Page, error_pages};
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_document::{Format, Skip};

pub fn select(
    pages: &mut Vec<Page>,
    mounts: &[String],
    spool: &Spool,
    skipped: &mut Vec<(String, Skip)>,
) -> Result<()> {
    let errors = error_pages::find(pages, mounts, spool)?;
    let is_error = (0..pages.len()).map(|number| errors.contains(&number) && !pages[number].is_let_in).collect();
    skipped.extend(take_out(pages, is_error).map(|page| (page.name(), Skip::ErrorPage)));

    // Marking the body of some pages of a site says that the others are not to be found.
    let is_unmarked = pages.chunk_by(|a, b| a.origin() == b.origin()).flat_map(|site| {
        let marks_bodies = site.iter().any(|page| page.has_marked_body);
        site.iter()
            .map(move |page| marks_bodies && !page.has_marked_body && !page.is_let_in && page.format == Format::Html)
    });
    let is_unmarked = is_unmarked.collect();
    skipped.extend(take_out(pages, is_unmarked).map(|page| (page.name(), Skip::NoMarkedBody)));
    Ok(())
}

/// Removes each page whose place in `is_out` is true.
pub fn take_out(pages: &mut Vec<Page>, is_out: Vec<bool>) -> impl Iterator<Item = Page> {
    let mut is_out = is_out.into_iter();
    pages.extract_if(.., move |_| is_out.next() == Some(true))
}
