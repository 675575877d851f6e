//! Reads the body of a response: the links of a page, a sitemap or a feed, and the signs of a crawler trap.

pub mod scan;
pub mod sitemaps;
mod tokens;
pub mod traps;
