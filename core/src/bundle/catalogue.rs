//! The categories that readers browse, in the appendix. A category's entry has a [`Category`] as
//! its plain bytes and all pages below it as its bits. Its own pages are listed in further entries.

use super::keys;
use serde::{Deserialize, Serialize};

pub const PAGES_PER_LISTING: usize = 50;

#[derive(Default, Serialize, Deserialize)]
pub struct Category<'a> {
    /// Names its listings.
    pub number: u32,
    pub own_pages: u32,
    /// Each one's path, title and count of pages, in the order of the titles.
    #[serde(borrow)]
    pub children: Vec<(&'a str, &'a str, u32)>,
}

/// URLs and titles, in the order of the titles.
pub type Listing<'a> = Vec<(&'a str, &'a str)>;

pub fn category_key(path: &str) -> Vec<u8> {
    keys::key(keys::CATEGORY, path.as_bytes())
}

pub fn listing_key(category: u32, listing: usize) -> Vec<u8> {
    keys::key(keys::LISTING, &[category.to_be_bytes(), (listing as u32).to_be_bytes()].concat())
}
