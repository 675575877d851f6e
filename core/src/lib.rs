//! The part of Findling that the builder and the browser share: text analysis, the bundle format
//! and search. Nothing here does I/O. `docs/architecture.md` is the map.

pub mod bundle;
mod error;
mod extras;
pub mod gamma;
mod index;
pub mod search;
pub mod text;

pub use error::Error;
pub use extras::Extras;
pub use index::{Index, Step};
pub use search::{Hit, Request, Results};
