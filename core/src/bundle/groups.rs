//! Groups of pages that show as one hit: the versions of a page, and its copies. One entry of the lexicon lists all
//! pages but those that lead their group.

use super::keys;
use super::table::Entry;
use serde::{Deserialize, Serialize};

pub const KEY: &[u8] = &[keys::GROUPS];

#[derive(Clone, Copy)]
pub struct Member {
    pub page: u32,
    /// The group's newest page.
    pub leader: u32,
    /// Of two members that match a query equally well, the one with the lower rank is shown. A leader has 0.
    pub rank: u32,
}

/// A [`Member`] as it is stored. Neighbours mostly get the same three numbers, which deflate to little.
#[derive(Serialize, Deserialize)]
struct Stored {
    page_gap: u32,
    leader_distance: u32,
    rank: u32,
}

/// One member for each of the site's `pages`. Most are the leader of a group that has no other member.
pub fn read(entry: &Entry, pages: u32) -> Vec<Member> {
    let mut members: Vec<Member> = (0..pages).map(|page| Member { page, leader: page, rank: 0 }).collect();
    let mut page = 0u32;
    for Stored { page_gap, leader_distance, rank } in entry.decode::<Vec<Stored>>().unwrap_or_default() {
        page = page.wrapping_add(page_gap);
        let leader = page.wrapping_add(leader_distance);
        if let Some(member) = members.get_mut(page as usize).filter(|_| leader < pages) {
            *member = Member { page, leader, rank };
        }
    }
    members
}

/// `members` are in the order of their pages.
#[cfg(not(target_arch = "wasm32"))]
pub fn write(members: &[Member]) -> super::table::Row {
    let mut previous = 0;
    let stored = |&Member { page, leader, rank }| Stored {
        page_gap: page - std::mem::replace(&mut previous, page),
        leader_distance: u32::wrapping_sub(leader, page),
        rank,
    };
    super::table::Row::with(KEY.into(), &members.iter().map(stored).collect::<Vec<_>>())
}
