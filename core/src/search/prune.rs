//! Finds the results of a query while reading as little of its long lists as it can.
//!
//! The fronts of those lists give some pages their exact scores, and all others a bound. Round by
//! round, the most promising pages are looked up in the chunks, until no page that is left can change
//! the hits, the [`Bar`], or a total that must be exact. So the hits are those of scoring everything.

use super::estimate;
use super::evidence::Evidence;
use super::filters::Filters;
use super::matches::{Decoder, Matches};
use super::outcome::Outcome;
use super::plan::{Plan, Restrictions};
use super::rank::{Ranked, Ranks, Scored, for_each_page, least_score_before, ranked, smallest};
use super::ranking::Ranking;
use super::request::Request;
use super::score::Scorer;
use crate::bundle::long_lists::{Sight, ZONE_PAGES};
use crate::bundle::postings::{Place, Posting};
use crate::{Error, Index};

/// Totals up to this are exact.
const MAX_EXACT_TOTAL: usize = 1000;
/// How many pages the first rounds look up. Each round raises what a page must score to matter.
const FIRST_ROUNDS: [usize; 2] = [20, 80];
/// So many zones mostly have more results than must be counted.
const FIRST_COUNTED_ZONES: usize = 12;
/// Bounds the memory of a round.
const MAX_ZONES_PER_ROUND: usize = 256;

pub(super) async fn rank(
    index: &Index,
    request: &Request,
    plan: &Plan<'_>,
    scorer: &mut Scorer<'_>,
    filters: &Filters<'_>,
    restrictions: &Restrictions,
) -> Result<Outcome, Error> {
    let evidence = &scorer.case.evidence;
    let mut pruner = Pruner::new(scorer, filters, restrictions);
    while let Some(round) = pruner.next_round(request.offset.saturating_add(request.limit)) {
        let zones = zones_of(round.pages.iter().copied(), &round.zones);
        let decode = |decoder: &mut Decoder| (decode(decoder, evidence, &round), plan.restrictions(decoder));
        let (decoded, restrictions) = index.decode(&zones, decode).await?;
        pruner.read(&round, &decoded, &restrictions);
    }
    let outcome = Outcome::new(request, pruner.ranks(), filters)?;
    let hits = Round { pages: outcome.pages.clone(), zones: Vec::new(), floor: None };
    Ok(Outcome { decoded: index.decode(&[], |decoder| decode(decoder, evidence, &hits)).await?, ..outcome })
}

/// What to read next.
struct Round {
    /// Doubtful pages to look up.
    pages: Vec<u32>,
    /// Zones to go through, for the pages that no front holds.
    zones: Vec<u32>,
    /// If those need not be counted: the score below which they do not matter.
    floor: Option<f32>,
}

/// The zones of `pages` and `others`, in order.
fn zones_of(pages: impl Iterator<Item = u32>, others: &[u32]) -> Vec<u32> {
    let zones: Vec<u64> = pages.map(|page| page / ZONE_PAGES).chain(others.iter().copied()).map(u64::from).collect();
    smallest(&zones, usize::MAX).chunk_by(u64::eq).map(|same| same[0] as u32).collect()
}

/// Whether a long list may have more for a page than the front has in `posting`.
#[inline(always)]
fn is_in_doubt(item: &Evidence, posting: Option<&Posting>) -> bool {
    item.matches.rest.is_some_and(|rest| posting.is_none_or(|posting| posting.weight <= rest.ceiling.weight))
}

/// For each piece of evidence, what the round needs of its long lists.
fn decode(decoder: &mut Decoder, evidence: &[Evidence], round: &Round) -> Vec<Option<Matches>> {
    let of = |item: &Evidence| {
        item.matches.rest?;
        let pages = round.pages.iter().copied().filter(|&page| is_in_doubt(item, item.matches.on(page)));
        let zones = &zones_of(pages, &round.zones);
        let decoder = &mut Decoder { head: decoder.head, cache: decoder.cache, zones };
        (!zones.is_empty()).then(|| item.clause.matches(decoder, false))
    };
    evidence.iter().map(of).collect()
}

/// A page that a long list may hold beyond its front: at its worst and at its best.
struct Doubt {
    least: Scored,
    most: Scored,
}

