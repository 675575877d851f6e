//! [`findling_core::Index`] for JavaScript. JavaScript fetches, and this computes. `web/src/loader.ts` is the other side.

use findling_core::bundle::late::{Advanced, Module};
use findling_core::bundle::{Address, FileName};
use findling_core::search::Listing;
use findling_core::search::Map;
use findling_core::{Error, Index, Request, Step, serialize_as_map};
use js_sys::{Array, Function, Object, Reflect, Uint8Array};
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
    /// The module whose code the last step gave.
    linking: Option<Module>,
    answer: Pin<Box<dyn Future<Output = Result<JsValue, Error>>>>,
}

/// An [`Address`] with its file's path.
struct BlockAddress {
    file: String,
    offset: u32,
    length: u32,
}

serialize_as_map!(BlockAddress: file, offset, length);

fn address(file: &str, offset: u32, bytes: &[u8]) -> Address {
    Address { file: FileName::from_path(file).unwrap_or_default(), offset, length: bytes.len() as u32 }
}

fn to_js(value: &impl Serialize) -> JsValue {
    value.serialize(&serde_wasm_bindgen::Serializer::json_compatible()).unwrap_or_default()
}

fn with_property(object: JsValue, name: &str, value: &JsValue) -> JsValue {
    // It fails only on what is no object.
    let _ = Reflect::set(&object, &name.into(), value);
    object
}

/// The `SearchError` of `web/src/types.ts`.
fn to_js_error(error: Error) -> JsValue {
    with_property(JsError::new(&error.message()).into(), "code", &error.code().into())
}

/// Each of `options` is an array of strings: an option's name, and then what [`Request::set`] takes.
/// Deserialising a `Request` would bring float formatting into the wasm.
fn with_options(mut request: Request, options: &Array) -> Result<Request, JsValue> {
    for index in 0..options.length() {
        let option: Array = options.get(index).unchecked_into();
        let strings: Vec<String> =
            (0..option.length()).map(|at| option.get(at).as_string().unwrap_or_default()).collect();
        if let [name, value @ ..] = &strings.iter().map(String::as_str).collect::<Vec<_>>()[..] {
            request.set(name, value).map_err(to_js_error)?;
        }
    }
    Ok(request)
}

#[wasm_bindgen]
impl Call {
    /// Gives the `Step` of `web/src/loader.ts`.
    pub fn step(&mut self, read_ahead: u32) -> Result<JsValue, JsValue> {
        self.index.read_ahead(read_ahead);
        let (name, value) = match self.index.step(self.answer.as_mut()).map_err(to_js_error)? {
            Step::Done(answer) => ("answer", answer),
            Step::Need(blocks) => {
                let named = |&Address { file, offset, length }| BlockAddress { file: file.path(), offset, length };
                ("blocks", to_js(&blocks.iter().map(named).collect::<Vec<_>>()))
            }
            Step::Link(module, code) => {
                self.linking = Some(module);
                ("module", Uint8Array::from(code.as_slice()).into())
            }
        };
        Ok(with_property(Object::new().into(), name, &value))
    }

    /// Says that the module of the last step has been instantiated.
    pub fn linked(&self) {
        self.linking.into_iter().for_each(|module| self.index.linked(module));
    }
}

impl Engine {
    fn call<F: Future<Output = Result<JsValue, Error>> + 'static>(&self, start: impl FnOnce(Rc<Index>) -> F) -> Call {
        Call { index: self.0.clone(), linking: None, answer: Box::pin(start(self.0.clone())) }
    }

    /// Browses, or without a request lists the files. As one function they take less room in the engine.
    fn late_call(&self, request: Option<Request>) -> Call {
        self.call(async move |index| {
            let answer = async {
                let Some(request) = &request else {
                    let sizes = index.files().await?.into_iter().map(|(file, size)| (file.path(), size));
                    return Ok(to_js(&Map(sizes.collect())));
                };
                Ok(to_js(&index.browse(request).await?))
            };
            index.wait_for(Advanced::load).await?.drive(answer).await
        })
    }
}

#[wasm_bindgen]
impl Engine {
    /// `stem` is `(language, word) => stem`, for the languages other than English and Russian.
    #[wasm_bindgen(constructor)]
    pub fn new(file: &str, offset: u32, head: &[u8], stem: Function) -> Result<Engine, JsValue> {
        #[cfg(target_arch = "wasm32")]
        findling_core::text::platform::STEMMERS.with(|stemmers| drop(stemmers.set(stem)));
        #[cfg(not(target_arch = "wasm32"))]
        drop(stem);
        Index::open(address(file, offset, head), head).map(Rc::new).map(Self).map_err(to_js_error)
    }

    pub fn search(&self, query: &str, root_url: String, options: &Array) -> Result<Call, JsValue> {
        let request = with_options(Request { root_url, ..Request::new(query) }, options)?;
        Ok(self.call(async move |index| Ok(to_js(&index.search(&request).await?))))
    }

    pub fn browse(&self, root_url: String, options: &Array) -> Result<Call, JsValue> {
        let request = with_options(Request { root_url, limit: Listing::DEFAULT_LIMIT, ..Request::new("") }, options)?;
        Ok(self.late_call(Some(request)))
    }

    /// The size of each data file, by its path.
    pub fn files(&self) -> Call {
        self.late_call(None)
    }

    pub fn supply(&self, file: &str, offset: u32, bytes: Vec<u8>) {
        self.0.supply(address(file, offset, &bytes), bytes);
    }

    pub fn trim(&self, budget: usize) {
        self.0.trim(budget);
    }
}
