//! The lexicon: a table from each term to its postings, so that one fetch gives both.
//!
//! Two kinds of list lie outside it, each a block under its own key in a directory: the positions
//! of frequent terms, which most searches do without, and the merged postings of *wide* prefixes,
//! whose terms would be too many to fetch. A [long list](super::long_lists) has only its front here.

use super::block::Block;
use super::cache::Cache;
use super::directory::{Directory, Link};
use super::long_lists::Chunks;
use super::postings::{self, Posting};
use super::table::{Entry, Table};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

pub struct Lexicon {
    pub table: Table,
    pub(super) positions: Directory,
    pub(super) prefixes: Directory,
    pub chunks: Chunks,
}

/// A word as an edit of the entry's key: the count of bytes to drop from its end, and text to add.
type Edit<'a> = (u8, &'a [u8]);

#[derive(Default, Serialize, Deserialize)]
struct Info<'a> {
    /// The term's forms, the most frequent first. None listed means that the key is the only one.
    #[serde(borrow)]
    forms: Vec<Edit<'a>>,
    /// The other terms that have the key as a form. They let a prefix reach past the end of a stem.
    aliases: Vec<Edit<'a>>,
    /// The bits are the postings and then this many bytes of positions.
    inline_positions: u32,
    /// For a Chinese character or pair: how often, of 15, it is a word and not a piece of others.
    wordness: u8,
}

/// An entry of the lexicon.
pub struct Term {
    entry: Entry,
    pub forms: Vec<Vec<u8>>,
    pub aliases: Vec<Vec<u8>>,
    postings_length: usize,
    /// From 0 to 1.
    pub wordness: f32,
}

impl Term {
    pub fn read(entry: Entry) -> Option<Self> {
        let info: Info = entry.decode()?;
        let key = entry.key();
        let apply = |edits: &[Edit]| -> Vec<Vec<u8>> {
            edits
                .iter()
                .map(|(dropped, added)| [&key[..key.len().saturating_sub((*dropped).into())], added].concat())
                .collect()
        };
        let postings_length = entry.bits().len().checked_sub(info.inline_positions as usize)?;
        let forms = apply(if info.forms.is_empty() && postings_length > 0 { &[(0, b"")] } else { &info.forms });
        let aliases = apply(&info.aliases);
        Some(Self { forms, aliases, postings_length, wordness: f32::from(info.wordness) / 15.0, entry })
    }

    pub fn key(&self) -> &[u8] {
        self.entry.key()
    }

    /// Empty when the entry holds only aliases.
    pub fn postings(&self) -> &[u8] {
        &self.entry.bits()[..self.postings_length]
    }

    pub fn pages(&self) -> usize {
        postings::count(self.postings())
    }

    /// Empty when they lie outside the lexicon.
    pub fn inline_positions(&self) -> &[u8] {
        &self.entry.bits()[self.postings_length..]
    }
}

/// What a prefix leads to.
pub enum Completions {
    /// The terms that have a form which starts with it.
    Terms(Vec<Term>),
    /// Their postings, merged by the builder.
    Merged(Arc<Vec<u8>>),
}

impl Lexicon {
    pub fn term(&self, cache: &mut Cache, key: &[u8]) -> Option<Term> {
        Term::read(self.table.get(cache, key)?)
    }

    /// Where the positions of a term are, if they lie outside the lexicon.
    pub fn positions(&self, cache: &mut Cache, key: &[u8]) -> Option<Link> {
        self.positions.exact(cache, key).flatten()
    }

    pub fn completions(&self, cache: &mut Cache, prefix: &[u8]) -> Option<Completions> {
        if let Some(link) = self.prefixes.exact(cache, prefix)? {
            return read_list(cache, &link).map(Completions::Merged);
        }
        let mut terms: Vec<Term> = self.table.with_prefix(cache, prefix).into_iter().filter_map(Term::read).collect();
        for index in 0..terms.len() {
            for stem in std::mem::take(&mut terms[index].aliases) {
                if !stem.starts_with(prefix) && !terms.iter().any(|term| term.key() == stem) {
                    terms.extend(self.term(cache, &stem));
                }
            }
        }
        terms.retain(|term| term.forms.iter().any(|form| form.starts_with(prefix)));
        Some(Completions::Terms(terms))
    }
}

/// Reads a list that has a block of its own.
pub fn read_list(cache: &mut Cache, link: &Link) -> Option<Arc<Vec<u8>>> {
    cache.get(link, |block: Block| Some(block.bits.to_vec()))
}

/// How much a term with these forms counts for `prefix`: the more is left to type, the less.
pub fn completion_factor(prefix: &[u8], forms: &[impl AsRef<[u8]>]) -> f32 {
    let mut missing = usize::MAX;
    for rest in forms.iter().filter_map(|form| form.as_ref().strip_prefix(prefix)) {
        missing = missing.min(rest.iter().filter(|&&byte| byte & 0xC0 != 0x80).count());
    }
    0.5 + 0.5 / (1.0 + missing as f32 / 4.0)
}

/// Of two postings for one page, the one that speaks for it. The order of the two does not matter.
pub fn stronger(a: Posting, b: Posting) -> Posting {
    let strength = |p: &Posting| (p.weight.to_bits(), p.place, !p.line, !p.passage);
    if strength(&b) > strength(&a) { b } else { a }
}

#[cfg(not(target_arch = "wasm32"))]
pub use writer::{TermRow, seal_list};

#[cfg(not(target_arch = "wasm32"))]
mod writer {
    use super::super::{sorted_keys::shared_length, table::Row};
    use super::{Block, Edit, Info};

    /// A term that is to be written.
    #[derive(Default)]
    pub struct TermRow<'a> {
        pub key: &'a str,
        pub forms: &'a [String],
        pub aliases: &'a [&'a str],
        pub postings: &'a [u8],
        pub inline_positions: &'a [u8],
        pub wordness: f32,
    }

    impl TermRow<'_> {
        pub fn encode(&self) -> Row {
            fn edit<'a>(key: &str, word: &'a str) -> Edit<'a> {
                let shared = shared_length(key.as_bytes(), word.as_bytes());
                ((key.len() - shared) as u8, &word.as_bytes()[shared..])
            }
            let forms = if self.forms == [self.key] { &[] } else { self.forms };
            let info = Info {
                forms: forms.iter().map(|form| edit(self.key, form)).collect(),
                aliases: self.aliases.iter().map(|stem| edit(self.key, stem)).collect(),
                inline_positions: self.inline_positions.len() as u32,
                wordness: (self.wordness * 15.0).round() as u8,
            };
            Row { bits: [self.postings, self.inline_positions].concat(), ..Row::with(self.key.into(), &info) }
        }
    }

    pub fn seal_list(key: &[u8], list: &[u8]) -> Vec<u8> {
        Block::seal(key, &[], &[], list)
    }
}