#[derive(Clone, Copy, PartialEq)]
enum Zone {
    Unread,
    /// Its best pages are known.
    Skimmed,
    Counted,
}

struct Pruner<'a, 'b> {
    scorer: &'b mut Scorer<'a>,
    filters: &'b Filters<'b>,
    exact: Vec<Scored>,
    /// In the order of their pages.
    doubts: Vec<Doubt>,
    /// The best that a page could be which no front holds.
    unseen: Scored,
    /// Each with how many of its pages are in scope.
    zones: Vec<(Zone, u32)>,
    rounds: usize,
    /// How many pages were read, and how many of them the phrases and exclusions let through.
    tried: [u32; 2],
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
                if is_in_doubt(&case.evidence[index], held[index]) {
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
        let zone = |pages| (if pages > 0 { Zone::Unread } else { Zone::Counted }, pages);
        let zones = filters.count_by_zone().into_iter().map(zone).collect();
        Self { scorer, filters, exact, doubts, unseen, zones, rounds: 0, tried: [0; 2] }
    }

    /// What to read so that the first `wanted` results are right, if anything.
    fn next_round(&mut self, wanted: usize) -> Option<Round> {
        let Ranks { bar, mut results, .. } = Ranks::new(self.scorer, self.filters, &self.exact);
        let passing = |page: &Scored| bar.admit(page).filter(|_| self.filters.passes(page.page));
        results.retain(|&result| self.filters.passes(result as u32));
        let best = smallest(&results, wanted);
        let reads_all =
            best.len() < wanted || self.filters.needs_all_results() || !estimate::is_possible(self.scorer.case);
        let last = if reads_all { Ranked::MAX } else { best.last().map_or(0, |&last| last) };
        let sure = self.doubts.iter().filter_map(|doubt| passing(&doubt.least)).take(MAX_EXACT_TOTAL + 1).count();
        let must_count = results.len() + sure <= MAX_EXACT_TOTAL;
        let counts = |least: &Scored, most: &Scored| {
            bar.may_move_for(most) || (must_count && bar.admit(most).is_some() && bar.admit(least).is_none())
        };
        let may_be_hit = |most: &Scored| bar.admit(most).is_some_and(|place| place <= last);

        let matters = |Doubt { least, most }: &&Doubt| {
            counts(least, most) || (may_be_hit(most) && self.filters.passes(most.page))
        };
        let mut hopes: Vec<Ranked> =
            self.doubts.iter().filter(matters).map(|doubt| ranked(doubt.most.page, doubt.most.score)).collect();
        let counts_unseen = counts(&Scored::default(), &self.unseen) || (reads_all && may_be_hit(&self.unseen));
        let is_wanted = |&zone: &u32| match self.zones[zone as usize].0 {
            Zone::Unread => counts_unseen || may_be_hit(&Scored { page: zone * ZONE_PAGES, ..self.unseen }),
            Zone::Skimmed => counts_unseen,
            Zone::Counted => false,
        };
        let mut zones: Vec<u32> = (0..self.zones.len() as u32).filter(is_wanted).collect();

        // A floor holds only once the bar has stopped moving.
        if !counts_unseen && self.doubts.iter().any(|doubt| bar.may_move_for(&doubt.most)) {
            zones.clear();
        }
        let is_first_count = counts_unseen && self.rounds <= FIRST_ROUNDS.len();
        zones.truncate(if is_first_count { FIRST_COUNTED_ZONES } else { MAX_ZONES_PER_ROUND });
        if let Some(&count) = FIRST_ROUNDS.get(self.rounds).filter(|_| !hopes.is_empty()) {
            (hopes, zones) = (smallest(&hopes, count), Vec::new());
        } else {
            // By page from here on, as neighbours share chunks and requests.
            let zones_of_hopes = || zones_of(hopes.iter().map(|&hope| hope as u32), &[]);
            let last_zone = zones.last().copied().or_else(|| zones_of_hopes().get(MAX_ZONES_PER_ROUND).copied());
            hopes.retain(|&hope| last_zone.is_none_or(|last| hope as u32 / ZONE_PAGES <= last));
        }
        self.rounds += 1;
        let pages: Vec<u32> = hopes.iter().map(|&hope| hope as u32).collect();
        // The quick test of a floor knows nothing of an added PageRank.
        let floor = (!counts_unseen && self.scorer.site.ranking != Ranking::Classic).then(|| least_score_before(last));
        (pages.len() + zones.len() > 0).then_some(Round { pages, zones, floor })
    }

