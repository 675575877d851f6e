//! Lists one level of the directory of categories.

use super::hit::page_url;
use super::request::serialize_as_map;
use crate::bundle::Cache;
use crate::bundle::catalogue::{self, Category, PAGES_PER_LISTING};
use crate::bundle::head::Head;
use crate::{Error, Index};
use serde::ser::{Serialize, SerializeMap, Serializer};
use std::ops::Range;

#[derive(Debug, Default)]
pub struct Listing {
    pub categories: Vec<Subcategory>,
    /// How many pages lie at this very level.
    pub total: u32,
    pub pages: Vec<ListedPage>,
}

#[derive(Debug)]
pub struct Subcategory {
    pub path: String,
    pub title: String,
    pub pages: u32,
}

#[derive(Debug)]
pub struct ListedPage {
    pub url: String,
    pub title: String,
}

serialize_as_map!(Listing: categories, total, pages);
serialize_as_map!(Subcategory: path, title, pages);
serialize_as_map!(ListedPage: url, title);

impl Index {
    /// Lists the category at `path`, with the `wanted` ones of its own pages. One that does not exist is empty.
    pub fn browse(
        &self,
        path: &str,
        wanted: Range<usize>,
        root_url: &str,
    ) -> impl Future<Output = Result<Listing, Error>> {
        self.read(move |cache| list(&self.head, cache, path, &wanted, root_url))
    }
}

fn list(head: &Head, cache: &mut Cache, path: &str, wanted: &Range<usize>, root_url: &str) -> Listing {
    let entry = head.appendix.get(cache, &catalogue::category_key(path));
    let category: Category = entry.as_ref().and_then(|entry| entry.decode()).unwrap_or_default();
    let mut listing = Listing { total: category.own_pages, ..Listing::default() };
    for (path, title, pages) in category.children {
        listing.categories.push(Subcategory { path: path.into(), title: title.into(), pages });
    }
    for number in
        wanted.start / PAGES_PER_LISTING..wanted.end.min(category.own_pages as usize).div_ceil(PAGES_PER_LISTING)
    {
        let entry = head.appendix.get(cache, &catalogue::listing_key(category.number, number));
        let pages: catalogue::Listing = entry.as_ref().and_then(|entry| entry.decode()).unwrap_or_default();
        for (_, (url, title)) in (number * PAGES_PER_LISTING..).zip(pages).filter(|(index, _)| wanted.contains(index)) {
            listing.pages.push(ListedPage { url: page_url(head, root_url, url), title: title.into() });
        }
    }
    listing
}
