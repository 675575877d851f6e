//! Gives out each page with its terms and their weights, for another engine to index. Only the lexicon is kept: see
//! `findling_core::search::delegation`.

mod memberships;

use super::analyse::PageAnalyser;
use super::invert::{FieldSizes, RawPosting, read_positions};
use super::pages::Analysed;
use super::rows::PageRows;
use super::rows::translations::Links;
use super::weights::{Pivots, prior};
use super::{IndexOptions, chinese, workers};
use crate::corpus::{Corpus, Page};
use crate::storage::cache::BuildCache;
use crate::storage::spool::Spool;
use anyhow::Result;
use findling_common::Progress;
use findling_core::bundle::passages::Passage;
use findling_core::bundle::postings::BestField;
use findling_core::text::Analyzer;
use memberships::Memberships;
use rayon::prelude::*;

/// A weight depends on the mean sizes of pages. Those are taken from about this many, so that all others are read only once.
const SAMPLE_PAGES: usize = 2000;

/// One page, with all that a search needs of it.
pub struct Document<'a> {
    pub number: u32,
    pub page: &'a Page,
    pub passages: Vec<Passage>,
    pub terms: Vec<DocumentTerm<'a>>,
    /// Each position that a term has, in order, with that term's index.
    pub positions: Vec<(u32, u32)>,
    /// The [names](findling_core::bundle::keys::set_name) of the sets of pages that it is in, each with whether it is counted as
    /// a facet.
    pub sets: Vec<(&'a str, bool)>,
    /// Its place in the order of each sort field that it has.
    pub places: Vec<(&'a str, u32)>,
    /// The page that stands for all its versions and copies.
    pub group: u32,
    pub is_copy: bool,
    /// These two are in the weights already, as its boost is.
    pub pagerank: f32,
    pub anchor_texts: Vec<&'a str>,
}

pub struct DocumentTerm<'a> {
    pub key: &'a str,
    /// These three are as in a [`Posting`](findling_core::bundle::postings::Posting).
    pub weight: f32,
    pub best_field: BestField,
    pub line_ratio: u8,
    pub has_positions: bool,
}

pub trait DocumentSink: Sync {
    /// Called before the first document, with the names of the sort fields.
    fn start(&self, pages: usize, sort_fields: &[&str]) -> Result<()>;

    /// Called from several threads, in no order.
    fn add(&self, document: Document) -> Result<()>;
}

pub(super) struct Export<'a> {
    pub corpus: &'a Corpus,
    pub options: &'a IndexOptions,
    pub analyzer: &'a Analyzer,
    pub words: &'a chinese::Words,
    pub sink: &'a dyn DocumentSink,
}

impl Export<'_> {
    /// Takes out of `rows` what the documents now have.
    pub fn send_all(&self, rows: &mut PageRows, spool: &Spool, progress: Progress) -> Result<Analysed> {
        let Self { corpus, analyzer, words, sink, .. } = *self;
        let memberships = Memberships::take(rows, corpus.pages.len());
        sink.start(corpus.pages.len(), &memberships.sort_fields())?;
        let (cache, links, sizes) = (BuildCache::default(), Links::default(), self.sample_sizes()?);
        let pivots = Pivots::new(self.options, &sizes);
        let bar = progress.bar("Exporting", corpus.pages.len());
        let runs = workers::share(corpus.pages.len(), usize::MAX, |jobs| {
            let (mut analyser, mut runs) = (PageAnalyser::new(analyzer, words, &cache), Vec::new());
            for number in jobs {
                let mut document = self.without_text(number as u32, &memberships);
                let factors =
                    pivots.factors(&analyser.analyse(corpus, &links, number as u32, &mut document.passages)?);
                let prior = prior(corpus, self.options, number);
                let weigh = |record: &RawPosting| pivots.weight(record, &factors, prior);
                sink.add(with_terms(document, analyser.inverter.last_page(), weigh))?;
                analyser.inverter.forget_last_page();
                if analyser.inverter.is_full() {
                    runs.push((number, analyser.inverter.spill(spool)?));
                }
                bar.inc(1);
            }
            runs.push((0, analyser.inverter.spill(spool)?));
            Ok(runs)
        })?;
        Ok(Analysed { runs, sizes, passages: Vec::new() })
    }

    fn sample_sizes(&self) -> Result<Vec<FieldSizes>> {
        let (pages, cache, links) = (&self.corpus.pages, BuildCache::default(), Links::default());
        let step = pages.len().div_ceil(SAMPLE_PAGES) as u64;
        let sample: Vec<u32> =
            (0..).zip(pages).filter(|(_, page)| page.url_hash() % step == 0).map(|it| it.0).collect();
        let sizes = sample.par_chunks(SAMPLE_PAGES / 8).map(|numbers| {
            let mut analyser = PageAnalyser::new(self.analyzer, self.words, &cache);
            let size = |&number: &u32| analyser.analyse(self.corpus, &links, number, &mut Vec::new());
            numbers.iter().map(size).collect::<Result<Vec<_>>>()
        });
        Ok(sizes.collect::<Result<Vec<_>>>()?.concat())
    }

    fn without_text<'a>(&'a self, number: u32, memberships: &'a Memberships) -> Document<'a> {
        let Corpus { pages, groups, copies, pageranks, .. } = self.corpus;
        Document {
            number,
            page: &pages[number as usize],
            passages: Vec::new(),
            terms: Vec::new(),
            positions: Vec::new(),
            sets: memberships.sets(number),
            places: memberships.places(number),
            group: groups.binary_search_by_key(&number, |member| member.page).map_or(number, |at| groups[at].leader),
            is_copy: number as usize >= pages.len() - copies,
            pagerank: pageranks[number as usize] as f32,
            anchor_texts: self.corpus.anchor_texts(number).iter().map(|anchor| &*anchor.text).collect(),
        }
    }
}

fn with_terms<'a>(
    mut document: Document<'a>,
    terms: impl Iterator<Item = (&'a str, RawPosting, &'a [u8])>,
    weigh: impl Fn(&RawPosting) -> f32,
) -> Document<'a> {
    let mut positions = Vec::new();
    for ((key, record, encoded), index) in terms.zip(0..) {
        read_positions(encoded, &mut positions);
        let RawPosting { best_field, line_ratio, .. } = record;
        let has_positions = !positions.is_empty();
        document.terms.push(DocumentTerm { key, weight: weigh(&record), best_field, line_ratio, has_positions });
        document.positions.extend(positions.drain(..).map(|position| (position, index)));
    }
    document.positions.sort_unstable();
    document
}
