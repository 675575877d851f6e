//! Single HTTP requests: their credentials, proxy and rate limit, and the guard against private addresses.

pub mod credentials;
pub mod fetch;
pub mod guard;
pub mod network;
pub mod rate_limit;
