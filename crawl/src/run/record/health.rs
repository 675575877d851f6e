//! Judges a site's run as a whole. A page's loss waits as a [`Finding`] until then: if most of the site's pages have
//! vanished or turned into stand-ins at once, that is an outage, and the stored pages stay.

use super::Recorder;
use crate::clock::{date, now};
use crate::frontier::{Announcement, Frontier};
use crate::outage::OUTAGE_SECONDS;
use crate::outage::stand_ins::{CommonWords, PageWords, SAMPLE_PAGES, sample};
use crate::status;
use crate::store::{Finding, Health, Outcome, PendingFinding, Visit};
use anyhow::Result;
use foldhash::{HashMap, HashSet};
use url::Url;

/// When the pages that were due look lost, so many others are checked.
const PROBES: usize = 8;
/// So many losses at the end of a run may be the start of an outage.
const SUSPECT_STREAK: u32 = 3;

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Healthy,
    /// The pages that were due look lost, and no others have been checked.
    Doubtful,
    Outage,
}

/// A finding, and whether it speaks for an outage. A page that has moved or has a new text of its own does not.
struct Symptom {
    url: Url,
    finding: Finding,
    visit: Visit,
    suggests_outage: bool,
    is_noindex: bool,
}

struct Outage {
    since: u64,
    /// What the run found and did not apply, for the user.
    held_back: String,
}

struct Assessment {
    symptoms: Vec<Symptom>,
    /// The stored pages that this run has found again.
    confirmed: Vec<Url>,
    /// Those that it has not looked at.
    unchecked: Vec<Url>,
    verdict: Verdict,
}

