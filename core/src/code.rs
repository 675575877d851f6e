//! The browser's engine comes in three modules, so that a first search waits for as little as it can.
//! The entry script has one, and the others are blocks of the bundle like any other.
//!
//! `web/split-engine.js` moves into a module all that is reached only through its `run`. A value of
//! the module's type is proof that it is loaded, and comes from [`crate::bundle::Cache`].

use std::future::poll_fn;
use std::pin::pin;

/// A module that is loaded later. Its number is its key in the head's `later` directory.
#[derive(Clone, Copy)]
pub enum Module {
    HitCode,
    Extras,
}

/// What turns passages into hits. It arrives while the first search waits for those.
#[derive(Clone, Copy)]
pub struct HitCode(pub(crate) ());

/// What most searches do without: corrections, operators, filters, the directory and long lists.
#[derive(Clone, Copy)]
pub struct Extras(pub(crate) ());

impl HitCode {
    #[cfg_attr(target_arch = "wasm32", inline(never))]
    pub fn run<T>(self, run: impl FnOnce() -> T) -> T {
        run()
    }
}

impl Extras {
    #[cfg_attr(target_arch = "wasm32", inline(never))]
    pub fn run<T>(self, run: impl FnOnce() -> T) -> T {
        run()
    }

    /// The same for a future.
    pub async fn drive<T>(self, future: impl Future<Output = T>) -> T {
        let mut future = pin!(future);
        poll_fn(|context| self.run(|| future.as_mut().poll(context))).await
    }
}
