//! The Llama and Qwen decoder, put together from candle's layers. candle-transformers has these models too,
//! but keeps their key-value caches private, and a conversation needs to cut its cache back and extend it.

use candle_core::{D, DType, Device, Module, Result, Tensor};
use candle_nn::{Embedding, Linear, RmsNorm, VarBuilder, ops::softmax_last_dim, rms_norm, rotary_emb::rope};

use crate::{
    decoder_config::DecoderConfig,
    projection::{Precision, Projection},
};

/// The cache grows by this many positions at a time.
const CACHE_STEP: usize = 512;

/// The keys and values of the tokens read so far.
#[derive(Default)]
pub(crate) struct Memory {
    tokens: Vec<u32>,
    /// For each layer, keys then values, shaped (heads, capacity, head size).
    layers: Vec<[Tensor; 2]>,
}

impl Memory {
    pub(crate) fn len(&self) -> usize {
        self.tokens.len()
    }

    pub(crate) fn shared_with(&self, prompt: &[u32]) -> usize {
        self.tokens.iter().zip(prompt).take_while(|(had, wanted)| had == wanted).count()
    }

    pub(crate) fn truncate(&mut self, length: usize) {
        self.tokens.truncate(length);
    }

    fn make_room(&mut self, config: &DecoderConfig, length: usize) -> Result<()> {
        let capacity = self.layers.first().map_or(0, |[keys, _]| keys.dims()[1]);
        if length <= capacity {
            return Ok(());
        }
        let shape = (config.kv_heads(), length.next_multiple_of(CACHE_STEP), config.head_size());
        let grown = |layer: usize, part: usize| -> Result<Tensor> {
            let larger = Tensor::zeros(shape, DType::F32, &Device::Cpu)?;
            self.layers.get(layer).map_or(Ok(()), |old| larger.slice_set(&old[part], 1, 0))?;
            Ok(larger)
        };
        self.layers =
            (0..config.num_hidden_layers).map(|at| Ok([grown(at, 0)?, grown(at, 1)?])).collect::<Result<_>>()?;
        Ok(())
    }
}

/// Where a batch of tokens stands in its sequence.
struct Positions {
    start: usize,
    cos: Tensor,
    sin: Tensor,
    /// Hides later tokens from earlier ones. A single token needs none.
    mask: Option<Tensor>,
}

struct Layer {
    attention_norm: RmsNorm,
    query: Projection,
    key: Projection,
    value: Projection,
    output: Projection,
    /// Qwen3 normalises each head's query and key.
    head_norms: Option<[RmsNorm; 2]>,
    mlp_norm: RmsNorm,
    gate: Projection,
    up: Projection,
    down: Projection,
}

/// Has a bias if the checkpoint does, as Qwen2's attention has.
fn linear(inputs: usize, outputs: usize, weights: VarBuilder) -> Result<Linear> {
    candle_nn::linear_b(inputs, outputs, weights.contains_tensor("bias"), weights)
}

impl Layer {
    fn load(config: &DecoderConfig, weights: &VarBuilder, precision: Precision) -> Result<Layer> {
        let linear = |inputs, outputs, weights| Projection::new(linear(inputs, outputs, weights)?, precision);
        let (hidden, wide, head) = (config.hidden_size, config.intermediate_size, config.head_size());
        let (attention, mlp) = (weights.pp("self_attn"), weights.pp("mlp"));
        let norm = |size: usize, weights: VarBuilder| rms_norm(size, config.rms_norm_eps, weights);
        let head_norms = if attention.contains_tensor("q_norm.weight") {
            Some([norm(head, attention.pp("q_norm"))?, norm(head, attention.pp("k_norm"))?])
        } else {
            None
        };
        Ok(Layer {
            attention_norm: norm(hidden, weights.pp("input_layernorm"))?,
            query: linear(hidden, config.num_attention_heads * head, attention.pp("q_proj"))?,
            key: linear(hidden, config.kv_heads() * head, attention.pp("k_proj"))?,
            value: linear(hidden, config.kv_heads() * head, attention.pp("v_proj"))?,
            output: linear(config.num_attention_heads * head, hidden, attention.pp("o_proj"))?,
            head_norms,
            mlp_norm: norm(hidden, weights.pp("post_attention_layernorm"))?,
            gate: linear(hidden, wide, mlp.pp("gate_proj"))?,
            up: linear(hidden, wide, mlp.pp("up_proj"))?,
            down: linear(wide, hidden, mlp.pp("down_proj"))?,
        })
    }

    fn attend(
        &self,
        input: &Tensor,
        config: &DecoderConfig,
        at: &Positions,
        [keys, values]: &[Tensor; 2],
    ) -> Result<Tensor> {
        let (count, head, kv_heads) = (input.dim(0)?, config.head_size(), config.kv_heads());
        let by_head = |projection: &Projection| {
            projection.forward(input)?.reshape((count, (), head))?.transpose(0, 1)?.contiguous()
        };
        let (mut query, mut key) = (by_head(&self.query)?, by_head(&self.key)?);
        if let Some([query_norm, key_norm]) = &self.head_norms {
            (query, key) = (query_norm.forward(&query)?, key_norm.forward(&key)?);
        }
        let rotate = |heads: Tensor| rope(&heads.unsqueeze(0)?, &at.cos, &at.sin)?.squeeze(0);
        keys.slice_set(&rotate(key)?, 1, at.start)?;
        values.slice_set(&by_head(&self.value)?, 1, at.start)?;
        let length = at.start + count;
        // The query heads that share a key head are stacked as rows, which saves repeating the cache for each.
        let query = (rotate(query)? / (head as f64).sqrt())?.reshape((kv_heads, (), head))?;
        let mut scores = query.matmul(&keys.narrow(1, 0, length)?.t()?)?;
        if let Some(mask) = &at.mask {
            scores = scores.reshape(((), count, length))?.broadcast_add(mask)?.reshape((kv_heads, (), length))?;
        }
        let mixed = softmax_last_dim(&scores)?.matmul(&values.narrow(1, 0, length)?)?;
        self.output.forward(&mixed.reshape(((), count, head))?.transpose(0, 1)?.reshape((count, ()))?)
    }

