//! Finds each page's nearest neighbours by cosine, in a time that grows in step with the number of pages.

use super::sparse::{Accumulator, Vector, keep_heaviest, set_length};
use super::vectors::MAX_WORDS;
use rayon::prelude::*;

/// Candidates are the pages that are among the `CHAMPIONS` strongest for one of a page's `PROBES` heaviest dimensions.
const PROBES: usize = 40;
const CHAMPIONS: usize = 150;
/// The best candidates get their exact cosine, and the best of those are the neighbours.
const CANDIDATES: usize = 60;
const NEIGHBOURS: usize = 30;
/// How many neighbours [`smooth`] takes in. A small site has fewer on each subject: one for so many of its pages.
const SMOOTHING_NEIGHBOURS: usize = 10;
const PAGES_PER_SMOOTHING_NEIGHBOUR: usize = 10;

/// Maps each page with an accumulator, which `work` must leave empty. Large jobs keep accumulators few.
pub fn map_pages<T: Send>(
    pages: usize,
    dimensions: usize,
    work: impl Fn(&mut Accumulator, usize) -> T + Sync + Send,
) -> Vec<T> {
    (0..pages).into_par_iter().with_min_len(1 + pages / 64).map_init(|| Accumulator::new(dimensions), work).collect()
}

/// For each page, other pages with their cosine times their `merits`, the highest first.
pub fn nearest(vectors: &[Vector], dimensions: usize, merits: &[f32]) -> Vec<Vector> {
    let mut champions: Vec<Vec<(u32, f32)>> = vec![Vec::new(); dimensions];
    for ((page, vector), merit) in (0..).zip(vectors).zip(merits) {
        for &(dimension, weight) in vector {
            let list = &mut champions[dimension as usize];
            list.push((page, weight * merit));
            if list.len() == 2 * CHAMPIONS {
                keep_heaviest(list, CHAMPIONS);
            }
        }
    }
    champions.par_iter_mut().for_each(|list| keep_heaviest(list, CHAMPIONS));

    map_pages(vectors.len(), dimensions.max(vectors.len()), |sum, page| {
        for &(dimension, weight) in vectors[page].iter().take(PROBES) {
            sum.add(&champions[dimension as usize], weight);
        }
        let mut found = sum.take();
        found.retain(|&(other, _)| other as usize != page);
        keep_heaviest(&mut found, CANDIDATES);
        rescore(&mut found, page, vectors, merits, sum);
        keep_heaviest(&mut found, NEIGHBOURS);
        found.as_slice().into()
    })
}

/// Gives each of `others` its cosine with `page`, times its merit.
pub fn rescore(others: &mut [(u32, f32)], page: usize, vectors: &[Vector], merits: &[f32], sum: &mut Accumulator) {
    sum.add(&vectors[page], 1.0);
    for (other, score) in others {
        *score = sum.dot(&vectors[*other as usize]) * merits[*other as usize];
    }
    sum.take();
}

/// Adds to each vector the weighted mean of its nearest neighbours. Pages on one subject then share the words that only
/// some of them use, and a word that a page has by chance counts for less.
pub fn smooth(vectors: &[Vector], dimensions: usize, neighbours: &[Vector]) -> Vec<Vector> {
    map_pages(vectors.len(), dimensions, |sum, page| {
        let nearest =
            || neighbours[page].iter().take(SMOOTHING_NEIGHBOURS.min(vectors.len() / PAGES_PER_SMOOTHING_NEIGHBOUR));
        // Weak neighbours are not scaled up, or a page that is like no other would become like them.
        let total = nearest().map(|(_, score)| score).sum::<f32>().max(1.0);
        sum.add(&vectors[page], 1.0);
        nearest().for_each(|&(other, score)| sum.add(&vectors[other as usize], score / total));
        let mut smoothed = sum.take();
        keep_heaviest(&mut smoothed, MAX_WORDS);
        set_length(&mut smoothed, 1.0);
        smoothed.as_slice().into()
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// With so few pages no list is cut, and the search must be exact.
    #[test]
    fn neighbours_are_those_of_comparing_all_pairs() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut vector = |_| {
            let dimensions = random.choose_multiple(0..200, 20);
            let mut pairs: Vec<_> = dimensions.into_iter().map(|dimension| (dimension, 0.1 + random.f32())).collect();
            keep_heaviest(&mut pairs, usize::MAX);
            set_length(&mut pairs, 1.0);
            pairs.into()
        };
        let vectors: Vec<Vector> = (0..140).map(&mut vector).collect();
        let merits: Vec<f32> = (0..vectors.len()).map(|page| if page % 7 == 0 { 0.25 } else { 1.0 }).collect();
        for (page, found) in nearest(&vectors, 200, &merits).iter().enumerate() {
            let score = |other: usize| {
                let products = itertools::iproduct!(&vectors[page], &vectors[other]).filter(|(a, b)| a.0 == b.0);
                products.map(|(a, b)| a.1 * b.1).sum::<f32>() * merits[other]
            };
            let mut expected: Vec<f32> = (0..vectors.len()).filter(|&other| other != page).map(score).collect();
            expected.sort_by(|a, b| b.total_cmp(a));
            assert_eq!(found.len(), NEIGHBOURS);
            for (&(other, _), expected) in found.iter().zip(expected) {
                assert!((score(other as usize) - expected).abs() < 1e-5, "page {page}");
            }
        }
    }
}
