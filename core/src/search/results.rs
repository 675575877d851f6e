//! What a search gives, and how it is written as JSON or as a JavaScript object.

use serde::ser::{Serialize, Serializer};

#[derive(Debug)]
pub struct Results {
    pub total: u32,
    /// `Some(true)` when `total` and the facets' counts are estimates. Up to 1,000 results they never are.
    pub estimated: Option<bool>,
    pub hits: Vec<Hit>,
    /// The query that was searched instead of the one given.
    pub correction: Option<String>,
    /// The words of the query, after any correction, that no page has.
    pub missing: Vec<String>,
    /// For each word of the query, the terms of like meaning that stood in for it, each with on how many of the hits.
    pub related: Option<Map<Map<u32>>>,
    /// For each filter, how many results each of its values would give.
    pub facets: Map<Map<u32>>,
}

#[derive(Debug)]
pub struct Hit {
    pub url: String,
    pub title: String,
    /// Escaped HTML whose only tag is `<mark>`. All other strings are plain text.
    pub excerpt: String,
    /// The heading above the excerpt, unless that is the title.
    pub section: Option<String>,
    pub score: f64,
    pub meta: Map<String>,
    /// The next best sections, if the request asked for any.
    pub more: Option<Vec<SectionHit>>,
    /// The factors of the score.
    pub explain: Option<Map<f64>>,
}

/// A section of a hit's page that matches.
#[derive(Debug)]
pub struct SectionHit {
    pub url: String,
    pub excerpt: String,
    pub section: Option<String>,
}

/// Pairs that serialise as an object. A real map would add kilobytes to the engine.
#[derive(Debug)]
pub struct Map<T>(pub Vec<(String, T)>);

impl<T: Serialize> Serialize for Map<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(key, value)| (key, value)))
    }
}

/// Serialises a struct as a map, with the fields after `;` only when they are there. A derived struct
/// would add a hash table of field names to the engine.
#[macro_export]
macro_rules! serialize_as_map {
    ($type:ty: $($field:ident),* $(; $($optional:ident),*)?) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                use serde::ser::SerializeMap;
                let mut map = serializer.serialize_map(None)?;
                $(map.serialize_entry(stringify!($field), &self.$field)?;)*
                $($(if let Some(value) = &self.$optional {
                    map.serialize_entry(stringify!($optional), value)?;
                })*)?
                map.end()
            }
        }
    };
}

pub(super) use serialize_as_map;

serialize_as_map!(Results: total, hits, correction, missing, facets; estimated, related);
serialize_as_map!(Hit: url, title, excerpt, section, score, meta; more, explain);
serialize_as_map!(SectionHit: url, excerpt, section);
