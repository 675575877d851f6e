//! The rows of the bundle's tables that are not terms. Each module makes one kind.

pub mod appendix;
pub mod categories;
pub mod filters;
pub mod glossary;
pub mod sorting;
pub mod vocabulary;
