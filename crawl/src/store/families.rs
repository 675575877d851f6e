//! The hashes of the phrases that each site has had, and how long each family of URLs has brought nothing new.
//! `analysis/traps.rs` explains both.

use super::Store;
use crate::analysis::traps::{FamilyCounts, Novelty, PhraseHashes};
use anyhow::Result;
use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64;

impl Store {
    /// Adds a page's phrase hashes to those of its site.
    pub(crate) fn add_phrase_hashes(&self, origin: &str, phrase_hashes: &PhraseHashes) -> Result<Novelty> {
        let site = xxh3_64(origin.as_bytes()) as i64;
        let add = |phrase_hashes: &HashSet<i64>| {
            phrase_hashes
                .iter()
                .map(|&hash| self.run("INSERT OR IGNORE INTO gists VALUES (?, ?)", [site, hash]))
                .sum::<Result<usize>>()
        };
        Ok(match (add(&phrase_hashes.of_words)?, add(&phrase_hashes.of_figures)?) {
            (0, 0) => Novelty::Barren,
            (0, _) => Novelty::Figures,
            _ => Novelty::Words,
        })
    }

    pub(crate) fn family_counts(&self, family: i64) -> Result<FamilyCounts> {
        let read =
            |row: &rusqlite::Row| Ok(FamilyCounts { without_new_words: row.get(0)?, barren_in_a_row: row.get(1)? });
        Ok(self.one("SELECT fresh, barren FROM families WHERE family = ?", [family], read)?.unwrap_or_default())
    }

    pub(crate) fn put_family_counts(&self, family: i64, family_counts: FamilyCounts) -> Result<()> {
        self.run(
            "REPLACE INTO families VALUES (?, ?, ?)",
            (family, family_counts.without_new_words, family_counts.barren_in_a_row),
        )
        .map(drop)
    }
}
