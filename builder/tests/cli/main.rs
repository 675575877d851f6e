//! Tests of the real binary on small sites.

mod access;
mod bad_input;
mod bundle;
mod cache;
mod corrections;
mod damage;
mod declared;
mod eval;
mod excerpts;
mod extraction;
mod fields;
mod frame;
mod hidden;
mod inspect;
mod interruptions;
mod languages;
mod limits;
mod long_lists;
mod naive;
mod pages;
mod queries;
mod ranking;
mod records;
mod reference;
mod release;
mod safety;
mod serve;
mod settings;
#[path = "../shared/mod.rs"]
mod shared;
mod sorting;
mod spellings;
mod support;
mod versions;
