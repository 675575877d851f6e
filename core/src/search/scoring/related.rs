//! What related terms count for in a query.

use super::weight::{ClauseWeight, QueryWeight};
use crate::search::query::{Clause, Matches, Plan};
use crate::text::Kind;

/// How much of a word a page covers by a related term, if other pages have the word itself. In a sentence it covers nothing, as any
/// long page has such a term for most words.
const COVERS_KNOWN_WORD: f32 = 0.5;

impl<'a> QueryWeight<'a> {
    /// Gives the clauses of related terms their weights. The other clauses' weights were multiplied by `scale`, and a slot's share
    /// is its idf divided by `total`.
    pub(super) fn weigh_related(&mut self, plan: &'a Plan, scale: f32, total: f32) {
        for clause in &plan.clauses {
            let Some(related) = clause.related() else { continue };
            let (own, is_known) = (clause.slots.clone(), !related.own_pages.is_empty());
            let is_within = |other: &Clause| own.start <= other.slots.start && other.slots.end <= own.end;
            for item in self.clauses.iter_mut().filter(|item| is_within(item.clause)) {
                if std::ptr::eq(item.clause, clause) {
                    (item.weight, self.has_related) = (related.weight * scale, true);
                    if is_known {
                        item.covers = if plan.is_long() { 0.0 } else { COVERS_KNOWN_WORD };
                    }
                }
                item.weight *= related.importance;
            }
            self.slots[own.clone()].iter_mut().for_each(|slot| slot.share *= related.importance);
            if is_known || related.terms.is_empty() {
                continue;
            }
            // A word that no page has now matters. It takes its share from its terms, and no page is a complete match.
            for slot in &mut self.slots[own.clone()] {
                (slot.share, slot.is_needed) = (related.weight / total / own.len() as f32, true);
            }
            // Pages may have all characters of a Chinese word. They are incomplete only if they lack a pair that has a clause.
            let pair = plan.clauses.iter().find(|pair| pair.kind == Kind::Pair && is_within(pair));
            let unmatched = |clause| ClauseWeight {
                clause,
                weight: 0.0,
                matches: Matches::default(),
                is_piece: false,
                covers: 0.0,
            };
            self.clauses.extend(pair.map(unmatched));
        }
        let total: f32 = self.slots.iter().map(|slot| slot.share).sum();
        self.slots.iter_mut().for_each(|slot| slot.share /= total);
    }
}
