//! Writes what came of a visit to the store and the frontier.

mod admit;
mod follow;
mod health;

use super::Summary;
use super::revisit::{self, Observation};
use crate::clock::now;
use crate::frontier::Frontier;
use crate::frontier::sites::Sites;
use crate::http::fetch::Failure;
use crate::options::CrawlSettings;
use crate::outage::Acceptance;
use crate::outage::stand_ins::PageWords;
use crate::scope::Scope;
use crate::store::{Body, DocumentVersion, Finding, Outcome, Store, Visit};
use crate::urls::link::{Link, LinkKind, PageHash};
use crate::urls::normalise;
use crate::visit::{Answer, Document};
use anyhow::Result;
use std::collections::BTreeMap;
use url::Url;

const NO_SITEMAP: &str = "no sitemap is there";
/// For so long after a page has left the search, every run looks whether it is back.
const RETURN_SECONDS: u64 = 14 * 24 * 3600;

pub struct Recorder<'a, F> {
    pub store: &'a Store,
    pub frontier: F,
    pub sites: Sites,
    pub scope: Scope,
    pub settings: CrawlSettings,
    pub acceptance: Acceptance,
    pub summary: Summary,
    /// By the number of the site.
    pub traps: BTreeMap<usize, TrapCount>,
}

/// The URLs of a site that this run has passed over as a trap.
pub struct TrapCount {
    first: Url,
    count: u64,
}

/// How a visit differs from what the store had.
struct Comparison {
    /// `None` if it says nothing about the health of the site.
    finding: Option<Finding>,
    /// Whether the page has changed, and has a `<meta>` with `noindex`.
    is_noindex: bool,
}

/// A URL that is being visited, with what the store had of it before.
pub struct Job {
    pub link: Link,
    pub site: usize,
    pub last: Visit,
    pub is_stored: bool,
    /// What the conditional request names, so that the server need not send it again.
    pub known: DocumentVersion,
}

