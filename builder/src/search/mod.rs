//! Searching a bundle on disk, for the command line and the server.

pub mod options;
mod reader;

pub use reader::Bundle;
