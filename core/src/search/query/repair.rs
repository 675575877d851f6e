//! What is done about words that no page has: they are corrected, or parted in two, or reported as missing.

use super::plan::Plan;
use super::syntax::Query;
use super::{correction, missing, parted};
use crate::bundle::late::{Advanced, Chinese, Corrections};
use crate::error::Error;
use crate::index::Index;
use crate::text::Kind;

#[derive(Default)]
pub struct Repairs {
    /// The query that is searched instead of the one given.
    pub correction: Option<String>,
    /// The words that no page has even then.
    pub missing: Vec<String>,
}

/// Replaces the plan if the query is corrected, and adds clauses to it for the words that can be parted.
pub async fn repair<'a>(index: &'a Index, query: &Query, plan: &mut Plan<'a>) -> Result<Repairs, Error> {
    // The site's own words cannot mend a query in another language.
    if let Some(missing) = plan.untranslated.take() {
        return Ok(Repairs { correction: None, missing });
    }
    // A pinned query is spelled as the owner expects, whether or not a page has its words.
    if !plan.pinned.is_empty() || !has_suspect(query, plan) {
        return Ok(Repairs::default());
    }
    let head = &index.head;
    let (advanced, corrections) = index
        .wait_for(|cache| {
            // All at once, in one round trip.
            if head.site.has_chinese {
                Chinese::load(cache);
            }
            Advanced::load(cache).zip(Corrections::load(cache))
        })
        .await?;
    let repair = async {
        let correction = index.read(|cache| correction::correct(cache, query, plan)).await?;
        let mut corrected = None;
        if let Some(text) = &correction {
            let (query, new_plan) = index.read(|cache| Plan::read(head, cache, text, plan.must_widen)).await?;
            #[cfg(not(target_arch = "wasm32"))]
            let new_plan = new_plan.counting_as(plan);
            (corrected, *plan) = (Some(query), new_plan);
        }
        let parted = index.read(|cache| parted::clauses(cache, plan)).await?;
        plan.clauses.extend(parted);
        Ok(Repairs { correction, missing: missing::words(&corrected.as_ref().unwrap_or(query).text, plan) })
    };
    advanced.drive(corrections.drive(repair)).await
}

/// A quick test that most queries pass, and so never load the code above.
fn has_suspect(query: &Query, plan: &Plan) -> bool {
    // In the wrong layout, some Russian letters are signs.
    has_unknown_word(plan)
        || plan.head.site.has_cyrillic && query.text.bytes().any(|byte| correction::LETTER_KEYS.contains(&byte))
}

/// Whether no page has some word. A Chinese character counts if no page has it beside either of its neighbours, and it is seldom
/// a word by itself.
pub(super) fn has_unknown_word(plan: &Plan) -> bool {
    for clause in plan.clauses.iter().filter(|clause| !clause.is_stop_word && !clause.is_equivalent()) {
        for lookup in clause.lookups() {
            let is_unknown = match lookup.token.kind {
                Kind::Char if clause.token().is_some() && !lookup.is_positional => {
                    !lookup.is_common_word() && !plan.is_matched(clause)
                }
                Kind::Pair => false,
                _ => lookup.is_typed && lookup.is_positional && !lookup.is_known(),
            };
            if is_unknown {
                return true;
            }
        }
    }
    false
}
