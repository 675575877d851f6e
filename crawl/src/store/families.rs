//! What each site's pages have said, and how much news each family of URLs has brought. `traps` explains both.

use super::Store;
use crate::analysis::traps::{Gists, Novelty, Tally};
use anyhow::Result;
use foldhash::HashSet;
use xxhash_rust::xxh3::xxh3_64;

impl Store {
    /// Adds a page's gists to those of its site.
    pub(crate) fn add_gists(&self, origin: &str, gists: &Gists) -> Result<Novelty> {
        let site = xxh3_64(origin.as_bytes()) as i64;
        let add = |gists: &HashSet<i64>| {
            gists
                .iter()
                .map(|&gist| self.run("INSERT OR IGNORE INTO gists VALUES (?, ?)", [site, gist]))
                .sum::<Result<usize>>()
        };
        Ok(match (add(&gists.of_words)?, add(&gists.of_figures)?) {
            (0, 0) => Novelty::Barren,
            (0, _) => Novelty::Figures,
            _ => Novelty::Words,
        })
    }

    pub(crate) fn tally(&self, family: i64) -> Result<Tally> {
        let read = |row: &rusqlite::Row| Ok(Tally { without_new_words: row.get(0)?, barren_in_a_row: row.get(1)? });
        Ok(self.one("SELECT fresh, barren FROM families WHERE family = ?", [family], read)?.unwrap_or_default())
    }

    pub(crate) fn put_tally(&self, family: i64, tally: Tally) -> Result<()> {
        self.run("REPLACE INTO families VALUES (?, ?, ?)", (family, tally.without_new_words, tally.barren_in_a_row))
            .map(drop)
    }
}
