//! A build from live sites keeps no store, so only the bundle that it would replace can show that a site has an outage.

use super::Acceptance;
use super::stand_ins::{CommonWords, PageWords, SAMPLE_PAGES, sample};
use crate::store::{Outcome, Store};
use crate::urls::{host, normalise, origin};
use anyhow::{Result, ensure};
use foldhash::HashMap;
use std::collections::BTreeMap;
use url::Url;

/// A page of the bundle that a build would replace.
pub struct PublishedPage {
    pub url: String,
    pub title: String,
}

/// Fails if a site has lost most of the pages that are `published`.
pub fn check(store: &Store, published: &[PublishedPage], acceptance: &Acceptance) -> Result<()> {
    let scope = store.scope()?;
    // A site may have moved to HTTPS or to `www.` since.
    let site = |url: &Url| host(url).trim_start_matches("www.").to_owned();
    let mut sites: BTreeMap<String, HashMap<Url, &str>> = BTreeMap::new();
    for (url, title) in published.iter().filter_map(|page| Some((normalise(page.url.parse().ok()?), &page.title))) {
        let is_banned = store.visit(&url)?.is_some_and(|visit| visit.outcome == Outcome::Forbidden);
        if scope.reason_to_skip(&url).is_none() && !is_banned && !acceptance.covers(origin(&url)) {
            sites.entry(site(&url)).or_default().insert(url, title);
        }
    }
    for (name, titles) in sites {
        let mut origins: Vec<String> =
            store.seeds()?.iter().filter(|it| site(&it.url) == name).map(|it| it.origin().into()).collect();
        origins.sort_unstable();
        origins.dedup();
        let urls = origins.iter().map(|origin| store.page_urls(origin)).collect::<Result<Vec<_>>>()?.concat();
        let (pages, drawn) = (urls.len(), sample(urls, SAMPLE_PAGES));
        let texts = drawn
            .iter()
            .map(|url| Ok(PageWords::stored(store, url)?.unwrap_or_default()))
            .collect::<Result<Vec<_>>>()?;
        let common = CommonWords::of_stand_ins(&texts);
        let is_real = |&(url, text): &(&Url, &PageWords)| {
            // A page without a title goes by its address.
            let keeps_title = titles.get(url).is_some_and(|&title| text.title.contains(title) || title == url.as_str());
            keeps_title || !text.is_stand_in(&common, None, &CommonWords::default())
        };
        let real = pages * drawn.iter().zip(&texts).filter(is_real).count() / drawn.len().max(1);
        ensure!(
            real * 2 >= titles.len(),
            "{name} seems to have an outage: it has {real} pages of its own, and the bundle has {}. The bundle is left as it \
             is. If the change is meant, give --accept-changes",
            titles.len()
        );
    }
    Ok(())
}
