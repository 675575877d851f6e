//! Search on a cluster of OpenSearch or Elasticsearch. `docs/opensearch.md` is its manual.
//!
//! An export makes two indexes: one has a document for each page, and the other the files of a lexicon-only bundle. A server
//! downloads those files, plans each query with them, and has the cluster find and score the pages.

mod bulk;
mod client;
mod export;
mod files;
mod generations;
mod lexicon;
mod query;
mod schema;
mod searcher;

pub use client::Unavailable;
pub use export::{Layout, export_to_cluster};
pub use files::export_to_files;
pub use searcher::ClusterSearcher;
