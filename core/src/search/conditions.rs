//! Works out which pages meet the option `filters`, which is a tree such as `{ tag: { all: ["a", "b"], not: "c" } }`.
//!
//! A request holds the tree as the paths to its leaves. The paths that start with the same key make one branch.

use super::range;
use super::request::{ALL, ANY, NONE, NOT};
use crate::bundle::head::Head;
use crate::bundle::table::Entry;
use crate::bundle::{BlockCache, keys, postings};
use crate::error::Error;

/// Keys, and last a value.
pub(super) type Path<'a> = &'a [String];

/// For each page, whether it is in any of the `sets`.
#[inline(never)]
pub(super) fn in_any(sets: &[Option<Entry>], pages: u32) -> Vec<bool> {
    let mut is_in = vec![false; pages as usize];
    for page in sets.iter().flatten().flat_map(|set| postings::read_pages(set.bits())) {
        is_in.get_mut(page as usize).into_iter().for_each(|is_in| *is_in = true);
    }
    is_in
}

/// The paths by their first key, which is taken off. Bare values are a branch with no key.
pub(super) fn branches<'a>(paths: &[Path<'a>]) -> Vec<(Option<&'a str>, Vec<Path<'a>>)> {
    let mut branches: Vec<(Option<&str>, Vec<Path>)> = Vec::new();
    for &path in paths {
        let (key, rest) = match path {
            [key, rest @ ..] if !rest.is_empty() => (Some(key.as_str()), rest),
            _ => (None, path),
        };
        match branches.iter_mut().find(|(other, _)| *other == key) {
            Some((_, paths)) => paths.push(rest),
            None => branches.push((key, vec![rest])),
        }
    }
    branches
}

pub(super) struct Conditions<'a> {
    pub head: &'a Head,
    pub cache: &'a mut BlockCache,
    /// The names of the filters whose values are in the lexicon.
    pub is_facet: &'a dyn Fn(&str) -> bool,
    /// The last fault. The work goes on past one, so that all blocks are asked for at once.
    pub error: Option<Error>,
}

impl Conditions<'_> {
    /// For each page, whether it meets the branch `key`. `field` is the name above that, if there has been one.
    pub fn pages(&mut self, field: Option<&str>, key: &str, paths: &[Path]) -> Vec<bool> {
        // A field may have the name of an operator, and then has bare values.
        let is_operator = field.is_some() || paths.iter().all(|path| path.len() > 1);
        let (field, key) = match key {
            ALL | ANY | NONE | NOT if is_operator => (field, key),
            // An object in a list.
            _ if key.starts_with('\0') => (field, ""),
            name if field.is_none() => (Some(name), ""),
            bound => {
                let within = range::pages_within(self.head, self.cache, field.unwrap_or_default(), bound, paths);
                return within.map_err(|error| self.error = Some(error)).unwrap_or_default();
            }
        };
        let needs_all = !matches!(key, ANY | NONE);
        let mut meets = vec![needs_all; self.head.site.pages as usize];
        let mut join = |part: Vec<bool>| {
            meets
                .iter_mut()
                .zip(part)
                .for_each(|(meets, is_in)| if needs_all { *meets &= is_in } else { *meets |= is_in })
        };
        for (inner, paths) in branches(paths) {
            match inner {
                Some(inner) => join(self.pages(field, inner, &paths)),
                // Of bare values a page needs one, unless `all` stands above them.
                None => {
                    paths.chunks(if key == ALL { 1 } else { paths.len() }).for_each(|it| join(self.having(field, it)))
                }
            }
        }
        meets.iter_mut().for_each(|meets| *meets ^= matches!(key, NONE | NOT));
        meets
    }

    /// For each page, whether it has any of the values.
    fn having(&mut self, field: Option<&str>, values: &[Path]) -> Vec<bool> {
        let name = field.unwrap_or_default();
        let is_facet = (self.is_facet)(name);
        let table = if is_facet { self.head.lexicon().table() } else { self.head.appendix() };
        let mut get = |value: &str| table.get(self.cache, &keys::filter(name, value));
        let sets: Vec<_> = values.iter().map(|value| get(&value[0])).collect();
        if !is_facet && get("").is_none() {
            self.error = Some(Error::UnknownFilter(name.into()));
        }
        in_any(&sets, self.head.site.pages)
    }
}
