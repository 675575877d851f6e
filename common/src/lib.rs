//! Small tools that Findling's crawler, indexer and command line all need.

pub mod files;
mod progress;
pub mod sheet;
mod text;

pub use progress::Progress;
pub use text::{is_common_hanzi, some_of};
