//! Turns what the core asks into the cluster's query language, and reads the answer.
//!
//! A reader's text gets here only as terms, and those only as values of queries that the cluster does not parse.

use super::client::{Cluster, Unavailable, describe};
use super::schema::{self, Shown, UNPLACED, WEIGHT_SCALE, escaped};
use anyhow::{Result, bail};
use findling_core::Error;
use findling_core::bundle::keys::set_name;
use findling_core::search::delegation::{Answer, Engine, FoundPage, Predicate, Score, Task};
use reqwest::Method;
use serde::Deserialize;
use serde_json::{Map, Value, json};

/// A cluster's default for how deep a search may go.
const MAX_DEPTH: usize = 10_000;
/// Each hit brings the whole text of its page.
const MAX_HITS: usize = 200;
/// A cluster's default for the buckets of one search is 65,535.
const MAX_FACET_VALUES: usize = 60_000;
/// Counts of groups are exact up to about this.
const EXACT_GROUPS: u32 = 3000;
/// The most terms that stand for one word where its position matters.
const TERMS_PER_SPAN: usize = 8;

/// One index of pages.
pub struct Pages<'a> {
    pub cluster: &'a Cluster,
    pub index: &'a str,
}

fn list<T>(items: &[T], query: impl Fn(&T) -> Value) -> Value {
    items.iter().map(query).collect()
}

fn nothing() -> Value {
    json!({ "match_none": {} })
}

fn any(queries: Vec<Value>) -> Value {
    match <[Value; 1]>::try_from(queries) {
        Ok([only]) => only,
        Err(queries) if queries.is_empty() => nothing(),
        Err(queries) => json!({ "bool": { "should": queries } }),
    }
}

fn span(field: &str, terms: &[String]) -> Value {
    let terms = &terms[..terms.len().min(TERMS_PER_SPAN)];
    json!({ "span_or": { "clauses": list(terms, |term| json!({ "span_term": { field: escaped(term) } })) } })
}

fn near(spans: Vec<Value>, slop: u32, in_order: bool) -> Value {
    json!({ "span_near": { "clauses": spans, "slop": slop, "in_order": in_order } })
}

fn place_field(key: &[u8]) -> String {
    format!("places.{}", escaped(&set_name(key)))
}

fn constant(filter: Value, score: f32) -> Value {
    json!({ "constant_score": { "filter": filter, "boost": score } })
}

fn filter(predicate: &Predicate) -> Value {
    match predicate {
        Predicate::Terms(terms) => json!({ "terms": { "text": list(terms, |term| escaped(term).into()) } }),
        Predicate::Unplaced(terms) if terms.is_empty() => nothing(),
        Predicate::Unplaced(terms) => {
            near(vec![span("text", terms), json!({ "span_term": { "text": UNPLACED } })], 0, true)
        }
        Predicate::InLine { field, terms, max_ratio } => {
            let lines: Vec<String> = terms.iter().flat_map(|term| schema::lines(*field, term, *max_ratio)).collect();
            json!({ "terms": { "lines": lines } })
        }
        Predicate::Phrase { words, .. } if words.iter().any(|(_, terms)| terms.is_empty()) => nothing(),
        Predicate::Phrase { words, in_title } => {
            let (field, mut spans, mut next) = (if *in_title { "title_text" } else { "text" }, Vec::new(), u32::MAX);
            for (position, terms) in words {
                spans.extend((*position > next).then(|| json!({ "span_gap": { field: position - next } })));
                spans.push(span(field, terms));
                next = position + 1;
            }
            near(spans, 0, true)
        }
        Predicate::Near { words, .. } if words.iter().any(Vec::is_empty) => nothing(),
        Predicate::Near { words, slop } => near(words.iter().map(|terms| span("text", terms)).collect(), *slop, false),
        Predicate::InSet(keys) => json!({ "terms": { "sets": list(keys, |key| set_name(key).into()) } }),
        Predicate::Placed { key, places } => {
            let [first, last] = [places.start(), places.end()].map(|&place| place.min(i32::MAX as u32));
            json!({ "range": { place_field(key): { "gte": first, "lte": last } } })
        }
        Predicate::Page(number) => json!({ "ids": { "values": [number.to_string()] } }),
        Predicate::IsCopy => json!({ "term": { "is_copy": true } }),
        Predicate::All(parts) => json!({ "bool": { "filter": list(parts, filter) } }),
        Predicate::Any(parts) => any(parts.iter().map(filter).collect()),
        Predicate::Not(part) => json!({ "bool": { "must_not": filter(part) } }),
        Predicate::Covers { parts, least } => {
            let shares = any(parts.iter().map(|(part, share)| constant(filter(part), *share)).collect());
            json!({ "function_score": { "query": shares, "min_score": least } })
        }
    }
}

