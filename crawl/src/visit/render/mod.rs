//! Runs a page's scripts in Chromium, and gives the HTML that they made.

mod devtools;
mod process;
mod requests;

use super::Visitor;
use crate::http::fetch::Failure;
use anyhow::{Context, Result, anyhow};
use devtools::DevTools;
use findling_document::web::links;
use findling_document::{MAX_PAGE_BYTES, too_large};
use requests::{Requests, reply};
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;
use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};
use url::Url;

const MAX_TABS: usize = 4;
const MAX_REQUESTS: usize = 500;
const MAX_START_TIME: Duration = Duration::from_secs(60);
/// A page is read after this much of Chromium's virtual time, which stands still during requests and skips idle time.
const PAGE_MILLISECONDS: u32 = 5000;
/// Animation frames go by the real clock and would come after the page is read, so they are made timers.
const PRELUDE: &str = "window.requestAnimationFrame = (draw) => setTimeout(() => draw(performance.now()), 16);
    window.cancelAnimationFrame = (id) => clearTimeout(id);";

pub struct Browser {
    tools: DevTools,
    requests: Requests,
    tabs: Semaphore,
}

/// Ends the browser's processes when it is dropped, even if tasks still hold the [`Browser`].
pub struct BrowserGuard(process::Running);

impl Drop for BrowserGuard {
    fn drop(&mut self) {
        process::end(&self.0);
    }
}

pub enum Rendered {
    Html(String),
    /// A script or a refresh has left the page.
    Moved(Url),
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

impl Browser {
    pub fn start(runtime: &tokio::runtime::Runtime) -> Result<(Arc<Self>, BrowserGuard)> {
        let (running, input, output) = process::start()?;
        let (tools, guard) = (DevTools::new(input, output), BrowserGuard(running));
        let greeting = async { timeout(MAX_START_TIME, tools.call("", "Browser.getVersion", json!({}))).await? };
        let cannot_start = |_| anyhow!("cannot start Chromium: {}", process::end(&guard.0).unwrap_or_default());
        runtime.block_on(greeting).map_err(cannot_start)?;
        Ok((Arc::new(Self { tools, requests: Requests::default(), tabs: Semaphore::new(MAX_TABS) }), guard))
    }

    /// Each page gets a browser context of its own, so it shares no storage or process with another.
    pub async fn render(self: &Arc<Self>, visitor: &Visitor, url: &Url, html: &str) -> Result<Rendered, Failure> {
        let page = reply(200, [("content-type", "text/html; charset=utf-8")], html.as_bytes());
        let _tab = self.tabs.acquire().await;
        let context = self.ask("", "Target.createBrowserContext", json!({})).await?;
        let rendered = self.load(&context["browserContextId"], visitor, url, page).await;
        self.tools.tell("", "Target.disposeBrowserContext", context);
        rendered
    }

    /// For commands that no script can hold up.
    async fn ask(&self, session: &str, method: &str, params: Value) -> Result<Value> {
        timeout(MAX_START_TIME, self.tools.call(session, method, params)).await.context("Chromium does not answer")?
    }

    /// Returns the ids of the tab and of the session with it.
    async fn open_tab(&self, context: &Value) -> Result<(Value, String)> {
        let mut tab =
            self.ask("", "Target.createTarget", json!({"url": "about:blank", "browserContextId": context})).await?;
        let session =
            self.ask("", "Target.attachToTarget", json!({"targetId": tab["targetId"], "flatten": true})).await?;
        let session = text(&session["sessionId"]);
        for (method, params) in [
            ("Page.enable", json!({})),
            ("Fetch.enable", json!({})),
            ("Page.addScriptToEvaluateOnNewDocument", json!({"source": PRELUDE})),
            ("Emulation.setVirtualTimePolicy", json!({"policy": "pause"})),
        ] {
            self.ask(session, method, params).await?;
        }
        Ok((tab["targetId"].take(), session.into()))
    }

    async fn load(
        self: &Arc<Self>,
        context: &Value,
        visitor: &Visitor,
        url: &Url,
        page: Value,
    ) -> Result<Rendered, Failure> {
        let (tab, session) = self.open_tab(context).await?;
        let mut events = self.tools.events(&session);
        let tell = |method, params| self.tools.tell(&session, method, params);
        let answer = |id: &Value, reply: Option<Value>| match reply {
            Some(mut reply) => {
                reply["requestId"] = id.clone();
                tell("Fetch.fulfillRequest", reply);
            }
            None => tell("Fetch.failRequest", json!({"requestId": id, "errorReason": "Aborted"})),
        };
        let limit = visitor.fetcher.settings.timeout();
        let endless = || Failure::permanent(format!("its scripts did not end within {} s", limit.as_secs()));
        let (mut page, mut fetches, mut requests, mut left) = (Some(page), JoinSet::new(), 0, limit);
        tell("Page.navigate", json!({"url": url}));
        loop {
            // A request has its own time limit, and its wait for the host's rate limit is no fault of the page.
            let (start, is_own_time) = (Instant::now(), fetches.is_empty());
            let event = tokio::select! {
                event = events.recv() => event.context("Chromium has ended")?,
                () = sleep(left), if is_own_time => return Err(endless()),
                Some(fetched) = fetches.join_next() => {
                    let (id, reply): (Value, Result<_, Failure>) = fetched.map_err(Failure::permanent)?;
                    answer(&id, reply?);
                    continue;
                }
            };
            left = if is_own_time { left.checked_sub(start.elapsed()).ok_or_else(endless)? } else { left };
            let params = &event["params"];
            match text(&event["method"]) {
                "Emulation.virtualTimeBudgetExpired" => break,
                "Inspector.targetCrashed" => return Err(Failure::permanent("it crashed the browser's tab")),
                "Page.javascriptDialogOpening" => tell("Page.handleJavaScriptDialog", json!({"accept": true})),
                "Page.frameNavigated" if params["frame"]["id"] == tab => {
                    let policy = "pauseIfNetworkFetchesPending";
                    let clock = json!({"policy": policy, "budget": PAGE_MILLISECONDS, "maxVirtualTimeTaskStarvationCount": 1000});
                    tell("Emulation.setVirtualTimePolicy", clock);
                }
                "Fetch.requestPaused" if params["resourceType"] == "Document" && params["frameId"] == tab => {
                    match links::resolve(url, text(&params["request"]["url"])) {
                        Some(target) if page.is_none() && target != *url => return Ok(Rendered::Moved(target)),
                        _ => answer(&params["requestId"], page.take()),
                    }
                }
                "Fetch.requestPaused" if requests >= MAX_REQUESTS => answer(&params["requestId"], None),
                "Fetch.requestPaused" => {
                    requests += usize::from(params["resourceType"] != "Image");
                    let (browser, visitor, url, paused) = (self.clone(), visitor.clone(), url.clone(), params.clone());
                    fetches.spawn(async move {
                        (paused["requestId"].clone(), browser.requests.answer(&visitor, &url, &paused).await)
                    });
                }
                _ => {}
            }
        }
        let snapshot =
            self.tools.call(&session, "Runtime.evaluate", json!({"expression": include_str!("snapshot.js")}));
        match timeout(limit, snapshot).await.map_err(|_| endless())??["result"].take() {
            result if text(&result["value"]).len() as u64 > MAX_PAGE_BYTES => Err(Failure::permanent(too_large())),
            result if result["type"] == "string" => Ok(Rendered::Html(text(&result["value"]).into())),
            _ => Err(Failure::permanent("its scripts left no document to read")),
        }
    }
}
