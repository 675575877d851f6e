//! What `findling inspect` finds out: what a bundle holds, and what a build makes of one page.

pub mod bundle;
pub mod explain;
pub mod parts;
pub mod related;
