//! A local server for trying a search: the site, the bundle under `/findling/`, and the API.

mod api;
pub mod inspector;
mod site;
pub mod watch;
pub mod without_bundle;

use crate::search::Searcher;
use crate::source::Source;
use anyhow::{Context, Result, anyhow};
use axum::body::HttpBody;
use axum::extract::Request;
use axum::http::{StatusCode, Uri, header};
use axum::middleware::{self, Next};
use axum::response::{IntoResponse, Redirect, Response};
use axum::routing::get;
use axum::{Json, Router};
use inspector::SharedBuilds;
use serde_json::json;
use std::net::{Ipv4Addr, TcpListener};
use std::path::Path;
use std::sync::Arc;
use tower_http::services::ServeDir;

/// Room for the longest query in any script, escaped. The HTTP library refuses far longer ones by itself.
const MAX_URL_BYTES: usize = 32_000;

pub fn listen(port: u16) -> Result<TcpListener> {
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port} (choose another with --port)"))
}

/// The routes of the sites among `sources`, and of the bundle in the folder `bundle`. With `builds`, there is an owner's page too.
pub fn site_routes(sources: &[Source], bundle: &Path, builds: Option<SharedBuilds>) -> Result<Router> {
    let mount = |source: &Source| if let Source::Folder(folder) = source { site::Mount::of(folder) } else { None };
    let mounts = sources.iter().filter_map(mount).collect::<Result<Vec<_>, _>>()?;
    Ok(Router::new()
        .nest_service("/findling/", ServeDir::new(bundle))
        .merge(builds.map(inspector::routes).unwrap_or_default())
        .fallback_service(get(site::file).with_state(mounts)))
}

/// Serves `routes` and the API until the process is told to stop. Up to `searches` run at once.
pub fn serve(listener: TcpListener, routes: Router, searcher: &Arc<dyn Searcher>, searches: usize) -> Result<()> {
    let app = routes
        .merge(api::routes(searcher.clone()))
        .route("/findling", get(async |uri: Uri| redirect("/findling/", &uri)))
        .layer(middleware::from_fn(within_limits))
        .layer(middleware::from_fn(only_for_this_machine));
    listener.set_nonblocking(true)?;
    tokio::runtime::Builder::new_multi_thread().max_blocking_threads(searches).enable_all().build()?.block_on(async {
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

fn script<T: IntoResponse>(text: T) -> impl IntoResponse {
    ([(header::CONTENT_TYPE, "text/javascript; charset=utf-8")], text)
}
