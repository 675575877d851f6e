//! Compares words. A model's raw vectors are a poor measure of single words, and a [`Space`] mends three of their faults:
//!
//! - Words of one language resemble one another. So each vector is centred on the mean of its group.
//! - A few directions drown out the rest. So vectors are reduced to their principal components, which are partly whitened.
//! - Some words, called *hubs*, are near to everything. So a word's closeness to others counts against it, as in
//!   cross-domain similarity local scaling (CSLS).

use anyhow::Result;
use candle_core::{Device, Tensor};
use rayon::prelude::*;

/// Half of the default model's. It loses nothing, and halves the time that comparing takes.
const COMPONENTS: usize = 192;
const ITERATIONS: usize = 24;
/// A component is divided by its variance to this power. 0.5 would be full whitening.
const WHITENING: f32 = 0.25;
/// A word's hubness is its mean cosine with this many nearest words of the sample.
const HUB_NEIGHBOURS: usize = 5;
const HUB_PENALTY: f32 = 0.5;
/// Rows are multiplied this many at a time.
const ROWS_PER_STEP: usize = 256;

/// A word's vector as [`crate::vectors`] gives it, and the number of its group: its language, or its script.
pub type Word<'a> = (&'a [i8], usize);

/// Rows of unit length.
#[derive(Default)]
pub struct Points {
    width: usize,
    values: Vec<f32>,
}

impl Points {
    fn rows(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(self.width)
    }

    fn row(&self, index: usize) -> &[f32] {
        &self.values[index * self.width..][..self.width]
    }

    pub fn select(&self, rows: impl IntoIterator<Item = usize>) -> Self {
        Self { width: self.width, values: rows.into_iter().flat_map(|index| self.row(index)).copied().collect() }
    }

    pub fn cosine(&self, a: usize, b: usize) -> f32 {
        dot(self.row(a), self.row(b))
    }

    /// The rows' indices in an order that keeps like rows together. It halves them along their widest direction, again and again.
    pub fn arrange(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.rows().len()).collect();
        self.bisect(&mut order);
        order
    }

    fn bisect(&self, rows: &mut [usize]) {
        if rows.len() < 4 {
            return;
        }
        let mean = mean(rows.iter().map(|&index| self.row(index)), self.width);
        // Power iteration.
        let mut direction = self.row(rows[0]).to_vec();
        let along = |direction: &[f32], index| dot(self.row(index), direction) - dot(&mean, direction);
        for _ in 0..6 {
            let mut next = vec![0.0; self.width];
            rows.iter().for_each(|&index| add(&mut next, self.row(index), along(&direction, index)));
            normalize(&mut next);
            direction = next;
        }
        let mut placed: Vec<(f32, usize)> = rows.iter().map(|&index| (along(&direction, index), index)).collect();
        placed.sort_by(|a, b| a.0.total_cmp(&b.0));
        rows.iter_mut().zip(&placed).for_each(|(row, (_, index))| *row = *index);
        let middle = placed.partition_point(|(place, _)| *place < 0.0).clamp(rows.len() / 4, rows.len() * 3 / 4);
        let (first, second) = rows.split_at_mut(middle);
        rayon::join(|| self.bisect(first), || self.bisect(second));
    }
}

pub struct Space {
    means: Vec<Vec<f32>>,
    /// The scaled principal components, as columns.
    projection: Tensor,
    sample: Points,
    usual_hubness: f32,
}

impl Space {
    /// `sample` is a few thousand ordinary words, and at least one. It should have some of each of the `groups`.
    pub fn fit(sample: &[Word], groups: usize) -> Result<Self> {
        let width = sample[0].0.len();
        let mean_of = |group| {
            let units: Vec<_> = sample.iter().filter(|word| word.1 == group).map(|word| unit(word.0)).collect();
            mean(units.iter().map(Vec::as_slice), width)
        };
        let means: Vec<_> = (0..groups).map(mean_of).collect();
        let centred = centre(&means, sample)?;
        let projection = principal_components(&centred.t()?.matmul(&centred)?)?;
        let mut space = Self { means, projection, sample: Points::default(), usual_hubness: 0.0 };
        space.sample = space.place(sample)?;
        space.usual_hubness = space.hubness(&space.sample)?.iter().sum::<f32>() / sample.len() as f32;
        Ok(space)
    }

