//! When to look at a URL again. The interval adapts to the page: it shrinks when the page has changed, and else grows.

const HOUR: u64 = 3600;
/// Less than a day, so that a nightly run finds yesterday's pages due.
const NIGHTLY: u64 = 20 * HOUR;
const LONGEST: u64 = 14 * 24 * HOUR;

/// What a visit showed.
pub struct Observation {
    pub has_changed: bool,
    pub has_new_links: bool,
    /// A seed, a sitemap or a feed: where new pages show first.
    pub is_entry_point: bool,
}

/// The seconds until the next visit, after one that was planned for `last` seconds and came after `waited`.
pub fn interval(last: Option<u64>, waited: u64, observed: &Observation) -> u64 {
    let next = match last {
        None if observed.has_new_links => NIGHTLY / 2,
        None => NIGHTLY,
        Some(last) if observed.has_new_links => (last / 4).min(NIGHTLY),
        Some(last) if observed.has_changed => last / 2,
        // The interval grows from the time that has really passed, so an early visit does not lengthen it unduly.
        Some(last) => last.max(waited.min(last) * 3 / 2),
    };
    next.clamp(HOUR, if observed.is_entry_point { NIGHTLY } else { LONGEST })
}
