//! Lists one level of the directory of categories.

use super::request::Request;
use super::results::serialize_as_map;
use super::snippet::page_url;
use crate::bundle::BlockCache;
use crate::bundle::categories::{self, Category, ChildCategory, PAGES_PER_LISTING, PageLink};
use crate::bundle::head::Head;
use crate::error::Error;
use crate::index::Index;

#[derive(Debug, Default)]
pub struct Listing {
    pub categories: Vec<Subcategory>,
    /// How many pages lie at this very level.
    pub total: u32,
    pub pages: Vec<ListedPage>,
}

impl Listing {
    /// How many pages are listed unless the request says otherwise.
    pub const DEFAULT_LIMIT: usize = 50;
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
    /// Lists the category of a request. Its offset and limit choose among the category's own pages. A category that does not
    /// exist is empty.
    pub fn browse(&self, request: &Request) -> impl Future<Output = Result<Listing, Error>> {
        self.read(move |cache| list(&self.head, cache, request))
    }
}

fn list(head: &Head, cache: &mut BlockCache, request: &Request) -> Listing {
    let path = request.category.as_deref().unwrap_or_default();
    let wanted = request.offset..request.offset.saturating_add(request.limit);
    let entry = head.appendix().get(cache, &categories::category_key(path));
    let category: Category = entry.as_ref().and_then(|entry| entry.decode()).unwrap_or_default();
    let mut listing = Listing { total: category.own_pages, ..Listing::default() };
    for ChildCategory { path, title, pages } in category.children {
        listing.categories.push(Subcategory { path: path.into(), title: title.into(), pages });
    }
    for number in
        wanted.start / PAGES_PER_LISTING..wanted.end.min(category.own_pages as usize).div_ceil(PAGES_PER_LISTING)
    {
        let entry = head.appendix().get(cache, &categories::listing_key(category.number, number));
        let pages: Vec<PageLink> = entry.as_ref().and_then(|entry| entry.decode()).unwrap_or_default();
        for (_, PageLink { url, title }) in
            (number * PAGES_PER_LISTING..).zip(pages).filter(|(index, _)| wanted.contains(index))
        {
            listing.pages.push(ListedPage { url: page_url(head, &request.root_url, url), title: title.into() });
        }
    }
    listing
}
