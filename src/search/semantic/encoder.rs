//! From a text to the vector of its meaning.

use std::fs;
use std::path::Path;

use candle_core::{DType, Device};
use candle_nn::VarBuilder;
use sha2::{Digest, Sha256};
use tokenizers::{Encoding, Tokenizer, TruncationParams};

use super::bert::{Bert, BertConfig};
use super::paths::{CONFIG, TOKENIZER, WEIGHTS};
use super::vector::{Vector, normalize};
use crate::model::field::TOPIC;
use crate::model::{Entry, Error, Result};

/// The length at which the model's authors cut its input.
const MAX_TOKENS: usize = 256;
/// More than [`MAX_TOKENS`] take, so the rest of a text need not be tokenized.
const MAX_BYTES: usize = 4096;
/// Only one byte of the weights in this many is hashed. Hashing all would double the time to load
/// them, and training changes nearly all.
const FINGERPRINT_STRIDE: usize = 4096;
/// Random letters split into tokens that are nearly all shorter than this.
const MIN_WORD_LETTERS: usize = 3;

/// Returns what the model reads of an entry. Paths, tags and the like would only blur its meaning.
pub fn text_of(entry: &Entry) -> String {
    let mut lines: Vec<String> = entry.subject().into_iter().collect();
    lines.extend(entry.get(TOPIC));
    lines.push(entry.text_or_properties().into_owned());
    lines.join("\n")
}

pub struct Encoder {
    tokenizer: Tokenizer,
    bert: Bert,
    pub dimensions: usize,
    /// Tells this model's vectors from another's.
    pub fingerprint: String,
}

impl Encoder {
    pub fn load(folder: &Path) -> Result<Self> {
        Self::read(folder).map_err(|cause| {
            // Candle appends a backtrace if RUST_BACKTRACE is set.
            let cause = cause.to_string();
            let first_line = cause.lines().next().unwrap_or_default();
            Error::invalid(format!(
                "The model in {} cannot be loaded: {first_line}. Run `agi-mcp model download`, or \
                 correct AGI_MCP_MODEL, and start again.",
                folder.display()
            ))
        })
    }

    fn read(folder: &Path) -> tokenizers::Result<Self> {
        let read = |name| fs::read(folder.join(name)).map_err(|cause| format!("{name}: {cause}"));
        let config = read(CONFIG)?;
        let tokenizer = read(TOKENIZER)?;
        let weights = read(WEIGHTS)?;
        let fingerprint = fingerprint(&config, &tokenizer, &weights);

        let config: BertConfig = serde_json::from_slice(&config)?;
        let mut tokenizer = Tokenizer::from_bytes(tokenizer)?;
        tokenizer.with_padding(None);
        tokenizer.with_truncation(Some(TruncationParams {
            max_length: MAX_TOKENS.min(config.max_position_embeddings),
            ..TruncationParams::default()
        }))?;
        let weights = VarBuilder::from_buffered_safetensors(weights, DType::F32, &Device::Cpu)?;
        Ok(Self {
            tokenizer,
            bert: Bert::load(&config, &weights)?,
            dimensions: config.hidden_size,
            fingerprint,
        })
    }

    /// Returns whether `text` is mostly in Latin letters and has a word that the model knows. To
    /// the model, all other texts look much alike.
    pub fn understands(&self, text: &str) -> bool {
        if !is_mostly_latin(text) {
            return false;
        }
        let Ok(encoding) = self.tokenize(text) else {
            return false;
        };
        encoding.get_tokens().iter().any(|token| is_word(token))
    }

    /// Returns the vector of each text.
    pub fn encode(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Vector>> {
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let mut encodings = Vec::new();
        for text in texts {
            encodings.push(self.tokenize(text.as_ref())?);
        }
        let token_ids: Vec<&[u32]> = encodings.iter().map(Encoding::get_ids).collect();
        let means = self.bert.mean_states(&token_ids).map_err(Error::internal)?;
        Ok(means.iter().map(|mean| normalize(mean)).collect())
    }

    fn tokenize(&self, text: &str) -> Result<Encoding> {
        let start = &text[..text.floor_char_boundary(MAX_BYTES)];
        self.tokenizer.encode(start, true).map_err(Error::internal)
    }
}

/// Returns a short digest of a model's files, in hex.
fn fingerprint(config: &[u8], tokenizer: &[u8], weights: &[u8]) -> String {
    let sample: Vec<u8> = weights
        .iter()
        .copied()
        .step_by(FINGERPRINT_STRIDE)
        .collect();
    let mut digest = Sha256::new();
    digest.update(config);
    digest.update(tokenizer);
    digest.update(sample);
    hex::encode(&digest.finalize()[..8])
}

fn is_mostly_latin(text: &str) -> bool {
    let letters = text.chars().filter(|character| character.is_alphabetic());
    let latin_letters = text.chars().filter(char::is_ascii_alphabetic);
    2 * latin_letters.count() > letters.count()
}

fn is_word(token: &str) -> bool {
    token.len() >= MIN_WORD_LETTERS && token.bytes().all(|byte| byte.is_ascii_alphabetic())
}
