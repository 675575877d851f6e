//! Writing files so that a run that is killed, or that overlaps with another, does no harm.

mod atomic;
mod lock;

pub use atomic::{Readers, replace_atomically};
pub use lock::FolderLock;
