//! Finds the results of a query while reading as little of its long lists as it can.
//!
//! The fronts of those lists give some pages their exact scores, and all others a bound. Zones of
//! pages are then read in full, the most promising first, until no page that is left can change
//! the hits, the [`Bar`], or a total that must be exact. So the hits are those of scoring everything.

use super::filters::Filters;
use super::matches::{Decoder, Matches};
use super::outcome::Outcome;
use super::plan::{Plan, Restrictions};
use super::rank::{Bar, Ranked, Ranks, Scored, for_each_page, ranked, score_pages, smallest};
use super::ranking::Ranking;
use super::request::Request;
use super::score::Scorer;
use crate::bundle::long_lists::{Sight, ZONE_PAGES};
use crate::{Error, Index};

/// Totals up to this are exact.
const MAX_EXACT_TOTAL: usize = 1000;
/// How many zones the first rounds read. Each round raises what a page must score to matter.
const FIRST_ROUNDS: [usize; 2] = [12, 48];
/// Bounds the memory of a later round.
const MAX_ZONES_PER_ROUND: usize = 256;
/// With more long lists than this, bounds are too loose to spare anything.
const MAX_LONG_LISTS: usize = 8;

/// A page that a long list may hold beyond its front: at its worst and at its best.
struct Doubt {
    least: Scored,
    most: Scored,
}

struct Pruner<'a, 'b> {
    scorer: &'b mut Scorer<'a>,
    filters: &'b Filters<'b>,
    exact: Vec<Scored>,
    doubts: Vec<Doubt>,
    /// The best that a page could be which no front holds.
    unseen: Scored,
    /// For each zone, how many of its pages are in scope and still to be read.
    unread: Vec<u32>,
    /// Whether the next zones are read for their unseen pages too, and not only for their doubts.
    reads_unseen: bool,
    /// The zones whose chunks have been fetched.
    is_fetched: Vec<bool>,
    rounds: usize,
}

pub(super) async fn rank(
    index: &Index,
    request: &Request,
    plan: &Plan<'_>,
    scorer: &mut Scorer<'_>,
    filters: &Filters<'_>,
    restrictions: &Restrictions,
) -> Result<Outcome, Error> {
    let mut pruner = Pruner::new(scorer, filters, restrictions);
    loop {
        let zones = pruner.next_zones(request.offset.saturating_add(request.limit));
        if zones.is_empty() {
            break;
        }
        let (decoded, restrictions) =
            index.decode(&zones, |decoder| (pruner.decode(decoder), plan.restrictions(decoder))).await?;
        pruner.read(&zones, &decoded, &restrictions);
    }
    let outcome = Outcome::new(request, pruner.ranks(), filters, index.head.site.pages)?;
    let zones = pruner.fetched_zones(&outcome.pages);
    Ok(Outcome { decoded: index.decode(&zones, |decoder| pruner.decode(decoder)).await?, ..outcome })
}

fn zone_of(page: u32) -> usize {
    (page / ZONE_PAGES) as usize
}

