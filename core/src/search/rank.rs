//! Scores the pages that a query's clauses match, and decides which are results and which come first.

use super::evidence::Case;
use super::filters::Filters;
use super::ranking::Ranking;
use super::score::{Factors, Scorer, raise};
use crate::bundle::postings::Posting;

/// When no more pages than this hold all the words of a query, they come first whatever their
/// score. When many do, some do so by being long, and the score is the better judge.
const FEW_COMPLETE: usize = 2;
/// A result holds at least this much of what the best page holds of the query, and more if some
/// page holds it all.
const MIN_COVERAGE: f32 = 0.2;
const MIN_COVERAGE_BESIDE_COMPLETE: f32 = 0.42;
/// With this many pages that hold an identifier or a run of Chinese, nobody wants those with pieces of it.
const MANY_COMPLETE: usize = 10;

/// A result, packed so that the best sorts first: whether it is behind the pages that hold the
/// whole query, its score, and its page to break ties.
pub(super) type Ranked = u64;
const BEHIND: u64 = 1 << 63;

pub(super) fn ranked(page: u32, score: f32) -> Ranked {
    (u64::from(!score.to_bits()) << 32 | u64::from(page)) & !BEHIND
}

/// What a page must score to come before this place. Any complete page comes before one that is behind.
pub(super) fn least_score_before(place: Ranked) -> f32 {
    if place & BEHIND == 0 { f32::from_bits(!(place >> 32) as u32 & !(1 << 31)) } else { 0.0 }
}

/// What ranking keeps of a page's factors.
#[derive(Clone, Copy, Default)]
pub(super) struct Scored {
    pub page: u32,
    pub score: f32,
    pub coverage: f32,
    pub is_complete: bool,
    pub by_glossary: bool,
}

/// Gives `visit` each page that is in any of the lists, with its posting in each.
pub(super) fn for_each_page(mut lists: Vec<&[Posting]>, mut visit: impl FnMut(u32, &[Option<&Posting>])) {
    let mut held = vec![None; lists.len()];
    // The first round holds no page, and only finds the first.
    let mut page = u32::MAX;
    loop {
        let mut next = u32::MAX;
        for index in 0..lists.len() {
            held[index] = None;
            if let [first, rest @ ..] = lists[index]
                && first.page == page
            {
                (held[index], lists[index]) = (Some(first), rest);
            }
            if let [first, ..] = lists[index]
                && first.page < next
            {
                next = first.page;
            }
        }
        if page != u32::MAX {
            visit(page, &held);
        }
        if next == u32::MAX {
            return;
        }
        page = next;
    }
}

pub(super) struct Ranks {
    pub bar: Bar,
    /// In no order.
    pub results: Vec<Ranked>,
    /// On a site with versions: the results before each group was cut to one page. Facets count these.
    pub ungrouped: Vec<Ranked>,
    /// About how many more there are, if not all were looked for.
    pub unseen: Option<f32>,
}

impl Ranks {
    pub fn new(scorer: &Scorer, filters: &Filters, pages: &[Scored]) -> Self {
        let grouped = filters.one_of_each_group(pages);
        let (shown, ungrouped) = grouped.as_deref().map_or((pages, &[][..]), |grouped| (grouped, pages));
        let bar = Bar::new(scorer, shown);
        let admitted = |pages: &[Scored]| pages.iter().filter_map(|page| bar.admit(page)).collect();
        Self { bar, results: admitted(shown), ungrouped: admitted(ungrouped), unseen: None }
    }
}

/// What it takes to be a result, which depends on the best pages.
#[derive(Clone, Copy)]
pub(super) struct Bar {
    complete: usize,
    best_coverage: f32,
    is_one_thing: bool,
    /// The coverage that a complete page needs, and that any other does.
    floor: f32,
    enough: f32,
    /// Takes the scores of the pages that are behind below those of the others.
    partial_factor: f32,
}

impl Bar {
    fn new(scorer: &Scorer, pages: &[Scored]) -> Self {
        let Case { slots, things, .. } = &scorer.case;
        let (mut complete, mut best_coverage, mut worst_complete, mut best_partial) = (0, 0.0, f32::MAX, 0.0);
        for page in pages {
            raise(&mut best_coverage, page.coverage);
            if page.is_complete {
                complete += 1;
                worst_complete = if page.score < worst_complete { page.score } else { worst_complete };
            } else {
                raise(&mut best_partial, page.score);
            }
        }
        // The longer the query, the smaller the share that any page can be expected to hold.
        let floor = (0.99 / slots.len() as f32).min(MIN_COVERAGE);
        let whole: f32 = slots.iter().filter(|slot| slot.is_needed).map(|slot| slot.weight).sum();
        let enough = if complete > 0 { whole * MIN_COVERAGE_BESIDE_COMPLETE } else { best_coverage * MIN_COVERAGE };
        let mut bar = Self {
            complete,
            best_coverage,
            is_one_thing: *things == 1,
            floor,
            enough: enough.max(floor),
            partial_factor: 1.0,
        };
        if bar.do_complete_lead() && scorer.site.ranking != Ranking::Classic && best_partial >= worst_complete {
            bar.partial_factor = 0.99 * worst_complete / best_partial;
        }
        bar
    }

    fn do_complete_lead(&self) -> bool {
        self.is_one_thing || self.complete <= FEW_COMPLETE
    }

    /// The page's place, if it is a result.
    #[inline(always)]
    pub fn admit(&self, page: &Scored) -> Option<Ranked> {
        let place = ranked(page.page, page.score);
        if page.is_complete {
            return (page.coverage >= self.floor).then_some(place);
        }
        let takes_partial = !self.is_one_thing || self.complete < MANY_COMPLETE || page.by_glossary;
        (page.coverage >= self.enough && takes_partial).then_some(if self.do_complete_lead() {
            place | BEHIND
        } else {
            place
        })
    }

    /// Whether the bar might move if there were such a page too.
    pub fn may_move_for(&self, page: &Scored) -> bool {
        let is_settled = self.complete >= if self.is_one_thing { MANY_COMPLETE } else { FEW_COMPLETE + 1 };
        (page.is_complete && !is_settled) || (self.complete == 0 && page.coverage > self.best_coverage)
    }

    pub fn partial_factor(&self, factors: &Factors) -> f32 {
        if factors.is_complete { 1.0 } else { self.partial_factor }
    }
}

/// The `count` smallest of `keys`, in order. Mostly that is ten of thousands, so it keeps the best
/// so far in a buffer that it sorts when full.
pub(super) fn smallest(keys: &[u64], count: usize) -> Vec<u64> {
    let mut best = Vec::new();
    let mut worst = u64::MAX;
    for &key in keys {
        if key <= worst {
            best.push(key);
            if best.len() / 2 > count {
                best.sort_unstable();
                worst = best[count];
                best.truncate(count);
            }
        }
    }
    best.sort_unstable();
    best.truncate(count);
    best
}
