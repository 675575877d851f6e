//! Decides how many topics there are, and sorts the pages into them.

use super::kmeans::{self, Centroids};
use super::sparse::Vector;
use super::{Group, Space};
use crate::indexer::TopicCount;
use itertools::Itertools;
use rayon::prelude::*;

/// The most that a language gets when the owner names no number.
const MAX_CHOSEN_TOPICS: usize = 24;
const MIN_PAGES_PER_TOPIC: usize = 2;
/// Topics are found among this many pages. The others join the nearest.
const SAMPLE_PAGES: usize = 6000;
/// A chapter's table of contents belongs to a topic, and a month's archive to none.
const MIN_COSINE_OF_LIST: f32 = 0.25;
/// When the owner names no number, clusters whose centroids have this cosine are one topic.
const SAME_TOPIC_COSINE: f32 = 0.7;
/// And a cluster that is smaller than this is none: its pages join others.
const MIN_SHARE_OF_MEAN_SIZE: f32 = 0.2;

/// How many clusters to look for in each of the languages that have these numbers of pages.
pub fn shares(setting: TopicCount, pages: &[usize]) -> Vec<usize> {
    let chosen = |&pages: &usize| ((pages as f32 * 0.75).sqrt() as usize).min(MAX_CHOSEN_TOPICS);
    let count = match setting {
        TopicCount::Off => 0,
        TopicCount::Chosen => return pages.iter().map(chosen).collect(),
        TopicCount::Given(count) => count,
    };
    // The method of Sainte-Laguë, as for seats in a parliament.
    let mut shares = vec![0; pages.len()];
    for _ in 0..count {
        let open = (0..pages.len()).filter(|&at| (shares[at] + 1) * MIN_PAGES_PER_TOPIC <= pages[at]);
        let next = open.max_by_key(|&at| 1000 * pages[at] / (2 * shares[at] + 1));
        next.into_iter().for_each(|at| shares[at] += 1);
    }
    shares
}

/// The pages of each topic as places in the group, the largest topic and the most typical page first. A page that shares
/// nothing with any topic is in none.
pub fn find(group: &Group, space: &Space, count: usize, setting: TopicCount) -> Vec<Vec<usize>> {
    let dimensions = space.vectors.features.len();
    // Lists would make a topic of their own, which is about nothing. They count only on a site that has little else.
    let mut sample: Vec<usize> = (0..group.pages.len()).filter(|&at| !space.smoothed[at].is_empty()).collect();
    if sample.iter().filter(|&&at| !space.vectors.is_list[at]).count() >= count * MIN_PAGES_PER_TOPIC {
        sample.retain(|&at| !space.vectors.is_list[at]);
    }
    sample.sort_by_cached_key(|&at| group.page(at).url_hash());
    let sample: Vec<&Vector> = sample.into_iter().take(SAMPLE_PAGES).map(|at| &space.smoothed[at]).collect();
    let count = count.min(sample.len() / MIN_PAGES_PER_TOPIC);
    if count == 0 {
        return Vec::new();
    }

    let mut clusters = kmeans::cluster(&sample, count, dimensions);
    let centroids_of =
        |clusters: &[usize]| Centroids::of(sample.iter().copied().zip(clusters.iter().copied()), count, dimensions);
    let mut centroids = centroids_of(&clusters);
    while setting == TopicCount::Chosen
        && let Some((kept, merged)) = most_alike(&centroids, count)
    {
        clusters.iter_mut().filter(|cluster| **cluster == merged).for_each(|cluster| *cluster = kept);
        centroids = centroids_of(&clusters);
    }

    if setting == TopicCount::Chosen {
        let sizes = clusters.iter().counts();
        let is_large =
            |(_, cluster): &(_, usize)| sizes[cluster] as f32 >= MIN_SHARE_OF_MEAN_SIZE * (sample.len() / count) as f32;
        centroids =
            Centroids::of(sample.iter().copied().zip(clusters.iter().copied()).filter(is_large), count, dimensions);
    }

    let nearest: Vec<(usize, f32)> = space.smoothed.par_iter().map(|vector| centroids.nearest(vector)).collect();
    let mut topics = vec![Vec::new(); count];
    let least_cosine = |at: usize| if space.vectors.is_list[at] { MIN_COSINE_OF_LIST } else { 0.0 };
    for at in (0..nearest.len()).filter(|&at| nearest[at].1 > least_cosine(at)) {
        topics[nearest[at].0].push(at);
    }
    topics.iter_mut().for_each(|pages| pages.sort_by(|&a, &b| nearest[b].1.total_cmp(&nearest[a].1)));
    topics.retain(|pages| !pages.is_empty());
    topics.sort_by_key(|pages| std::cmp::Reverse(pages.len()));
    topics
}

/// The two clusters that are most alike, if readers could hardly tell them apart.
fn most_alike(centroids: &Centroids, count: usize) -> Option<(usize, usize)> {
    let pairs = (0..count).cartesian_product(0..count).filter(|(first, second)| first < second);
    let cosines = pairs.map(|(first, second)| (centroids.cosine(first, second), (first, second)));
    cosines.filter(|&(cosine, _)| cosine >= SAME_TOPIC_COSINE).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, pair)| pair)
}
