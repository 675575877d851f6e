//! The factors of a hit's score, for the option `explain`.

use super::{PendingHit, rounded};
use crate::bundle::head::Head;
use crate::bundle::late::{Advanced, Filtering};
use crate::bundle::table::Entry;
use crate::bundle::{BlockCache, keys};
use crate::search::results::{Hit, Map};
use crate::search::scoring::Scorer;
use crate::search::topk::Threshold;

pub struct Explainer {
    modules: (Advanced, Filtering),
    boosts: Option<Entry>,
}

impl Explainer {
    pub fn look_up(head: &Head, cache: &mut BlockCache) -> Option<Self> {
        let boosts = head.appendix().get(cache, &[keys::BOOST]);
        Some(Self { modules: Advanced::load(cache).zip(Filtering::load(cache))?, boosts })
    }

    /// Adds the scorer's factors to a hit, and then what the owner has done to its page.
    pub fn explain(&self, hit: &mut Hit, pending: &PendingHit, scorer: &Scorer, threshold: &Threshold, pinned: &[u32]) {
        let explain = || {
            let PendingHit { page, factors, .. } = pending;
            let mut named = scorer.explain(factors, threshold.partial_factor(factors));
            let column = self.boosts.as_ref().map_or(&[][..], Entry::bits);
            let boost = f32::from_bits(keys::read_sparse_column(column, *page, scorer.site.pages));
            if boost > 0.0 {
                // The builder multiplied it into the postings, and so into the first factor.
                named[0].1 /= boost;
                named.push(("boost", boost));
            }
            named.extend(pinned.contains(page).then_some(("pinned", 1.0)));
            hit.explain = Some(Map(named.iter().map(|&(name, value)| (name.into(), rounded(value))).collect()));
        };
        self.modules.0.run(|| self.modules.1.run(explain))
    }
}
