//! The *extras* are the parts of the browser's engine that most searches do without: corrections,
//! operators, filters, the directory and long lists. They are a block of the bundle like any
//! other, so a reader's first search does not wait for them.
//!
//! `web/split-engine.js` moves out of the engine all that is reached only through [`Extras::run`].

/// Proof that the extras are loaded, from [`crate::bundle::Cache::extras`].
#[derive(Clone, Copy)]
pub struct Extras(pub(crate) ());

impl Extras {
    #[cfg_attr(target_arch = "wasm32", inline(never))]
    pub fn run<T>(self, run: impl FnOnce() -> T) -> T {
        run()
    }
}
