//! From the text of a query to the pages that match each part of it: [`Query`] is its syntax, a [`Plan`] has its clauses
//! with their entries in the lexicon, and a [`Decoder`] turns those into [`Matches`].

mod correction;
mod decoder;
mod flags;
mod glossary;
mod lookup;
mod matches;
mod missing;
mod other_scripts;
mod parted;
mod phrase;
mod plan;
mod related;
mod repair;
mod restrictions;
mod stem_keys;
mod syntax;

pub(super) use decoder::Decoder;
pub(super) use lookup::Lookup;
pub(super) use matches::Matches;
pub(super) use plan::{Clause, Plan};
pub(super) use repair::{Repairs, repair};
pub(super) use restrictions::{Restrictions, Verdict};
pub use stem_keys::is_glossary_unit;
pub(super) use syntax::Query;
#[cfg(not(target_arch = "wasm32"))]
pub(super) use {phrase::Phrase, plan::Subject};
