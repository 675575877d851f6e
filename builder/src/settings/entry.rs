//! The entries of a TOML file. Each error names the file, the line and the setting, in plain words.

use anyhow::{Result, anyhow};
use findling_common::sheet;
use serde::Deserialize;
use std::fmt::Display;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use toml::Spanned;
use toml::de::{DeTable, DeValue, ValueDeserializer};

const BACKSLASH_ADVICE: &str = "between double quotes a backslash is an escape: write / or use single quotes";

#[derive(Clone, Copy)]
pub struct SettingsFile<'a> {
    pub path: &'a Path,
    pub text: &'a str,
}

impl<'a> SettingsFile<'a> {
    pub fn entries(self) -> Result<Vec<Entry<'a>>> {
        let table = DeTable::parse(self.text).map_err(|error| {
            let at = error.span().map_or(0, |span| span.start);
            let line = self.text.lines().nth(self.text.bytes().take(at).filter(|&byte| byte == b'\n').count());
            let advice = match line.unwrap_or_default() {
                line if line.contains(['“', '”', '‘', '’']) => "use straight quotes",
                line if line.contains(['\u{A0}', '\u{3000}']) => "the line has a special space: type a plain one",
                line if line.contains('\\') => BACKSLASH_ADVICE,
                _ => "a line is name = \"text\", name = 1.5, [table] or # a comment",
            };
            self.error(at, format!("not TOML ({}): {advice}", error.message().trim().replace('\n', "; ")))
        })?;
        self.entries_of(table.into_inner())
    }

    fn entries_of(self, table: DeTable<'a>) -> Result<Vec<Entry<'a>>> {
        let mut entries: Vec<Entry> = Vec::new();
        for (name, value) in table {
            let entry = Entry { file: self, at: name.span().start, name: name.into_inner().into(), value };
            if let Some(duplicate) = entries.iter().find(|other| other.name.eq_ignore_ascii_case(&entry.name)) {
                return Err(self.error(entry.at.max(duplicate.at), format!("\"{}\" is given twice", entry.name)));
            }
            entries.push(entry);
        }
        Ok(entries)
    }

    fn error(self, at: usize, message: impl Display) -> anyhow::Error {
        anyhow!("{}: {message}", sheet::place(self.path, self.text, at))
    }
}

#[derive(Clone)]
pub struct Entry<'a> {
    file: SettingsFile<'a>,
    at: usize,
    pub name: String,
    value: Spanned<DeValue<'a>>,
}

impl Entry<'_> {
    pub fn error(&self, message: impl Display) -> anyhow::Error {
        self.file.error(self.at, message)
    }

    /// The file and the line.
    pub fn place(&self) -> String {
        sheet::place(self.file.path, self.file.text, self.at)
    }

    fn must_be(&self, what: impl Display) -> anyhow::Error {
        self.error(format!("{} must be {what}", self.name))
    }

    /// Which of `known` this is, in any letter case.
    pub fn known_as(&self, known: &[&'static str]) -> Result<&'static str> {
        let name = self.name.to_lowercase();
        let similarity = |known: &&str| {
            let similarity = strsim::jaro_winkler(&name, known) + strsim::sorensen_dice(&name, known);
            (similarity * 1000.0) as u32
        };
        match known.iter().copied().max_by_key(similarity).unwrap_or_default() {
            nearest if nearest == name => Ok(nearest),
            nearest => Err(self.error(format!("unknown setting \"{}\": did you mean \"{nearest}\"?", self.name))),
        }
    }

    fn read<T: for<'de> Deserialize<'de>>(&self) -> Option<T> {
        T::deserialize(ValueDeserializer::from(self.value.clone())).ok()
    }

    pub fn text(&self) -> Result<&str> {
        self.value.get_ref().as_str().ok_or_else(|| self.must_be("text in quotes"))
    }

    pub fn parsed<T>(&self, parse: impl Fn(&str) -> Result<T>) -> Result<T> {
        parse(self.text()?.trim()).map_err(|error| self.error(error))
    }

    pub fn flag(&self) -> Result<bool> {
        self.read().ok_or_else(|| self.must_be("true or false, without quotes"))
    }

    pub fn count(&self) -> Result<usize> {
        self.read().map(NonZeroUsize::get).ok_or_else(|| self.must_be("a whole number above 0, without quotes"))
    }

    pub fn number(&self, most: f32) -> Result<f32> {
        let number = self.read().ok_or_else(|| self.must_be("a number, without quotes"))?;
        if (0.0..=most).contains(&number) { Ok(number) } else { Err(self.must_be(format!("from 0 to {most}"))) }
    }

    /// It counts from the folder of the settings file, and may have Windows separators.
    pub fn path(&self) -> Result<PathBuf> {
        let path = self.text()?.trim().replace('\\', "/");
        if path.contains(char::is_control) {
            Err(self.error(BACKSLASH_ADVICE))
        } else if path.is_empty() || path.starts_with("~/") || (path.get(1..3) == Some(":/") && !cfg!(windows)) {
            Err(self.must_be("a path on this machine, whole or from the folder of this file"))
        } else {
            Ok(self.file.path.with_file_name("").join(path))
        }
    }

    pub fn existing_file(&self) -> Result<PathBuf> {
        let path = self.path()?;
        match path.metadata() {
            Ok(found) if found.is_dir() => Err(self.must_be("a file, not a folder")),
            Ok(_) => Ok(path),
            Err(error) => Err(self.error(format!("cannot read {}: {error}", path.display()))),
        }
    }

    /// The items of a list, or else the value alone.
    pub fn items(&self) -> Vec<Self> {
        let Some(list) = self.value.get_ref().as_array() else { return vec![self.clone()] };
        let item = |value: &Spanned<_>| Self {
            file: self.file,
            at: value.span().start,
            name: self.name.clone(),
            value: value.clone(),
        };
        list.iter().map(item).collect()
    }

    /// The tables that are each headed `[[name]]`.
    pub fn tables(&self) -> Result<Vec<Self>> {
        let tables = self.items();
        let are_tables = tables.iter().all(Self::is_table);
        are_tables.then_some(tables).ok_or_else(|| self.must_be(format!("tables, each headed [[{}]]", self.name)))
    }

    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn table(&self) -> Result<Vec<Self>> {
        let table = self.value.get_ref().as_table();
        self.file.entries_of(table.ok_or_else(|| self.must_be(format!("a table, headed [{}]", self.name)))?.clone())
    }
}
