//! Sparse vectors. All sums run in a fixed order, so that results are the same on any number of threads.

/// Pairs of a dimension and its weight, the heaviest first.
pub type Vector = Box<[(u32, f32)]>;

/// Leaves the `count` pairs of the highest weight, in that order. Of equal weights, the lower key wins.
pub fn keep_heaviest<K: Ord>(pairs: &mut Vec<(K, f32)>, count: usize) {
    let order = |a: &(K, f32), b: &(K, f32)| b.1.total_cmp(&a.1).then_with(|| a.0.cmp(&b.0));
    if pairs.len() > count {
        pairs.select_nth_unstable_by(count, order);
        pairs.truncate(count);
    }
    pairs.sort_unstable_by(order);
}

/// Scales the weights to this Euclidean length.
pub fn set_length<K>(pairs: &mut [(K, f32)], length: f32) {
    let factor = length / pairs.iter().map(|(_, weight)| weight * weight).sum::<f32>().sqrt();
    pairs.iter_mut().for_each(|(_, weight)| *weight *= factor);
}

/// A sum of sparse vectors with positive weights. It is dense, but emptying it costs only as much as filling it did.
pub struct Accumulator {
    sums: Vec<f32>,
    used: Vec<u32>,
}

impl Accumulator {
    pub fn new(dimensions: usize) -> Self {
        Self { sums: vec![0.0; dimensions], used: Vec::new() }
    }

    pub fn add(&mut self, vector: &[(u32, f32)], factor: f32) {
        for &(dimension, weight) in vector {
            let sum = &mut self.sums[dimension as usize];
            if *sum == 0.0 {
                self.used.push(dimension);
            }
            *sum += weight * factor;
        }
    }

    pub fn dot(&self, vector: &[(u32, f32)]) -> f32 {
        vector.iter().map(|&(dimension, weight)| self.sums[dimension as usize] * weight).sum()
    }

    /// Gives the sum, in no order of weight, and starts a new one.
    pub fn take(&mut self) -> Vec<(u32, f32)> {
        self.used.drain(..).map(|dimension| (dimension, std::mem::take(&mut self.sums[dimension as usize]))).collect()
    }
}
