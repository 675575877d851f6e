//! The scope, the filters and the facets of a request. `search/filters.rs` tells what those are.

use super::task::Predicate;
use crate::bundle::head::Head;
use crate::bundle::table::Entry;
use crate::bundle::{BlockCache, keys};
use crate::error::Error;
use crate::search::conditions::{self, PageSet, name_and_value};
use crate::search::filters;
use crate::search::query::Query;
use crate::search::request::Request;
use crate::search::results::Map;
use std::collections::HashMap;
use std::ops::RangeInclusive;

impl PageSet for Predicate {
    fn filled(_: &Head, has_all: bool) -> Self {
        if has_all { Self::All(Vec::new()) } else { Self::Any(Vec::new()) }
    }

    fn of_sets(_: &Head, keys: Vec<Vec<u8>>, _: &[Option<Entry>]) -> Self {
        Self::InSet(keys)
    }

    fn of_places(_: &Head, column: &Entry, places: RangeInclusive<u32>) -> Self {
        Self::Placed { key: column.key().into(), places }
    }

    fn join(&mut self, other: Self, _: bool) {
        if let Self::All(parts) | Self::Any(parts) = self {
            parts.push(other);
        }
    }

    fn inverted(self) -> Self {
        self.inverse()
    }
}

pub(super) struct Narrowing {
    scope: Vec<Predicate>,
    /// Each with the name of the filter whose facet passes it over, if there is one.
    filters: Vec<(Option<String>, Predicate)>,
    pub facet_values: Vec<Entry>,
    pub has_groups: bool,
    /// The key of the sort field, and whether the order is descending.
    pub sort: Option<(Vec<u8>, bool)>,
}

impl Narrowing {
    pub fn look_up(head: &Head, cache: &mut BlockCache, query: &Query, request: &Request) -> Result<Self, Error> {
        let mut scope = Vec::new();
        filters::for_each_scope(head, query, request, &mut |keys, is_excluded| {
            scope.push(if is_excluded { Predicate::InSet(keys).inverse() } else { Predicate::InSet(keys) })
        });
        let facet_values = head.lexicon().table().with_prefix(cache, &[keys::FILTER]);
        let mut filters = Vec::new();
        let error = conditions::for_each(head, cache, request, &facet_values, &mut |name, is_firm, pages| {
            filters.push(((!is_firm).then(|| name.into()), pages))
        });
        let sort = request.sort.as_ref().map(|sort| {
            let column = head.appendix().get(cache, &keys::key(keys::SORT, sort.field.as_bytes()));
            Ok((column.ok_or_else(|| Error::UnknownSort(sort.field.clone()))?.key().into(), sort.descending))
        });
        error.map_or(Ok(()), Err)?;
        let has_groups = filters::has_groups(&head.site, !scope.is_empty());
        Ok(Self { scope, filters, facet_values, has_groups, sort: sort.transpose()? })
    }

    /// Whether a search without words has something to list.
    pub fn is_listing(&self) -> bool {
        !self.scope.is_empty() || !self.filters.is_empty() || self.sort.is_some()
    }

    pub fn scope(&self) -> Predicate {
        Predicate::All(
            self.scope.iter().cloned().chain((!self.has_groups).then(|| Predicate::IsCopy.inverse())).collect(),
        )
    }

    /// All filters but the reader's choice for the facet `except`.
    pub fn filters(&self, except: Option<&str>) -> Predicate {
        let kept = self.filters.iter().filter(|(name, _)| except.is_none() || name.as_deref() != except);
        Predicate::All(kept.map(|(_, pages)| pages.clone()).collect())
    }

    /// The facets in which the reader has chosen something are counted apart. `None` stands for all others.
    fn countings(&self) -> Vec<Option<&str>> {
        let is_facet = |name: &&str| self.facet_values.iter().any(|entry| name_and_value(entry).0 == *name);
        let chosen = self.filters.iter().filter_map(|(name, _)| name.as_deref()).filter(is_facet);
        (!self.facet_values.is_empty()).then_some(None).into_iter().chain(chosen.map(Some)).collect()
    }

    pub fn facets_to_count(&self) -> Vec<Predicate> {
        self.countings().into_iter().map(|except| self.filters(except)).collect()
    }

    /// `counts` answers [`Self::facets_to_count`].
    pub fn facets(&self, counts: Vec<Vec<(String, u32)>>) -> Map<Map<u32>> {
        let counts: HashMap<_, HashMap<_, _>> =
            self.countings().into_iter().zip(counts.into_iter().map(HashMap::from_iter)).collect();
        let facet = |values: &[Entry]| {
            let name = name_and_value(&values[0]).0;
            let counts = counts.get(&Some(name)).or(counts.get(&None));
            let counted =
                |entry: &Entry| Some((name_and_value(entry).1.into(), *counts?.get(&keys::set_name(entry.key()))?));
            (name.into(), Map(values.iter().filter_map(counted).collect()))
        };
        Map(self.facet_values.chunk_by(|a, b| name_and_value(a).0 == name_and_value(b).0).map(facet).collect())
    }
}
