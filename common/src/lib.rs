//! Small tools that Findling's crawler, indexer and command line all need.

pub mod files;
mod progress;
pub mod sheet;
mod text;

pub use progress::Progress;
pub use text::some_of;
