//! Late modules: parts of the browser's engine that few searches need. They are blocks of the bundle, and a reader
//! downloads one with the first search that uses it. Native code has them all from the start.
//!
//! Each module has a type of its name. A value of that type proves that the module is loaded, and its `run` is the
//! only way in: after compiling, `web/split-engine.js` moves into the module every function that is reached only through
//! that `run`. Code that is also called from elsewhere simply stays in the engine.
//!
//! To add a module, add its name to the list below, where the build scripts read it too. A module that is called from another comes
//! after that one.

use super::cache::BlockCache;
use std::future::poll_fn;
use std::pin::pin;

macro_rules! late_modules {
    ($($(#[$doc:meta])* $name:ident,)*) => {
        #[derive(Clone, Copy)]
        pub enum Module {
            $($name,)*
        }

        impl Module {
            pub const ALL: [Self; [$(Self::$name),*].len()] = [$(Self::$name),*];
        }

        $(
            $(#[$doc])*
            #[derive(Clone, Copy)]
            pub struct $name(());

            impl $name {
                /// `None` until the module is loaded. The cache then asks for it, as it does for a missing block.
                pub fn load(cache: &mut BlockCache) -> Option<Self> {
                    cache.has_module(Module::$name).then_some(Self(()))
                }

                /// Loads the module, and runs `run` inside it.
                pub fn with<T>(cache: &mut BlockCache, run: impl FnOnce(&mut BlockCache) -> T) -> Option<T> {
                    Some(Self::load(cache)?.run(|| run(cache)))
                }

                #[cfg_attr(target_arch = "wasm32", inline(never))]
                pub fn run<T>(self, run: impl FnOnce() -> T) -> T {
                    run()
                }

                /// Like `run`, for a future.
                pub async fn drive<T>(self, future: impl Future<Output = T>) -> T {
                    let mut future = pin!(future);
                    poll_fn(|context| self.run(|| future.as_mut().poll(context))).await
                }
            }
        )*
    };
}

late_modules! {
    /// Query operators, symbols, the glossary, pins, facets, sorting, versions, browsing and long lists.
    Advanced,
    /// The options `filters` and `explain`. It is called from `Advanced`.
    Filtering,
    /// For words that no page has. It is called from `Advanced`.
    Corrections,
    /// Corrects homophones and reads pinyin. It is called from `Corrections`.
    Chinese,
    /// German compounds, Hebrew and Arabic prefixes, and unfinished Korean syllables.
    OtherScripts,
    /// Related terms, in a bundle that was built with `--semantic`.
    Meaning,
}

impl Module {
    /// What its block is filed under.
    pub fn key(self) -> [u8; 1] {
        [self as u8]
    }
}
