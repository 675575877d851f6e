//! Top-k retrieval: finds and scores the pages that may be among the first hits.
//!
//! If all of a query's posting lists are short, every page in them is scored. If any is long, `pruner.rs` reads only what
//! can change the answer. Either way the next stage gets the same first hits.

mod estimate;
mod pruner;
mod rank;
mod threshold;
mod union;

pub(super) use rank::{Rank, smallest};
#[cfg(not(target_arch = "wasm32"))]
pub(super) use threshold::MANY_COMPLETE;
pub(super) use threshold::Threshold;

use super::filters::Filters;
use super::query::{Matches, Plan, Restrictions, Verdict};
use super::scoring::{QueryWeight, ScoredPage, Scorer};
use crate::bundle::late::Advanced;
use crate::error::Error;
use crate::index::Index;

/// What top-k must know of the stage that takes its pages, so that it skips none that this stage would use.
pub(super) trait Collector {
    fn filters(&self) -> &Filters<'_>;

    /// How many of the best results are shown or passed over.
    fn depth(&self) -> usize;

    /// Whether a result with any score may become a hit, as when results are sorted by a field.
    fn needs_all_results(&self) -> bool;

    /// Whether every page in scope matches, as in a search without words that lists a category.
    fn lists_all_pages(&self) -> bool;

    /// The threshold that these pages set, and the ranks of those of them that are results. The results are in scope, but
    /// may fail filters.
    fn results(&self, scorer: &Scorer, pages: &[ScoredPage]) -> (Threshold, Vec<Rank>);
}

#[derive(Default)]
pub(super) struct Candidates {
    /// Pages with their exact scores, in no order. Every page that can be a hit or change the threshold is here.
    pub scored: Vec<ScoredPage>,
    /// Pages that are results but cannot be hits, so that their exact scores were not worked out.
    pub counted: Vec<u32>,
    /// About how many more results there are, if not all were looked for.
    pub estimated_more: Option<f32>,
}

pub(super) async fn collect(
    index: &Index,
    plan: &Plan<'_>,
    restrictions: &Restrictions,
    scorer: &mut Scorer<'_>,
    collector: &impl Collector,
) -> Result<Candidates, Error> {
    if scorer.query.has_tails() || restrictions.have_tails() {
        let advanced = index.wait_for(Advanced::load).await?;
        return advanced.drive(pruner::collect(index, plan, restrictions, scorer, collector)).await;
    }
    let filters = collector.filters();
    let allows = |page| page < filters.end && restrictions.verdict(page) == Verdict::Allowed;
    let mut scored = Vec::new();
    union::for_each_page(scorer.query.posting_lists(&[]), |page, postings| {
        if allows(page) {
            scored.push(scorer.score(page, postings));
        }
    });
    if collector.lists_all_pages() {
        let listed = |page| ScoredPage { page, coverage: 1.0, is_complete: true, ..ScoredPage::default() };
        scored.extend((0..filters.end).filter(|&page| filters.is_in_scope(page) && allows(page)).map(listed));
    }
    Ok(Candidates { scored, ..Candidates::default() })
}

/// What the chunks of long lists have for the pages that have become hits, which need their postings once more for
/// their excerpts. See [`super::scoring::FromChunks`].
pub(super) async fn postings_of_hits(
    index: &Index,
    query: &QueryWeight<'_>,
    pages: &[u32],
) -> Result<Vec<Option<Matches>>, Error> {
    if !query.has_tails() {
        return Ok(Vec::new());
    }
    index
        .wait_for(|cache| Advanced::with(cache, |cache| pruner::read_chunks(&index.head, cache, query, pages, &[])))
        .await
}
