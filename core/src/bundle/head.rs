//! The head: the last block of the blob, and the first that a reader gets. It holds the site's
//! settings and the roots of its directories, and its size is bounded whatever the site's.

use super::FORMAT_VERSION;
use super::block::{Address, Block, decode};
use super::cache::Cache;
use super::directory::Directory;
use super::lexicon::Lexicon;
use super::long_lists::Chunks;
use super::passages::{DICTIONARY_KEY, Passages};
use super::table::Table;
use crate::search::{Ranking, Weights};
use crate::text::{Analyzer, Language};
use serde::{Deserialize, Serialize};

const KEY: &[u8] = b"head";

#[derive(Clone, Serialize, Deserialize)]
pub struct Site {
    pub pages: u32,
    /// What relative page URLs are joined to. Without it, that is the bundle's parent folder.
    pub base_url: Option<String>,
    pub ranking: Ranking,
    pub weights: Weights,
    /// Turns a stored weight into a true share of a cosine.
    pub weight_scale: f32,
    pub has_filters: bool,
    pub has_versions: bool,
    /// So many pages at the end are copies of others. Only a search that keeps to a part of the site looks at them.
    pub copies: u32,
    pub has_glossary: bool,
    /// The languages by which words are stemmed.
    pub stemmers: Vec<Language>,
    /// The languages that pages name, and their sort fields.
    pub languages: Vec<String>,
    pub sorts: Vec<String>,
}

#[derive(Serialize, Deserialize)]
struct Plain {
    version: u32,
    site: Site,
    /// Pairs of a Traditional and a Simplified character, the first as a gap from the one before.
    simplified: Vec<u32>,
}

/// One thing for each directory of a bundle.
#[derive(Serialize, Deserialize)]
pub struct Directories<T> {
    pub lexicon: T,
    pub positions: T,
    pub prefixes: T,
    pub chunks: T,
    pub appendix: T,
    pub passages: T,
    pub later: T,
}

pub struct Head {
    pub site: Site,
    pub analyzer: Analyzer,
    pub lexicon: Lexicon,
    /// What few searches need; see [`super::keys`].
    pub appendix: Table,
    pub passages: Passages,
    /// What the head would hold if every search needed it at once. See [`crate::Module`].
    pub later: Directory,
}

impl Head {
    /// In the order of [`Directories`].
    pub fn directories(&self) -> [&Directory; 7] {
        let Lexicon { table, positions, prefixes, chunks } = &self.lexicon;
        [&table.0, positions, prefixes, &chunks.0, &self.appendix.0, &self.passages.directory, &self.later]
    }

    pub fn read(address: Address, bytes: &[u8]) -> Option<Self> {
        let block = Block::open(KEY, bytes)?;
        let plain = block.plain(&[])?;
        let Plain { site, simplified, .. } = decode(&plain).filter(|plain: &Plain| plain.version == FORMAT_VERSION)?;
        let roots: Directories<&[u8]> = decode(block.bits)?;
        let directory = |root| Directory::read(Block::open(KEY, root)?, address.file);
        let mut analyzer = Analyzer { languages: site.stemmers.clone(), simplified: Vec::new() };
        let mut traditional = 0u32;
        for pair in simplified.chunks_exact(2) {
            traditional = traditional.checked_add(pair[0])?;
            analyzer.simplified.push((char::from_u32(traditional)?, char::from_u32(pair[1])?));
        }
        let later = directory(roots.later)?;
        let dictionary = later.exact(&mut Cache::default(), DICTIONARY_KEY)??;
        Some(Self {
            site,
            analyzer,
            lexicon: Lexicon {
                table: Table(directory(roots.lexicon)?),
                positions: directory(roots.positions)?,
                prefixes: directory(roots.prefixes)?,
                chunks: Chunks(directory(roots.chunks)?),
            },
            appendix: Table(directory(roots.appendix)?),
            later,
            passages: Passages { directory: directory(roots.passages)?, dictionary },
        })
    }
}

/// Encodes the head. It must be the next block that `sink` gets.
#[cfg(not(target_arch = "wasm32"))]
pub fn seal(
    site: Site,
    simplified: &[(char, char)],
    roots: &Directories<super::directory::Root>,
    sink: &dyn super::directory::Sink,
) -> Vec<u8> {
    use super::block::encode;
    let mut previous = 0;
    let gaps = |&(traditional, simplified): &(char, char)| {
        [traditional as u32 - std::mem::replace(&mut previous, traditional as u32), simplified as u32]
    };
    let plain = Plain { version: FORMAT_VERSION, site, simplified: simplified.iter().flat_map(gaps).collect() };
    let roots = Directories {
        lexicon: roots.lexicon.encode(sink, KEY),
        positions: roots.positions.encode(sink, KEY),
        prefixes: roots.prefixes.encode(sink, KEY),
        chunks: roots.chunks.encode(sink, KEY),
        appendix: roots.appendix.encode(sink, KEY),
        passages: roots.passages.encode(sink, KEY),
        later: roots.later.encode(sink, KEY),
    };
    Block::seal(KEY, &encode(&plain), &[], &encode(&roots))
}
