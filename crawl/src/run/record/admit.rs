//! Decides whether a URL is fetched.

use super::{Job, Recorder, TrapCount};
use crate::analysis::traps;
use crate::clock::now;
use crate::frontier::Frontier;
use crate::store::{DocumentVersion, Outcome, Visit};
use crate::urls::link::{Link, LinkKind};
use anyhow::Result;
use findling_document::Format;
use url::Url;

/// Why a URL is not fetched, in words for the user.
enum Rejection {
    OutOfScope(String),
    Trap(&'static str),
}

impl<F: Frontier> Recorder<'_, F> {
    /// Makes a job of a link, or writes down why it is not fetched.
    pub fn admit(&mut self, site: usize, mut link: Link) -> Result<Option<Job>> {
        link.written = self.store.spelling(&link.url)?.or(link.written);
        let is_stored_as_private = self.store.is_private(&link.url)?;
        let is_stored = is_stored_as_private.is_some();
        if let Some(rejection) = self.rejection(&link, is_stored)? {
            let reason = match rejection {
                Rejection::OutOfScope(reason) => reason,
                Rejection::Trap(reason) => {
                    self.traps.entry(site).or_insert(TrapCount { first: link.address().clone(), count: 0 }).count += 1;
                    reason.into()
                }
            };
            return self.pass_over(&link.url, Outcome::Skipped, &reason).map(|()| None);
        }
        if !self.sites.all[site].visitor.robots.allows(link.address()) {
            let outcome = if link.kind == LinkKind::Guess { Outcome::Skipped } else { Outcome::Forbidden };
            let detail = if link.kind == LinkKind::Guess { Outcome::Forbidden.words() } else { "" };
            return self.pass_over(&link.url, outcome, detail).map(|()| None);
        }
        let last = self.store.visit(&link.url)?.unwrap_or_default();
        let is_unrendered =
            self.settings.render == Some(true) && !Format::of_name(link.url.path()).is_some_and(Format::is_binary);
        let is_current = (is_stored_as_private == Some(self.sites.all[site].has_credentials) && !is_unrendered)
            || last.outcome == Outcome::List;
        let known = if is_current { last.version.clone() } else { DocumentVersion::default() };
        Ok(Some(Job { link, site, last, is_stored, known }))
    }

    fn rejection(&self, link: &Link, is_stored: bool) -> Result<Option<Rejection>> {
        let outside = if link.kind == LinkKind::Page {
            self.scope.reason_to_skip(&link.url)
        } else {
            self.scope.exclusion(&link.url)
        };
        let outside = outside
            .or_else(|| self.scope.exclusion(link.written.as_ref().filter(|_| self.scope.seed(&link.url).is_none())?));
        if outside.is_some() || self.scope.seed(&link.url).is_some() {
            return Ok(outside.map(Rejection::OutOfScope));
        }
        if self.settings.max_depth().is_some_and(|limit| link.depth > limit) {
            return Ok(Some(Rejection::OutOfScope("deeper than --max-depth".into())));
        }
        if self.scope.is_followed(link.address()) {
            return Ok(None);
        }
        if link.is_suspect && !is_stored && self.store.family_counts(traps::family(&link.url))?.is_endless() {
            return Ok(Some(Rejection::Trap(traps::ENDLESS)));
        }
        Ok(traps::reason_to_skip(&link.url).map(Rejection::Trap))
    }

    /// Real pages may have been mistaken for a trap, so each run that passes some over gives a warning.
    pub fn warn_of_traps(&mut self) {
        let advice =
            "If they are real pages, --follow PATTERN lets them in; if not, --exclude PATTERN ends this warning";
        let warning = |TrapCount { first, count }| {
            format!("{first} looks like a trap, and its series was cut ({count} not fetched). {advice}")
        };
        self.summary.warnings.extend(std::mem::take(&mut self.traps).into_values().map(warning));
    }

    pub(super) fn pass_over(&mut self, url: &Url, outcome: Outcome, detail: &str) -> Result<()> {
        self.remove_page(url)?;
        self.store.forget_finding(url)?;
        self.store.put_visit(url, &Visit { outcome, detail: detail.into(), checked_at: now(), ..Visit::default() })?;
        self.frontier.finish(url, true)
    }
}
