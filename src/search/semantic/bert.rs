//! The BERT encoder (Devlin et al. 2019), for inference.
//!
//! The texts of a batch lie end to end in one matrix with a row for each token. Only attention takes
//! them apart, so nothing is spent on padding.

use candle_core::{Device, Module, Result, Tensor, bail};
use candle_nn::{Embedding, LayerNorm, Linear, VarBuilder};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Config {
    model_type: String,
    hidden_act: String,
    pub hidden_size: usize,
    intermediate_size: usize,
    layer_norm_eps: f64,
    pub max_position_embeddings: usize,
    num_attention_heads: usize,
    num_hidden_layers: usize,
    type_vocab_size: usize,
    vocab_size: usize,
}

pub struct Bert {
    words: Embedding,
    positions: Embedding,
    /// Of the first sentence of a pair, which is all that there is here.
    segment: Tensor,
    norm: LayerNorm,
    layers: Vec<Layer>,
}

struct Layer {
    heads: usize,
    query: Linear,
    key: Linear,
    value: Linear,
    attended: Linear,
    attended_norm: LayerNorm,
    widen: Linear,
    narrow: Linear,
    norm: LayerNorm,
}

impl Bert {
    pub fn load(config: &Config, weights: &VarBuilder) -> Result<Self> {
        if config.model_type != "bert" || config.hidden_act != "gelu" {
            bail!("it is not a BERT model with GELU");
        }
        if config.hidden_size.checked_rem(config.num_attention_heads) != Some(0) {
            bail!("its heads do not divide its hidden size");
        }
        let (width, embeddings) = (config.hidden_size, weights.pp("embeddings"));
        let table = |rows, name| candle_nn::embedding(rows, width, embeddings.pp(name));
        let layer = |number| Layer::load(config, &weights.pp("encoder.layer").pp(number));
        Ok(Self {
            words: table(config.vocab_size, "word_embeddings")?,
            positions: table(config.max_position_embeddings, "position_embeddings")?,
            segment: table(config.type_vocab_size, "token_type_embeddings")?
                .embeddings()
                .get(0)?,
            norm: candle_nn::layer_norm(width, config.layer_norm_eps, embeddings.pp("LayerNorm"))?,
            layers: (0..config.num_hidden_layers)
                .map(layer)
                .collect::<Result<_>>()?,
        })
    }

    /// For each text, the mean of its tokens' last states.
    pub fn mean_states(&self, texts: &[&[u32]]) -> Result<Vec<Vec<f32>>> {
        let tokens = Tensor::new(texts.concat(), &Device::Cpu)?;
        let places = texts.iter().flat_map(|text| 0..text.len() as u32);
        let places = Tensor::from_iter(places, &Device::Cpu)?;
        let sum = (self.words.forward(&tokens)? + self.positions.forward(&places)?)?;
        let mut states = self.norm.forward(&sum.broadcast_add(&self.segment)?)?;
        let spans = Vec::from_iter(texts.iter().scan(0, |end, text| {
            *end += text.len();
            Some(Span {
                start: *end - text.len(),
                length: text.len(),
            })
        }));
        for layer in &self.layers {
            states = layer.forward(&states, &spans)?;
        }
        spans
            .iter()
            .map(|span| span.of(&states)?.mean(0)?.to_vec1())
            .collect()
    }
}

/// The rows of one text.
struct Span {
    start: usize,
    length: usize,
}

impl Span {
    fn of(&self, rows: &Tensor) -> Result<Tensor> {
        rows.narrow(0, self.start, self.length)
    }
}

impl Layer {
    fn load(config: &Config, weights: &VarBuilder) -> Result<Self> {
        let (width, wide) = (config.hidden_size, config.intermediate_size);
        let linear = |from, to, name| candle_nn::linear(from, to, weights.pp(name));
        let norm = |name| candle_nn::layer_norm(width, config.layer_norm_eps, weights.pp(name));
        Ok(Self {
            heads: config.num_attention_heads,
            query: linear(width, width, "attention.self.query")?,
            key: linear(width, width, "attention.self.key")?,
            value: linear(width, width, "attention.self.value")?,
            attended: linear(width, width, "attention.output.dense")?,
            attended_norm: norm("attention.output.LayerNorm")?,
            widen: linear(width, wide, "intermediate.dense")?,
            narrow: linear(wide, width, "output.dense")?,
            norm: norm("output.LayerNorm")?,
        })
    }

    fn forward(&self, states: &Tensor, spans: &[Span]) -> Result<Tensor> {
        let attended = self.attended.forward(&self.attention(states, spans)?)?;
        let states = self.attended_norm.forward(&(attended + states)?)?;
        let fed = self
            .narrow
            .forward(&self.widen.forward(&states)?.gelu_erf()?)?;
        self.norm.forward(&(fed + states)?)
    }

    fn attention(&self, states: &Tensor, spans: &[Span]) -> Result<Tensor> {
        let head_width = states.dim(1)? / self.heads;
        let queries = (self.query.forward(states)? / (head_width as f64).sqrt())?;
        let (keys, values) = (self.key.forward(states)?, self.value.forward(states)?);
        let within = |span: &Span| {
            let by_head = |rows: &Tensor| {
                let split = span
                    .of(rows)?
                    .reshape((span.length, self.heads, head_width))?;
                split.transpose(0, 1)?.contiguous()
            };
            let scores = by_head(&queries)?.matmul(&by_head(&keys)?.t()?)?;
            let mixed = candle_nn::ops::softmax_last_dim(&scores)?.matmul(&by_head(&values)?)?;
            mixed.transpose(0, 1)?.flatten_from(1)
        };
        Tensor::cat(&spans.iter().map(within).collect::<Result<Vec<_>>>()?, 0)
    }
}