fn scoring(score: &Score) -> Value {
    match score {
        Score::Term(term, factor) => {
            let field = format!("weights.{}", escaped(term));
            json!({ "rank_feature": { "field": field, "linear": {}, "boost": factor / WEIGHT_SCALE } })
        }
        Score::Constant(score) => json!({ "match_all": { "boost": score } }),
        Score::Max(parts) if parts.len() > 1 => json!({ "dis_max": { "queries": list(parts, scoring) } }),
        Score::Sum(parts) | Score::Max(parts) => any(parts.iter().map(scoring).collect()),
        Score::If(predicate, score) => json!({ "bool": { "must": scoring(score), "filter": filter(predicate) } }),
        Score::Times(score, factors) if factors.is_empty() => scoring(score),
        Score::Times(score, factors) => {
            let functions =
                list(factors, |(predicate, factor)| json!({ "filter": filter(predicate), "weight": factor }));
            json!({ "function_score": { "query": scoring(score), "functions": functions } })
        }
    }
}

fn count_of_groups() -> Value {
    json!({ "groups": { "cardinality": { "field": "group", "precision_threshold": EXACT_GROUPS } } })
}

fn body(task: &Task) -> Value {
    let mut body = json!({
        "query": { "bool": { "must": scoring(&task.score), "filter": filter(&task.scope) } },
        "post_filter": filter(&task.filters),
        "from": task.offset,
        "size": task.limit,
        "track_total_hits": true,
        "track_scores": true,
        "_source": Shown::FIELDS,
    });
    let by_field = task.sort.iter().map(|(key, descending)| {
        json!({ place_field(key): { "order": if *descending { "desc" } else { "asc" }, "missing": "_last" } })
    });
    // Equal scores get the same order on every replica.
    body["sort"] = by_field.chain([json!("_score"), json!("group")]).collect();

    let mut values = json!({ "terms": { "field": "facets", "size": task.facet_values.min(MAX_FACET_VALUES / task.facets.len().max(1)) } });
    let mut aggregations = Map::new();
    if task.has_groups {
        body["collapse"] = json!({ "field": "group" });
        values["aggs"] = count_of_groups();
        aggregations.insert("total".into(), json!({ "filter": filter(&task.filters), "aggs": count_of_groups() }));
    }
    for (number, counted) in task.facets.iter().enumerate() {
        aggregations
            .insert(format!("facets{number}"), json!({ "filter": filter(counted), "aggs": { "values": values } }));
    }
    body["aggs"] = aggregations.into();
    body
}

#[derive(Deserialize)]
struct Response {
    timed_out: bool,
    #[serde(rename = "_shards")]
    shards: Value,
    hits: Hits,
    #[serde(default)]
    aggregations: Value,
}

#[derive(Deserialize)]
struct Hits {
    total: Total,
    hits: Vec<Hit>,
}

#[derive(Deserialize)]
struct Total {
    value: u32,
}

#[derive(Deserialize)]
struct Hit {
    #[serde(rename = "_score")]
    score: f32,
    #[serde(rename = "_source")]
    source: Shown,
}

impl Pages<'_> {
    /// Without some of its shards, a cluster would by default answer with the hits of the others.
    fn ask(&self, body: &Value) -> Result<Response> {
        let path = format!("{}/_search?allow_partial_search_results=false", self.index);
        let response: Response = self.cluster.json(Method::POST, &path, body).map_err(|error| {
            let is_too_large = ["too_many_clauses", "too_many_nested_clauses", "maxClauseCount"];
            if is_too_large.iter().any(|name| error.to_string().contains(name)) {
                Error::QueryTooLong.into()
            } else {
                error
            }
        })?;
        if response.timed_out || response.shards["failed"] != 0 {
            let reason = describe(&response.shards["failures"][0]["reason"]);
            bail!(Unavailable(format!("the cluster could search only a part of the index: {reason}")));
        }
        Ok(response)
    }
}

impl Engine for Pages<'_> {
    type Error = anyhow::Error;

    fn count(&self, pages: &Predicate, enough: usize) -> Result<usize> {
        let body = json!({ "query": constant(filter(pages), 1.0), "size": 0, "terminate_after": enough, "track_total_hits": true });
        Ok(self.ask(&body)?.hits.total.value as usize)
    }

    fn search(&self, task: &Task) -> Result<Answer> {
        if task.limit > MAX_HITS || task.offset > MAX_DEPTH - task.limit {
            let expected = "at most 200 on a cluster, and at most 10,000 with the offset";
            bail!(Error::BadOption { name: "limit", expected, actual: task.limit.to_string() });
        }
        let Response { hits, aggregations, .. } = self.ask(&body(task))?;
        let count = |bucket: &Value| {
            bucket.pointer("/groups/value").unwrap_or(&bucket["doc_count"]).as_u64().unwrap_or(0) as u32
        };
        let counts = |number| {
            let buckets = aggregations[format!("facets{number}")]["values"]["buckets"].as_array();
            buckets.into_iter().flatten().filter_map(|it| Some((it["key"].as_str()?.into(), count(it)))).collect()
        };
        let total = if task.has_groups { count(&aggregations["total"]) } else { hits.total.value };
        let page = |Hit { score, source }| FoundPage {
            score,
            pagerank: source.pagerank,
            boost: source.boost,
            passages: source.into_passages(),
        };
        Ok(Answer {
            total,
            is_estimate: task.has_groups && total > EXACT_GROUPS,
            pages: hits.hits.into_iter().map(page).collect(),
            facets: (0..task.facets.len()).map(counts).collect(),
        })
    }
}
