//! Findling's builder: it reads or crawls pages, indexes them and writes a bundle.
//! [`build`] is the way in, and `docs/architecture.md` is the map.

mod build;
mod cache;
pub mod cli;
mod corpus;
mod crawl;
mod evaluate;
mod explain;
mod extract;
mod index;
mod inspect;
mod options;
mod output;
mod progress;
mod reader;
mod report;
mod scratch;
mod serve;
mod settings;
mod source;
mod spool;
mod tune;
mod turn;
mod watch;

pub use build::{BuildOptions, build};
pub use crawl::{Crawl, CrawlOptions};
pub use extract::{Rules, extract};
pub use reader::Bundle;
pub use report::{Report, Skip};
pub use source::{Folder, Format, RawPage, Source, SourceOptions};
