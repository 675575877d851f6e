//! The files of word processors. Each format's reader walks its XML, and hands what a reader sees to a `Writer`.

pub mod docx;
pub mod odt;
mod styles;
mod writer;
