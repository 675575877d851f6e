//! The score of one page, and upper bounds for pages whose postings have not all been read.

use super::pattern::PatternFactors;
use super::proximity;
use super::weight::{Neighbours, QueryWeight};
use crate::bundle::head::{Head, Site};
use crate::bundle::long_lists::Impact;
use crate::bundle::postings::{BestField, Posting};
use crate::bundle::ranking::Ranking;
use crate::bundle::table::Entry;
use crate::bundle::{BlockCache, keys};

/// Most pages match a query in one of a few patterns, so the factors of this many are remembered.
const CACHED_PATTERNS: usize = 128;

/// What the score of one page is made of.
#[derive(Clone, Copy, Default)]
pub struct Factors {
    /// The cosine or the BM25 sum. The page's prior is in it, since the builder multiplied each posting's weight by that.
    similarity: f32,
    pub pattern: PatternFactors,
    /// From 0 to 1.
    proximity: f32,
    pagerank: f32,
}

/// What the later stages keep of a page's [`Factors`].
#[derive(Clone, Copy, Default)]
pub struct ScoredPage {
    pub page: u32,
    pub score: f32,
    /// These four are those of [`PatternFactors`].
    pub coverage: f32,
    pub is_complete: bool,
    pub by_glossary: bool,
    pub has_only_pieces: bool,
}

/// Each page's PageRank, if the search needs it.
pub struct PageRanks(Option<Entry>);

impl PageRanks {
    /// The prior is in the postings, so PageRank itself is fetched only to add it to a score or to show it.
    pub fn look_up(head: &Head, cache: &mut BlockCache, explain: bool) -> Self {
        let is_needed = explain || head.site.ranking == Ranking::Classic;
        Self(is_needed.then(|| head.appendix().get(cache, &[keys::PAGERANK])).flatten())
    }
}

#[derive(Clone, Copy, Default)]
struct CachedPattern {
    hash: u64,
    factors: PatternFactors,
}

pub struct Scorer<'a> {
    pub site: &'a Site,
    pub query: &'a QueryWeight<'a>,
    pageranks: PageRanks,
    patterns: Vec<CachedPattern>,
    /// Scratch space.
    impacts: Vec<Impact>,
}

impl<'a> Scorer<'a> {
    pub fn new(site: &'a Site, query: &'a QueryWeight<'a>, pageranks: PageRanks) -> Self {
        let patterns = vec![CachedPattern::default(); CACHED_PATTERNS];
        Self { site, query, pageranks, patterns, impacts: vec![Impact::default(); query.clauses.len()] }
    }

    /// The formula.
    ///
    /// # What a new factor must keep true
    ///
    /// On large sites `topk/pruner.rs` skips pages by the three bounds below, without reading all their postings. Its hits
    /// are right only while no page can score more than its bound. Today that holds because:
    ///
    /// 1. A better [`Impact`] never lowers a score.
    /// 2. Only a title, a heading, proximity or the classic PageRank can raise a score above its `similarity`.
    /// 3. A page that is only in the tails of long lists has no positions, and so no proximity.
    ///
    /// A factor that depends on the page alone, such as a boost, belongs in the postings' weights, as the prior does, and
    /// then every bound has it. One that is at most 1 breaks no bound. Any other must be added to [`Self::upper_bound`],
    /// [`Self::tail_bound`] and [`Self::tail_page_is_below`]. In debug builds the pruner checks each score against them.
    #[inline(always)]
    pub fn score_factors(&self, page: u32, factors: &Factors) -> ScoredPage {
        let Factors { similarity, pattern, pagerank, .. } = factors;
        let score = match self.site.ranking {
            Ranking::Classic => Ranking::classic_score(*similarity, *pagerank),
            Ranking::Cosine | Ranking::Bm25 => {
                similarity
                    * pattern.coverage_factor
                    * pattern.title_factor
                    * pattern.heading_factor
                    * self.proximity_factor(factors)
            }
        };
        let PatternFactors { coverage, is_complete, by_glossary, has_only_pieces, .. } = *pattern;
        ScoredPage { page, score, coverage, is_complete, by_glossary, has_only_pieces }
    }

    /// The most that a page can score whose postings are at best `impacts`.
    pub fn upper_bound(&mut self, page: u32, impacts: &[Impact]) -> ScoredPage {
        let factors = self.page_factors(page, impacts);
        self.score_factors(page, &factors)
    }

    /// The same for any page that is only in the tails of long lists. The result's `page` means nothing.
    pub fn tail_bound(&mut self, impacts: &[Impact]) -> ScoredPage {
        let factors = self.impact_factors(impacts);
        let bound = self.score_factors(0, &factors);
        // The classic score adds PageRank, which no impact bounds.
        if self.site.ranking == Ranking::Classic { ScoredPage { score: f32::MAX, ..bound } } else { bound }
    }