impl<'a, 'b> Pruner<'a, 'b> {
    /// Scores all that the short lists and the fronts hold.
    fn new(scorer: &'b mut Scorer<'a>, filters: &'b Filters, restrictions: &Restrictions) -> Self {
        let case = scorer.case;
        let ceilings: Vec<Sight> =
            case.evidence.iter().map(|item| item.matches.rest.map_or(Sight::default(), |rest| rest.ceiling)).collect();
        let (mut exact, mut doubts, mut best) = (Vec::new(), Vec::new(), ceilings.clone());
        for_each_page(case.postings(&[]), |page, held| {
            let (is_allowed, may_be_allowed) = restrictions.allow(page);
            if !may_be_allowed || !filters.is_in_scope(page) {
                return;
            }
            let mut is_exact = is_allowed;
            for index in 0..held.len() {
                best[index] = held[index].map_or(Sight::default(), Sight::of);
                if best[index].weight <= ceilings[index].weight && ceilings[index].weight > 0.0 {
                    (best[index], is_exact) = (best[index].best(ceilings[index]), false);
                }
            }
            let least = if is_allowed { scorer.score_held(page, held) } else { Scored { page, ..Scored::default() } };
            if is_exact { exact.push(least) } else { doubts.push(Doubt { least, most: scorer.score(page, &best) }) }
        });
        let mut unseen = scorer.score(u32::MAX, &ceilings);
        // There PageRank is added, and not in the weights.
        if scorer.site.ranking == Ranking::Classic {
            unseen.score = f32::MAX;
        }
        let unread = filters.count_by_zone(scorer.site.pages);
        Self {
            scorer,
            filters,
            exact,
            doubts,
            unseen,
            is_fetched: vec![false; unread.len()],
            unread,
            reads_unseen: false,
            rounds: 0,
        }
    }

    /// The zones to read next so that the first `wanted` results are right, in order. None when done.
    fn next_zones(&mut self, wanted: usize) -> Vec<u32> {
        let bar = Bar::new(self.scorer, &self.exact);
        let passing = |page: &Scored| bar.admit(page).filter(|_| self.filters.passes(page.page));
        let results: Vec<Ranked> = self.exact.iter().filter_map(passing).collect();
        let best = smallest(&results, wanted);
        let reads_all = self.filters.is_sorted() || self.long_lists().len() > MAX_LONG_LISTS;
        let last = if best.len() < wanted || reads_all { Ranked::MAX } else { best.last().map_or(0, |&last| last) };
        let sure = self.doubts.iter().filter_map(|doubt| passing(&doubt.least)).take(MAX_EXACT_TOTAL + 1).count();
        let must_count = results.len() + sure <= MAX_EXACT_TOTAL;

        // For each zone, the best score of a page in it that matters.
        let mut hopes = vec![Ranked::MAX; self.unread.len()];
        let mut consider = |Doubt { least, most }: &Doubt, passes: bool| {
            let matters = |place| (passes && place <= last) || (must_count && bar.admit(least).is_none());
            let matters = bar.may_move_for(most) || bar.admit(most).is_some_and(matters);
            if let Some(hope) = hopes.get_mut(zone_of(most.page)).filter(|_| matters) {
                *hope = ranked(zone_of(most.page) as u32, most.score).min(*hope);
            }
            matters
        };
        for doubt in &self.doubts {
            consider(doubt, self.filters.passes(doubt.most.page));
        }
        let mut reads_unseen = false;
        for (zone, _) in (0..).zip(&self.unread).filter(|(_, unread)| **unread > 0) {
            reads_unseen |= consider(
                &Doubt { least: Scored::default(), most: Scored { page: zone * ZONE_PAGES, ..self.unseen } },
                true,
            );
        }
        hopes.retain(|&hope| hope != Ranked::MAX);
        // Later rounds go by page, as neighbouring zones share chunks and requests.
        if let Some(&count) = FIRST_ROUNDS.get(self.rounds) {
            hopes = smallest(&hopes, count);
        }
        (self.rounds, self.reads_unseen) = (self.rounds + 1, reads_unseen);
        in_order(hopes.iter().take(MAX_ZONES_PER_ROUND).map(|&hope| hope as u32))
    }

    /// What the decoder's zones have for each piece of evidence that has a long list.
    fn decode(&self, decoder: &mut Decoder) -> Vec<Option<Matches>> {
        let evidence = self.scorer.case.evidence.iter();
        evidence.map(|item| item.matches.rest.map(|_| item.clause.matches(decoder, false))).collect()
    }

