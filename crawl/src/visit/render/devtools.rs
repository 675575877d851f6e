//! Chromium's DevTools protocol: JSON messages, each ended by a zero byte.

use anyhow::{Context, Result, bail};
use foldhash::HashMap;
use serde_json::{Value, json};
use std::io::{BufRead, BufReader, PipeReader, PipeWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex, MutexGuard, mpsc};
use tokio::sync::mpsc::{UnboundedReceiver, UnboundedSender, unbounded_channel};
use tokio::sync::oneshot;

/// Set when the browser is ended on purpose, so that the pages under way are not put down as failed.
pub static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

pub struct DevTools {
    outbox: mpsc::Sender<Vec<u8>>,
    routes: Arc<Mutex<Routes>>,
}

#[derive(Default)]
struct Routes {
    last_id: u64,
    replies: HashMap<u64, oneshot::Sender<Value>>,
    events: HashMap<String, UnboundedSender<Value>>,
    is_closed: bool,
}

fn lock(routes: &Mutex<Routes>) -> MutexGuard<'_, Routes> {
    routes.lock().expect("no holder panicked")
}

impl DevTools {
    pub fn new(mut input: PipeWriter, output: PipeReader) -> Self {
        let (outbox, messages) = mpsc::channel::<Vec<u8>>();
        std::thread::spawn(move || messages.into_iter().try_for_each(|message| input.write_all(&message)));
        let routes = Arc::<Mutex<Routes>>::default();
        let shared = routes.clone();
        std::thread::spawn(move || {
            for bytes in BufReader::new(output).split(0).map_while(Result::ok) {
                let message: Value = serde_json::from_slice(&bytes).unwrap_or_default();
                let mut routes = lock(&shared);
                if let Some(reply) = message["id"].as_u64().and_then(|id| routes.replies.remove(&id)) {
                    let _ = reply.send(message);
                } else if let Some(events) = message["sessionId"].as_str().and_then(|id| routes.events.get(id)) {
                    let _ = events.send(message);
                }
            }
            if !IS_INTERRUPTED.load(SeqCst) {
                *lock(&shared) = Routes { is_closed: true, ..Routes::default() };
            }
        });
        Self { outbox, routes }
    }

    /// Sends at once, so the reply need not be awaited. The empty `session` is the browser's own.
    pub fn call(&self, session: &str, method: &str, params: Value) -> impl Future<Output = Result<Value>> + use<> {
        let (sender, reply) = oneshot::channel();
        let mut routes = lock(&self.routes);
        routes.last_id += 1;
        let id = routes.last_id;
        if !routes.is_closed {
            routes.replies.retain(|_, reply| !reply.is_closed());
            routes.replies.insert(id, sender);
        }
        let mut message = json!({"id": id, "method": method, "params": params});
        if !session.is_empty() {
            message["sessionId"] = session.into();
        }
        let _ = self.outbox.send(format!("{message}\0").into());
        async move {
            let mut reply = reply.await.ok().context("Chromium has ended")?;
            if let Some(error) = reply["error"]["message"].as_str() {
                bail!("Chromium: {error}");
            }
            Ok(reply["result"].take())
        }
    }

    /// The same for a command whose outcome does not matter.
    pub fn tell(&self, session: &str, method: &str, params: Value) {
        drop(self.call(session, method, params));
    }

    pub fn events(&self, session: &str) -> UnboundedReceiver<Value> {
        let (sender, events) = unbounded_channel();
        let mut routes = lock(&self.routes);
        routes.events.retain(|_, events| !events.is_closed());
        routes.events.insert(session.into(), sender);
        events
    }
}
