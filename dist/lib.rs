//! The browser runtime, as `scripts/build-dist` built it from `core/`, `engine-wasm/` and `web/`.

/// The JS API. The builder puts the bundle's own constants in front of it.
pub const API: &str = include_str!("runtime/findling.js");
/// The engine, gzipped.
pub const ENGINE: &[u8] = include_bytes!("runtime/engine.wasm.gz");
/// The `<findling-search>` element.
pub const ELEMENT: &str = include_str!("runtime/findling-ui.js");
pub const SEARCH_PAGE: &str = include_str!("runtime/index.html");
