//! Reads the pages of a crawl store.

use super::{Format, RawPage, Visitor};
use crate::crawl::store::{Outcome, Page, Store};
use crate::crawl::{Scope, status};
use crate::progress::Progress;
use crate::report::Skip;
use anyhow::Result;
use rayon::prelude::*;
use url::Url;

pub fn read(
    store: &Store,
    peers: &[Store],
    publishes_private: bool,
    progress: Progress,
    visit: &Visitor,
) -> Result<()> {
    // The scope may have shrunk since a page was fetched.
    let scope = Scope::load(store)?;
    let is_wanted = |url: &Url| {
        let mut others = peers.iter().map(|peer| knowledge(peer, url)).peekable();
        let own = others.peek().and_then(|_| knowledge(store, url));
        scope.objection(url).is_none() && others.all(|other| other <= own)
    };
    let read_page = |page: &Page, written: Option<Url>| {
        if page.is_private && !publishes_private {
            return Err(Skip::Private);
        }
        let bytes = page.body.bytes().map_err(|error| Skip::Unreadable(format!("damaged in the store: {error}")))?;
        let format = Format::of_response(&page.body.media_type, &page.url).ok_or(Skip::PageSource)?;
        let raw = RawPage::new(written.unwrap_or(page.url.clone()), format, bytes, page.body.charset.clone())?;
        Ok(RawPage { category: scope.category(&page.url), ..raw })
    };
    let bar = progress.bar("Reading", store.page_count()? as usize);
    store.for_each_batch(|mut pages| {
        bar.inc(pages.len() as u64);
        pages.retain(|page| is_wanted(&page.url));
        let spellings = pages.iter().map(|page| store.spelling(&page.url)).collect::<Result<Vec<_>>>()?;
        pages
            .par_iter()
            .zip(spellings)
            .try_for_each(|(page, written)| visit(page.url.to_string(), read_page(page, written)))
    })?;

    for outcome in [Outcome::Failed, Outcome::Gone, Outcome::NoIndex, Outcome::Forbidden, Outcome::Redirect] {
        for (url, last) in store.visits_without_page(outcome)?.into_iter().filter(|(url, _)| is_wanted(url)) {
            let page = match outcome {
                Outcome::Redirect => signpost(&url, &last.detail),
                Outcome::NoIndex => Err(Skip::NoIndex),
                Outcome::Forbidden => Err(Skip::Forbidden),
                _ => Err(Skip::Unreadable(last.detail)),
            };
            visit(url.into(), page)?;
        }
    }
    // A site that could not be reached at all has had no visit, and its seed stands for it.
    let seeds = status::seeds(store)?;
    for url in store.unvisited_urls()?.into_iter().filter(is_wanted) {
        let trouble = seeds.iter().find(|seed| seed.url == url).and_then(|seed| seed.trouble.clone());
        visit(url.into(), Err(trouble.map_or(Skip::NotFetched, Skip::Unreadable)))?;
    }
    Ok(())
}

/// When a store last learnt something about a URL. A failure teaches nothing, and nor does passing it over.
fn knowledge(store: &Store, url: &Url) -> Option<u64> {
    let visit = store.visit(url).ok()??;
    Some(match visit.outcome {
        Outcome::Failed | Outcome::Skipped => visit.confirmed_at,
        Outcome::Redirect if store.is_private(url).ok()?.is_some() => visit.confirmed_at,
        _ => visit.checked_at,
    })
}

/// A redirect as a static site would write it, so that links to it count for its target.
pub fn signpost(url: &Url, target: &str) -> Result<RawPage, Skip> {
    let html = format!("<meta http-equiv=refresh content=\"0;url={}\">", htmlize::escape_attribute(target));
    RawPage::new(url.clone(), Format::Html, html.into(), None)
}
