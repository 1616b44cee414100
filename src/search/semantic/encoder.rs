//! From a text to the vector of its meaning.

use std::fs;
use std::path::Path;

use candle_core::{DType, Device};
use candle_nn::VarBuilder;
use sha2::{Digest, Sha256};
use tokenizers::{Encoding, Tokenizer, TruncationParams};

use super::bert::{Bert, Config};
use super::places::{CONFIG, TOKENIZER, WEIGHTS};
use crate::model::{Error, Result};

/// The length at which the model's authors cut its input.
const MAX_TOKENS: usize = 256;
/// More than that many tokens take, so the rest need not be split.
const MAX_BYTES: usize = 4096;
/// Hashing all the weights would double the time to load them, and training changes nearly all.
const FINGERPRINT_STRIDE: usize = 4096;
/// Random letters split into pieces that are nearly all shorter than this.
const KNOWN_WORD_LETTERS: usize = 3;

/// Of length 1.
pub type Vector = Box<[f32]>;

pub struct Encoder {
    tokenizer: Tokenizer,
    bert: Bert,
    pub dimensions: usize,
    /// Tells this model's vectors from another's.
    pub fingerprint: [u8; 8],
}

impl Encoder {
    pub fn load(folder: &Path) -> Result<Self> {
        Self::read(folder).map_err(|cause| {
            // Candle appends a backtrace if RUST_BACKTRACE is set.
            let cause = cause.to_string();
            Error::invalid(format!(
                "The model in {} cannot be loaded: {}. Run `agi-mcp model download`, or correct \
                 AGI_MCP_MODEL, and start again.",
                folder.display(),
                cause.lines().next().unwrap_or_default()
            ))
        })
    }

    fn read(folder: &Path) -> tokenizers::Result<Self> {
        let read = |name| fs::read(folder.join(name)).map_err(|cause| format!("{name}: {cause}"));
        let (config, tokenizer, weights) = (read(CONFIG)?, read(TOKENIZER)?, read(WEIGHTS)?);
        let sample = Vec::from_iter(weights.iter().copied().step_by(FINGERPRINT_STRIDE));
        let digest = Sha256::new().chain_update(&config).chain_update(&tokenizer);
        let fingerprint = digest.chain_update(sample).finalize()[..8].try_into()?;

        let config: Config = serde_json::from_slice(&config)?;
        let mut tokenizer = Tokenizer::from_bytes(tokenizer)?;
        let max_length = MAX_TOKENS.min(config.max_position_embeddings);
        let truncation = TruncationParams {
            max_length,
            ..TruncationParams::default()
        };
        tokenizer
            .with_padding(None)
            .with_truncation(Some(truncation))?;
        let weights = VarBuilder::from_buffered_safetensors(weights, DType::F32, &Device::Cpu)?;
        let bert = Bert::load(&config, &weights)?;
        Ok(Self {
            tokenizer,
            bert,
            dimensions: config.hidden_size,
            fingerprint,
        })
    }

    /// Whether `text` is mostly in Latin letters and has a word that the model knows. To the model,
    /// all other texts look much alike.
    pub fn understands(&self, text: &str) -> bool {
        let letters = || text.chars().filter(|it| it.is_alphabetic());
        let is_known = |token: &String| {
            token.len() >= KNOWN_WORD_LETTERS && token.bytes().all(|it| it.is_ascii_alphabetic())
        };
        2 * letters().filter(char::is_ascii).count() > letters().count()
            && self
                .split(text)
                .is_ok_and(|split| split.get_tokens().iter().any(is_known))
    }

    pub fn encode(&self, texts: &[impl AsRef<str>]) -> Result<Vec<Vector>> {
        if texts.is_empty() {
            return Ok(Vec::new());
        }
        let split = texts
            .iter()
            .map(|it| self.split(it.as_ref()))
            .collect::<Result<Vec<_>>>()?;
        let means = self
            .bert
            .mean_states(&Vec::from_iter(split.iter().map(Encoding::get_ids)));
        let unit = |mean: Vec<f32>| {
            let length = likeness(&mean, &mean).sqrt().max(f32::EPSILON);
            mean.iter().map(|value| value / length).collect()
        };
        Ok(means
            .map_err(Error::internal)?
            .into_iter()
            .map(unit)
            .collect())
    }

    fn split(&self, text: &str) -> Result<Encoding> {
        let start = &text[..text.floor_char_boundary(MAX_BYTES)];
        self.tokenizer.encode(start, true).map_err(Error::internal)
    }
}

/// The dot product, which for two [`Vector`]s is their cosine.
pub fn likeness(one: &[f32], other: &[f32]) -> f32 {
    // Separate sums let the compiler use vector instructions.
    const LANES: usize = 16;
    let mut sums = [0.0; LANES];
    let ((ones, one_rest), (others, other_rest)) =
        (one.as_chunks::<LANES>(), other.as_chunks::<LANES>());
    for (one, other) in ones.iter().zip(others) {
        (0..LANES).for_each(|lane| sums[lane] += one[lane] * other[lane]);
    }
    one_rest
        .iter()
        .zip(other_rest)
        .map(|(one, other)| one * other)
        .chain(sums)
        .sum()
}
