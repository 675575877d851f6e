//! Dynamic pruning: finds the hits of a query while reading as little of its [long lists](crate::bundle::long_lists) as it
//! can. It follows Fagin's threshold algorithm, with champion lists as the best-first part of each list.
//!
//! The short lists and the champion lists put each page in one of three classes:
//!
//! - *Exact*: no tail can add to its score.
//! - *Bounded*: it is in one of those lists, but may be in a tail too. Its score has a lower and an upper bound.
//! - *Tail-only*: it is in none of them. All such pages share one upper bound, from the tails' max impacts.
//!
//! Each round fetches chunks that make more pages exact. It ends when no page that is left can change the hits, the
//! [threshold](super::Threshold), or a total that must be exact. The hits are then those of scoring every page, provided that the bounds
//! hold: see [`Scorer::score_factors`] for what that asks of the formula.

use super::rank::{Rank, smallest};
use super::union::for_each_page;
use super::{Candidates, Collector, estimate};
use crate::bundle::BlockCache;
use crate::bundle::head::Head;
use crate::bundle::long_lists::{BUCKET_PAGES, Impact};
use crate::bundle::postings::Posting;
use crate::bundle::ranking::Ranking;
use crate::error::Error;
use crate::index::Index;
use crate::search::query::{Decoder, Matches, Plan, Restrictions, Verdict};
use crate::search::scoring::{ClauseWeight, FromChunks, QueryWeight, ScoredPage, Scorer};

/// Totals up to this are exact.
const MAX_EXACT_TOTAL: usize = 1000;
/// How many bounded pages the first rounds look up, the most promising first. Their exact scores raise what any other page
/// must score to be a hit, so later rounds have less to read.
const FIRST_ROUNDS: [usize; 2] = [20, 80];
/// Counting starts with this many buckets, which mostly have more results than must be counted.
const FIRST_COUNTED_BUCKETS: usize = 12;
/// Limits the memory of a round.
const MAX_BUCKETS_PER_ROUND: usize = 256;

pub(super) async fn collect(
    index: &Index,
    plan: &Plan<'_>,
    restrictions: &Restrictions,
    scorer: &mut Scorer<'_>,
    collector: &impl Collector,
) -> Result<Candidates, Error> {
    let (head, query) = (&index.head, scorer.query);
    let mut pruner = Pruner::new(scorer, collector, restrictions);
    while let Some(round) = pruner.next_round() {
        let buckets = &buckets_of(round.pages.iter().copied(), &round.buckets);
        let read = |cache: &mut BlockCache| {
            let from_chunks = read_chunks(head, cache, query, &round.pages, &round.buckets);
            (from_chunks, plan.restrictions(&mut Decoder { head, cache, buckets }))
        };
        let (from_chunks, restrictions) = index.read(read).await?;
        pruner.finish_round(&round, &from_chunks, &restrictions);
    }
    Ok(pruner.candidates())
}

/// What to read next.
struct Round {
    /// Bounded pages to make exact.
    pages: Vec<u32>,
    /// Buckets to go through for their tail-only pages.
    buckets: Vec<u32>,
    /// If those pages need not be counted: the score below which they cannot be hits.
    min_score: Option<f32>,
}

/// The buckets of `pages` and the buckets `others`, in order, each once.
fn buckets_of(pages: impl Iterator<Item = u32>, others: &[u32]) -> Vec<u32> {
    let mut buckets: Vec<u32> = pages.map(|page| page / BUCKET_PAGES).chain(others.iter().copied()).collect();
    buckets.sort_unstable();
    buckets.dedup();
    buckets
}

/// Whether a clause's tail may have a stronger posting for a page than the one that is known, if any is.
#[inline(always)]
fn may_be_in_tail(item: &ClauseWeight, known: Option<&Posting>) -> bool {
    item.matches.tail.is_some_and(|tail| known.is_none_or(|known| known.weight <= tail.max_impact.weight))
}

