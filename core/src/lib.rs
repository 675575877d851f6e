//! The part of Findling that the builder and the browser share: text analysis, the bundle format
//! and search. Nothing here does I/O. `docs/architecture.md` is the map.

pub mod bundle;
mod error;
pub mod gamma;
pub mod search;
pub mod text;

pub use error::Error;
pub use search::{Hit, Index, Request, Results, Stop};

// TUNING-BEGIN
pub fn p(name: &'static str, default: f32) -> f32 {
    #[cfg(not(target_arch = "wasm32"))]
    {
        static V: std::sync::OnceLock<Vec<(String, f32)>> = std::sync::OnceLock::new();
        let v = V.get_or_init(|| {
            std::env::var("P")
                .unwrap_or_default()
                .split(',')
                .filter_map(|x| x.split_once('='))
                .map(|(a, b)| (a.into(), b.parse().unwrap()))
                .collect()
        });
        if let Some(x) = v.iter().find(|x| x.0 == name) {
            return x.1;
        }
    }
    let _ = name;
    default
}
// TUNING-END
