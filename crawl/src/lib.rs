//! Fetches live sites into a store, and reads pages back from stores and WARC files. [`Crawl::run`] is the way in.
//!
//! No module imports from one that stands on an earlier line of this list:
//!
//! - `run` is the crawl loop, and `pages`, [`warc`] and [`status`] read what it has stored.
//! - `frontier` decides which URL comes next, on one machine or on several.
//! - `visit` fetches and reads one URL, and `outage` tells a site's bad night from a real change.
//! - `store` is the database.
//! - `scope` says which URLs belong to the crawl, and `analysis` finds links and traps in a response.
//! - `http` makes one polite and safe request.
//! - `urls`, `options` and `clock` are what all of them share.

mod analysis;
mod clock;
mod frontier;
mod http;
mod options;
mod outage;
mod pages;
mod run;
mod scope;
pub mod status;
mod store;
mod urls;
mod visit;
pub mod warc;

pub use options::{CrawlOptions, CrawlSettings, NetworkOptions, Order, Revisit};
pub use outage::PublishedPage;
pub use pages::PageReader;
pub use run::{Crawl, Limit, Summary, TemporaryCrawl};
pub use store::{Store, is_store};
pub use urls::is_url;
