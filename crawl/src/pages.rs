//! Reads the pages of a crawl store.

use crate::status;
use crate::store::{Outcome, Store, StoredPage};
use anyhow::Result;
use findling_common::Progress;
use findling_document::{Format, PageSink, RawPage, Skip, unread};
use rayon::prelude::*;
use std::path::{Path, PathBuf};
use url::Url;

/// Hands a store's pages to a build, and the reason for each known URL that has none.
pub struct PageReader<'a> {
    /// Whether pages that were fetched with credentials are handed over too.
    pub publishes_private: bool,
    pub progress: Progress,
    pub visit: &'a PageSink<'a>,
}

impl PageReader<'_> {
    /// The same as [`read`](Self::read) for the stores in these folders.
    pub fn read_store(&self, folder: &Path, peers: &[PathBuf]) -> Result<()> {
        let peers = peers.iter().map(|peer| Store::open(peer)).collect::<Result<Vec<_>>>()?;
        let store = Store::open(folder)?;
        self.read(&store, &peers).map_err(|error| store.explain(error))
    }

    /// `peers` are the other stores of the build. A URL of which one has newer information is left to that one.
    pub fn read(&self, store: &Store, peers: &[Store]) -> Result<()> {
        let Self { publishes_private, progress, visit } = *self;
        // The scope may have shrunk since a page was fetched.
        let scope = store.scope()?;
        let is_wanted = |url: &Url| {
            let mut others = peers.iter().map(|peer| last_learnt_at(peer, url)).peekable();
            let own = others.peek().and_then(|_| last_learnt_at(store, url));
            scope.reason_to_skip(url).is_none() && others.all(|other| other <= own)
        };
        let read_page = |page: &StoredPage, written: Option<Url>| {
            if page.is_private && !publishes_private {
                return Err(Skip::Private);
            }
            let bytes =
                page.body.bytes().map_err(|error| Skip::Unreadable(format!("damaged in the store: {error}")))?;
            let format = Format::of_response(&page.body.media_type, &page.url).ok_or(Skip::PageSource)?;
            let raw = RawPage::new(written.unwrap_or(page.url.clone()), format, bytes, page.body.charset.clone());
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
                    Outcome::Redirect => Ok(RawPage::redirect(&url, &last.detail)),
                    Outcome::NoIndex => Err(Skip::NoIndex),
                    Outcome::Forbidden => Err(Skip::Forbidden),
                    _ => Err(Skip::Unreadable(last.detail)),
                };
                visit(url.into(), page)?;
            }
        }
        for (url, last) in store.visits_without_page(Outcome::Other)?.into_iter().filter(|(url, _)| is_wanted(url)) {
            unread::by_response(&last.detail, url.path()).map_or(Ok(()), |reason| visit(url.into(), Err(reason)))?;
        }
        // A site that could not be reached at all has had no visit, and its seed stands for it.
        let seeds = status::seeds(store)?;
        for url in store.unvisited_urls()?.into_iter().filter(is_wanted) {
            let trouble = seeds.iter().find(|seed| seed.url == url).and_then(|seed| seed.trouble.clone());
            visit(url.into(), Err(trouble.map_or(Skip::NotFetched, Skip::Unreadable)))?;
        }
        Ok(())
    }
}

/// When a store last learnt something about a URL. A failure teaches nothing, and nor does passing it over.
fn last_learnt_at(store: &Store, url: &Url) -> Option<u64> {
    let visit = store.visit(url).ok()??;
    Some(match visit.outcome {
        Outcome::Failed | Outcome::Skipped => visit.confirmed_at,
        Outcome::Redirect if store.is_private(url).ok()?.is_some() => visit.confirmed_at,
        _ => visit.checked_at,
    })
}
