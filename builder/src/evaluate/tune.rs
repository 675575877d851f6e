//! Fits the ranking weights to judgments by coordinate ascent: it changes one weight at a time, and keeps what helps.

use super::Judgment;
use crate::build::{BuildOptions, ReadSite};
use crate::evaluate;
use crate::search::Bundle;
use crate::settings::named_weights;
use anyhow::{Result, ensure};
use findling_common::Progress;
use findling_core::bundle::ranking::{Ranking, Weights};
use findling_index::IndexOptions;

/// With fewer, the held-out third says nothing.
const MIN_QUERIES: usize = 9;
/// Each round tries every weight times and over its factor.
const FACTORS: [f32; 3] = [4.0, 2.0, 1.4];
/// A step must gain this much, or it would only follow the noise of the sample.
const MIN_GAIN: f64 = 0.001;

pub struct Tuned {
    pub weights: Weights,
    pub held_out_queries: usize,
    pub before: Scores,
    pub after: Scores,
}

/// Mean nDCG@10 on two parts of the queries.
#[derive(Clone, Copy)]
pub struct Scores {
    /// On the two thirds that the weights are fitted to.
    pub fitted: f64,
    pub held_out: f64,
}

pub fn tune(site: &ReadSite, options: &BuildOptions, judgments: &[Judgment]) -> Result<Tuned> {
    ensure!(options.index.ranking != Ranking::Classic, "the classic ranking has no weights to tune");
    ensure!(
        judgments.len() >= MIN_QUERIES,
        "tuning needs {MIN_QUERIES} queries or more, and there are {}",
        judgments.len()
    );
    let folder = tempfile::tempdir()?;
    let scores = |weights: Weights| -> Result<Scores> {
        site.write(
            folder.path(),
            &IndexOptions { weights, max_files: Some(1), ..options.index.clone() },
            Progress { is_shown: false },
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
        Ok(Scores { fitted: third(false), held_out: third(true) })
    };

    let before = scores(options.index.weights)?;
    let (mut best, mut after) = (options.index.weights, before);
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
            if scores.fitted >= after.fitted + MIN_GAIN {
                (best, after) = (tried, scores);
                break;
            }
        }
    }
    Ok(Tuned { weights: best, held_out_queries: judgments.len() / 3, before, after })
}
