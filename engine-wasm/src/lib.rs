//! The browser's door to [`findling_core::Index`]. JavaScript fetches, and this computes.

use findling_core::bundle::{Address, FileName};
use findling_core::search::Sort;
use findling_core::{Index, Request, Stop};
use js_sys::{Array, Function};
use serde::Serialize;
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub struct Engine(Index);

#[wasm_bindgen]
extern "C" {
    /// Read field by field: deserialising would bring float formatting into the wasm.
    #[wasm_bindgen(typescript_type = "import('../src/engine.js').Request")]
    pub type JsRequest;
    #[wasm_bindgen(method, getter)]
    fn query(this: &JsRequest) -> String;
    #[wasm_bindgen(method, getter)]
    fn root(this: &JsRequest) -> String;
    #[wasm_bindgen(method, getter)]
    fn limit(this: &JsRequest) -> usize;
    #[wasm_bindgen(method, getter)]
    fn offset(this: &JsRequest) -> usize;
    #[wasm_bindgen(method, getter)]
    fn sections(this: &JsRequest) -> usize;
    #[wasm_bindgen(method, getter)]
    fn filters(this: &JsRequest) -> Array;
    #[wasm_bindgen(method, getter)]
    fn sort(this: &JsRequest) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn descending(this: &JsRequest) -> bool;
    #[wasm_bindgen(method, getter)]
    fn category(this: &JsRequest) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn language(this: &JsRequest) -> Option<String>;
    #[wasm_bindgen(method, getter)]
    fn explain(this: &JsRequest) -> bool;
}

#[derive(Serialize)]
struct Files {
    files: Vec<String>,
}

fn address(file: &str, offset: u32, bytes: &[u8]) -> Address {
    Address { file: FileName::from_path(file).unwrap_or_default(), offset, length: bytes.len() as u32 }
}

fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
}

/// An object that is the answer, or an array with the file, offset and length of each block to
/// supply before asking again.
fn answer(outcome: Result<JsValue, Stop>) -> Result<JsValue, JsError> {
    outcome.or_else(|stop| match stop {
        Stop::Need(blocks) => {
            Ok(to_js(&blocks.iter().map(|block| (block.file.path(), block.offset, block.length)).collect::<Vec<_>>()))
        }
        Stop::Failed(error) => Err(JsError::new(&error.message())),
    })
}

#[wasm_bindgen]
impl Engine {
    /// `stem` is `(language, word) => stem`, for the languages other than English and Russian.
    #[wasm_bindgen(constructor)]
    pub fn new(file: &str, offset: u32, head: &[u8], stem: Function) -> Result<Engine, JsError> {
        #[cfg(target_arch = "wasm32")]
        findling_core::text::platform::STEMMERS.with(|stemmers| drop(stemmers.set(stem)));
        #[cfg(not(target_arch = "wasm32"))]
        drop(stem);
        Index::open(address(file, offset, head), head).map(Self).map_err(|error| JsError::new(&error.message()))
    }

    /// The pages' languages, and their sort fields.
    pub fn names(&self) -> JsValue {
        to_js(&(&self.0.site().languages, &self.0.site().sorts))
    }

    pub fn search(&mut self, request: &JsRequest) -> Result<JsValue, JsError> {
        let filters = request.filters();
        let text = |index| filters.get(index).as_string().unwrap_or_default();
        let request = Request {
            query: request.query(),
            limit: request.limit(),
            offset: request.offset(),
            filters: (0..filters.length() / 2).map(|pair| (text(2 * pair), text(2 * pair + 1))).collect(),
            sort: request.sort().map(|field| Sort { field, descending: request.descending() }),
            category: request.category(),
            language: request.language(),
            sections: request.sections(),
            explain: request.explain(),
            root_url: request.root(),
        };
        answer(self.0.search(&request).map(|results| to_js(&results)))
    }

    pub fn browse(&mut self, category: &str, offset: usize, limit: usize, root: &str) -> Result<JsValue, JsError> {
        answer(self.0.browse(category, offset..offset.saturating_add(limit), root).map(|listing| to_js(&listing)))
    }

    /// The data files that searches may read, some more than once.
    pub fn files(&mut self) -> Result<JsValue, JsError> {
        let paths = |parts: Vec<Vec<Address>>| {
            parts.iter().flat_map(|part| part.chunk_by(|a, b| a.file == b.file)).map(|run| run[0].file.path()).collect()
        };
        answer(self.0.blocks().map(|parts| to_js(&Files { files: paths(parts) })))
    }

    pub fn supply(&mut self, file: &str, offset: u32, bytes: Vec<u8>) {
        self.0.cache.insert(address(file, offset, &bytes), bytes);
    }

    pub fn trim(&mut self, budget: usize) {
        self.0.cache.trim(budget);
    }
}
