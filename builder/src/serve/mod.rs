//! A local server for trying a search: the site, the bundle under `/findling/`, and `/api/search`.

pub mod watch;

use crate::search::Bundle;
use crate::source::is_public;
use anyhow::{Context, Result, anyhow};
use axum::body::HttpBody;
use axum::extract::{Query, Request, State};
use axum::http::{StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Json, Router};
use percent_encoding::percent_decode_str;
use serde_json::json;
use std::net::{Ipv4Addr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};
use tower_http::services::{ServeDir, ServeFile};

/// Room for the longest query in any script, escaped. The HTTP library refuses far longer ones by itself.
const MAX_URL_BYTES: usize = 32_000;

pub fn listen(port: u16) -> Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port} (choose another with --port)"))
}

/// Serves until the process is told to stop. `site` is the folder or the one file of the pages, if they have one,
/// and `opened` is the bundle in the folder `bundle`.
pub fn serve(listener: TcpListener, site: Option<&Path>, bundle: &Path, opened: Arc<Mutex<Bundle>>) -> Result<()> {
    let site = site.map(Path::canonicalize).transpose()?;
    let app = Router::new()
        .route("/api/search", get(search).with_state(opened))
        .route("/findling", get(async |uri: Uri| redirect("/findling/", &uri)))
        .nest_service("/findling/", ServeDir::new(bundle))
        .fallback_service(get(site_file).with_state(site))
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

async fn site_file(State(site): State<Option<PathBuf>>, request: Request) -> Response {
    let url_path = request.uri().path();
    if let Some(root) = site {
        let relative = percent_decode_str(url_path).decode_utf8_lossy();
        let relative = relative.trim_start_matches('/');
        // A source that is one file is served without the folder around it.
        let is_only_file = root.is_file() && root.file_name().is_some_and(|name| name == relative);
        let path = if is_only_file { root.clone() } else { root.join(relative) };
        if !url_path.ends_with('/') && path.is_dir() && is_public(&root, &path) {
            // With one slash in front, as two would name another host.
            return redirect(&format!("/{}/", url_path.trim_start_matches(['/', '\\'])), request.uri());
        }
        let candidates = [path.join("index.html"), path.with_added_extension("html"), path];
        if let Some(file) = candidates.iter().rev().find(|file| file.is_file() && is_public(&root, file)) {
            return ServeFile::new(file).try_call(request).await.map_err(|_| StatusCode::NOT_FOUND).into_response();
        }
    }
    if url_path == "/" {
        redirect("/findling/", request.uri())
    } else {
        (StatusCode::NOT_FOUND, "Not found.\n").into_response()
    }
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