    fn read(&mut self, round: &Round, decoded: &[Option<Matches>], restrictions: &Restrictions) {
        let Self { scorer, filters, exact, doubts, zones, tried, .. } = self;
        let case = scorer.case;
        let mut is_in_round = vec![false; zones.len()];
        for &zone in &round.zones {
            is_in_round[zone as usize] = true;
            zones[zone as usize].0 = if round.floor.is_some() { Zone::Skimmed } else { Zone::Counted };
        }
        let is_in_zones = |page: u32| is_in_round.get((page / ZONE_PAGES) as usize) == Some(&true);
        let is_counted = |page: u32| round.floor.is_none() && is_in_zones(page);
        let mut allows = |page: u32| {
            let is_allowed = restrictions.allow(page).0;
            *tried = [tried[0] + 1, tried[1] + u32::from(is_allowed)];
            is_allowed
        };

        exact.retain(|scored| !is_counted(scored.page));
        let pages = smallest(&round.pages.iter().map(|&page| page.into()).collect::<Vec<_>>(), usize::MAX);
        let mut pages = pages.iter().map(|&page| page as u32).peekable();
        doubts.retain(|&Doubt { most: Scored { page, .. }, .. }| {
            let is_looked_up = pages.next_if_eq(&page).is_some();
            if is_looked_up && !is_counted(page) && allows(page) {
                exact.push(scorer.score_held(page, &case.held(decoded, page)));
            }
            !is_looked_up && !is_counted(page)
        });
        if round.zones.is_empty() {
            return;
        }
        for_each_page(case.postings(decoded), |page, held| {
            if round.floor.is_some_and(|floor| is_below(&case.evidence, held, floor))
                || !is_in_zones(page)
                || !filters.is_in_scope(page)
            {
                return;
            }
            let scored = scorer.score_held(page, held);
            let is_unseen = || case.evidence.iter().all(|item| item.matches.on(page).is_none());
            if round.floor.is_none_or(|floor| scored.score >= floor && is_unseen()) && allows(page) {
                exact.push(scored);
            }
        });
    }

    fn ranks(&mut self) -> Ranks {
        let mut ranks = Ranks::new(self.scorer, self.filters, &self.exact);
        let bar = ranks.bar;
        let is_open =
            |page: u32| self.zones.get((page / ZONE_PAGES) as usize).is_some_and(|zone| zone.0 != Zone::Counted);
        let open: u32 = self.zones.iter().filter(|zone| zone.0 != Zone::Counted).map(|zone| zone.1).sum();
        let seen = self.exact.iter().filter(|scored| is_open(scored.page)).count() + self.doubts.len();
        // By their words, and by the phrases and exclusions.
        let mut undecided = [0; 2];
        for Doubt { least, most } in &self.doubts {
            match bar.admit(least) {
                // Its score is not known, but it is too low for a hit.
                Some(_) => ranks.results.push(Ranked::MAX << 32 | u64::from(least.page)),
                None => undecided[usize::from(least.score == 0.0)] += usize::from(bar.admit(most).is_some()),
            }
        }
        if undecided != [0; 2] || (open > 0 && bar.admit(&self.unseen).is_some()) {
            let (of_unseen, of_undecided) = estimate::share_of_results(self.scorer, bar);
            let unseen = of_unseen * (open as usize).saturating_sub(seen) as f32;
            let allowed = (self.tried[1] + 1) as f32 / (self.tried[0] + 1) as f32;
            ranks.unseen = Some((unseen + of_undecided * undecided[0] as f32 + undecided[1] as f32) * allowed);
        }
        ranks
    }
}

/// A quick test for most pages. One that no front holds gains only from titles and headings.
#[inline(always)]
fn is_below(evidence: &[Evidence], held: &[Option<&Posting>], floor: f32) -> bool {
    let mut similarity = 0.0;
    for index in 0..held.len() {
        match held[index] {
            Some(posting) if posting.place != Place::Body => return false,
            Some(posting) => similarity += evidence[index].importance * posting.weight,
            None => {}
        }
    }
    similarity < floor
}
