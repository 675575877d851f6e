//! Gives words vectors that lie close together when the words mean much the same, in whatever language.
//!
//! A [`Model`] is a sentence-transformers model, run natively. It is slow, so [`vectors`] keeps what it has made in the user's
//! cache folder. A [`Space`] compares them. This crate knows nothing of pages or bundles.

mod files;
mod model;
mod space;
mod store;

pub use model::{DEFAULT_MODEL, Encoder, Model};
pub use space::{Points, Space, Word};
pub use store::vectors;
