//! Fits the ranking weights to judgments, one weight at a time.

use crate::build::{BuildOptions, ReadSite};
use crate::evaluate::{self, Judgment};
use crate::reader::Bundle;
use crate::settings::named_weights;
use anyhow::{Result, ensure};
use findling_core::search::{Ranking, Weights};

/// With fewer, the held-out third says nothing.
const MIN_QUERIES: usize = 9;
/// Each round tries every weight times and over its factor.
const FACTORS: [f32; 3] = [4.0, 2.0, 1.4];
/// A step must gain this much, or it would only follow the noise of the sample.
const MIN_GAIN: f64 = 0.001;

pub struct Tuned {
    pub weights: Weights,
    pub held_out: usize,
    /// Mean nDCG@10 before and after: on the queries that it fitted, and on those that it held out.
    pub fitted_scores: [f64; 2],
    pub held_out_scores: [f64; 2],
}

pub fn tune(site: &ReadSite, options: &BuildOptions, judgments: &[Judgment]) -> Result<Tuned> {
    ensure!(options.ranking != Ranking::Classic, "the classic ranking has no weights to tune");
    ensure!(
        judgments.len() >= MIN_QUERIES,
        "tuning needs {MIN_QUERIES} queries or more, and there are {}",
        judgments.len()
    );
    let folder = tempfile::tempdir()?;
    let scores = |weights: Weights| -> Result<[f64; 2]> {
        site.write(
            folder.path(),
            &BuildOptions { weights, max_files: Some(1), show_progress: false, ..options.clone() },
        )?;
        let outcomes = evaluate::evaluate(&mut Bundle::open(folder.path())?, judgments)?;
        let third = |held_out: bool| {
            evaluate::mean(
                outcomes
                    .iter()
                    .enumerate()
                    .filter(|(index, _)| (index % 3 == 2) == held_out)
                    .map(|(_, outcome)| outcome),
            )
        };
        Ok([third(false), third(true)])
    };

    let before = scores(options.weights)?;
    let (mut best, mut after) = (options.weights, before);
    let count = named_weights(&mut best).len();
    let bar = options.progress().bar("Tuning", FACTORS.len() * count);
    for (factor, index) in
        bar.wrap_iter(FACTORS.into_iter().flat_map(|factor| (0..count).map(move |index| (factor, index))))
    {
        for factor in [factor, 1.0 / factor] {
            let mut tried = best;
            let (_, weight) = &mut named_weights(&mut tried)[index];
            **weight = ((**weight).max(0.02) * factor * 1000.0).round().min(4000.0) / 1000.0;
            let scores = scores(tried)?;
            if scores[0] >= after[0] + MIN_GAIN {
                (best, after) = (tried, scores);
                break;
            }
        }
    }
    Ok(Tuned {
        weights: best,
        held_out: judgments.len() / 3,
        fitted_scores: [before[0], after[0]],
        held_out_scores: [before[1], after[1]],
    })
}