    fn forward(&self, input: &Tensor, config: &DecoderConfig, at: &Positions, cache: &[Tensor; 2]) -> Result<Tensor> {
        let state = (input + self.attend(&self.attention_norm.forward(input)?, config, at, cache)?)?;
        let normed = self.mlp_norm.forward(&state)?;
        let gated = (self.gate.forward(&normed)?.silu()? * self.up.forward(&normed)?)?;
        state + self.down.forward(&gated)?
    }
}

pub(crate) struct Decoder {
    pub config: DecoderConfig,
    embedding: Embedding,
    layers: Vec<Layer>,
    norm: RmsNorm,
    head: Projection,
    frequencies: Tensor,
}

impl Decoder {
    pub(crate) fn load(config: DecoderConfig, weights: &VarBuilder, precision: Precision) -> Result<Decoder> {
        let model = weights.pp("model");
        let embedding = candle_nn::embedding(config.vocab_size, config.hidden_size, model.pp("embed_tokens"))?;
        let head = if config.tie_word_embeddings {
            Linear::new(embedding.embeddings().clone(), None)
        } else {
            linear(config.hidden_size, config.vocab_size, weights.pp("lm_head"))?
        };
        let layer = |index: usize| Layer::load(&config, &model.pp("layers").pp(index), precision);
        Ok(Decoder {
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            norm: rms_norm(config.hidden_size, config.rms_norm_eps, model.pp("norm"))?,
            frequencies: Tensor::new(config.rotary_frequencies(), &Device::Cpu)?.unsqueeze(0)?,
            embedding,
            head: Projection::new(head, precision)?,
            config,
        })
    }

    fn positions(&self, start: usize, count: usize) -> Result<Positions> {
        let length = start + count;
        let numbers = Tensor::arange(start as f32, length as f32, &Device::Cpu)?.unsqueeze(1)?;
        let angles = numbers.broadcast_mul(&self.frequencies)?;
        let mask = (count > 1).then(|| {
            let mut mask = vec![0.0; count * length];
            for (row, cells) in mask.chunks_mut(length).enumerate() {
                cells[start + row + 1..].fill(f32::NEG_INFINITY);
            }
            Tensor::from_vec(mask, (count, length), &Device::Cpu)
        });
        Ok(Positions { start, cos: angles.cos()?, sin: angles.sin()?, mask: mask.transpose()? })
    }

    /// Reads `tokens` after those in `memory`, and gives the logits of the token to follow.
    pub(crate) fn read(&self, tokens: &[u32], memory: &mut Memory) -> Result<Vec<f32>> {
        let positions = self.positions(memory.len(), tokens.len())?;
        memory.make_room(&self.config, memory.len() + tokens.len())?;
        let mut state = self.embedding.forward(&Tensor::new(tokens, &Device::Cpu)?)?;
        for (layer, cache) in self.layers.iter().zip(&memory.layers) {
            state = layer.forward(&state, &self.config, &positions, cache)?;
        }
        memory.tokens.extend(tokens);
        let last = self.norm.forward(&state.narrow(0, tokens.len() - 1, 1)?)?;
        self.head.forward(&last)?.squeeze(D::Minus2)?.to_vec1()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Hub, ModelFiles};

    /// The fixtures are tiny random models with the logits that Python's transformers gave for them.
    #[tokio::test]
    async fn agrees_with_transformers_whole_in_pieces_and_after_a_cut() {
        for family in ["llama3", "qwen2", "qwen3"] {
            let (folder, hub) =
                (format!("{}/fixtures/{family}", env!("CARGO_MANIFEST_DIR")), Hub::from_variables(|_| None));
            let files = ModelFiles::new(&folder, &hub, &|_, _, _| {}).unwrap();
            let config = DecoderConfig::read(&files.json("config.json").await.unwrap()).unwrap();
            let decoder =
                Decoder::load(config, &files.weights().await.unwrap().load().unwrap(), Precision::Full).unwrap();
            let expected = files.json("expected.json").await.unwrap();
            let tokens: Vec<u32> = serde_json::from_value(expected["tokens"].clone()).unwrap();
            let logits: Vec<f32> = serde_json::from_value(expected["logits"].clone()).unwrap();
            let check = |found: Vec<f32>| {
                let worst = found.iter().zip(&logits).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
                assert!(found.len() == logits.len() && worst < 1e-3, "{family} is off by {worst}");
            };
            check(decoder.read(&tokens, &mut Memory::default()).unwrap());

            let mut memory = Memory::default();
            decoder.read(&tokens[..500], &mut memory).unwrap();
            decoder.read(&[1, 2, 3], &mut memory).unwrap();
            memory.truncate(memory.shared_with(&tokens[..500]));
            decoder.read(&tokens[500..tokens.len() - 1], &mut memory).unwrap();
            check(decoder.read(&tokens[tokens.len() - 1..], &mut memory).unwrap());
        }
    }
}
