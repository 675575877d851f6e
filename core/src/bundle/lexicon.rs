//! The lexicon: a table from each term to its postings, so that one fetch gives both.
//!
//! Three kinds of list lie in sections of their own: the positions of frequent terms, which most searches do without;
//! the merged postings of *wide* prefixes, which start too many terms to fetch them all; and the chunks of
//! [long lists](super::long_lists).

use super::block_index::{BlockIndex, BlockRef};
use super::cache::BlockCache;
use super::long_lists::{ChunkKind, chunk_key};
use super::postings::{self, Posting};
use super::sections::{PerSection, Section};
use super::table::{Entry, Table};
use crate::text::without_accents;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Lexicon<'a>(pub(super) &'a PerSection<BlockIndex>);

/// A word, stored as its difference from the entry's key.
#[derive(Serialize, Deserialize)]
struct Edit<'a> {
    /// How many bytes to drop from the key's end.
    dropped: u8,
    added: &'a [u8],
}

#[derive(Default, Serialize, Deserialize)]
struct Info<'a> {
    /// The term's forms with their accents, the most frequent first. None listed means that the key is the only one.
    #[serde(borrow)]
    forms: Vec<Edit<'a>>,
    /// The other terms that the key stands for. Mostly they have it as a form, which lets a prefix reach past the end of a
    /// stem. They also lead from `mice` to `mouse`.
    aliases: Vec<Edit<'a>>,
    /// The bits are the postings and then this many bytes of positions.
    inline_positions: u32,
    /// For a Chinese character or pair: how often, in fifteenths, it is a word and not a piece of longer words.
    word_probability: u8,
}

/// An entry of the lexicon.
pub struct Term {
    entry: Entry,
    pub forms: Vec<Vec<u8>>,
    /// The same with their accents. See [`crate::text::spelling`].
    pub spellings: Vec<Vec<u8>>,
    pub aliases: Vec<Vec<u8>>,
    postings_length: usize,
    /// From 0 to 1.
    pub word_probability: f32,
}

impl Term {
    pub fn read(entry: Entry) -> Option<Self> {
        let info: Info = entry.decode()?;
        let key = entry.key();
        let apply = |edits: &[Edit]| -> Vec<Vec<u8>> {
            edits
                .iter()
                .map(|edit| [&key[..key.len().saturating_sub(edit.dropped.into())], edit.added].concat())
                .collect()
        };
        let postings_length = entry.bits().len().checked_sub(info.inline_positions as usize)?;
        let spellings =
            if info.forms.is_empty() && postings_length > 0 { vec![key.to_vec()] } else { apply(&info.forms) };
        let forms = spellings
            .iter()
            .map(|spelling| without_accents(str::from_utf8(spelling).unwrap_or_default()).into())
            .collect();
        let aliases = apply(&info.aliases);
        Some(Self {
            forms,
            spellings,
            aliases,
            postings_length,
            word_probability: f32::from(info.word_probability) / 15.0,
            entry,
        })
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

impl<'a> Lexicon<'a> {
    /// Beside the terms it has the entries that [`super::keys`] lists.
    pub fn table(self) -> Table<'a> {
        Table(&self.0[Section::Lexicon])
    }

    pub fn term(self, cache: &mut BlockCache, key: &[u8]) -> Option<Term> {
        Term::read(self.table().get(cache, key)?)
    }

    /// Where the positions of a term are, if they lie outside the lexicon.
    pub fn positions(self, cache: &mut BlockCache, key: &[u8]) -> Option<BlockRef> {
        self.0[Section::Positions].exact(cache, key).flatten()
    }

    /// A chunk of the long list of the term or prefix `name`. There is none where the list has no pages.
    pub fn chunk(self, cache: &mut BlockCache, kind: ChunkKind, name: &[u8], number: u32) -> Option<Arc<Vec<u8>>> {
        self.0[Section::Chunks].bits(cache, &chunk_key(kind, name, number))
    }

    pub fn completions(self, cache: &mut BlockCache, prefix: &[u8]) -> Option<Completions> {
        if let Some(block) = self.0[Section::Prefixes].exact(cache, prefix)? {
            return cache.bits(&block).map(Completions::Merged);
        }
        let mut terms: Vec<Term> = self.table().with_prefix(cache, prefix).into_iter().filter_map(Term::read).collect();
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

/// How much a term with these forms counts for `prefix`: the more is left to type, the less.
pub fn completion_factor(prefix: &[u8], forms: &[impl AsRef<[u8]>]) -> f32 {
    let mut missing = usize::MAX;
    for rest in forms.iter().filter_map(|form| form.as_ref().strip_prefix(prefix)) {
        missing = missing.min(rest.iter().filter(|&&byte| byte & 0xC0 != 0x80).count());
    }
    0.5 + 0.5 / (1.0 + missing as f32 / 4.0)
}

/// Of two postings for one page, the one that counts. The order of the two does not matter.
pub fn stronger(a: Posting, b: Posting) -> Posting {
    let strength = |p: &Posting| (p.weight.to_bits(), p.best_field, !p.line_ratio, !p.passage);
    if strength(&b) > strength(&a) { b } else { a }
}

#[cfg(not(target_arch = "wasm32"))]
pub use writer::{TermRow, seal_list};

#[cfg(not(target_arch = "wasm32"))]
mod writer {
    use super::super::{block::Block, sorted_keys::shared_length, table::Row};
    use super::{Edit, Info};

    /// A term that is to be written.
    #[derive(Default)]
    pub struct TermRow<'a> {
        pub key: &'a str,
        pub forms: &'a [String],
        pub aliases: &'a [&'a str],
        pub postings: &'a [u8],
        pub inline_positions: &'a [u8],
        pub word_probability: f32,
    }

    impl TermRow<'_> {
        pub fn encode(&self) -> Row {
            fn edit<'a>(key: &str, word: &'a str) -> Edit<'a> {
                let shared = shared_length(key.as_bytes(), word.as_bytes());
                Edit { dropped: (key.len() - shared) as u8, added: &word.as_bytes()[shared..] }
            }
            let forms = if self.forms == [self.key] { &[] } else { self.forms };
            let info = Info {
                forms: forms.iter().map(|form| edit(self.key, form)).collect(),
                aliases: self.aliases.iter().map(|stem| edit(self.key, stem)).collect(),
                inline_positions: self.inline_positions.len() as u32,
                word_probability: (self.word_probability * 15.0).round() as u8,
            };
            Row { bits: [self.postings, self.inline_positions].concat(), ..Row::with(self.key.into(), &info) }
        }
    }

    pub fn seal_list(key: &[u8], list: &[u8]) -> Vec<u8> {
        Block::seal(key, &[], &[], list)
    }
}