    /// Scores the pages of these zones, from what [`Self::decode`] gave.
    fn read(&mut self, zones: &[u32], decoded: &[Option<Matches>], restrictions: &Restrictions) {
        let mut is_read = vec![false; self.unread.len()];
        zones.iter().for_each(|&zone| (is_read[zone as usize], self.is_fetched[zone as usize]) = (true, true));
        let is_read = |page: u32| is_read.get(zone_of(page)) == Some(&true);
        let allows = |page| is_read(page) && self.filters.is_in_scope(page) && restrictions.allow(page).0;
        if self.reads_unseen {
            zones.iter().for_each(|&zone| self.unread[zone as usize] = 0);
            self.exact.retain(|scored| !is_read(scored.page));
            score_pages(self.scorer, decoded, allows, &mut self.exact);
        } else {
            for page in self.doubts.iter().map(|doubt| doubt.most.page).filter(|&page| allows(page)) {
                self.exact.push(self.scorer.score_held(page, &self.scorer.case.held(decoded, page)));
            }
        }
        self.doubts.retain(|doubt| !is_read(doubt.most.page));
    }

    fn is_unread(&self, page: u32) -> bool {
        self.unread.get(zone_of(page)).is_some_and(|&pages| pages > 0)
    }

    /// Those of the pages' zones that have been fetched.
    fn fetched_zones(&self, pages: &[u32]) -> Vec<u32> {
        in_order(
            pages
                .iter()
                .map(|page| page / ZONE_PAGES)
                .filter(|&zone| self.is_fetched.get(zone as usize) == Some(&true)),
        )
    }

    fn ranks(&mut self) -> Ranks {
        let mut ranks = Ranks::new(self.scorer, &self.exact);
        let bar = ranks.bar;
        let mut is_exact = bar.admit(&self.unseen).is_none() || self.unread.iter().all(|&pages| pages == 0);
        for Doubt { least, most } in &self.doubts {
            match bar.admit(least) {
                // Its score is not known, but it is too low for a hit.
                Some(_) => ranks.results.push(Ranked::MAX << 32 | u64::from(least.page)),
                None => is_exact &= bar.admit(most).is_none(),
            }
        }
        Ranks { unseen: (!is_exact).then(|| self.estimate_unseen(bar)), ..ranks }
    }

    /// For each piece of evidence with a long list, its index and the share of pages that it has beyond its front.
    fn long_lists(&self) -> Vec<(usize, f32)> {
        let pages = self.scorer.site.pages as usize;
        let share = |matches: &Matches| {
            Some(matches.rest?.pages as f32 / pages.saturating_sub(matches.postings.len()).max(1) as f32)
        };
        let evidence = self.scorer.case.evidence.iter().enumerate();
        evidence.filter_map(|(index, item)| Some((index, share(&item.matches)?.min(1.0)))).collect()
    }

    /// How many results no front holds in the unread zones, if terms fall on pages independently.
    fn estimate_unseen(&mut self, bar: Bar) -> f32 {
        let long_lists = self.long_lists();
        let mut sights = vec![Sight::default(); self.scorer.case.evidence.len()];
        let mut share = 0.0;
        for holds in 1..1u32 << long_lists.len().min(MAX_LONG_LISTS) {
            let mut chance = 1.0;
            for (bit, &(index, density)) in long_lists.iter().enumerate().take(MAX_LONG_LISTS) {
                sights[index].weight = (holds >> bit & 1) as f32;
                chance *= if holds >> bit & 1 == 1 { density } else { 1.0 - density };
            }
            share += bar.admit(&self.scorer.score(u32::MAX, &sights)).map_or(0.0, |_| chance);
        }
        let seen = self.exact.iter().filter(|scored| self.is_unread(scored.page)).count() + self.doubts.len();
        share * (self.unread.iter().sum::<u32>() as usize).saturating_sub(seen) as f32
    }
}

fn in_order(zones: impl Iterator<Item = u32>) -> Vec<u32> {
    let sorted = smallest(&zones.map(u64::from).collect::<Vec<_>>(), usize::MAX);
    sorted.chunk_by(u64::eq).map(|same| same[0] as u32).collect()
}
