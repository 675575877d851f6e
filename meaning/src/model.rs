//! A sentence-transformers model: a tokenizer, a BERT encoder, and a way to pool the tokens' vectors into one.

use crate::files::Files;
use anyhow::{Context, Result, anyhow, bail, ensure};
use candle_core::{DType, Device, IndexOp, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::bert::{BertModel, Config};
use findling_common::Progress;
use rayon::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use std::fs::{self, File};
use std::io::{Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use tokenizers::{Tokenizer, TruncationParams};
use xxhash_rust::xxh3::Xxh3;

pub const DEFAULT_MODEL: &str = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2";

/// Longer text is cut. The model is given only single words.
const MAX_TOKENS: usize = 24;
/// Enough to keep matrix products efficient, and few enough for a batch to stay in the processor's cache.
const TOKENS_PER_BATCH: usize = 512;

/// A model whose files are at hand and whose kind is supported. Its weights are not read until an [`Encoder`] is needed.
pub struct Model {
    name: String,
    config: Config,
    pooling: Pooling,
    tokenizer: PathBuf,
    weights: PathBuf,
    fingerprint: u128,
}

#[derive(Clone, Copy)]
enum Pooling {
    Mean,
    FirstToken,
}

/// An entry of `modules.json`, which lists the model's stages.
#[derive(Deserialize)]
struct Module {
    path: String,
    #[serde(rename = "type")]
    class: String,
}

impl Model {
    /// `name` is a folder, or a name on Hugging Face. The model is downloaded if this machine lacks it.
    pub fn open(name: &str, progress: Progress) -> Result<Self> {
        Self::read(name, progress).with_context(|| cannot_use(name))
    }

    fn read(name: &str, progress: Progress) -> Result<Self> {
        let files = Files::of(name, progress)?;
        let config: Value = read_json(&files.get("config.json")?)?;
        let kind = config["model_type"].as_str().unwrap_or("none");
        ensure!(kind == "bert", "its model_type is `{kind}`, and only `bert` is supported");
        let config = Config::deserialize(config).context("its config.json is not supported")?;

        let mut pooling = None;
        let modules = files.get("modules.json").context("a sentence-transformers model is needed")?;
        for Module { path, class } in read_json::<Vec<Module>>(&modules)? {
            match class.rsplit('.').next() {
                // Vectors are compared by their cosine, so their length does not matter.
                Some("Transformer" | "Normalize") => {}
                Some("Pooling") if !path.contains(['/', '\\', '.']) => {
                    pooling = Some(Pooling::read(read_json(&files.get(&format!("{path}/config.json"))?)?)?)
                }
                _ => bail!("its stage `{class}` is not supported"),
            }
        }
        let pooling = pooling.context("its modules.json has no pooling stage")?;
        let (tokenizer, weights) = (files.get("tokenizer.json")?, files.get("model.safetensors")?);
        let mut hasher = Xxh3::with_seed(pooling as u64);
        [&tokenizer, &weights].into_iter().try_for_each(|path| hash_samples(path, &mut hasher))?;
        Ok(Self { name: name.into(), config, pooling, tokenizer, weights, fingerprint: hasher.digest128() })
    }

    /// It differs between models, whatever their names are.
    pub fn fingerprint(&self) -> u128 {
        self.fingerprint
    }

    /// Where its files are on this machine.
    pub fn folder(&self) -> &Path {
        self.weights.parent().unwrap_or(&self.weights)
    }

    pub fn dimensions(&self) -> usize {
        self.config.hidden_size
    }

    /// The pieces that the tokenizer cuts text into, with the logarithms of their probabilities. A piece that starts a word
    /// starts with `▁`. Only a unigram tokenizer, as multilingual models have, gives any.
    pub fn pieces(&self) -> Result<Vec<(String, f32)>> {
        let mut tokenizer: Value = read_json(&self.tokenizer).with_context(|| cannot_use(&self.name))?;
        Ok(tokenizer.pointer_mut("/model/vocab").and_then(|all| Vec::deserialize(all.take()).ok()).unwrap_or_default())
    }

    pub fn encoder(&self) -> Result<Encoder> {
        let tokenizer = || {
            let mut tokenizer = Tokenizer::from_file(&self.tokenizer)?;
            let truncation = TruncationParams { max_length: MAX_TOKENS, ..TruncationParams::default() };
            tokenizer.with_padding(None).with_truncation(Some(truncation))?;
            tokenizers::Result::Ok(tokenizer)
        };
        let bert = || {
            let weights = VarBuilder::from_buffered_safetensors(fs::read(&self.weights)?, DType::F32, &Device::Cpu)?;
            BertModel::load(weights, &self.config)
        };
        let (tokenizer, bert) = rayon::join(tokenizer, bert);
        let unreadable = |file, error: &dyn std::fmt::Display| {
            anyhow!("its {file} cannot be read: {error}").context(cannot_use(&self.name))
        };
        Ok(Encoder {
            tokenizer: tokenizer.map_err(|error| unreadable("tokenizer.json", &error))?,
            bert: bert.map_err(|error| unreadable("model.safetensors", &error))?,
            pooling: self.pooling,
        })
    }
}

impl Pooling {
    /// Older releases of sentence-transformers write a flag for each mode, and newer ones the mode's name.
    fn read(config: Map<String, Value>) -> Result<Self> {
        let flags = config.iter().filter(|(_, value)| **value == true);
        let modes = flags.filter_map(|(key, _)| key.strip_prefix("pooling_mode_"));
        match modes.chain(config.get("pooling_mode").and_then(Value::as_str)).collect::<Vec<_>>()[..] {
            ["mean_tokens" | "mean"] => Ok(Self::Mean),
            ["cls_token" | "cls"] => Ok(Self::FirstToken),
            ref other => bail!("its pooling by `{}` is not supported", other.join(" and ")),
        }
    }
}

/// A model that is ready to run.
pub struct Encoder {
    tokenizer: Tokenizer,
    bert: BertModel,
    pooling: Pooling,
}

impl Encoder {
    /// The vector of each word, as sentence-transformers' `encode` gives it.
    pub fn encode(&self, words: &[&str]) -> Result<Vec<Vec<f32>>> {
        let encodings = self.tokenizer.encode_batch_fast(words.to_vec(), true).map_err(|error| anyhow!(error))?;
        let mut tokens: Vec<(usize, &[u32])> = encodings.iter().map(|word| word.get_ids()).enumerate().collect();
        // Words of one length need no padding.
        tokens.sort_by_key(|(_, ids)| ids.len());
        let batches: Vec<_> = tokens
            .chunk_by(|a, b| a.1.len() == b.1.len())
            .flat_map(|same| same.chunks(TOKENS_PER_BATCH / same[0].1.len().max(1)))
            .collect();
        let encoded = batches.par_iter().with_max_len(1).map(|batch| self.encode_batch(batch));
        let mut vectors = vec![Vec::new(); words.len()];
        for ((index, _), vector) in tokens.iter().zip(encoded.collect::<Result<Vec<_>>>()?.into_iter().flatten()) {
            vectors[*index] = vector;
        }
        Ok(vectors)
    }

    fn encode_batch(&self, batch: &[(usize, &[u32])]) -> Result<Vec<Vec<f32>>> {
        let ids = Tensor::new(batch.iter().map(|(_, ids)| ids.to_vec()).collect::<Vec<_>>(), &Device::Cpu)?;
        let states = self.bert.forward(&ids, &ids.zeros_like()?, None)?;
        let pooled = match self.pooling {
            Pooling::Mean => states.mean(1)?,
            Pooling::FirstToken => states.i((.., 0))?,
        };
        Ok(pooled.to_vec2()?)
    }
}

fn cannot_use(name: &str) -> String {
    format!("cannot use the model `{name}`")
}

fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T> {
    let read = || anyhow::Ok(serde_json::from_slice(&fs::read(path)?)?);
    read().with_context(|| format!("cannot read {}", path.display()))
}

/// Training changes nearly every weight, so samples tell models apart, and spare each build reading half a gigabyte.
fn hash_samples(path: &Path, hasher: &mut Xxh3) -> Result<()> {
    const SAMPLES: u64 = 256;
    let mut file = File::open(path)?;
    let (length, mut bytes) = (file.metadata()?.len(), Vec::new());
    for sample in 0..SAMPLES {
        file.seek(SeekFrom::Start(length / SAMPLES * sample))?;
        (&file).take(4096).read_to_end(&mut bytes)?;
    }
    hasher.update(&bytes);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The numbers are components 0, 1, 191 and 383 of what `encode` gives in sentence-transformers 5.3.0.
    #[test]
    fn the_default_model_gives_the_vectors_of_the_reference_implementation() {
        let expected = [
            ("car", [0.23194, 0.30796, -0.27423, 0.42251]),
            ("Warsaw", [-0.32381, 0.5654, 0.11513, -0.21229]),
            ("электричество", [-0.3653, 0.58714, -0.48231, -0.06511]),
            ("数据库", [-0.1278, 0.08525, 0.03867, -0.3399]),
            ("Straße", [0.47458, -0.05052, -0.2428, 0.17594]),
        ];
        let encoder = Model::open(DEFAULT_MODEL, Progress { is_shown: false }).unwrap().encoder().unwrap();
        for ((word, numbers), vector) in expected.iter().zip(encoder.encode(&expected.map(|it| it.0)).unwrap()) {
            let found = [0, 1, 191, 383].map(|index| vector[index]);
            assert!(found.iter().zip(numbers).all(|(a, b)| (a - b).abs() < 1e-4), "{word}: {found:?}");
        }
    }
}
