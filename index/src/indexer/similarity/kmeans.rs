//! Spherical k-means: clusters unit vectors by cosine. The seeds are drawn by greedy k-means++ from a fixed sequence.

use super::sparse::{Accumulator, Vector};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// The best of this many runs is kept.
const RUNS: u64 = 10;
const MAX_ROUNDS: usize = 15;
/// Each seed is the best of this many draws.
const DRAWS_PER_SEED: usize = 4;

/// The unit mean vector of each cluster.
pub struct Centroids {
    count: usize,
    /// For each dimension that a member has, where its `count` weights start.
    starts: Vec<Option<u32>>,
    weights: Vec<f32>,
}

impl Centroids {
    /// `members` are vectors with their clusters, which are below `count`.
    pub fn of<'a>(members: impl Iterator<Item = (&'a Vector, usize)>, count: usize, dimensions: usize) -> Self {
        let (mut starts, mut weights) = (vec![None; dimensions], Vec::new());
        for (vector, cluster) in members {
            for &(dimension, weight) in vector {
                let start = *starts[dimension as usize].get_or_insert_with(|| {
                    weights.resize(weights.len() + count, 0.0);
                    (weights.len() - count) as u32
                });
                weights[start as usize + cluster] += weight;
            }
        }
        let mut centroids = Self { count, starts, weights };
        for cluster in 0..count {
            let length = centroids.cosine(cluster, cluster).sqrt().max(f32::MIN_POSITIVE);
            centroids.weights.iter_mut().skip(cluster).step_by(count).for_each(|weight| *weight /= length);
        }
        centroids
    }

    pub fn cosine(&self, first: usize, second: usize) -> f32 {
        self.weights.chunks(self.count).map(|weights| weights[first] * weights[second]).sum()
    }

    /// The cluster nearest to `vector`, and its cosine. That is 0 if the vector shares nothing with any.
    pub fn nearest(&self, vector: &Vector) -> (usize, f32) {
        let mut cosines = vec![0.0; self.count];
        for &(dimension, weight) in vector {
            let Some(start) = self.starts[dimension as usize] else { continue };
            let weights = &self.weights[start as usize..][..self.count];
            for cluster in 0..self.count {
                cosines[cluster] += weight * weights[cluster];
            }
        }
        cosines.into_iter().enumerate().fold((0, 0.0), |best, next| if next.1 > best.1 { next } else { best })
    }
}

/// Each vector's cluster, below `count`. Clusters stay empty if there are fewer different vectors.
pub fn cluster(vectors: &[&Vector], count: usize, dimensions: usize) -> Vec<usize> {
    let run = |run| {
        let mut centroids =
            Centroids::of(seeds(vectors, count, dimensions, run).into_iter().zip(0..), count, dimensions);
        let (mut clusters, mut fit) = (Vec::new(), 0.0);
        for _ in 0..MAX_ROUNDS {
            let (next, cosines): (Vec<_>, Vec<f32>) = vectors.iter().map(|vector| centroids.nearest(vector)).unzip();
            fit = cosines.iter().sum();
            if next == clusters {
                break;
            }
            clusters = next;
            centroids = Centroids::of(vectors.iter().copied().zip(clusters.iter().copied()), count, dimensions);
        }
        (fit, clusters)
    };
    let runs: Vec<(f32, Vec<usize>)> = (0..RUNS).into_par_iter().map(run).collect();
    runs.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a run").1
}

/// Draws vectors that lie far from the seeds so far, and keeps the one that brings all others nearest to a seed.
fn seeds<'a>(vectors: &[&'a Vector], count: usize, dimensions: usize, run: u64) -> Vec<&'a Vector> {
    let mut shares = (0u64..).map(|draw| xxh3_64_with_seed(&draw.to_le_bytes(), run) as f32 / u64::MAX as f32);
    let (mut distances, mut sum) = (vec![1.0f32; vectors.len()], Accumulator::new(dimensions));
    let next_seed = |_| {
        let total: f32 = distances.iter().sum();
        let draw = |share: f32| {
            let mut left = share * total;
            let passes = |distance: &f32| {
                left -= distance;
                left < 0.0
            };
            let drawn = vectors[distances.iter().position(passes).unwrap_or(0)];
            sum.add(drawn, 1.0);
            let nearer = |(vector, &distance): (&&Vector, &f32)| (1.0 - sum.dot(vector)).clamp(0.0, distance);
            let after: Vec<f32> = vectors.iter().zip(&distances).map(nearer).collect();
            sum.take();
            (after.iter().sum::<f32>(), drawn, after)
        };
        let draws = shares.by_ref().take(DRAWS_PER_SEED).map(draw);
        let (_, seed, after) = draws.min_by(|a, b| a.0.total_cmp(&b.0)).expect("there is a draw");
        distances = after;
        seed
    };
    (0..count).map(next_seed).collect()
}
