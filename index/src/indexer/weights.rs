//! The page's side of each ranking function: the one weight that a posting stores.

use super::IndexOptions;
use super::invert::{FieldSizes, PerField, RawPosting, Run, TextField, damped};
use super::merge::{self, MergedPosting};
use crate::corpus::Corpus;
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_core::bundle::ranking::{Ranking, power};

/// How much of a field's norm divides it. The rest of the divisor is the mean norm.
const SLOPES: PerField<f32> = [0.32, 0.32, 0.4, 0.25, 0.25];
/// Keeps one word that is in every field from making up for the lack of the others.
const SATURATION: f32 = 0.85;
const BM25_K1: f32 = 1.2;
const BM25_B: f32 = 0.7;
/// BM25F adds fields before it damps them, so the same field weights must count for more.
const BM25_FIELD_SCALE: f32 = 6.0;
/// What an older version or another view of a page counts for, so that it ranks behind the page itself.
const SUPERSEDED: f32 = 0.5;
/// A weight of 0 could not be stored as a float near the others.
const MIN_WEIGHT: f32 = 1e-4;

pub struct Weigher {
    pivots: Pivots,
    /// For each page, what the frequency in each field is multiplied by, and its prior.
    pages: Vec<(PerField<f32>, f32)>,
}

/// Pivoted normalisation: dividing by a page's whole norm would favour short pages too much.
pub struct Pivots {
    ranking: Ranking,
    size: fn(&FieldSizes) -> PerField<f32>,
    means: PerField<f32>,
    slopes: PerField<f32>,
    field_weights: PerField<f32>,
}

/// The mean of each field's size, over the pages that have the field.
fn means(sizes: &[FieldSizes], size: fn(&FieldSizes) -> PerField<f32>) -> PerField<f32> {
    std::array::from_fn(|field| {
        let present = sizes.iter().map(|sizes| f64::from(size(sizes)[field])).filter(|&size| size > 0.0);
        let (sum, count) = present.fold((0.0, 0.0), |(sum, count), size| (sum + size, count + 1.0));
        if count > 0.0 { (sum / count) as f32 } else { 1.0 }
    })
}

/// All occurrences alike. The body's frequency has the headings and the emphasis in it.
fn plain_frequency(record: &RawPosting) -> f32 {
    let frequencies = record.frequencies();
    frequencies[TextField::Body as usize]
        + frequencies[TextField::Title as usize]
        + frequencies[TextField::AnchorText as usize]
}

/// What PageRank, the owner's boost and its age make of a page.
pub fn prior(corpus: &Corpus, options: &IndexOptions, number: usize) -> f32 {
    let page = &corpus.pages[number];
    let by_links = options.weights.prior(corpus.pageranks[number] as f32, corpus.pages.len() as u32);
    by_links * page.boost().unwrap_or(1.0) * if page.is_superseded { SUPERSEDED } else { 1.0 }
}

impl Pivots {
    /// `sizes` are those of all pages, or of a sample.
    pub fn new(options: &IndexOptions, sizes: &[FieldSizes]) -> Self {
        let (ranking, weights) = (options.ranking, &options.weights);
        let mut field_weights = [1.0, weights.emphasis, weights.heading, weights.title, weights.anchor_text];
        let (size, slopes): (fn(&FieldSizes) -> PerField<f32>, _) = if ranking == Ranking::Bm25 {
            field_weights[1..].iter_mut().for_each(|weight| *weight *= BM25_FIELD_SCALE);
            (|sizes| sizes.lengths, [BM25_B; 5])
        } else {
            (|sizes| sizes.norms, SLOPES)
        };
        Self { ranking, size, means: means(sizes, size), slopes, field_weights }
    }

    /// Weights are stored near 1. This takes them back to their true size.
    pub fn scale(&self) -> f32 {
        if self.ranking == Ranking::Cosine { 1.0 / self.means[TextField::Body as usize] } else { 1.0 }
    }

    /// What a page's frequency in each field is multiplied by.
    pub fn factors(&self, sizes: &FieldSizes) -> PerField<f32> {
        let Self { size, means, slopes, field_weights, .. } = self;
        std::array::from_fn(|field| {
            field_weights[field] / (1.0 - slopes[field] + slopes[field] * size(sizes)[field] / means[field])
        })
    }

    /// For any ranking but the classic one, which needs the idf of all terms.
    pub fn weight(&self, record: &RawPosting, factors: &PerField<f32>, prior: f32) -> f32 {
        let sum = |damp: fn(f32) -> f32| -> f32 {
            record.frequencies().iter().zip(factors).map(|(&tf, factor)| damp(tf) * factor).sum()
        };
        let weight = if self.ranking == Ranking::Bm25 {
            let frequency = sum(|frequency| frequency);
            frequency * (BM25_K1 + 1.0) / (frequency + BM25_K1)
        } else {
            power(sum(damped), SATURATION)
        };
        (weight * prior).max(MIN_WEIGHT)
    }
}

impl Weigher {
    pub fn new(
        corpus: &Corpus,
        options: &IndexOptions,
        sizes: &[FieldSizes],
        runs: &[Run],
        spool: &Spool,
    ) -> Result<Self> {
        let pivots = Pivots::new(options, sizes);
        let pages = if options.ranking == Ranking::Classic {
            let factors = tf_idf_norms(runs, sizes.len() as u32, spool)?.into_iter().map(|norm| [1.0 / norm; 5]);
            factors.zip(corpus.pages.iter().map(|page| page.boost().unwrap_or(1.0))).collect()
        } else {
            let of_page = |(number, sizes)| (pivots.factors(sizes), prior(corpus, options, number));
            sizes.iter().enumerate().map(of_page).collect()
        };
        Ok(Self { pivots, pages })
    }

    pub fn pages(&self) -> usize {
        self.pages.len()
    }

    /// The weight of a term that is on `pages_with_it` pages, on the page of `record`.
    pub fn weight(&self, record: &RawPosting, pages_with_it: usize) -> f32 {
        let (factors, prior) = &self.pages[record.page as usize];
        if self.pivots.ranking != Ranking::Classic {
            return self.pivots.weight(record, factors, *prior);
        }
        let idf = Ranking::Classic.idf(pages_with_it, self.pages.len() as u32);
        (plain_frequency(record) * idf * factors[0] * prior).max(MIN_WEIGHT)
    }
}

/// The length of each page's plain TF-IDF vector. It takes a pass of its own, as it needs every idf.
fn tf_idf_norms(runs: &[Run], pages: u32, spool: &Spool) -> Result<Vec<f32>> {
    let mut squares = vec![0f64; pages as usize];
    merge::for_each_batch(runs, spool, |batch, _| {
        for parts in batch.iter().filter(|parts| parts[0].is_word()) {
            let records = merge::read_records(parts);
            let idf = Ranking::Classic.idf(records.len(), pages);
            records.iter().for_each(|MergedPosting { record, .. }| {
                squares[record.page as usize] += f64::from(plain_frequency(record) * idf).powi(2)
            });
        }
        Ok(())
    })?;
    Ok(squares.into_iter().map(|square| (square.sqrt() as f32).max(f32::MIN_POSITIVE)).collect())
}
