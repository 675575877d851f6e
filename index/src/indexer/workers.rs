//! Shares numbered jobs among threads that each keep much state from one job to the next.

use anyhow::Result;
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Calls `work` on up to `max_workers` threads. Each draws the next job that is free, so its numbers
/// ascend, and returns each number with its result. The results come back in the order of the jobs.
pub fn share<T: Send>(
    jobs: usize,
    max_workers: usize,
    work: impl Fn(&mut dyn Iterator<Item = usize>) -> Result<Vec<(usize, T)>> + Sync,
) -> Result<Vec<T>> {
    let next = AtomicUsize::new(0);
    let draw = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&job| job < jobs);
    let workers = (0..max_workers.min(rayon::current_num_threads())).into_par_iter();
    let done: Vec<_> = workers.map(|_| work(&mut std::iter::from_fn(draw))).collect::<Result<_>>()?;
    let mut done: Vec<_> = done.into_iter().flatten().collect();
    done.sort_unstable_by_key(|&(job, _)| job);
    Ok(done.into_iter().map(|(_, result)| result).collect())
}
