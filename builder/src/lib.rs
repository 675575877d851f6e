//! Findling's command line, and the library behind it: it reads settings and sources, builds a bundle from them, and
//! searches, serves and evaluates one. [`build()`] is the way in, and `docs/architecture.md` is the map.

mod build;
pub mod cli;
mod cluster;
mod evaluate;
mod inspect;
mod search;
mod serve;
mod settings;
mod source;

pub use build::{BuildOptions, build};
pub use findling_index::corpus::CorpusOptions;
pub use findling_index::{IndexOptions, Report};
pub use search::Bundle;
pub use source::{Folder, Source, SourceOptions};
