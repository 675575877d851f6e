//! The browser's door to [`findling_core::Index`]. JavaScript fetches, and this computes.

use findling_core::bundle::{Address, FileName};
use findling_core::search::Sort;
use findling_core::{Index, Request, Results, Stop};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Engine(Index);

/// One of the three is set.
#[derive(Default, Serialize)]
struct Answer {
    results: Option<Results>,
    /// File, offset and length of each block to supply before searching again.
    need: Vec<(String, u32, u32)>,
    error: Option<String>,
}

fn address(file: &str, offset: u32, bytes: &[u8]) -> Address {
    Address { file: FileName::from_path(file).unwrap_or_default(), offset, length: bytes.len() as u32 }
}

#[wasm_bindgen]
impl Engine {
    #[wasm_bindgen(constructor)]
    pub fn new(file: &str, offset: u32, head: &[u8]) -> Result<Engine, JsError> {
        Index::open(address(file, offset, head), head).map(Self).map_err(|error| JsError::new(&error.message()))
    }

    /// The options come one by one: deserialising them would bring float formatting into the wasm.
    /// `filters` is names and values in turn.
    #[allow(clippy::too_many_arguments)]
    pub fn search(
        &mut self,
        query: String,
        root_url: String,
        limit: usize,
        offset: usize,
        filters: &js_sys::Array,
        sort: Option<String>,
        descending: bool,
        explain: bool,
    ) -> JsValue {
        let text = |index| filters.get(index).as_string().unwrap_or_default();
        let filters = (0..filters.length() / 2).map(|pair| (text(2 * pair), text(2 * pair + 1))).collect();
        let sort = sort.map(|field| Sort { field, descending });
        let mut answer = Answer::default();
        match self.0.search(&Request { query, limit, offset, filters, sort, explain, root_url }) {
            Ok(results) => answer.results = Some(results),
            Err(Stop::Need(blocks)) => {
                answer.need = blocks.iter().map(|block| (block.file.path(), block.offset, block.length)).collect()
            }
            Err(Stop::Failed(error)) => answer.error = Some(error.message()),
        }
        answer.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
    }

    pub fn supply(&mut self, file: &str, offset: u32, bytes: Vec<u8>) {
        self.0.cache.insert(address(file, offset, &bytes), bytes);
    }

    pub fn trim(&mut self, budget: usize) {
        self.0.cache.trim(budget);
    }
}
