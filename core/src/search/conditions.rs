//! Works out which pages meet the option `filters`, which is a tree such as `{ tag: { all: ["a", "b"], not: "c" } }`.
//!
//! A request holds the tree as the paths to its leaves. The paths that start with the same key make one branch.

use super::range;
use super::request::{ALL, ANY, NONE, NOT, Request};
use crate::bundle::head::Head;
use crate::bundle::table::Entry;
use crate::bundle::{BlockCache, keys, postings};
use crate::error::Error;
use std::ops::RangeInclusive;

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

/// The name of the facet and the value that one of the lexicon's entries for filters stands for.
pub(super) fn name_and_value(entry: &Entry) -> (&str, &str) {
    let mut parts = entry.plain().split(|&byte| byte == 0).map(|part| str::from_utf8(part).unwrap_or_default());
    (parts.next().unwrap_or_default(), parts.next().unwrap_or_default())
}

/// Some of the site's pages: a flag for each, or a description of them for another engine.
pub(super) trait PageSet {
    fn filled(head: &Head, has_all: bool) -> Self;
    /// The pages of any of the `sets`, which were looked up by `keys`.
    fn of_sets(head: &Head, keys: Vec<Vec<u8>>, sets: &[Option<Entry>]) -> Self;
    /// The pages with these places in the order of a sort field.
    fn of_places(head: &Head, column: &Entry, places: RangeInclusive<u32>) -> Self;
    /// For a set that was [filled](Self::filled) with `needs_both`.
    fn join(&mut self, other: Self, needs_both: bool);
    fn inverted(self) -> Self;
}

impl PageSet for Vec<bool> {
    fn filled(head: &Head, has_all: bool) -> Self {
        vec![has_all; head.site.pages as usize]
    }

    fn of_sets(head: &Head, _: Vec<Vec<u8>>, sets: &[Option<Entry>]) -> Self {
        in_any(sets, head.site.pages)
    }

    fn of_places(head: &Head, column: &Entry, places: RangeInclusive<u32>) -> Self {
        let pages = head.site.pages;
        (0..pages).map(|page| places.contains(&keys::read_sparse_column(column.bits(), page, pages))).collect()
    }

    fn join(&mut self, other: Self, needs_both: bool) {
        self.iter_mut().zip(other).for_each(|(own, other)| if needs_both { *own &= other } else { *own |= other })
    }

    fn inverted(mut self) -> Self {
        self.iter_mut().for_each(|is_in| *is_in ^= true);
        self
    }
}

/// Gives `visit` the name of each of the request's filters, whether it is *firm*, and the pages that meet it. `all` and `not`
/// are firm: they hold whatever else is chosen, so the field's own facet obeys them too. Returns the last fault.
pub(super) fn for_each<S: PageSet>(
    head: &Head,
    cache: &mut BlockCache,
    request: &Request,
    facet_values: &[Entry],
    visit: &mut dyn FnMut(&str, bool, S),
) -> Option<Error> {
    let is_facet = &|name: &str| facet_values.iter().any(|entry| name_and_value(entry).0 == name);
    let mut conditions = Conditions { head, cache, is_facet, error: None };
    let is_firm = |path: &Path| path.len() > 2 && matches!(path[1].as_str(), ALL | NONE | NOT);
    let paths: Vec<Path> = request.filters.iter().map(Vec::as_slice).collect();
    for (name, _) in branches(&paths) {
        let name = name.unwrap_or_default();
        let is_field = is_facet(name);
        for firm in [false, true] {
            let own = paths.iter().filter(|path| path[0] == name && (is_field && is_firm(path)) == firm);
            let own: Vec<Path> = own.map(|path| &path[1..]).collect();
            if !own.is_empty() {
                visit(name, firm, conditions.pages(None, name, &own));
            }
        }
    }
    conditions.error
}

/// The paths by their first key, which is taken off. Bare values are a branch with no key.
fn branches<'a>(paths: &[Path<'a>]) -> Vec<(Option<&'a str>, Vec<Path<'a>>)> {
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

struct Conditions<'a> {
    head: &'a Head,
    cache: &'a mut BlockCache,
    /// The names of the filters whose values are in the lexicon.
    is_facet: &'a dyn Fn(&str) -> bool,
    /// The last fault. The work goes on past one, so that all blocks are asked for at once.
    error: Option<Error>,
}

impl Conditions<'_> {
    /// The pages that meet the branch `key`. `field` is the name above that, if there has been one.
    fn pages<S: PageSet>(&mut self, field: Option<&str>, key: &str, paths: &[Path]) -> S {
        // A field may have the name of an operator, and then has bare values.
        let is_operator = field.is_some() || paths.iter().all(|path| path.len() > 1);
        let (field, key) = match key {
            ALL | ANY | NONE | NOT if is_operator => (field, key),
            // An object in a list.
            _ if key.starts_with('\0') => (field, ""),
            name if field.is_none() => (Some(name), ""),
            bound => {
                let within = range::places(self.head, self.cache, field.unwrap_or_default(), bound, paths);
                return match within.map_err(|error| self.error = Some(error)) {
                    Ok((column, places)) => S::of_places(self.head, &column, places),
                    Err(()) => S::filled(self.head, true),
                };
            }
        };
        let needs_all = !matches!(key, ANY | NONE);
        let mut meets = S::filled(self.head, needs_all);
        let mut join = |part: S| meets.join(part, needs_all);
        for (inner, paths) in branches(paths) {
            match inner {
                Some(inner) => join(self.pages(field, inner, &paths)),
                // Of bare values a page needs one, unless `all` stands above them.
                None => {
                    paths.chunks(if key == ALL { 1 } else { paths.len() }).for_each(|it| join(self.having(field, it)))
                }
            }
        }
        if matches!(key, NONE | NOT) { meets.inverted() } else { meets }
    }

    /// The pages that have any of the values.
    fn having<S: PageSet>(&mut self, field: Option<&str>, values: &[Path]) -> S {
        let name = field.unwrap_or_default();
        let is_facet = (self.is_facet)(name);
        let table = if is_facet { self.head.lexicon().table() } else { self.head.appendix() };
        let keys: Vec<_> = values.iter().map(|value| keys::filter(name, &value[0])).collect();
        let sets: Vec<_> = keys.iter().map(|key| table.get(self.cache, key)).collect();
        if !is_facet && table.get(self.cache, &keys::filter(name, "")).is_none() {
            self.error = Some(Error::UnknownFilter(name.into()));
        }
        S::of_sets(self.head, keys, &sets)
    }
}