/// Reads each long list for those of `pages` that may be in its tail, and for all of `buckets`.
pub(super) fn read_chunks(
    head: &Head,
    cache: &mut BlockCache,
    query: &QueryWeight,
    pages: &[u32],
    buckets: &[u32],
) -> Vec<Option<Matches>> {
    let read = |item: &ClauseWeight| {
        item.matches.tail?;
        let pages = pages.iter().copied().filter(|&page| may_be_in_tail(item, item.matches.on(page)));
        let buckets = &buckets_of(pages, buckets);
        (!buckets.is_empty()).then(|| item.clause.matches(&mut Decoder { head, cache, buckets }, false))
    };
    query.clauses.iter().map(read).collect()
}

/// A bounded page, as it is if no tail has it, and as it is if each has it with its max impact.
struct Bounds {
    lower: ScoredPage,
    upper: ScoredPage,
}

struct Bucket {
    progress: Progress,
    pages_in_scope: u32,
}

/// What is known of a bucket's tail-only pages.
#[derive(Clone, Copy, PartialEq)]
enum Progress {
    Unread,
    /// Those that can be hits are exact.
    BestKnown,
    AllKnown,
}

struct Pruner<'a, 'b, C> {
    scorer: &'b mut Scorer<'a>,
    collector: &'b C,
    exact: Vec<ScoredPage>,
    /// In the order of their pages.
    bounded: Vec<Bounds>,
    /// The upper bound of every tail-only page.
    tail_bound: ScoredPage,
    buckets: Vec<Bucket>,
    rounds: usize,
    /// For the estimate: how many pages the rounds put to the phrases and exclusions, and how many of them passed.
    checked: u32,
    allowed: u32,
}

impl<'a, 'b, C: Collector> Pruner<'a, 'b, C> {
    /// Scores or bounds every page of the short lists and the champion lists.
    fn new(scorer: &'b mut Scorer<'a>, collector: &'b C, restrictions: &Restrictions) -> Self {
        let (query, filters) = (scorer.query, collector.filters());
        let max_impact = |item: &ClauseWeight| item.matches.tail.map_or(Impact::default(), |tail| tail.max_impact);
        let max_impacts: Vec<Impact> = query.clauses.iter().map(max_impact).collect();
        let (mut exact, mut bounded, mut at_best) = (Vec::new(), Vec::new(), max_impacts.clone());
        for_each_page(query.posting_lists(&[]), |page, postings| {
            let verdict = restrictions.verdict(page);
            if verdict == Verdict::Forbidden || page >= filters.end {
                return;
            }
            let is_allowed = verdict == Verdict::Allowed;
            let mut is_exact = is_allowed;
            for index in 0..postings.len() {
                at_best[index] = postings[index].map_or(Impact::default(), Impact::of);
                if may_be_in_tail(&query.clauses[index], postings[index]) {
                    (at_best[index], is_exact) = (at_best[index].max(max_impacts[index]), false);
                }
            }
            // A page that may yet be forbidden is at worst no match at all.
            let lower =
                if is_allowed { scorer.score(page, postings) } else { ScoredPage { page, ..ScoredPage::default() } };
            if is_exact {
                exact.push(lower);
            } else {
                bounded.push(Bounds { lower, upper: scorer.upper_bound(page, &at_best) });
            }
        });
        let tail_bound = scorer.tail_bound(&max_impacts);
        let bucket = |pages_in_scope| Bucket { progress: Progress::Unread, pages_in_scope };
        let buckets = filters.count_by_bucket().into_iter().map(bucket).collect();
        Self { scorer, collector, exact, bounded, tail_bound, buckets, rounds: 0, checked: 0, allowed: 0 }
    }

