//! What a store remembers from run to run about what to crawl: settings, seeds and sites.

use super::{ON_ORIGIN, Store};
use crate::http::guard::AddressSpace;
use crate::options::CrawlSettings;
use crate::scope::Scope;
use crate::scope::seed::Seed;
use anyhow::{Result, ensure};
use rusqlite::params;
use url::Url;

#[derive(Default)]
pub struct SiteRecord {
    pub address_space: Option<AddressSpace>,
    /// Whether it was last crawled with credentials.
    pub has_login: bool,
    pub paused_until: u64,
    /// Why the last run could not crawl it.
    pub problem: Option<String>,
}

impl Store {
    pub(super) fn meta(&self, name: &str) -> Result<Option<String>> {
        self.one("SELECT value FROM meta WHERE name = ?", [name], |row| row.get(0))
    }

    pub(super) fn set_meta(&self, name: &str, value: &str) -> Result<()> {
        self.run("REPLACE INTO meta VALUES (?, ?)", [name, value]).map(drop)
    }

    pub(crate) fn settings(&self) -> Result<CrawlSettings> {
        Ok(serde_json::from_str(self.meta("settings")?.as_deref().unwrap_or("{}"))?)
    }

    pub(crate) fn save_settings(&self, settings: &CrawlSettings) -> Result<()> {
        self.set_meta("settings", &serde_json::to_string(settings)?)
    }

    pub(crate) fn seeds(&self) -> Result<Vec<Seed>> {
        self.all("SELECT url, folder, category, given FROM seeds ORDER BY rowid", [], |row| {
            Ok(Seed { url: row.get(0)?, folder: row.get(1)?, category: row.get(2)?, given: row.get(3)?, written: None })
        })
    }

    pub(crate) fn scope(&self) -> Result<Scope> {
        let settings = self.settings()?;
        Ok(Scope::new(self.seeds()?, settings))
    }

    /// A seed that is known keeps its category unless it is given a new one.
    pub(crate) fn add_seeds(&self, seeds: &[Seed]) -> Result<()> {
        for Seed { url, folder, category, given, written } in seeds {
            written.iter().try_for_each(|written| self.put_spelling(url, written))?;
            let sql = "INSERT INTO seeds VALUES (?1, ?2, ?3, ?4) ON CONFLICT DO UPDATE SET given = url WHERE ?1 = ?4";
            self.run(sql, params![url, folder, category, given])?;
            self.run("UPDATE seeds SET category = coalesce(?, category) WHERE given = ?", params![category, given])?;
        }
        Ok(())
    }

    pub(crate) fn set_seed_folder(&self, url: &Url, folder: &str) -> Result<()> {
        self.run("UPDATE seeds SET folder = ? WHERE url = ?", params![folder, url]).map(drop)
    }

    /// A site that loses its last seed is forgotten altogether.
    pub(crate) fn drop_seed(&self, url: &Url) -> Result<()> {
        let (dropped, kept): (Vec<_>, Vec<_>) = self.seeds()?.into_iter().partition(|seed| seed.given == *url);
        ensure!(!dropped.is_empty(), "{url} is not one of the store's seeds");
        self.run("DELETE FROM seeds WHERE given = ?", [url])?;
        for origin in dropped.iter().map(Seed::origin).filter(|&origin| kept.iter().all(|seed| seed.origin() != origin))
        {
            self.run("DELETE FROM sites WHERE origin = ?", [origin])?;
            self.run("DELETE FROM health WHERE origin = ?", [origin])?;
            for table in ["frontier", "visits", "pages", "findings", "departures", "spellings"] {
                self.run(&format!("DELETE FROM {table} WHERE {ON_ORIGIN}"), [origin])?;
            }
        }
        Ok(())
    }

    pub(crate) fn site(&self, origin: &str) -> Result<SiteRecord> {
        let sql = "SELECT is_private, has_login, paused_until, problem FROM sites WHERE origin = ?";
        let record = self.one(sql, [origin], |row| {
            let address_space = row
                .get::<_, Option<bool>>(0)?
                .map(|is_private| if is_private { AddressSpace::Private } else { AddressSpace::Public });
            Ok(SiteRecord { address_space, has_login: row.get(1)?, paused_until: row.get(2)?, problem: row.get(3)? })
        })?;
        Ok(record.unwrap_or_default())
    }

    pub(crate) fn change_site(&self, origin: &str, change: impl FnOnce(&mut SiteRecord)) -> Result<()> {
        let mut site = self.site(origin)?;
        change(&mut site);
        let is_private = site.address_space.map(|address_space| address_space == AddressSpace::Private);
        let values = params![origin, is_private, site.has_login, site.paused_until, site.problem];
        self.run("REPLACE INTO sites VALUES (?, ?, ?, ?, ?)", values).map(drop)
    }

    pub(crate) fn set_has_login(&self, origin: &str, has_login: bool) -> Result<()> {
        self.change_site(origin, |site| site.has_login = has_login)
    }
}
