//! The owner's page of `serve --inspect`, and the answers that it asks for. They tell what was left out of the bundle, so
//! none of this is ever a part of one.

use super::failure;
use crate::inspect::explain::Inspection;
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use serde::Deserialize;
use serde_json::json;
use std::sync::{Arc, PoisonError, RwLock};

pub const PATH: &str = "/findling-inspect/";
const PAGE: &str = "<!doctype html><html lang=en><meta charset=utf-8><meta name=viewport content='width=device-width'>\
    <title>Findling: inspect</title><link rel=icon href=data:,><script type=module src=inspector.js></script>";
/// Of the pages that were left out for one reason. The owner can narrow them by name.
const MAX_NAMES: usize = 200;
const MAX_WARNINGS: usize = 200;

/// The last build, and the last that went well.
pub struct Builds {
    /// Counts them, so that the page can tell a new one.
    number: u64,
    error: Option<String>,
    last_good: Arc<Inspection>,
}

pub type SharedBuilds = Arc<RwLock<Builds>>;

impl Builds {
    pub fn new(first: Inspection) -> SharedBuilds {
        Arc::new(RwLock::new(Self { number: 1, error: None, last_good: first.into() }))
    }

    pub fn add(builds: &SharedBuilds, outcome: Result<Inspection, String>) {
        let mut builds = builds.write().unwrap_or_else(PoisonError::into_inner);
        builds.number += 1;
        builds.error = outcome.map(|good| builds.last_good = good.into()).err();
    }
}

fn last_good(builds: &SharedBuilds) -> Arc<Inspection> {
    builds.read().unwrap_or_else(PoisonError::into_inner).last_good.clone()
}

pub fn routes(builds: SharedBuilds) -> Router {
    let script = async || super::script(findling_dist::INSPECTOR);
    Router::new()
        .route(PATH, get(Html(PAGE)))
        .route(&format!("{PATH}inspector.js"), get(script))
        .route(&format!("{PATH}status"), get(status))
        .route(&format!("{PATH}left-out"), get(left_out))
        .route(&format!("{PATH}page"), get(page))
        .with_state(builds)
}

#[derive(Deserialize)]
struct Named {
    #[serde(default)]
    name: String,
}

async fn status(State(builds): State<SharedBuilds>) -> Response {
    let Builds { number, error, last_good } = &*builds.read().unwrap_or_else(PoisonError::into_inner);
    let report = &last_good.report;
    let warnings: Vec<_> = report.warnings.iter().take(MAX_WARNINGS).map(ToString::to_string).collect();
    Json(json!({ "build": number, "error": error, "pages": report.pages, "warnings": warnings })).into_response()
}

/// Of the pages whose name has the given text.
async fn left_out(State(builds): State<SharedBuilds>, Query(Named { name }): Query<Named>) -> Response {
    let (inspection, wanted) = (last_good(&builds), name.to_lowercase());
    let group = |(reason, mut names): (String, Vec<&str>)| {
        names.retain(|name| name.to_lowercase().contains(&wanted));
        let shown = &names[..names.len().min(MAX_NAMES)];
        (!names.is_empty()).then(|| json!({ "reason": reason, "count": names.len(), "names": shown }))
    };
    Json(Vec::from_iter(inspection.left_out().filter_map(group))).into_response()
}

async fn page(State(builds): State<SharedBuilds>, Query(Named { name }): Query<Named>) -> Response {
    match last_good(&builds).explain(&name) {
        Ok(findings) => Json(Vec::from_iter(findings.iter().flat_map(|finding| finding.parts()))).into_response(),
        Err(error) => failure(StatusCode::NOT_FOUND, error),
    }
}
