//! The rows of the bundle's tables that are not terms. Each module makes one kind.

pub mod appendix;
pub mod categories;
mod collation;
pub mod filters;
pub mod glossary;
pub mod languages;
pub mod pins;
pub mod pinyin;
pub mod sorting;
mod stem_keys;
pub mod topics;
pub mod translations;
pub mod vocabulary;