    pub fn place(&self, words: &[Word]) -> Result<Points> {
        let width = self.projection.dim(1)?;
        let mut values = vec![0.0; words.len() * width];
        words.par_chunks(ROWS_PER_STEP).zip(values.par_chunks_mut(ROWS_PER_STEP * width)).try_for_each(
            |(words, rows)| {
                rows.copy_from_slice(&centre(&self.means, words)?.matmul(&self.projection)?.flatten_all()?.to_vec1()?);
                rows.chunks_mut(width).for_each(|row| _ = normalize(row));
                anyhow::Ok(())
            },
        )?;
        Ok(Points { width, values })
    }

    /// For each of `words`, the indices of up to `count` of `targets`, each with its closeness. The closest comes first, and none is
    /// below `min_closeness`. A closeness is a cosine that is corrected for hubs, and depends only on its two words and on the space.
    pub fn nearest(
        &self,
        words: &Points,
        targets: &Points,
        count: usize,
        min_closeness: f32,
    ) -> Result<Vec<Vec<(u32, f32)>>> {
        let penalties: Vec<f32> =
            self.hubness(targets)?.iter().map(|hubness| HUB_PENALTY * (hubness - self.usual_hubness)).collect();
        largest_products(words, targets, &penalties, count, min_closeness)
    }

    fn hubness(&self, points: &Points) -> Result<Vec<f32>> {
        let no_penalties = vec![0.0; self.sample.rows().len()];
        let nearest = largest_products(points, &self.sample, &no_penalties, HUB_NEIGHBOURS + 1, -1.0)?;
        // The first may be the word itself.
        let mean = |near: &Vec<(u32, f32)>| near.iter().skip(1).map(|it| it.1).sum::<f32>() / HUB_NEIGHBOURS as f32;
        Ok(nearest.iter().map(mean).collect())
    }
}

fn largest_products(
    words: &Points,
    targets: &Points,
    penalties: &[f32],
    count: usize,
    floor: f32,
) -> Result<Vec<Vec<(u32, f32)>>> {
    if penalties.is_empty() {
        return Ok(vec![Vec::new(); words.rows().len()]);
    }
    let tensor = |values: &[f32]| Tensor::from_slice(values, (values.len() / words.width, words.width), &Device::Cpu);
    // In pieces whose products fit the processor's cache.
    let pieces = targets.values.chunks(4 * ROWS_PER_STEP * words.width).map(|piece| tensor(piece)?.t()?.contiguous());
    let pieces = pieces.collect::<Result<Vec<_>, _>>()?;
    let step = |rows: &[f32]| {
        let (rows, mut first) = (tensor(rows)?, 0);
        let mut all: Vec<Vec<(u32, f32)>> = vec![Vec::new(); rows.dim(0)?];
        for piece in &pieces {
            let (products, length) = (rows.matmul(piece)?.flatten_all()?.to_vec1::<f32>()?, piece.dim(1)?);
            for (best, products) in all.iter_mut().zip(products.chunks(length)) {
                let bar_of = |best: &[(u32, f32)]| best.get(count - 1).map_or(floor, |last| last.1);
                let mut bar = bar_of(best);
                for (index, (product, penalty)) in products.iter().zip(&penalties[first..]).enumerate() {
                    let value = product - penalty;
                    if value > bar {
                        best.insert(best.partition_point(|other| other.1 >= value), ((first + index) as u32, value));
                        best.truncate(count);
                        bar = bar_of(best);
                    }
                }
            }
            first += length;
        }
        anyhow::Ok(all)
    };
    let steps = words.values.par_chunks(ROWS_PER_STEP * words.width).map(step).collect::<Result<Vec<_>>>()?;
    Ok(steps.into_iter().flatten().collect())
}

/// The leading eigenvectors of a covariance matrix, by orthogonal iteration, each scaled by its eigenvalue for whitening.
fn principal_components(covariance: &Tensor) -> Result<Tensor> {
    let width = covariance.dim(0)?;
    let mut axes: Vec<Vec<f32>> = covariance.to_vec2()?.into_iter().take(COMPONENTS).collect();
    let mut variances = vec![0.0; axes.len()];
    for _ in 0..ITERATIONS {
        axes = Tensor::new(axes, &Device::Cpu)?.matmul(covariance)?.to_vec2()?;
        for (index, variance) in variances.iter_mut().enumerate() {
            let (earlier, [axis, ..]) = axes.split_at_mut(index) else { break };
            for other in earlier {
                let overlap = dot(axis, other);
                add(axis, other, -overlap);
            }
            *variance = normalize(axis);
        }
    }
    // A small sample has fewer directions than there are axes, and the rest are noise.
    let least = variances[0] / 1000.0 + f32::MIN_POSITIVE;
    let scaled = axes
        .iter()
        .zip(&variances)
        .flat_map(|(axis, variance)| axis.iter().map(|value| value / variance.max(least).powf(WHITENING)));
    Ok(Tensor::from_vec(scaled.collect(), (axes.len(), width), &Device::Cpu)?.t()?.contiguous()?)
}