    /// What must still be read, if anything.
    fn next_round(&mut self) -> Option<Round> {
        let (filters, depth) = (self.collector.filters(), self.collector.depth());
        let (threshold, mut results) = self.collector.results(self.scorer, &self.exact);
        results.retain(|rank| filters.passes(rank.page()));
        let best = smallest(&results, depth);
        let needs_all =
            best.len() < depth || self.collector.needs_all_results() || !estimate::is_possible(self.scorer.query);
        let last_hit = if needs_all { Rank::LAST } else { best.last().map_or(Rank::FIRST, |&last| last) };
        let may_be_hit = |upper: &ScoredPage| threshold.admit(upper).is_some_and(|rank| rank <= last_hit);

        let is_sure_result =
            |Bounds { lower, .. }: &&Bounds| threshold.admit(lower).is_some() && filters.passes(lower.page);
        let sure_results = results.len() + self.bounded.iter().filter(is_sure_result).take(MAX_EXACT_TOTAL + 1).count();
        // Whether a page in scope must be read even if it cannot be a hit, as the total is to be exact.
        let must_be_counted = |lower: &ScoredPage, upper: &ScoredPage| {
            sure_results <= MAX_EXACT_TOTAL && threshold.admit(upper).is_some() && threshold.admit(lower).is_none()
        };

        let matters = |Bounds { lower, upper }: &&Bounds| {
            threshold.may_change_for(upper)
                || (must_be_counted(lower, upper) && filters.is_in_scope(upper.page))
                || (may_be_hit(upper) && filters.passes(upper.page))
        };
        let mut pages: Vec<Rank> = self.bounded.iter().filter(matters).map(|bounds| Rank::new(&bounds.upper)).collect();
        let tails_may_change_threshold = threshold.may_change_for(&self.tail_bound);
        let counts_tails = tails_may_change_threshold
            || must_be_counted(&ScoredPage::default(), &self.tail_bound)
            || (needs_all && may_be_hit(&self.tail_bound));
        let is_wanted = |&bucket: &u32| match self.buckets[bucket as usize].progress {
            Progress::Unread if self.buckets[bucket as usize].pages_in_scope == 0 => tails_may_change_threshold,
            // Ties go to the lower page, so of all its pages the first has the best chance.
            Progress::Unread => {
                counts_tails || may_be_hit(&ScoredPage { page: bucket * BUCKET_PAGES, ..self.tail_bound })
            }
            Progress::BestKnown => counts_tails,
            Progress::AllKnown => false,
        };
        let mut buckets: Vec<u32> = (0..self.buckets.len() as u32).filter(is_wanted).collect();

        // Pages below the last hit's score are skipped for good. While the threshold may change, the last hit may be
        // dropped or demoted, and that score would have been too high. So buckets wait until it is settled.
        if !counts_tails && self.bounded.iter().any(|bounds| threshold.may_change_for(&bounds.upper)) {
            buckets.clear();
        }
        let is_first_count = counts_tails && self.rounds <= FIRST_ROUNDS.len();
        buckets.truncate(if is_first_count { FIRST_COUNTED_BUCKETS } else { MAX_BUCKETS_PER_ROUND });
        if let Some(&count) = FIRST_ROUNDS.get(self.rounds).filter(|_| !pages.is_empty()) {
            (pages, buckets) = (smallest(&pages, count), Vec::new());
        } else {
            // From here on pages are read in the order of their numbers, as neighbours share chunks and requests.
            let of_pages = || buckets_of(pages.iter().map(|rank| rank.page()), &[]);
            let last_bucket = buckets.last().copied().or_else(|| of_pages().get(MAX_BUCKETS_PER_ROUND).copied());
            pages.retain(|rank| last_bucket.is_none_or(|last| rank.page() / BUCKET_PAGES <= last));
        }
        self.rounds += 1;
        let pages: Vec<u32> = pages.iter().map(|rank| rank.page()).collect();
        // The classic score has no quick test, so its pages may as well be counted.
        let min_score =
            (!counts_tails && self.scorer.site.ranking != Ranking::Classic).then(|| last_hit.score_to_beat());
        (pages.len() + buckets.len() > 0).then_some(Round { pages, buckets, min_score })
    }

