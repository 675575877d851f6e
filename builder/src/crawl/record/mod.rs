//! Writes what came of a visit to the store and the frontier.

mod admit;
mod follow;

use super::fetch::Failure;
use super::frontier::{Frontier, Kind, Link};
use super::revisit::{self, News};
use super::sites::Sites;
use super::store::{Outcome, Store, Version, Visit};
use super::visit::{Answer, Document};
use super::{Scope, Settings, Summary, now, traps};
use anyhow::Result;
use url::Url;

const NO_SITEMAP: &str = "no sitemap is there";
/// A temporary redirect often leads to a notice of an outage, so the page stays this long.
const GRACE_SECONDS: u64 = 30 * 24 * 3600;

pub struct Recorder<'a, F> {
    pub store: &'a Store,
    pub frontier: F,
    pub sites: Sites,
    pub scope: Scope,
    pub settings: Settings,
    pub summary: Summary,
}

/// A URL on its way, with what the store had of it.
pub struct Job {
    pub link: Link,
    pub site: usize,
    pub last: Visit,
    pub is_stored: bool,
    /// The version that need not be sent again.
    pub known: Version,
}

impl<F: Frontier> Recorder<'_, F> {
    fn remove_page(&mut self, url: &Url) -> Result<()> {
        let removed = u64::from(self.store.remove_page(url)?);
        self.summary.removed += removed;
        self.summary.stored -= removed;
        Ok(())
    }

    pub fn record(&mut self, job: &Job, answer: Result<Answer, Failure>) -> Result<()> {
        let Job { link, last, .. } = job;
        let is_entrance =
            link.kind == Kind::List || last.outcome == Outcome::List || self.scope.seed(&link.url).is_some();
        let mut news = News { has_changed: false, has_new_links: false, is_entrance };
        let mut visit = Visit { checked_at: now(), ..last.clone() };
        let mut keeps_page = false;
        (visit.outcome, visit.detail) = match answer {
            Err(_) | Ok(Answer::Gone(_)) if link.kind == Kind::Guess => (Outcome::Skipped, NO_SITEMAP.into()),
            Err(failure) => (Outcome::Failed, failure.reason),
            Ok(Answer::Gone(reason)) => (Outcome::Gone, reason),
            Ok(Answer::Other(media_type)) => (Outcome::Other, media_type),
            Ok(Answer::Redirect { target, is_permanent }) => {
                keeps_page = !is_permanent && now() < last.confirmed_at + GRACE_SECONDS;
                self.follow(job, &target)?.map_or((Outcome::Redirect, target.into()), |fault| (Outcome::Failed, fault))
            }
            Ok(Answer::Unchanged { is_noindex }) => {
                visit.confirmed_at = now();
                self.summary.unchanged += u64::from(job.is_stored);
                let page = if is_noindex { Outcome::NoIndex } else { Outcome::Page };
                (if job.is_stored { page } else { Outcome::List }, String::new())
            }
            Ok(Answer::Document(document)) => {
                (visit.version, visit.confirmed_at) = (document.version.clone(), now());
                news.has_changed = visit.version.hash != last.version.hash;
                self.keep(job, *document, &mut news)?
            }
        };
        if !(keeps_page || matches!(visit.outcome, Outcome::Page | Outcome::Failed)) {
            self.remove_page(&link.url)?;
        }
        self.summary.failed += u64::from(matches!(visit.outcome, Outcome::Failed | Outcome::Gone));
        if visit.outcome == Outcome::Failed || (visit.outcome == Outcome::Gone && is_entrance) {
            visit.due_at = 0;
        } else {
            let interval = revisit::interval(last.interval, now().saturating_sub(last.checked_at), &news);
            (visit.interval, visit.due_at) = (Some(interval), now() + interval);
        }
        self.store.put_visit(&link.url, &visit)?;
        self.frontier.finish(&link.url, false)
    }

    fn keep(&mut self, job: &Job, mut document: Document, news: &mut News) -> Result<(Outcome, String)> {
        let link = &job.link;
        let Some(body) = document.body.take() else {
            news.has_new_links = !self.add_links(job, document.links, false)?.is_empty();
            news.is_entrance = true;
            return Ok((Outcome::List, String::new()));
        };
        // Many sites answer any address with a page.
        if (link.kind == Kind::Guess && link.hops == 0) || self.scope.objection(&link.url).is_some() {
            return Ok((Outcome::Skipped, NO_SITEMAP.into()));
        }
        if let Some(target) = &document.refresh {
            self.follow(job, target)?;
        }
        let limit = self.settings.max_links();
        let note =
            if document.links.len() > limit { format!("only its first {limit} links were taken") } else { "".into() };
        self.summary.warnings.extend((!note.is_empty()).then(|| format!("{}: {note} (see --max-links)", link.url)));
        document.links.truncate(limit);
        let new = self.add_links(job, document.links, true)?;
        news.has_new_links = !new.is_empty();
        if let Some(gist) = document.gist.filter(|_| job.last.confirmed_at == 0) {
            self.store.count_in_family(traps::family(&link.url), gist, new.iter().any(|link| !link.is_suspect))?;
        }
        self.summary.fetched += 1;
        if document.is_noindex {
            return Ok((Outcome::NoIndex, note));
        }
        self.store.put_page(&link.url, self.sites.all[job.site].has_credentials, &body)?;
        self.summary.stored += u64::from(!job.is_stored);
        Ok((Outcome::Page, note))
    }
}