impl<F: Frontier> Recorder<'_, F> {
    /// The words that a site's stored pages share.
    pub(super) fn template(&mut self, site: usize) -> Result<&CommonWords> {
        let (site, store) = (&mut self.sites.all[site], self.store);
        if site.monitor.template.is_none() {
            let urls = sample(store.page_urls(&site.origin)?, SAMPLE_PAGES / 4);
            let texts = urls.iter().filter_map(|url| PageWords::stored(store, url).transpose());
            site.monitor.template = Some(CommonWords::template(&texts.collect::<Result<Vec<_>>>()?));
        }
        Ok(site.monitor.template.get_or_insert_default())
    }

    /// Call it when a site has nothing left to fetch. If its losses may be an outage, this puts stored pages that were
    /// not due back in the frontier: a sample to find out, or all before an outage is accepted. Returns whether it did.
    pub fn probe(&mut self, number: usize) -> Result<bool> {
        let monitor = &mut self.sites.all[number].monitor;
        if !std::mem::take(&mut monitor.has_new_losses) || monitor.is_rechecking_all {
            return Ok(false);
        }
        let Assessment { verdict, mut unchecked, confirmed, .. } = self.assess(number)?;
        let is_time_up = self.is_time_up(number)?;
        let monitor = &mut self.sites.all[number].monitor;
        let has_streak = monitor.losses_in_a_row >= SUSPECT_STREAK;
        let urls = match verdict {
            Verdict::Outage if is_time_up => {
                monitor.is_rechecking_all = true;
                unchecked
            }
            _ if verdict == Verdict::Doubtful
                || (verdict == Verdict::Healthy && has_streak && monitor.probes.is_empty()) =>
            {
                unchecked = sample(unchecked, PROBES);
                unchecked.extend(sample(confirmed, PROBES - unchecked.len()));
                monitor.probes.clone_from(&unchecked);
                unchecked
            }
            _ => return Ok(false),
        };
        urls.iter().try_for_each(|url| self.store.forget_finding(url))?;
        self.frontier.recheck(&urls).map(|()| !urls.is_empty())
    }

    /// Whether an outage is now to be taken as lasting, by its age or by the owner's word.
    fn is_time_up(&self, site: usize) -> Result<bool> {
        let origin = &self.sites.all[site].origin;
        let since = self.store.health(origin)?.outage_since;
        Ok(self.acceptance.covers(origin) || since.is_some_and(|since| now() >= since + OUTAGE_SECONDS))
    }

    /// It is an outage if most of all pages, or most of the probes, have a finding that speaks for one.
    fn assess(&mut self, number: usize) -> Result<Assessment> {
        let origin = self.sites.all[number].origin.clone();
        let symptoms = self.symptoms(number)?;
        let (confirmed, unchecked) = (self.store.confirmed_urls(&origin)?, self.store.unchecked_urls(&origin)?);
        let losses = symptoms.iter().filter(|symptom| symptom.finding.is_loss());
        let bad: HashSet<&Url> =
            losses.clone().filter(|symptom| symptom.suggests_outage).map(|symptom| &symptom.url).collect();
        let (losses, unchecked_set) = (losses.count(), HashSet::from_iter(&unchecked));
        let probes = self.sites.all[number].monitor.probes.iter().filter(|url| !unchecked_set.contains(url));
        let (probed, bad_probes) = (probes.clone().count(), probes.filter(|url| bad.contains(url)).count());

        let verdict = if bad.len() * 2 > losses + confirmed.len() + unchecked.len()
            || (bad_probes * 2 > probed && bad_probes > 1)
        {
            Verdict::Outage
        } else if losses > confirmed.len() && probed == 0 && !unchecked.is_empty() {
            Verdict::Doubtful
        } else {
            Verdict::Healthy
        };
        Ok(Assessment { symptoms, confirmed, unchecked, verdict })
    }

    fn symptoms(&mut self, number: usize) -> Result<Vec<Symptom>> {
        let (store, findings) = (self.store, self.store.findings(&self.sites.all[number].origin)?);
        let of_kind = |kind| findings.iter().filter(move |found| found.finding == kind);
        let new_text = |url: &Url| Ok(store.found_body(url)?.map(|body| PageWords::of(url, &body)).unwrap_or_default());
        let rewritten = sample(of_kind(Finding::Rewritten).map(|found| found.url.clone()).collect(), SAMPLE_PAGES);
        let common = CommonWords::of_stand_ins(&rewritten.iter().map(new_text).collect::<Result<Vec<_>>>()?);
        // Pages that have moved each redirect to a target of their own. Many redirects to one target mean a login or a
        // notice.
        let place = |visit: &Visit| visit.detail.split('?').next().unwrap_or_default().to_owned();
        let mut targets: HashMap<String, usize> = HashMap::default();
        of_kind(Finding::Redirected)
            .flat_map(|found| &found.visit)
            .for_each(|it| *targets.entry(place(it)).or_default() += 1);

        let no_template = CommonWords::default();
        let template = if rewritten.is_empty() { &no_template } else { self.template(number)? };
        let symptom = |PendingFinding { url, finding, visit }| {
            let visit = visit.unwrap_or_default();
            let mut is_noindex = visit.outcome == Outcome::NoIndex;
            let suggests_outage = match finding {
                Finding::Confirmed => false,
                Finding::Failed | Finding::Vanished => true,
                Finding::Redirected => targets[&place(&visit)] > 1 && place(&visit) != url[..url::Position::AfterPath],
                Finding::Rewritten => {
                    let text = new_text(&url)?;
                    is_noindex |= text.is_noindex;
                    text.is_empty()
                        || (rewritten.len() > 1
                            && text.is_stand_in(&common, PageWords::stored(store, &url)?.as_ref(), template))
                }
                Finding::Added => {
                    let is_stand_in = |text: PageWords| text.is_stand_in(&common, None, template);
                    targets.get(&url[..url::Position::AfterPath]).is_some_and(|&pages| pages > 1)
                        || (rewritten.len() > 1 && PageWords::stored(store, &url)?.is_some_and(is_stand_in))
                }
            };
            Ok(Symptom { url, finding, visit, suggests_outage, is_noindex })
        };
        findings.into_iter().map(symptom).collect()
    }

    /// Applies or holds back what this run, or one that was killed, has found.
    pub fn judge_sites(&mut self) -> Result<()> {
        let seeded = || self.sites.all.iter().filter(|site| site.is_seeded);
        // If none of several sites answers, the fault is likelier to be this machine's.
        let is_offline = seeded().count() > 1 && seeded().all(|site| site.monitor.is_unreachable);
        for number in 0..self.sites.all.len() {
            if self.sites.all[number].is_seeded {
                self.judge(number, is_offline)?;
            }
        }
        Ok(())
    }

    fn judge(&mut self, number: usize, is_offline: bool) -> Result<()> {
        let (origin, monitor) = (self.sites.all[number].origin.clone(), &self.sites.all[number].monitor);
        let (has_answered, is_unreachable) =
            (monitor.has_answered, monitor.is_unreachable && monitor.had_pages && !is_offline);
        if !is_unreachable && self.store.findings(&origin)?.iter().all(|found| !found.finding.is_loss()) {
            self.store.forget_findings(&origin)?;
            return if has_answered { self.note_health(&origin, None) } else { Ok(()) };
        }
        let mut assessment = self.assess(number)?;
        if is_unreachable {
            let visit = Visit { outcome: Outcome::Failed, detail: "no answer".into(), ..Visit::default() };
            let failed = |url| Symptom {
                url,
                finding: Finding::Failed,
                visit: visit.clone(),
                suggests_outage: true,
                is_noindex: false,
            };
            assessment.symptoms.extend(assessment.unchecked.drain(..).map(failed));
            assessment.verdict = Verdict::Outage;
        }
        let is_accepted = assessment.verdict == Verdict::Outage && self.is_time_up(number)?;
        for symptom in &assessment.symptoms {
            match assessment.verdict {
                Verdict::Healthy => self.accept(number, symptom, false)?,
                _ if is_accepted || (symptom.is_noindex && !symptom.suggests_outage) => {
                    self.accept(number, symptom, is_accepted)?
                }
                _ => self.hold_back(symptom)?,
            }
        }
        self.store.forget_findings(&origin)?;
        match assessment.verdict {
            Verdict::Healthy => self.note_health(&origin, None),
            Verdict::Doubtful => Ok(()),
            Verdict::Outage => self.report_outage(&origin, &assessment, is_accepted),
        }
    }

    /// Lets a finding take effect in the store. With `is_final`, even a page that only failed is given up.
    fn accept(&mut self, site: usize, symptom: &Symptom, is_final: bool) -> Result<()> {
        let Symptom { url, finding, .. } = symptom;
        let mut visit = Visit { checked_at: now(), due_at: Visit::DUE_AT_ONCE, ..symptom.visit.clone() };
        match finding {
            Finding::Confirmed | Finding::Added => return Ok(()),
            Finding::Failed if !is_final => return Ok(()),
            Finding::Failed => visit.outcome = Outcome::Gone,
            _ if is_final => {}
            _ => self.summary.warnings.extend(refusal(url, &visit)),
        }
        if *finding == Finding::Rewritten && !symptom.suggests_outage && !symptom.is_noindex {
            self.store.note_return(url)?;
        } else {
            self.store.note_departure(url, now())?;
        }
        self.apply(site, url, &visit, self.store.found_body(url)?)?;
        self.frontier.finish(url, false)
    }

    /// Keeps the stored page in spite of a finding, and makes it due again in the next run.
    fn hold_back(&mut self, symptom: &Symptom) -> Result<()> {
        let (url, last) = (&symptom.url, self.store.visit(&symptom.url)?.unwrap_or_default());
        let visit = match symptom.finding {
            Finding::Confirmed | Finding::Failed => return Ok(()),
            Finding::Added if !symptom.suggests_outage => return Ok(()),
            Finding::Added => {
                self.remove_page(url)?;
                // Only the outage has led there, so no later run is to fetch it unasked.
                if self.store.is_only_a_redirects_target(url)? {
                    return self.store.forget_url(url);
                }
                Visit { confirmed_at: 0, ..Visit::default() }
            }
            _ => last,
        };
        let detail = format!("held back in an outage: {}", cause(symptom));
        self.store.put_visit(
            url,
            &Visit { outcome: Outcome::Failed, detail, checked_at: now(), due_at: Visit::DUE_AT_ONCE, ..visit },
        )?;
        self.summary.failed += 1;
        self.frontier.finish(url, false)
    }

    /// `outage` is `None` after a good run.
    fn note_health(&mut self, origin: &str, outage: Option<Outage>) -> Result<()> {
        let old = self.store.health(origin)?;
        let (outage_since, held_back) = outage.map(|outage| (outage.since, outage.held_back)).unzip();
        let last_good_at = if outage_since.is_none() { Some(now()) } else { old.last_good_at };
        if outage_since != old.outage_since {
            self.frontier.announce(Announcement::Outage {
                origin: origin.into(),
                since: outage_since,
                told_at: now(),
            })?;
        }
        self.store.put_health(origin, &Health { last_good_at, outage_since, held_back })
    }

    fn report_outage(&mut self, origin: &str, assessment: &Assessment, is_accepted: bool) -> Result<()> {
        let bad = || assessment.symptoms.iter().filter(|symptom| symptom.suggests_outage && symptom.finding.is_loss());
        let checked =
            assessment.confirmed.len() + assessment.symptoms.iter().filter(|symptom| symptom.finding.is_loss()).count();
        let example = bad().next().map(cause).unwrap_or_default();
        let found =
            format!("{} of the {checked} pages checked have vanished or turned alike ({example})", bad().count());
        let since = self.store.health(origin)?.outage_since.unwrap_or(now());
        let outcome = if is_accepted {
            "This is now taken as lasting, and the stored pages are given up".into()
        } else {
            let until = date(since + OUTAGE_SECONDS);
            format!("The stored pages stay until {until}, unless --accept-changes={origin} is given")
        };
        // A run that was cut short has not given up all pages yet.
        if is_accepted && assessment.unchecked.is_empty() {
            let last_good_at = self.store.health(origin)?.last_good_at;
            self.note_health(origin, None)?;
            self.store.put_health(origin, &Health { last_good_at, ..Health::default() })?;
        } else {
            self.note_health(origin, Some(Outage { since, held_back: found.clone() }))?;
        }
        self.store.change_site(origin, |site| {
            site.problem = Some(format!("{}. {outcome}", site.problem.take().unwrap_or(found)))
        })
    }
}

fn cause(symptom: &Symptom) -> String {
    match symptom.finding {
        Finding::Rewritten | Finding::Added => "another text, the same on many pages".into(),
        _ => status::describe(&symptom.visit),
    }
}

/// An owner may not expect a page to leave for this reason.
fn refusal(url: &Url, visit: &Visit) -> Option<String> {
    let is_refused =
        visit.outcome == Outcome::Gone && ["401", "403", "451"].iter().any(|code| visit.detail.contains(code));
    is_refused.then(|| format!("{url}: removed, as it is no longer public ({})", visit.detail))
}
