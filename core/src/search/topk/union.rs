//! Goes through several posting lists together, a page at a time.

use crate::bundle::postings::Posting;

/// No page has this number, and it sorts after all that do.
const END: u32 = u32::MAX;

/// Gives `visit` each page that is in any of the lists, in order, with its posting in each.
pub(super) fn for_each_page(mut lists: Vec<&[Posting]>, mut visit: impl FnMut(u32, &[Option<&Posting>])) {
    let mut postings = vec![None; lists.len()];
    // Each pass takes one page's postings off the lists, and finds the next page. The first pass only does the latter.
    let mut page = END;
    loop {
        let mut next = END;
        for index in 0..lists.len() {
            postings[index] = None;
            if let [first, rest @ ..] = lists[index]
                && first.page == page
            {
                (postings[index], lists[index]) = (Some(first), rest);
            }
            if let [first, ..] = lists[index]
                && first.page < next
            {
                next = first.page;
            }
        }
        if page != END {
            visit(page, &postings);
        }
        if next == END {
            return;
        }
        page = next;
    }
}
