//! Groups of pages that show as one hit: the versions of a page, and its copies. One entry of the lexicon lists all
//! pages but those that lead their group.

use super::keys;
use super::table::Entry;

pub const KEY: &[u8] = &[keys::GROUPS];

#[derive(Clone, Copy)]
pub struct Member {
    pub page: u32,
    /// The group's newest page.
    pub leader: u32,
    /// Of two members that match a query equally well, the one with the lower rank is shown. A leader has 0.
    pub rank: u32,
}

/// One member for each of the site's `pages`. Most lead a group that has no other.
pub fn read(entry: &Entry, pages: u32) -> Vec<Member> {
    let mut members: Vec<Member> = (0..pages).map(|page| Member { page, leader: page, rank: 0 }).collect();
    let mut page = 0u32;
    for &[gap, distance, rank] in entry.decode::<Vec<u32>>().unwrap_or_default().as_chunks().0 {
        page = page.wrapping_add(gap);
        let leader = page.wrapping_add(distance);
        if let Some(member) = members.get_mut(page as usize).filter(|_| leader < pages) {
            *member = Member { page, leader, rank };
        }
    }
    members
}

/// `members` are in the order of their pages. Neighbours mostly get the same three numbers, which deflate to little.
#[cfg(not(target_arch = "wasm32"))]
pub fn write(members: &[Member]) -> super::table::Row {
    let mut previous = 0;
    let numbers = |&Member { page, leader, rank }| {
        [page - std::mem::replace(&mut previous, page), u32::wrapping_sub(leader, page), rank]
    };
    super::table::Row::with(KEY.into(), &members.iter().flat_map(numbers).collect::<Vec<u32>>())
}
