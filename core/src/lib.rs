//! The part of Findling that the builder and the browser share: text analysis, the bundle format
//! and search. Nothing here does I/O. `docs/architecture.md` is the map.
//!
//! Each module uses only those before it: `text` and `gamma`, `bundle`, `error`, `index`, `search`.

pub mod bundle;
mod error;
pub mod gamma;
mod index;
pub mod search;
pub mod text;

pub use error::Error;
pub use index::{Index, Step};
pub use search::{Hit, Request, Results};
