//! What stands under `/findling/` when a cluster answers: the scripts and the search page of a bundle, with the API's client
//! in place of the engine.

use super::{api, script};
use crate::search::Searcher;
use axum::Router;
use axum::response::{Html, Redirect};
use axum::routing::get;
use std::sync::Arc;

pub fn routes(searcher: Arc<dyn Searcher>) -> Router {
    let page = findling_dist::SEARCH_PAGE.replacen(
        "<title>",
        r#"<meta name="findling-api" content="../api/search"><title>"#,
        1,
    );
    let page = get(move || std::future::ready(Html(page.clone())));
    let router = Router::new()
        // Relative, as a proxy may have put the server under a path.
        .route("/", get(async || Redirect::temporary("findling/")))
        .route("/findling/", page.clone())
        .route("/findling/index.html", page)
        .route("/findling/findling.js", get(api::client_script).with_state(searcher));
    let scripts = findling_dist::SCRIPTS.into_iter().filter(|(name, _)| name.ends_with(".js"));
    scripts.fold(router, |router, (name, text)| {
        router.route(&format!("/findling/{name}"), get(async move || script(text)))
    })
}
