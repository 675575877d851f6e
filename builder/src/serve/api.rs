//! The routes under `/api/`: searches as JSON, and the script through which the search box uses them.

use super::{failure, script};
use crate::cluster::Unavailable;
use crate::search::{Bundle, Searcher};
use anyhow::{Context, Result, anyhow};
use axum::extract::{Query, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use findling_core::search::Listing;
use findling_core::{Error, Request};
use findling_index::similar::{DEFAULT_HITS, Error as SimilarError};
use serde_json::{Value, json};
use std::sync::Arc;

type Shared = Arc<dyn Searcher>;
type Parameters = Query<Vec<(String, String)>>;

pub fn routes(searcher: Shared) -> Router {
    Router::new()
        .route("/api/search", get(search))
        .route("/api/browse", get(browse))
        .route("/api/similar", get(similar))
        .route("/api/findling.js", get(client_script))
        .with_state(searcher)
}

/// A fault of the request.
#[derive(Debug, thiserror::Error)]
#[error("{0:#}")]
struct BadRequest(anyhow::Error);

fn parameter<'a>(parameters: &'a [(String, String)], name: &str) -> Option<&'a str> {
    parameters.iter().find(|(other, _)| other == name).map(|(_, value)| value.as_str())
}

/// Parameters that are no options are passed over.
fn with_options(mut request: Request, parameters: &[(String, String)]) -> Result<Request> {
    for (name, text) in parameters {
        if let Some(option) = Request::OPTIONS.iter().find(|option| option.parameter == name) {
            option.set(&mut request, text)?;
        }
    }
    // The client's script sends its options as `Request::set` takes them, since filters may be nested.
    let paths = parameter(parameters, "options").map(serde_json::from_str::<Vec<Vec<String>>>).transpose();
    for path in paths.context("options must be a JSON list of lists of strings").map_err(BadRequest)?.iter().flatten() {
        if let [name, value @ ..] = &Vec::from_iter(path.iter().map(String::as_str))[..] {
            request.set(name, value)?;
        }
    }
    request.root_url = parameter(parameters, "root").unwrap_or("/").into();
    Ok(request)
}

fn on_bundle<T>(searcher: &Shared, call: impl Fn(&mut Bundle) -> Result<T>) -> Result<T> {
    let mut answer = None;
    searcher.with_bundles(&mut |pool| answer = Some(pool.with(&call)));
    answer.expect("it has been called")
}

/// Runs `work` on a thread that may wait, for a disk or for a cluster.
async fn answer<T: IntoResponse + Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Response {
    let error = match tokio::task::spawn_blocking(work).await.unwrap_or_else(|panic| Err(panic.into())) {
        Ok(answer) => return answer.into_response(),
        Err(error) => error,
    };
    let code = match (error.downcast_ref::<Error>(), error.downcast_ref::<SimilarError>()) {
        (Some(Error::Damaged(_)), _) => return failure(StatusCode::INTERNAL_SERVER_ERROR, error),
        (Some(error), _) => error.code(),
        (_, Some(SimilarError::NotBuilt)) => "notBuilt",
        (_, Some(SimilarError::UnknownPage(_))) => "unknownPage",
        _ if error.is::<BadRequest>() => "badOption",
        // What the cluster says, and where it is, are not for readers.
        _ => {
            eprintln!("error: {}", format!("{error:#}").escape_debug());
            let status = if error.is::<Unavailable>() {
                StatusCode::SERVICE_UNAVAILABLE
            } else {
                StatusCode::INTERNAL_SERVER_ERROR
            };
            return failure(status, anyhow!("the search has failed, and the server's log tells why"));
        }
    };
    (StatusCode::BAD_REQUEST, Json(json!({ "error": format!("{error:#}"), "code": code }))).into_response()
}

async fn search(State(searcher): State<Shared>, Query(parameters): Parameters) -> Response {
    answer(move || {
        let query = parameter(&parameters, "q").context("the parameter q is missing").map_err(BadRequest)?;
        // The JS API's answer, so that the two cannot drift apart. Only the hits have another name.
        let mut answer = json!(searcher.search(&with_options(Request::new(query), &parameters)?)?);
        answer["results"] = answer.as_object_mut().and_then(|answer| answer.remove("hits")).into();
        Ok(Json::<Value>(answer))
    })
    .await
}

async fn browse(State(searcher): State<Shared>, Query(parameters): Parameters) -> Response {
    answer(move || {
        let request = with_options(Request { limit: Listing::DEFAULT_LIMIT, ..Request::new("") }, &parameters)?;
        on_bundle(&searcher, |bundle| bundle.browse(&request)).map(Json)
    })
    .await
}

async fn similar(State(searcher): State<Shared>, Query(parameters): Parameters) -> Response {
    answer(move || {
        let limit = parameter(&parameters, "limit").map_or(Some(DEFAULT_HITS), |text| text.parse().ok());
        let usage = "give a page as url, and as limit a whole number or nothing";
        let (url, limit) = parameter(&parameters, "url").zip(limit).context(usage).map_err(BadRequest)?;
        on_bundle(&searcher, |bundle| bundle.similar(url, limit)).map(|hits| Json(json!({ "results": hits })))
    })
    .await
}

pub(super) async fn client_script(State(searcher): State<Shared>) -> Response {
    answer(move || {
        on_bundle(&searcher, |bundle| Ok(script(format!("const NAMES={};\n{}", bundle.names, findling_dist::CLIENT))))
    })
    .await
}
