//! The bundle format. Each structure has its writer beside its reader; `docs/format.md` gives the
//! layout. Writers are not compiled into the browser's engine.

mod block;
pub mod block_index;
mod cache;
pub mod categories;
pub mod groups;
pub mod head;
pub mod keys;
pub mod late;
pub mod lexicon;
pub mod long_lists;
pub mod passages;
pub mod positions;
pub mod postings;
pub mod ranking;
pub mod real_words;
pub mod related;
pub mod sections;
mod sorted_keys;
#[cfg(not(target_arch = "wasm32"))]
pub mod summary;
pub mod table;
pub mod values;
pub mod vocabulary;

pub use block::{ALIGNMENT, Address, Block, FileName, Tag};
pub use cache::BlockCache;
pub use sections::{PerSection, Section};

/// Changes with any change to what a bundle's bytes mean, stems included.
pub const FORMAT_VERSION: u32 = 2;
