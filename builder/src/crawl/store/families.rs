//! How much news each family of URLs has brought. `traps` tells what a family is.

use super::Store;
use anyhow::Result;

impl Store {
    /// Counts a page as barren if its family has had its gist before and it leads nowhere new.
    pub fn count_in_family(&self, family: i64, gist: i64, leads_on: bool) -> Result<()> {
        let is_fresh = self.run("INSERT OR IGNORE INTO gists VALUES (?, ?)", [family, gist])? > 0 || leads_on;
        let sql = "INSERT INTO families VALUES (?1, ?2, ?3) ON CONFLICT DO UPDATE SET fresh = fresh + ?2, barren = barren + ?3";
        self.run(sql, (family, is_fresh, !is_fresh)).map(drop)
    }

    /// How many of its pages were fresh, and how many barren.
    pub fn family(&self, family: i64) -> Result<(u64, u64)> {
        let counts = self.one("SELECT fresh, barren FROM families WHERE family = ?", [family], |row| row.try_into())?;
        Ok(counts.unwrap_or_default())
    }
}
