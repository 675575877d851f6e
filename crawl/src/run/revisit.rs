//! When to look at a URL again.

const HOUR: u64 = 3600;
/// Less than a day, so that a nightly run finds yesterday's pages due.
const NIGHTLY: u64 = 20 * HOUR;
const LONGEST: u64 = 14 * 24 * HOUR;

/// What a visit showed.
pub struct News {
    pub has_changed: bool,
    pub has_new_links: bool,
    /// A seed, a sitemap or a feed: where new pages show first.
    pub is_entrance: bool,
}

/// The seconds until the next visit, after one that was planned for `last` seconds and came after `waited`.
pub fn interval(last: Option<u64>, waited: u64, news: &News) -> u64 {
    let next = match last {
        None if news.has_new_links => NIGHTLY / 2,
        None => NIGHTLY,
        Some(last) if news.has_new_links => (last / 4).min(NIGHTLY),
        Some(last) if news.has_changed => last / 2,
        // A visit before its time proves no longer calm than was expected.
        Some(last) => last.max(waited.min(last) * 3 / 2),
    };
    next.clamp(HOUR, if news.is_entrance { NIGHTLY } else { LONGEST })
}
