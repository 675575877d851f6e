//! The browser's door to [`findling_core::Index`]. JavaScript fetches, and this computes.

use findling_core::bundle::{Address, FileName};
use findling_core::search::{Map, Sort};
use findling_core::{Error, Index, Module, Request, Step};
use js_sys::{Array, Function, Uint8Array};
use serde::Serialize;
use std::pin::Pin;
use std::rc::Rc;
use wasm_bindgen::prelude::*;

/// Smaller and faster than the standard library's.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

#[wasm_bindgen]
pub struct Engine(Rc<Index>);

/// A call of the engine that is under way.
#[wasm_bindgen]
pub struct Call {
    index: Rc<Index>,
    linking: Module,
    answer: Pin<Box<dyn Future<Output = Result<JsValue, Error>>>>,
}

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

fn address(file: &str, offset: u32, bytes: &[u8]) -> Address {
    Address { file: FileName::from_path(file).unwrap_or_default(), offset, length: bytes.len() as u32 }
}

fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
}

#[wasm_bindgen]
impl Call {
    /// An object that is the answer; or an array with the file, offset and length of each block to
    /// supply before the next step; or the bytes of a module to link before it.
    pub fn step(&mut self, read_ahead: u32) -> Result<JsValue, JsError> {
        self.index.read_ahead(read_ahead);
        Ok(match self.index.step(self.answer.as_mut()).map_err(|error| JsError::new(&error.message()))? {
            Step::Done(answer) => answer,
            Step::Need(blocks) => {
                to_js(&blocks.iter().map(|block| (block.file.path(), block.offset, block.length)).collect::<Vec<_>>())
            }
            Step::Link(module, code) => {
                self.linking = module;
                Uint8Array::from(code.as_slice()).into()
            }
        })
    }

    pub fn linked(&self) {
        self.index.linked(self.linking);
    }
}

impl Engine {
    fn call<F: Future<Output = Result<JsValue, Error>> + 'static>(&self, start: impl FnOnce(Rc<Index>) -> F) -> Call {
        Call { index: self.0.clone(), linking: Module::HitCode, answer: Box::pin(start(self.0.clone())) }
    }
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
        Index::open(address(file, offset, head), head)
            .map(Rc::new)
            .map(Self)
            .map_err(|error| JsError::new(&error.message()))
    }

    /// The pages' languages, and their sort fields.
    pub fn names(&self) -> JsValue {
        to_js(&(&self.0.head.site.languages, &self.0.head.site.sorts))
    }

    pub fn search(&self, request: &JsRequest) -> Call {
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
        self.call(async move |index| {
            let results = index.search(&request).await?;
            Ok(index.hit_code().await?.run(|| to_js(&results)))
        })
    }

    pub fn browse(&self, category: String, offset: usize, limit: usize, root: String) -> Call {
        self.call(async move |index| {
            let wanted = offset..offset.saturating_add(limit);
            index.extras().await?.drive(async { Ok(to_js(&index.browse(&category, wanted, &root).await?)) }).await
        })
    }

    /// The size of each data file, by its path.
    pub fn files(&self) -> Call {
        self.call(async |index| {
            let files = async {
                Ok(to_js(&Map(index.files().await?.into_iter().map(|(file, size)| (file.path(), size)).collect())))
            };
            index.extras().await?.drive(files).await
        })
    }

    pub fn supply(&self, file: &str, offset: u32, bytes: Vec<u8>) {
        self.0.supply(address(file, offset, &bytes), bytes);
    }

    /// Loads what every search needs at its end.
    pub fn prepare(&self) -> Call {
        self.call(async |index| index.hit_code().await.map(|_| JsValue::NULL))
    }

    pub fn trim(&self, budget: usize) {
        self.0.trim(budget);
    }
}
