//! Tests of the real binary on small sites.

mod bad_input;
mod bundle;
mod cache;
mod corrections;
mod damage;
mod eval;
mod extraction;
mod fields;
mod inspect;
mod interruptions;
mod languages;
mod limits;
mod long_lists;
mod naive;
mod queries;
mod ranking;
mod records;
mod release;
mod safety;
mod serve;
mod settings;
#[path = "../shared/mod.rs"]
mod shared;
mod support;