    /// Makes the round's pages exact, and the tail-only pages of its buckets.
    fn finish_round(&mut self, round: &Round, from_chunks: &FromChunks, restrictions: &Restrictions) {
        let Self { scorer, collector, exact, bounded, tail_bound, buckets, checked, allowed, .. } = self;
        let (query, filters) = (scorer.query, collector.filters());
        let mut is_in_round = vec![false; buckets.len()];
        for &bucket in &round.buckets {
            is_in_round[bucket as usize] = true;
            buckets[bucket as usize].progress =
                if round.min_score.is_some() { Progress::BestKnown } else { Progress::AllKnown };
        }
        let is_in_buckets = |page: u32| is_in_round.get((page / BUCKET_PAGES) as usize) == Some(&true);
        // A bucket that is counted is scored afresh, all of it.
        let is_rescored = |page: u32| round.min_score.is_none() && is_in_buckets(page);
        // No `bool` here is both counted and branched on: Rust 1.95 and 1.96 miscompile that when they optimise.
        let mut allows = |page: u32| {
            *checked += 1;
            if restrictions.verdict(page) != Verdict::Allowed {
                return false;
            }
            *allowed += 1;
            true
        };

        exact.retain(|scored| !is_rescored(scored.page));
        let mut pages = round.pages.clone();
        pages.sort_unstable();
        let mut pages = pages.into_iter().peekable();
        bounded.retain(|Bounds { upper, .. }| {
            let (page, is_looked_up) = (upper.page, pages.next_if_eq(&upper.page).is_some());
            if is_looked_up && !is_rescored(page) && allows(page) {
                let scored = scorer.score(page, &query.postings_of(from_chunks, page));
                debug_assert!(scored.score <= upper.score, "a score is above `Scorer::upper_bound`");
                exact.push(scored);
            }
            !is_looked_up && !is_rescored(page)
        });
        if round.buckets.is_empty() {
            return;
        }
        let is_tail_only = |page| query.clauses.iter().all(|item| item.matches.on(page).is_none());
        for_each_page(query.posting_lists(from_chunks), |page, postings| {
            debug_assert!(
                !is_tail_only(page) || obeys_tail_bounds(scorer, tail_bound, page, postings),
                "a score is above `Scorer::tail_bound`, or `Scorer::tail_page_is_below` is wrong"
            );
            let is_too_low = round.min_score.is_some_and(|min_score| scorer.tail_page_is_below(postings, min_score));
            if is_too_low || !is_in_buckets(page) || page >= filters.end {
                return;
            }
            let scored = scorer.score(page, postings);
            if round.min_score.is_none_or(|min_score| scored.score >= min_score && is_tail_only(page)) && allows(page) {
                exact.push(scored);
            }
        });
    }

    /// The exact pages, and what is known or can be estimated of the others.
    fn candidates(self) -> Candidates {
        let (threshold, _) = self.collector.results(self.scorer, &self.exact);
        let is_open = |bucket: &Bucket| bucket.progress != Progress::AllKnown;
        let open_pages: u32 =
            self.buckets.iter().filter(|bucket| is_open(bucket)).map(|bucket| bucket.pages_in_scope).sum();
        let is_in_open =
            |scored: &&ScoredPage| self.buckets.get((scored.page / BUCKET_PAGES) as usize).is_some_and(is_open);
        let is_in_scope = |page: &ScoredPage| self.collector.filters().is_in_scope(page.page);
        let bounded = self.bounded.iter().filter(|bounds| is_in_scope(&bounds.lower));
        let known_pages =
            self.exact.iter().filter(is_in_open).filter(|page| is_in_scope(page)).count() + bounded.clone().count();

        let mut counted = Vec::new();
        // Bounded pages that are results if a tail has them, and those that are if the phrases and exclusions allow them.
        let (mut need_a_tail, mut need_a_verdict) = (0, 0);
        for Bounds { lower, upper } in bounded {
            match (threshold.admit(lower), threshold.admit(upper)) {
                (Some(_), _) => counted.push(lower.page),
                (None, Some(_)) if lower.score == 0.0 => need_a_verdict += 1,
                (None, Some(_)) => need_a_tail += 1,
                (None, None) => {}
            }
        }
        let has_more =
            need_a_tail + need_a_verdict > 0 || (open_pages > 0 && threshold.admit(&self.tail_bound).is_some());
        let estimated_more = has_more.then(|| {
            let chances = estimate::chances(self.scorer, &threshold);
            let tail_only = chances.of_result * (open_pages as usize).saturating_sub(known_pages) as f32;
            let allowed_share = (self.allowed + 1) as f32 / (self.checked + 1) as f32;
            (tail_only + chances.of_any_tail * need_a_tail as f32 + need_a_verdict as f32) * allowed_share
        });
        Candidates { scored: self.exact, counted, estimated_more }
    }
}

fn obeys_tail_bounds(scorer: &mut Scorer, bound: &ScoredPage, page: u32, postings: &[Option<&Posting>]) -> bool {
    let score = scorer.score(page, postings).score;
    score <= bound.score && !scorer.tail_page_is_below(postings, score)
}
