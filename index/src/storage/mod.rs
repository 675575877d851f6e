//! What a build keeps on disk beside its bundle: the spool until it ends, and the cache for the next build.

pub mod cache;
pub mod spool;
