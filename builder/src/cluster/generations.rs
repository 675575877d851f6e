//! Each export makes new indexes, and readers see them only once the aliases have moved there. These are the rules by which
//! an export names its indexes, switches to them, and deletes those of earlier ones.

use super::client::{Cluster, is_not_found};
use super::lexicon;
use anyhow::{Result, ensure};
use reqwest::Method;
use serde_json::{Map, Value, json};
use std::time::{SystemTime, UNIX_EPOCH};

/// The two indexes of one export.
pub struct Generation<'a> {
    cluster: &'a Cluster,
    pub pages: String,
    pub lexicon: String,
}

impl<'a> Generation<'a> {
    /// Fails now, and not after the long part, if the aliases cannot be had.
    pub fn new(cluster: &'a Cluster) -> Result<Self> {
        let stamp = SystemTime::now().duration_since(UNIX_EPOCH)?.as_millis();
        let pages = format!("{}-findling-{stamp}", cluster.name);
        let generation = Self { cluster, lexicon: format!("{pages}{}", lexicon::ENDING), pages };
        generation.served()?;
        Ok(generation)
    }

    /// Each of its indexes, after the alias that is to lead there.
    fn aliases(&self) -> [(String, &str); 2] {
        [(self.cluster.name.clone(), &self.pages), (format!("{}{}", self.cluster.name, lexicon::ENDING), &self.lexicon)]
    }

    /// Marks the index as Findling's.
    pub fn create(&self, index: &str, mut definition: Value) -> Result<()> {
        definition["mappings"]["_meta"] = json!({ "findling": self.cluster.name });
        self.cluster.json::<Value>(Method::PUT, index, &definition).map(drop)
    }

    /// By their own names, the indexes that `pattern` means.
    fn find(&self, pattern: &str) -> Result<Map<String, Value>> {
        let found =
            self.cluster.get(&format!("{pattern}?filter_path=*.mappings._meta,*.aliases,*.settings.index.uuid"));
        found.or_else(|error| if is_not_found(&error) { Ok(Map::new()) } else { Err(error) })
    }

    /// An index is an export's only if both its name and its mark say so. A copy that someone has made keeps the mark.
    fn stamp_of(&self, name: &str, index: &Value) -> Option<u128> {
        let stamp = name.strip_prefix(&self.cluster.name)?.strip_prefix("-findling-")?;
        let is_marked = index["mappings"]["_meta"]["findling"] == *self.cluster.name;
        stamp.strip_suffix(lexicon::ENDING).unwrap_or(stamp).parse().ok().filter(|_| is_marked)
    }

    /// Each alias with an index that it leads to now.
    fn served(&self) -> Result<Vec<(String, String)>> {
        let mut served = Vec::new();
        for (alias, _) in self.aliases() {
            for (name, index) in self.find(&alias)? {
                let what = if name == alias { "an index".into() } else { format!("an alias of {name}") };
                ensure!(
                    self.stamp_of(&name, &index).is_some(),
                    "{alias} is {what}, which no export has made: choose another name, or remove it"
                );
                served.push((alias.clone(), name));
            }
        }
        Ok(served)
    }

    /// Moves both aliases in one step.
    pub fn publish(&self) -> Result<()> {
        let old =
            self.served()?.into_iter().map(|(alias, index)| json!({ "remove": { "index": index, "alias": alias } }));
        let new = self.aliases().map(|(alias, index)| json!({ "add": { "index": index, "alias": alias } }));
        self.cluster
            .json::<Value>(Method::POST, "_aliases", &json!({ "actions": Vec::from_iter(old.chain(new)) }))
            .map(drop)
    }

    /// Those of killed exports too. An index stays if someone has given it an alias.
    pub fn delete_earlier(&self) -> Result<()> {
        let all = self.find(&format!("{}-findling-*", self.cluster.name))?;
        let own = all.get(&self.pages).and_then(|index| self.stamp_of(&self.pages, index));
        let is_earlier = |(name, index): &(&String, &Value)| {
            self.stamp_of(name, index).is_some_and(|stamp| Some(stamp) < own) && !has_alias(index)
        };
        all.iter().filter(is_earlier).try_for_each(|(name, _)| self.delete(name))
    }

    /// After a failure. If the aliases did move, and only the answer was lost, the indexes stay.
    pub fn discard(&self) -> Result<()> {
        let own = self.find(&format!("{}*", self.pages))?;
        let is_unused = |name: &&String| own.get(*name).is_some_and(|index| !has_alias(index));
        [&self.pages, &self.lexicon].into_iter().filter(is_unused).try_for_each(|name| self.delete(name))
    }

    fn delete(&self, index: &str) -> Result<()> {
        self.cluster.send::<Value>(Method::DELETE, &format!("{index}?ignore_unavailable=true"), None).map(drop)
    }
}

fn has_alias(index: &Value) -> bool {
    index["aliases"].as_object().is_some_and(|aliases| !aliases.is_empty())
}
