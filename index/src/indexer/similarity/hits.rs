//! Picks each page's similar pages from its neighbours, and stores them as hits under each of its addresses.

use super::neighbours::{map_pages, rescore};
use super::shorten::start_of;
use super::sparse::{Vector, keep_heaviest};
use super::{Group, Space};
use crate::corpus::{Corpus, Gists, Page};
use crate::indexer::{Blocks, keyed};
use crate::similar::{self, Address, Entry, MAX_HITS, StoredHit};
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_document::{Paragraph, Role};
use foldhash::HashMap;
use rayon::prelude::*;

/// Below this cosine, pages share no more than chance words.
const MIN_COSINE: f32 = 0.02;
/// From this cosine on, pages of one title are the same page in another guise.
const NEAR_COPY_COSINE: f32 = 0.85;
/// A score is this much the cosine of the pages themselves, and else that of their smoothed vectors.
const DIRECT_SHARE: f32 = 0.4;
const EXCERPT_WIDTH: usize = 140;
/// A shorter first paragraph is more likely a date or a byline than the start of the text.
const MIN_OPENING_BYTES: usize = 60;
/// A hit is stored once for each page that it is similar to, so fields past this size are left out.
const MAX_META_BYTES: usize = 1000;
/// Two addresses in a row share many hits, and so deflate well together.
const ADDRESSES_PER_LEAF: usize = 2;

/// For each page of the group, the numbers of its similar pages with their scores, the best first.
pub fn pick(group: &Group, space: &Space) -> Vec<Vector> {
    map_pages(group.pages.len(), space.vectors.features.len(), |sum, at| {
        let mut found = space.neighbours[at].to_vec();
        found.retain(|&(other, score)| {
            let is_near_copy = score / space.merits[other as usize] >= NEAR_COPY_COSINE
                && group.page(other as usize).title == group.page(at).title;
            score >= MIN_COSINE && !is_near_copy && !group.page(other as usize).is_superseded
        });
        let direct = found.clone();
        rescore(&mut found, at, &space.smoothed, &space.merits, sum);
        for ((_, score), (_, direct)) in found.iter_mut().zip(direct) {
            *score += (direct - *score) * DIRECT_SHARE;
        }
        keep_heaviest(&mut found, MAX_HITS);
        found.into_iter().map(|(other, score)| (group.pages[other as usize], score)).collect()
    })
}

/// The leaves of the tree. `picked` has what [`pick`] gave, by page number.
pub fn leaves(corpus: &Corpus, gists: &Gists, picked: &[Vector], spool: &Spool) -> Result<Blocks> {
    let stored = |page| spool.save(&hit(gists, page)?);
    let hits = corpus.pages.par_iter().map(stored).collect::<Result<Vec<_>>>()?;
    let leaders: HashMap<u32, u32> = corpus.groups.iter().map(|member| (member.page, member.leader)).collect();
    let version = |page: u32| corpus.pages[page as usize].version();
    let older = corpus.groups.iter().rev().filter(|member| version(member.page) != version(member.leader));
    let in_version: HashMap<_, u32> =
        older.map(|member| ((member.leader, version(member.page)), member.page)).collect();

    let own = corpus.pages.iter().zip(0..).map(|(page, number)| (page.url(), number));
    let mut addresses: Vec<_> = own.chain(gists.merged_urls()).map(|(url, page)| (Address::of(url), page)).collect();
    addresses.par_sort_by(|a, b| a.0.cmp(&b.0));
    addresses.dedup_by(|a, b| a.0 == b.0);

    // A copy or an older version has the hits of the page that stands for it, in its own version where there is one.
    let entry = |(address, page): &(Address, u32)| {
        let scored = |&(other, score): &(u32, f32)| {
            let other = in_version.get(&(other, version(*page))).copied().unwrap_or(other);
            Ok(StoredHit {
                score: (f64::from(score) * 100.0).ceil().min(100.0) / 100.0,
                ..spool.load(&hits[other as usize])?
            })
        };
        let hits = picked[*leaders.get(page).unwrap_or(page) as usize].iter().map(scored).collect::<Result<_>>()?;
        Ok(Entry { address: address.clone(), hits })
    };
    let same_keys: Vec<_> = addresses.chunk_by(|a, b| a.0.key == b.0.key).collect();
    let leaf = |same_keys: &[&[(Address, u32)]]| {
        let entries = same_keys.iter().copied().flatten().map(entry).collect::<Result<Vec<_>>>()?;
        keyed([entries[0].address.key.clone().into()], &[similar::seal_leaf(entries)], spool)
    };
    let leaves = same_keys.par_chunks(ADDRESSES_PER_LEAF).map(leaf).collect::<Result<Vec<_>>>()?;
    Ok(leaves.into_iter().flatten().collect())
}

fn hit(gists: &Gists, page: &Page) -> Result<StoredHit> {
    let content = gists.get(page)?.content;
    let is_text = |paragraph: &&Paragraph| !paragraph.is_minor && paragraph.role == Role::Prose;
    let texts = || content.paragraphs.iter().filter(is_text).map(|paragraph| content.text_of(paragraph));
    let opening = texts().find(|text| text.len() >= MIN_OPENING_BYTES).or(texts().next()).unwrap_or_default();
    let mut room = MAX_META_BYTES;
    let fits = |(name, value): &&(String, String)| {
        room.checked_sub(name.len() + value.len()).map(|left| room = left).is_some()
    };
    Ok(StoredHit {
        url: page.stored_url(),
        title: page.shown_title(),
        excerpt: htmlize::escape_attribute(start_of(opening, EXCERPT_WIDTH)).into(),
        score: 0.0,
        meta: content.meta.iter().filter(fits).cloned().collect(),
    })
}
