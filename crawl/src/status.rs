//! Tells from a store what became of the seeds, of all URLs, or of one.

use crate::clock::{date, now};
use crate::outage::OUTAGE_SECONDS;
use crate::scope::seed::Seed;
use crate::store::{FrontierPlace, Health, Outcome, Store, Visit};
use crate::urls::{normalise, origin, parse_url};
use anyhow::Result;
use indicatif::{DecimalBytes, HumanCount};
use url::Url;

pub(crate) struct SeedStatus {
    pub url: Url,
    pub category: Option<String>,
    /// Why it was not crawled, or not to the end.
    pub trouble: Option<String>,
    pub has_failed: bool,
}

impl SeedStatus {
    pub fn warning(&self) -> Option<String> {
        Some(format!("{}: {}", self.url, self.trouble.as_ref()?))
    }
}

pub(crate) fn describe(visit: &Visit) -> String {
    match (visit.outcome, visit.detail.as_str()) {
        (outcome, "") => outcome.words().into(),
        (Outcome::Redirect, target) => format!("redirects to {target}"),
        (outcome, detail) => format!("{} ({detail})", outcome.words()),
    }
}

fn pause(store: &Store, url: &Url) -> Result<Option<String>> {
    let until = store.site(origin(url))?.paused_until;
    Ok((until > now()).then(|| format!("the host asked for a pause until {}", date(until))))
}

/// The seeds that the user gave.
pub(crate) fn seeds(store: &Store) -> Result<Vec<SeedStatus>> {
    let scope = store.scope()?;
    let status = |seed: Seed| {
        let end = store.redirects(&seed.url)?.pop().expect("a chain has its start");
        let pause = pause(store, &end)?;
        let problem = store.site(seed.origin())?.problem.or(store.site(origin(&end))?.problem);
        let failure = match store.visit(&end)? {
            _ if problem.is_some() => problem,
            Some(Visit { outcome: Outcome::Page | Outcome::List | Outcome::NoIndex, .. }) => None,
            _ if scope.reason_to_skip(&end).is_some() => {
                Some("that is outside the crawl; make it a seed to follow it".into())
            }
            Some(Visit { outcome: Outcome::Failed | Outcome::Gone, detail, .. }) => Some(detail),
            Some(visit) => Some(describe(&visit)),
            None => pause.clone(),
        };
        let way = if end == seed.url { String::new() } else { format!("redirects to {end}: ") };
        let has_failed = failure.is_some();
        let trouble = failure.map(|failure| way + &failure).or(pause);
        Ok(SeedStatus { url: seed.url, category: seed.category, trouble, has_failed })
    };
    store.seeds()?.into_iter().filter(|seed| seed.url == seed.given).map(status).collect()
}

/// Each site's health.
fn sites(store: &Store) -> Result<Vec<String>> {
    let (mut lines, mut listed) = (Vec::new(), foldhash::HashSet::default());
    for seed in store.seeds()?.iter().filter(|seed| listed.insert(seed.origin().to_owned())) {
        let Health { last_good_at, outage_since, held_back } = store.health(seed.origin())?;
        let pages = HumanCount(store.pages_at(seed.origin())?);
        let last_good =
            last_good_at.map_or("no good run on record".into(), |time| format!("last good run {}", date(time)));
        lines.push(format!("  {}: {pages} page{}, {last_good}", seed.origin(), if pages.0 == 1 { "" } else { "s" }));
        if let Some(since) = outage_since {
            lines.push(format!("    In an outage since {}", date(since)));
            lines.extend(
                held_back.map(|found| format!("    Held back until {}: {found}", date(since + OUTAGE_SECONDS))),
            );
        }
    }
    Ok(lines)
}

/// The lines of a report on the whole store.
pub fn overview(store: &Store, max_errors: usize) -> Result<Vec<String>> {
    let mut lines = vec![format!("Pages: {} in {}", HumanCount(store.page_count()?), DecimalBytes(store.bytes()?))];
    let settings = serde_json::to_value(store.settings()?)?;
    let given = settings.as_object().into_iter().flatten().flat_map(|(name, value)| {
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        values
            .iter()
            .filter(|value| !value.is_null())
            .map(move |value| format!(" --{} {value}", name.replace('_', "-")))
    });
    lines.extend(
        Some(given.collect::<String>()).filter(|given| !given.is_empty()).map(|given| format!("Settings:{given}")),
    );
    lines.push("Seeds:".into());
    for seed in seeds(store)? {
        let category = seed.category.as_ref().map(|category| format!(" [{category}]")).unwrap_or_default();
        lines.push(format!("  {}{category}", seed.warning().unwrap_or(seed.url.to_string())));
    }
    lines.push("Sites:".into());
    lines.extend(sites(store)?);
    lines.extend(["URLs:".into(), format!("{:>11} waiting", HumanCount(store.waiting_count()?).to_string())]);
    let mut errors = 0;
    for (outcome, detail, count) in store.outcome_counts()? {
        errors += if matches!(outcome, Outcome::Failed | Outcome::Gone) { count as usize } else { 0 };
        lines.push(format!(
            "{:>11} {}",
            HumanCount(count).to_string(),
            describe(&Visit { outcome, detail, ..Visit::default() })
        ));
    }
    lines.extend((errors > 0).then(|| "Errors:".into()));
    lines.extend(store.errors(max_errors)?.iter().map(|(url, reason)| format!("  {url}: {reason}")));
    lines.extend((errors > max_errors).then(|| format!("  and {} more (see --errors)", errors - max_errors)));
    Ok(lines)
}

/// The lines that say why a URL was or was not fetched.
pub fn explain(store: &Store, text: &str) -> Result<Vec<String>> {
    let url = normalise(parse_url(text)?.url);
    let (visit, place) = (store.visit(&url)?, store.place_in_frontier(&url)?);
    let verdict = match (&visit, store.scope()?.reason_to_skip(&url)) {
        (Some(visit), _) => describe(visit),
        (None, Some(reason)) => format!("not fetched ({reason})"),
        (None, None) if place.is_some() => "waiting to be fetched".into(),
        (None, None) => "not fetched (no link that may be followed, sitemap or feed has led to it)".into(),
    };
    let mut lines = vec![format!("{url}: {verdict}")];
    let FrontierPlace { is_waiting, referrer } = place.unwrap_or_default();
    lines.extend(referrer.map(|referrer| format!("  Found on: {referrer}")));
    if let Some(visit) = visit {
        lines.push(format!("  Last looked at: {}", date(visit.checked_at)));
        let is_due = is_waiting || visit.due_at <= now();
        lines.push(format!("  Next: {}", if is_due { "the next run".into() } else { date(visit.due_at) }));
        if let Some(is_private) = store.is_private(&url)? {
            let how = if is_private { ", fetched with credentials" } else { "" };
            lines.push(format!("  Stored: as of {}{how}", date(visit.confirmed_at)));
        }
    }
    lines.extend(store.site(origin(&url))?.problem.or(pause(store, &url)?).map(|problem| format!("  Site: {problem}")));
    Ok(lines)
}
