//! Finds each reader's word's closest targets. With a build cache, only what an edit of the site has changed is compared anew.

use super::TERMS_PER_SCRIPT;
use super::readers::Reader;
use super::site_words::Target;
use crate::storage::cache::BuildCache;
use anyhow::Result;
use findling_common::Progress;
use findling_core::bundle::related::{SCRIPT_SLOTS, script_bit};
use findling_meaning::{Model, Points, Space, Word, vectors};
use foldhash::HashMap;
use itertools::Itertools;
use std::hash::Hash;

/// Words that are less close than this have little to do with one another.
const MIN_CLOSENESS: f32 = 0.4;
/// The rows drop some, such as the word itself.
const CANDIDATES: usize = 2 * TERMS_PER_SCRIPT + 4;
/// The space is fitted to this many words of each script, taken evenly from this many commonest.
const SAMPLE_WORDS: usize = 2000;
const MAX_SAMPLE_RANK: u32 = 30_000;

/// For each of some words, indices of targets with their closeness.
pub type Lists = Vec<Vec<(u32, f32)>>;

pub struct Found {
    /// For each reader's word, its closest targets of each [group](Target::group).
    pub lists: Lists,
    /// Of the targets.
    pub points: Points,
}

/// The first `listed` of `readers` do not depend on the site.
pub fn find(
    model: &Model,
    readers: &[Reader],
    listed: usize,
    targets: &[Target],
    cache: &BuildCache,
    progress: Progress,
) -> Result<Found> {
    let all = || readers.iter().map(|it| (&it.word, &it.key)).chain(targets.iter().map(|it| (&it.word, &it.key)));
    let texts: Vec<&str> = all().map(|(word, _)| word.as_str()).collect();
    let vectors = vectors(model, &texts, progress)?;
    let words: Vec<Word> =
        vectors.chunks(model.dimensions()).zip(all().map(|(_, key)| script_bit(key) as usize)).collect();

    let mut sample: Vec<usize> = Vec::new();
    for script in 0..SCRIPT_SLOTS {
        let of_script = |index: &usize| words[*index].1 == script && readers[*index].rank <= MAX_SAMPLE_RANK;
        // The site's own words stand in for a list only where there is none.
        let has_list = (0..listed).any(|index| of_script(&index));
        let common: Vec<usize> = (0..if has_list { listed } else { readers.len() }).filter(of_script).collect();
        sample.extend(common.iter().step_by(common.len().div_ceil(SAMPLE_WORDS).max(1)));
    }
    let space = Space::fit(&sample.iter().map(|&index| words[index]).collect_vec(), SCRIPT_SLOTS)?;
    let (of_listed, of_own) = (space.place(&words[..listed])?, space.place(&words[listed..readers.len()])?);
    let points = space.place(&words[readers.len()..])?;

    let groups = targets.iter().enumerate().map(|(index, target)| (target.group, index)).into_group_map();
    let bar = progress.bar("Relating", groups.len());
    let mut lists: Lists = vec![Vec::new(); readers.len()];
    for (group, members) in bar.wrap_iter(groups.into_iter().sorted()) {
        let (own_points, names) =
            (points.select(members.iter().copied()), members.iter().map(|&index| targets[index].word.as_str()));
        let inputs =
            (model.fingerprint(), group, &texts[..listed], sample.iter().map(|&index| texts[index]).collect_vec());
        let found = remembered(cache, inputs, &space, &of_listed, &own_points, &names.collect_vec())?;
        for (list, found) in lists.iter_mut().zip(found.into_iter().chain(closest(&space, &of_own, &own_points)?)) {
            list.extend(found.into_iter().map(|(index, closeness)| (members[index as usize] as u32, closeness)));
        }
    }
    Ok(Found { lists, points })
}

fn closest(space: &Space, words: &Points, targets: &Points) -> Result<Lists> {
    space.nearest(words, targets, CANDIDATES, MIN_CLOSENESS)
}

/// The same as [`closest`]. The last build's lists are merged with those for the targets that are new, and only a list that has
/// lost a target is made again. `inputs` are all that `space` and `words` depend on, and `names` are the targets' words.
fn remembered(
    cache: &BuildCache,
    inputs: impl Hash,
    space: &Space,
    words: &Points,
    targets: &Points,
    names: &[&str],
) -> Result<Lists> {
    let Some(key) = cache.key("related", || inputs) else { return closest(space, words, targets) };
    let lists = match cache.get(key) {
        None => closest(space, words, targets)?,
        Some(bytes) => {
            let (old_names, mut lists): (Vec<&str>, Lists) = postcard::from_bytes(&bytes)?;
            let mut unclaimed: HashMap<&str, usize> =
                names.iter().enumerate().rev().map(|(index, name)| (*name, index)).collect();
            let new_indices: Vec<Option<usize>> = old_names.iter().map(|name| unclaimed.remove(name)).collect();
            let mut is_new = vec![true; names.len()];
            new_indices.iter().flatten().for_each(|&index| is_new[index] = false);
            let added = is_new.iter().positions(|is_new| *is_new).collect_vec();

            let (among_added, mut stale) = (closest(space, words, &targets.select(added.iter().copied()))?, Vec::new());
            for (word, (list, more)) in lists.iter_mut().zip(among_added).enumerate() {
                if list.iter().any(|it| new_indices[it.0 as usize].is_none()) {
                    stale.push(word);
                    continue;
                }
                list.iter_mut().for_each(|it| it.0 = new_indices[it.0 as usize].unwrap_or_default() as u32);
                list.extend(more.into_iter().map(|(index, closeness)| (added[index as usize] as u32, closeness)));
                list.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
                list.truncate(CANDIDATES);
            }
            if !stale.is_empty() {
                let made = closest(space, &words.select(stale.iter().copied()), targets)?;
                stale.into_iter().zip(made).for_each(|(word, list)| lists[word] = list);
            }
            lists
        }
    };
    cache.put(key, &postcard::to_allocvec(&(names, &lists))?);
    Ok(lists)
}