fn centre(means: &[Vec<f32>], words: &[Word]) -> Result<Tensor> {
    let mut values = Vec::new();
    for &(vector, group) in words {
        let mut row = unit(vector);
        add(&mut row, &means[group], -1.0);
        values.append(&mut row);
    }
    Ok(Tensor::from_vec(values, (words.len(), means[0].len()), &Device::Cpu)?)
}

fn unit(vector: &[i8]) -> Vec<f32> {
    let mut unit: Vec<f32> = vector.iter().map(|&value| value.into()).collect();
    normalize(&mut unit);
    unit
}

fn mean<'a>(rows: impl ExactSizeIterator<Item = &'a [f32]>, width: usize) -> Vec<f32> {
    let (mut mean, count) = (vec![0.0; width], rows.len());
    rows.for_each(|row| add(&mut mean, row, 1.0 / count as f32));
    mean
}

/// With eight sums, so that the compiler may use vector instructions.
fn dot(a: &[f32], b: &[f32]) -> f32 {
    let ((a, a_rest), (b, b_rest), mut sums) = (a.as_chunks::<8>(), b.as_chunks::<8>(), [0.0; 8]);
    a.iter().zip(b).for_each(|(a, b)| (0..8).for_each(|lane| sums[lane] += a[lane] * b[lane]));
    sums.iter().sum::<f32>() + a_rest.iter().zip(b_rest).map(|(a, b)| a * b).sum::<f32>()
}

fn add(sum: &mut [f32], other: &[f32], factor: f32) {
    sum.iter_mut().zip(other).for_each(|(sum, other)| *sum += factor * other);
}

/// Returns the length that it had.
fn normalize(vector: &mut [f32]) -> f32 {
    let length = dot(vector, vector).sqrt();
    vector.iter_mut().for_each(|value| *value /= length.max(f32::MIN_POSITIVE));
    length
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_points(random: &mut fastrand::Rng, count: usize) -> Points {
        let mut values: Vec<f32> = (0..count * 12).map(|_| random.f32() - 0.5).collect();
        values.chunks_mut(12).for_each(|row| _ = normalize(row));
        Points { width: 12, values }
    }

    #[test]
    fn the_largest_products_are_those_of_sorting_them_all() {
        let random = &mut fastrand::Rng::with_seed(1);
        for (words, targets, count, floor) in [(300, 1100, 8, 0.0), (5, 3, 8, -1.0), (40, 200, 3, 0.6), (3, 0, 2, 0.0)]
        {
            let (words, targets) = (random_points(random, words), random_points(random, targets));
            let penalties: Vec<f32> = targets.rows().map(|_| random.f32() / 10.0).collect();
            let found = largest_products(&words, &targets, &penalties, count, floor).unwrap();
            assert_eq!(found.len(), words.rows().len());
            for (word, found) in words.rows().zip(found) {
                let values = targets.rows().zip(&penalties).map(|(target, penalty)| dot(word, target) - penalty);
                let mut all: Vec<(u32, f32)> = (0..).zip(values).filter(|(_, value)| *value > floor).collect();
                all.sort_by(|a, b| b.1.total_cmp(&a.1));
                assert!(all.iter().take(count).map(|it| it.0).eq(found.iter().map(|it| it.0)));
            }
        }
    }

    #[test]
    fn arranging_keeps_every_row_and_brings_like_ones_together() {
        let points = random_points(&mut fastrand::Rng::with_seed(2), 500);
        let mut order = points.arrange();
        let mean_cosine = order.windows(2).map(|pair| points.cosine(pair[0], pair[1])).sum::<f32>() / 499.0;
        assert!(mean_cosine > 0.4, "{mean_cosine}");
        order.sort_unstable();
        assert!(order.into_iter().eq(0..500));
    }
}
