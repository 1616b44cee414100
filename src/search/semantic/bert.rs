//! The BERT encoder (Devlin et al. 2019), for inference.
//!
//! The texts of a batch lie end to end in one matrix with a row for each token. Only attention
//! takes them apart, so nothing is spent on padding.

use candle_core::{Device, Module, Result, Tensor, bail};
use candle_nn::{Embedding, LayerNorm, Linear, VarBuilder};
use serde::Deserialize;

/// A model's `config.json`.
#[derive(Deserialize)]
pub struct BertConfig {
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
    word_embeddings: Embedding,
    position_embeddings: Embedding,
    /// That of the first sentence of a pair, which is all that there is here.
    token_type_embedding: Tensor,
    embedding_norm: LayerNorm,
    layers: Vec<BertLayer>,
}

impl Bert {
    pub fn load(config: &BertConfig, weights: &VarBuilder) -> Result<Self> {
        if config.model_type != "bert" || config.hidden_act != "gelu" {
            bail!("it is not a BERT model with GELU");
        }
        if config.hidden_size.checked_rem(config.num_attention_heads) != Some(0) {
            bail!("its heads do not divide its hidden size");
        }
        let width = config.hidden_size;
        let embeddings = weights.pp("embeddings");
        let table = |rows, name| candle_nn::embedding(rows, width, embeddings.pp(name));
        let word_embeddings = table(config.vocab_size, "word_embeddings")?;
        let position_embeddings = table(config.max_position_embeddings, "position_embeddings")?;
        let token_types = table(config.type_vocab_size, "token_type_embeddings")?;
        let token_type_embedding = token_types.embeddings().get(0)?;
        let embedding_norm =
            candle_nn::layer_norm(width, config.layer_norm_eps, embeddings.pp("LayerNorm"))?;
        let mut layers = Vec::new();
        for number in 0..config.num_hidden_layers {
            let layer_weights = weights.pp("encoder.layer").pp(number);
            layers.push(BertLayer::load(config, &layer_weights)?);
        }
        Ok(Self {
            word_embeddings,
            position_embeddings,
            token_type_embedding,
            embedding_norm,
            layers,
        })
    }

    /// Returns, for each text, the mean of its tokens' last states.
    pub fn mean_states(&self, texts: &[&[u32]]) -> Result<Vec<Vec<f32>>> {
        let spans = TokenSpan::of_each(texts);
        let mut states = self.embed(texts)?;
        for layer in &self.layers {
            states = layer.forward(&states, &spans)?;
        }
        spans
            .iter()
            .map(|span| span.rows_of(&states)?.mean(0)?.to_vec1())
            .collect()
    }

    /// Returns the first state of each token.
    fn embed(&self, texts: &[&[u32]]) -> Result<Tensor> {
        let token_ids = Tensor::new(texts.concat(), &Device::Cpu)?;
        let positions: Vec<u32> = texts.iter().flat_map(|text| 0..text.len() as u32).collect();
        let positions = Tensor::new(positions, &Device::Cpu)?;
        let by_word = self.word_embeddings.forward(&token_ids)?;
        let by_position = self.position_embeddings.forward(&positions)?;
        let sum = (by_word + by_position)?.broadcast_add(&self.token_type_embedding)?;
        self.embedding_norm.forward(&sum)
    }
}

/// The rows that one text has in the matrix of its batch.
struct TokenSpan {
    start: usize,
    length: usize,
}

impl TokenSpan {
    fn of_each(texts: &[&[u32]]) -> Vec<Self> {
        let mut spans = Vec::new();
        let mut start = 0;
        for text in texts {
            let length = text.len();
            spans.push(Self { start, length });
            start += length;
        }
        spans
    }

    fn rows_of(&self, matrix: &Tensor) -> Result<Tensor> {
        matrix.narrow(0, self.start, self.length)
    }
}

/// Self-attention and then a feed-forward network. The output of each is added to its input.
struct BertLayer {
    heads: usize,
    query: Linear,
    key: Linear,
    value: Linear,
    attention_output: Linear,
    attention_norm: LayerNorm,
    intermediate: Linear,
    output: Linear,
    output_norm: LayerNorm,
}

impl BertLayer {
    fn load(config: &BertConfig, weights: &VarBuilder) -> Result<Self> {
        let width = config.hidden_size;
        let inner_width = config.intermediate_size;
        let linear = |from, to, name| candle_nn::linear(from, to, weights.pp(name));
        let norm = |name| candle_nn::layer_norm(width, config.layer_norm_eps, weights.pp(name));
        Ok(Self {
            heads: config.num_attention_heads,
            query: linear(width, width, "attention.self.query")?,
            key: linear(width, width, "attention.self.key")?,
            value: linear(width, width, "attention.self.value")?,
            attention_output: linear(width, width, "attention.output.dense")?,
            attention_norm: norm("attention.output.LayerNorm")?,
            intermediate: linear(width, inner_width, "intermediate.dense")?,
            output: linear(inner_width, width, "output.dense")?,
            output_norm: norm("output.LayerNorm")?,
        })
    }

    fn forward(&self, states: &Tensor, spans: &[TokenSpan]) -> Result<Tensor> {
        let context = self.self_attention(states, spans)?;
        let attended = self.attention_output.forward(&context)?;
        let states = self.attention_norm.forward(&(attended + states)?)?;

        let intermediate = self.intermediate.forward(&states)?.gelu_erf()?;
        let output = self.output.forward(&intermediate)?;
        self.output_norm.forward(&(output + states)?)
    }

    /// Scaled dot-product attention, in which a token sees only those of its own text.
    fn self_attention(&self, states: &Tensor, spans: &[TokenSpan]) -> Result<Tensor> {
        let head_width = states.dim(1)? / self.heads;
        let queries = (self.query.forward(states)? / (head_width as f64).sqrt())?;
        let keys = self.key.forward(states)?;
        let values = self.value.forward(states)?;
        let mut contexts = Vec::new();
        for span in spans {
            // Gives this text's rows the shape (head, token, head width).
            let by_head = |matrix: &Tensor| {
                let rows = span.rows_of(matrix)?;
                let by_token = rows.reshape((span.length, self.heads, head_width))?;
                by_token.transpose(0, 1)?.contiguous()
            };
            let scores = by_head(&queries)?.matmul(&by_head(&keys)?.t()?)?;
            let attention = candle_nn::ops::softmax_last_dim(&scores)?;
            let context = attention.matmul(&by_head(&values)?)?;
            contexts.push(context.transpose(0, 1)?.flatten_from(1)?);
        }
        Tensor::cat(&contexts, 0)
    }
}