impl<F: Frontier> Recorder<'_, F> {
    fn remove_page(&mut self, url: &Url) -> Result<()> {
        let removed = u64::from(self.store.remove_page(url)?);
        self.summary.removed += removed;
        self.summary.stored -= removed;
        Ok(())
    }

    /// A visit that would lose a stored page is only noted as a finding, and takes effect when `health` has judged the
    /// whole site. Any other takes effect now.
    pub fn record(&mut self, job: &Job, answer: Result<Answer, Failure>) -> Result<()> {
        let url = &job.link.url;
        let (mut visit, body) = self.read_answer(job, answer)?;
        let Comparison { finding, is_noindex } = self.compare(job, &visit, body.as_ref())?;
        let monitor = &mut self.sites.all[job.site].monitor;
        match finding {
            Some(finding) if finding.is_loss() => {
                (monitor.losses_in_a_row, monitor.has_new_losses) = (monitor.losses_in_a_row + 1, true);
                self.store.put_finding(url, finding, Some(&visit), body.as_ref())?;
                if finding != Finding::Failed {
                    self.store.put_visit(url, &Visit { due_at: visit.due_at, ..job.last.clone() })?;
                    return self.frontier.finish(url, false);
                }
            }
            Some(finding) => {
                if finding != Finding::Added {
                    monitor.losses_in_a_row = 0;
                }
                self.store.put_finding(url, finding, None, None)?;
            }
            None => {}
        }
        self.sites.all[job.site].monitor.has_answered |= visit.outcome == Outcome::Page;
        if job.last.was_fetched() && self.may_return(job, &visit, is_noindex)? {
            visit.due_at = Visit::DUE_AT_ONCE;
        }
        self.apply(job.site, url, &visit, body)?;
        self.frontier.finish(url, false)
    }

    /// Stores a visit, and the page or its absence.
    fn apply(&mut self, site: usize, url: &Url, visit: &Visit, body: Option<Body>) -> Result<()> {
        self.summary.fetched += u64::from(body.is_some());
        self.summary.failed += u64::from(matches!(visit.outcome, Outcome::Failed | Outcome::Gone));
        match (visit.outcome, body) {
            (Outcome::Page, Some(body)) => {
                self.summary.stored += u64::from(self.store.is_private(url)?.is_none());
                self.store.put_page(url, self.sites.all[site].has_credentials, &body)?;
            }
            (Outcome::Page | Outcome::Failed, _) => {}
            _ => self.remove_page(url)?,
        }
        self.store.put_visit(url, visit)
    }

    /// Only a page that a store has, or a new page on a known site, gives a finding.
    fn compare(&mut self, job: &Job, visit: &Visit, body: Option<&Body>) -> Result<Comparison> {
        let (url, was_page) =
            (&job.link.url, job.is_stored || job.link.page_hash.is_some_and(|hash| hash != PageHash::NoPage));
        let is_same = visit.version.hash == job.last.version.hash
            || Some(PageHash::new(visit.version.hash)) == job.link.page_hash;
        let finding = match (visit.outcome, body) {
            (outcome, _) if !was_page => {
                let is_added = outcome == Outcome::Page && self.sites.all[job.site].monitor.had_pages;
                return Ok(Comparison { finding: is_added.then_some(Finding::Added), is_noindex: false });
            }
            (Outcome::Page | Outcome::NoIndex, Some(body)) if !is_same => {
                let (new, old) =
                    (PageWords::of(url, body), self.store.body(url)?.filter(|old| old.media_type == body.media_type));
                let keeps_text =
                    old.map(|old| anyhow::Ok(new.keeps(&PageWords::of(url, &old), self.template(job.site)?)));
                let is_kept = keeps_text.transpose()? == Some(true);
                let finding = if is_kept { Finding::Confirmed } else { Finding::Rewritten };
                return Ok(Comparison { finding: Some(finding), is_noindex: new.is_noindex });
            }
            (Outcome::Page | Outcome::NoIndex, _) => Finding::Confirmed,
            (Outcome::Failed, _) => Finding::Failed,
            (Outcome::Redirect, _) => Finding::Redirected,
            _ => Finding::Vanished,
        };
        Ok(Comparison { finding: Some(finding), is_noindex: false })
    }

    /// Keeps track of the pages that have left the search. Returns whether this one left so lately that it may come
    /// back.
    fn may_return(&mut self, job: &Job, visit: &Visit, is_noindex: bool) -> Result<bool> {
        let url = &job.link.url;
        let is_new_page =
            visit.outcome == Outcome::Page && (!job.is_stored || visit.version.hash != job.last.version.hash);
        if job.is_stored && (is_noindex || visit.outcome == Outcome::NoIndex) {
            self.store.note_departure(url, now())?;
        } else if is_new_page && self.store.note_return(url)? && self.scope.seed(url).is_some() {
            // The site is back, however long it was away.
            self.frontier.recheck(&self.store.departed_urls(&self.sites.all[job.site].origin)?)?;
        }
        Ok(self.store.left_at(url)?.is_some_and(|left_at| now() < left_at + RETURN_SECONDS))
    }

    /// Follows the answer's links, and returns the visit with the body of its page.
    fn read_answer(&mut self, job: &Job, answer: Result<Answer, Failure>) -> Result<(Visit, Option<Body>)> {
        let Job { link, last, .. } = job;
        let is_entry_point =
            link.kind == LinkKind::List || last.outcome == Outcome::List || self.scope.seed(&link.url).is_some();
        let mut observed = Observation { has_changed: false, has_new_links: false, is_entry_point };
        let (mut visit, mut body) = (Visit { checked_at: now(), ..last.clone() }, None);
        // A refusal may come from a bot filter that is lifted soon, so the URL is due again in the next run.
        let is_refused = matches!(answer, Ok(Answer::Refused(_)));
        (visit.outcome, visit.detail) = match answer {
            Ok(Answer::BrokenList(reason)) => (Outcome::Failed, reason),
            Err(_) | Ok(Answer::Gone(_) | Answer::Refused(_)) if link.kind == LinkKind::Guess => {
                (Outcome::Skipped, NO_SITEMAP.into())
            }
            Err(failure) => (Outcome::Failed, failure.reason),
            Ok(Answer::Gone(reason) | Answer::Refused(reason)) => (Outcome::Gone, reason),
            Ok(Answer::Other(media_type)) => (Outcome::Other, media_type),
            Ok(Answer::Redirect(target)) => match self.follow(job, &target)? {
                Some(fault) => (Outcome::Failed, fault),
                None => (Outcome::Redirect, normalise(target).into()),
            },
            Ok(Answer::Unchanged { is_noindex }) => {
                visit.confirmed_at = now();
                self.summary.unchanged += u64::from(job.is_stored);
                let page = if is_noindex { Outcome::NoIndex } else { Outcome::Page };
                (if job.is_stored { page } else { Outcome::List }, String::new())
            }
            Ok(Answer::Document(mut document)) => {
                (visit.version, visit.confirmed_at) = (document.version.clone(), now());
                observed.has_changed = visit.version.hash != last.version.hash;
                body = document.body.take();
                self.read_document(job, *document, body.is_some(), &mut observed)?
            }
        };
        if visit.outcome == Outcome::Failed || (visit.outcome == Outcome::Gone && (is_entry_point || is_refused)) {
            visit.due_at = Visit::DUE_AT_ONCE;
        } else {
            let interval = revisit::interval(last.interval, now().saturating_sub(last.checked_at), &observed);
            (visit.interval, visit.due_at) = (Some(interval), now() + interval);
        }
        let body = body.filter(|_| visit.outcome != Outcome::Skipped);
        Ok((visit, body))
    }

    fn read_document(
        &mut self,
        job: &Job,
        mut document: Document,
        is_page: bool,
        observed: &mut Observation,
    ) -> Result<(Outcome, String)> {
        let link = &job.link;
        if !is_page {
            observed.has_new_links = self.add_links(job, document.links, false, None)?;
            observed.is_entry_point = true;
            return Ok((Outcome::List, String::new()));
        }
        // Many sites answer any address with a page.
        if (link.kind == LinkKind::Guess && link.hops == 0) || self.scope.reason_to_skip(&link.url).is_some() {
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
        observed.has_new_links = self.add_links(job, document.links, true, document.phrase_hashes)?;
        Ok((if document.is_noindex { Outcome::NoIndex } else { Outcome::Page }, note))
    }
}
