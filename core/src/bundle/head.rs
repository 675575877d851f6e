//! The head: the last block that the builder writes, and the first that a reader gets. It holds the site's
//! settings and the root of each section's block index. Its size is bounded, however large the site is.

use super::FORMAT_VERSION;
use super::block::{Address, Block, decode};
use super::block_index::BlockIndex;
use super::lexicon::Lexicon;
use super::passages::Passages;
use super::ranking::{Ranking, Weights};
use super::related::TableInfo;
use super::sections::{PerSection, Section};
use super::table::Table;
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
    /// Postings store weights near 1, where they take the fewest bits. This factor takes them back to their true size.
    pub weight_scale: f32,
    pub has_filters: bool,
    pub has_versions: bool,
    /// How many of the last pages are copies of earlier ones. Only a search within a part of the site looks at them.
    pub copies: u32,
    pub has_glossary: bool,
    pub has_pins: bool,
    pub related: TableInfo,
    /// Whether any term is Cyrillic, is Chinese, or is [reversed](crate::text::variants::reversed_key). If not, a search loads
    /// no code for such terms.
    pub has_cyrillic: bool,
    pub has_chinese: bool,
    pub has_compounds: bool,
    /// The languages by which words are stemmed.
    pub stemmers: Vec<Language>,
    /// The languages that a search can keep to.
    pub languages: Vec<String>,
}

/// The deflated part of the head's block. Its bits are the roots.
#[derive(Serialize, Deserialize)]
struct Plain {
    version: u32,
    site: Site,
    simplified: Vec<Simplified>,
}

/// A Traditional Chinese character, as its gap from the one before, and its Simplified form.
#[derive(Serialize, Deserialize)]
struct Simplified {
    traditional_gap: u32,
    simplified: u32,
}

pub struct Head {
    pub site: Site,
    pub analyzer: Analyzer,
    indexes: PerSection<BlockIndex>,
}

impl Head {
    pub fn read(address: Address, bytes: &[u8]) -> Option<Self> {
        let block = Block::open(KEY, bytes)?;
        let plain = block.plain(&[])?;
        let Plain { site, simplified, .. } = decode(&plain).filter(|plain: &Plain| plain.version == FORMAT_VERSION)?;
        let mut analyzer = Analyzer { languages: site.stemmers.clone(), simplified: Vec::new() };
        let mut traditional = 0u32;
        for pair in simplified {
            traditional = traditional.checked_add(pair.traditional_gap)?;
            analyzer.simplified.push((char::from_u32(traditional)?, char::from_u32(pair.simplified)?));
        }
        let roots: Vec<&[u8]> = decode(block.bits)?;
        let root = |section: Section| BlockIndex::read(Block::open(KEY, roots.get(section as usize)?)?, address.file);
        Some(Self { site, analyzer, indexes: PerSection::try_from_fn(|section| root(section).ok_or(())).ok()? })
    }

    pub fn block_index(&self, section: Section) -> &BlockIndex {
        &self.indexes[section]
    }

    pub fn lexicon(&self) -> Lexicon<'_> {
        Lexicon(&self.indexes)
    }

    pub fn passages(&self) -> Passages<'_> {
        Passages(&self.indexes)
    }

    /// Whether another engine holds the pages. See [`super::summary`].
    #[cfg(not(target_arch = "wasm32"))]
    pub fn is_lexicon_only(&self) -> bool {
        self.block_index(Section::Passages).is_empty()
    }

    pub fn appendix(&self) -> Table<'_> {
        Table(self.block_index(Section::Appendix))
    }
}

/// Encodes the head. It must be the next block that `sink` gets.
#[cfg(not(target_arch = "wasm32"))]
pub fn seal(
    site: Site,
    simplified: &[(char, char)],
    roots: &PerSection<super::block_index::Root>,
    sink: &dyn super::block_index::Sink,
) -> Vec<u8> {
    use super::block::encode;
    let mut previous = 0;
    let stored = |&(traditional, simplified): &(char, char)| Simplified {
        traditional_gap: traditional as u32 - std::mem::replace(&mut previous, traditional as u32),
        simplified: simplified as u32,
    };
    let plain = Plain { version: FORMAT_VERSION, site, simplified: simplified.iter().map(stored).collect() };
    let roots: Vec<Vec<u8>> = roots.values().iter().map(|root| root.encode(sink, KEY)).collect();
    Block::seal(KEY, &encode(&plain), &[], &encode(&roots))
}
