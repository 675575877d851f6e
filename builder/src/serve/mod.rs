//! A local server for trying a search: the site, the bundle under `/findling/`, `/api/search` and `/api/similar`.

pub mod inspector;
mod site;
pub mod watch;

use crate::search::Bundle;
use crate::source::Source;
use anyhow::{Context, Result, anyhow};
use axum::body::HttpBody;
use axum::extract::{Query, Request, State};
use axum::http::{StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Json, Router};
use findling_index::similar::{DEFAULT_HITS, Error as SimilarError};
use inspector::SharedBuilds;
use serde_json::json;
use std::collections::HashMap;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::{Arc, Mutex};
use tower_http::services::ServeDir;

/// Room for the longest query in any script, escaped. The HTTP library refuses far longer ones by itself.
const MAX_URL_BYTES: usize = 32_000;

pub fn listen(port: u16) -> Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port} (choose another with --port)"))
}

/// Serves until the process is told to stop. `opened` is the bundle in the folder `bundle`. With `builds`, there is an
/// owner's page too.
pub fn serve(
    listener: TcpListener,
    sources: &[Source],
    bundle: &Path,
    opened: Arc<Mutex<Bundle>>,
    builds: Option<SharedBuilds>,
) -> Result<()> {
    let mount = |source: &Source| if let Source::Folder(folder) = source { site::Mount::of(folder) } else { None };
    let mounts = sources.iter().filter_map(mount).collect::<Result<Vec<_>, _>>()?;
    let app = Router::new()
        .route("/api/similar", get(similar).with_state(opened.clone()))
        .route("/api/search", get(search).with_state(opened))
        .route("/findling", get(async |uri: Uri| redirect("/findling/", &uri)))
        .nest_service("/findling/", ServeDir::new(bundle))
        .merge(builds.map(inspector::routes).unwrap_or_default())
        .fallback_service(get(site::file).with_state(mounts))
        .layer(middleware::from_fn(within_limits))
        .layer(middleware::from_fn(only_for_this_machine));
    listener.set_nonblocking(true)?;
    tokio::runtime::Runtime::new()?.block_on(async {
        let listener = axum::serve::ListenerExt::tap_io(tokio::net::TcpListener::from_std(listener)?, |stream| {
            drop(stream.set_nodelay(true))
        });
        tokio::select! {
            served = axum::serve(listener, app) => Ok(served?),
            stopped = stop_signal() => Ok(stopped?),
        }
    })
}

/// Catching the signal lets the caller remove its temporary bundle.
async fn stop_signal() -> std::io::Result<()> {
    #[cfg(unix)]
    {
        let mut terminate = tokio::signal::unix::signal(tokio::signal::unix::SignalKind::terminate())?;
        tokio::select! {
            _ = terminate.recv() => Ok(()),
            interrupted = tokio::signal::ctrl_c() => interrupted,
        }
    }
    #[cfg(not(unix))]
    tokio::signal::ctrl_c().await
}

/// A web page could point its own domain at 127.0.0.1 and read the site. Its requests name that domain.
async fn only_for_this_machine(request: Request, next: Next) -> Response {
    let host = request.headers().get(header::HOST).and_then(|host| host.to_str().ok()).unwrap_or("localhost");
    let name = host.rsplit_once(':').map_or(host, |(name, _)| name);
    if !(name == "127.0.0.1" || name == "localhost" || name.ends_with(".localhost")) {
        return (StatusCode::FORBIDDEN, "This server answers only as 127.0.0.1 or localhost.\n").into_response();
    }
    let mut response = next.run(request).await;
    response.headers_mut().insert(header::CACHE_CONTROL, header::HeaderValue::from_static("no-cache"));
    response
}

async fn within_limits(request: Request, next: Next) -> Response {
    if request.uri().path_and_query().is_some_and(|url| url.as_str().len() > MAX_URL_BYTES) {
        return failure(StatusCode::URI_TOO_LONG, anyhow!("the URL is longer than the limit of 32,000 bytes"));
    }
    if !request.body().is_end_stream() {
        return failure(StatusCode::PAYLOAD_TOO_LARGE, anyhow!("a request may have no body: use GET /api/search?q="));
    }
    next.run(request).await
}

fn failure(status: StatusCode, error: anyhow::Error) -> Response {
    (status, Json(json!({ "error": format!("{error:#}") }))).into_response()
}

/// Leads to another path, with the query that was asked for.
fn redirect(path: &str, asked: &Uri) -> Response {
    let query = asked.query().map(|query| format!("?{query}")).unwrap_or_default();
    Redirect::temporary(&format!("{path}{query}")).into_response()
}

/// Parameters that are no options are passed over.
fn search_request(parameters: &[(String, String)]) -> Result<findling_core::Request> {
    let (_, query) = parameters.iter().find(|(name, _)| name == "q").context("the parameter q is missing")?;
    let mut request = findling_core::Request::new(query);
    for (name, text) in parameters {
        if let Some(option) = findling_core::Request::OPTIONS.iter().find(|option| option.parameter == name) {
            option.set(&mut request, text)?;
        }
    }
    Ok(request)
}

async fn search(State(bundle): State<Arc<Mutex<Bundle>>>, Query(parameters): Query<Vec<(String, String)>>) -> Response {
    let request = match search_request(&parameters) {
        Ok(request) => request,
        Err(error) => return failure(StatusCode::BAD_REQUEST, error),
    };
    let searched = bundle.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).search(&request);
    match searched {
        Ok(found) => {
            // The JS API's answer, so that the two cannot drift apart. Only the hits have another name.
            let mut answer = json!(found);
            answer["results"] = answer.as_object_mut().and_then(|answer| answer.remove("hits")).into();
            Json(answer).into_response()
        }
        Err(error) => match error.downcast_ref() {
            None | Some(findling_core::Error::Damaged(_)) => failure(StatusCode::INTERNAL_SERVER_ERROR, error),
            Some(_) => failure(StatusCode::BAD_REQUEST, error),
        },
    }
}

async fn similar(State(bundle): State<Arc<Mutex<Bundle>>>, Query(asked): Query<HashMap<String, String>>) -> Response {
    let (Some(url), Ok(limit)) = (asked.get("url"), asked.get("limit").map_or(Ok(DEFAULT_HITS), |text| text.parse()))
    else {
        return failure(StatusCode::BAD_REQUEST, anyhow!("give a page as url, and as limit a whole number or nothing"));
    };
    match bundle.lock().unwrap_or_else(|poisoned| poisoned.into_inner()).similar(url, limit) {
        Ok(hits) => Json(json!({ "results": hits })).into_response(),
        Err(error) if error.is::<SimilarError>() => failure(StatusCode::BAD_REQUEST, error),
        Err(error) => failure(StatusCode::INTERNAL_SERVER_ERROR, error),
    }
}
