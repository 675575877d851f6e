//! The categories that readers browse, in the appendix. A category's entry has a [`Category`] as
//! its plain bytes and all pages below it as its bits. Its own pages are in further entries, its *listings*.

use super::keys;
use serde::{Deserialize, Serialize};

pub const PAGES_PER_LISTING: usize = 50;

#[derive(Default, Serialize, Deserialize)]
pub struct Category<'a> {
    /// For the keys of its listings.
    pub number: u32,
    pub own_pages: u32,
    /// In the order of their titles.
    #[serde(borrow)]
    pub children: Vec<ChildCategory<'a>>,
}

#[derive(Serialize, Deserialize)]
pub struct ChildCategory<'a> {
    pub path: &'a str,
    pub title: &'a str,
    /// With the pages of all levels below it.
    pub pages: u32,
}

/// The entry under a [`listing_key`] is a list of these, in the order of their titles.
#[derive(Serialize, Deserialize)]
pub struct PageLink<'a> {
    pub url: &'a str,
    pub title: &'a str,
}

pub fn category_key(path: &str) -> Vec<u8> {
    keys::key(keys::CATEGORY, path.as_bytes())
}

pub fn listing_key(category: u32, listing: usize) -> Vec<u8> {
    keys::key(keys::LISTING, &[category.to_be_bytes(), (listing as u32).to_be_bytes()].concat())
}
