//! What a search takes and what it gives.

use serde::{Serialize, Serializer};

#[derive(Clone)]
pub struct Request {
    pub query: String,
    pub limit: usize,
    pub offset: usize,
    /// Names and values. A page needs one of the values given for each name.
    pub filters: Vec<(String, String)>,
    pub sort: Option<Sort>,
    /// Keeps the pages in this category or below it.
    pub category: Option<String>,
    pub language: Option<String>,
    /// How many further sections each hit may have.
    pub sections: usize,
    pub explain: bool,
    /// The URL of the site's root, ending in `/`, for a bundle that was built without one.
    pub root_url: String,
}

impl Request {
    pub fn new(query: &str) -> Self {
        Self {
            query: query.into(),
            limit: 10,
            offset: 0,
            filters: Vec::new(),
            sort: None,
            category: None,
            language: None,
            sections: 0,
            explain: false,
            root_url: "/".into(),
        }
    }
}

#[derive(Clone)]
pub struct Sort {
    pub field: String,
    pub descending: bool,
}

#[derive(Debug, Serialize)]
pub struct Results {
    pub total: u32,
    /// Whether `total` and the facets' counts are estimates. Up to 1,000 results they never are.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub estimated: bool,
    pub hits: Vec<Hit>,
    /// The query that was searched instead of the one given.
    pub correction: Option<String>,
    /// For each filter, how many results each of its values would give.
    pub facets: Map<Map<u32>>,
}

#[derive(Debug, Serialize)]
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub more: Option<Vec<Spot>>,
    /// The factors of the score.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub explain: Option<Map<f64>>,
}

/// A further section of a hit's page.
#[derive(Debug, Serialize)]
pub struct Spot {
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