    /// A quick test that spares most pages the full formula: whether a page that is only in the tails of long lists surely
    /// scores less than `min_score`.
    #[inline(always)]
    pub fn tail_page_is_below(&self, postings: &[Option<&Posting>], min_score: f32) -> bool {
        let mut similarity = 0.0;
        #[expect(clippy::needless_range_loop, reason = "iterators are calls in a wasm that is optimised for size")]
        for index in 0..postings.len() {
            match postings[index] {
                Some(posting) if posting.best_field != BestField::Body => return false,
                Some(posting) => similarity += self.query.clauses[index].weight * posting.weight,
                None => {}
            }
        }
        similarity < min_score && self.site.ranking != Ranking::Classic
    }

    /// `postings` has the page's posting for each clause.
    pub fn score(&mut self, page: u32, postings: &[Option<&Posting>]) -> ScoredPage {
        let factors = self.factors(page, postings);
        self.score_factors(page, &factors)
    }

    pub fn factors(&mut self, page: u32, postings: &[Option<&Posting>]) -> Factors {
        let mut impacts = std::mem::take(&mut self.impacts);
        let mut heading_passage = None;
        for index in 0..postings.len() {
            impacts[index] = Impact::default();
            let Some(posting) = postings[index] else { continue };
            impacts[index] = Impact::of(posting);
            // Words whose headings lie in different passages are not in one heading. The first one's counts.
            if impacts[index].heading > 0 && *heading_passage.get_or_insert(posting.passage) != posting.passage {
                impacts[index].heading = 0;
            }
        }
        let factors = self.page_factors(page, &impacts);
        self.impacts = impacts;
        factors
    }

    /// The factors that follow from impacts alone.
    #[inline(always)]
    fn impact_factors(&mut self, impacts: &[Impact]) -> Factors {
        let (mut similarity, mut hash) = (0.0, 1u64);
        #[expect(clippy::needless_range_loop, reason = "iterators are calls in a wasm that is optimised for size")]
        for index in 0..impacts.len() {
            let Impact { weight, title, heading } = impacts[index];
            similarity += self.query.clauses[index].weight * weight;
            let pattern = u64::from(weight > 0.0) | u64::from(title) << 1 | u64::from(heading) << 9;
            hash = (hash.rotate_left(23) ^ pattern).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        }
        let cached = &mut self.patterns[(hash >> 48) as usize % CACHED_PATTERNS];
        if cached.hash != hash {
            *cached = CachedPattern { hash, factors: PatternFactors::new(self.query, &self.site.weights, impacts) };
        }
        Factors { similarity, pattern: cached.factors, proximity: 0.0, pagerank: 0.0 }
    }

    /// Adds the factors for which the page must be known.
    #[inline(always)]
    fn page_factors(&mut self, page: u32, impacts: &[Impact]) -> Factors {
        let (mut factors, query) = (self.impact_factors(impacts), self.query);
        for &Neighbours { first, second, distance } in &query.neighbours {
            if impacts[first].weight > 0.0 && impacts[second].weight > 0.0 {
                let on_page = |index: usize| query.clauses[index].matches.occurrences_on(page);
                factors.proximity +=
                    proximity::closeness(on_page(first), on_page(second), distance) / query.neighbours.len() as f32;
            }
        }
        factors.pattern.is_complete =
            factors.pattern.is_complete && (query.neighbours.is_empty() || proximity::has_whole_runs(query, page));
        if let PageRanks(Some(column)) = &self.pageranks {
            factors.pagerank = f32::from_bits(keys::read_column(column.bits(), page));
        }
        factors
    }

    #[inline(always)]
    fn proximity_factor(&self, factors: &Factors) -> f32 {
        1.0 + self.site.weights.proximity * factors.proximity
    }

    /// The factors of a score by name. `partial` is what the threshold multiplied it by.
    pub fn explain(&self, factors: &Factors, partial: f32) -> Vec<(&'static str, f32)> {
        if self.site.ranking == Ranking::Classic {
            return vec![("cosine", factors.similarity), ("pagerank", factors.pagerank)];
        }
        let prior = self.site.weights.prior(factors.pagerank, self.site.pages);
        vec![
            (if self.site.ranking == Ranking::Bm25 { "bm25" } else { "cosine" }, factors.similarity / prior),
            ("pagerank", factors.pagerank),
            ("prior", prior),
            ("coverage", factors.pattern.coverage_factor),
            ("exactTitle", factors.pattern.title_factor),
            ("exactHeading", factors.pattern.heading_factor),
            ("proximity", self.proximity_factor(factors)),
            ("partial", partial),
        ]
    }
}
