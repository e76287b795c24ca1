//! A decoder's `config.json`.

use serde::Deserialize;
use serde_json::Value;

use crate::{Precision, kernels::BLOCK};

/// As `model_type` names them.
pub const ARCHITECTURES: [&str; 5] = ["llama", "qwen2", "qwen3", "smollm3", "granite"];

fn one() -> f32 {
    1.0
}

#[derive(Clone, Debug, Deserialize)]
pub struct Config {
    model_type: String,
    pub vocab_size: usize,
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    num_key_value_heads: Option<usize>,
    head_dim: Option<usize>,
    pub max_position_embeddings: usize,
    pub rms_norm_eps: f32,
    #[serde(default)]
    pub tie_word_embeddings: bool,
    rope_theta: Option<f64>,
    /// Called `rope_parameters` since transformers 5, where it also holds theta.
    #[serde(default, alias = "rope_parameters")]
    rope_scaling: Value,
    /// Stands in for `rope_scaling` in a GGUF file, which gives what to divide each frequency by.
    #[serde(default)]
    rope_divisors: Vec<f64>,
    /// SmolLM3 has a 0 here for each layer without rotary positions.
    no_rope_layers: Option<Vec<u8>>,
    no_rope_layer_interval: Option<usize>,
    /// This and the next three are Granite's.
    attention_multiplier: Option<f32>,
    #[serde(default = "one")]
    pub(crate) embedding_multiplier: f32,
    #[serde(default = "one")]
    pub(crate) residual_multiplier: f32,
    #[serde(default = "one")]
    pub(crate) logits_scaling: f32,
}

impl Config {
    pub fn read(config: &Value) -> Result<Config, String> {
        let kind = config["model_type"].as_str().unwrap_or("unknown");
        if !ARCHITECTURES.contains(&kind) {
            return Err(format!(
                "its architecture is {kind}, and only llama, qwen2, qwen3, smollm3 and granite run in process; serve it with Ollama or llama-server"
            ));
        }
        if !config["quantization_config"].is_null() || config["use_sliding_window"] == true {
            return Err(
                "quantised checkpoints and sliding windows do not run in process; use the plain checkpoint".into()
            );
        }
        let config: Config = serde_json::from_value(config.clone()).map_err(|error| format!("config.json: {error}"))?;
        if config.num_attention_heads == 0 || !config.num_attention_heads.is_multiple_of(config.kv_heads()) {
            return Err("config.json: the attention heads do not divide among the key-value heads".into());
        }
        if [
            config.vocab_size,
            config.hidden_size,
            config.intermediate_size,
            config.num_hidden_layers,
            config.head_size(),
        ]
        .contains(&0)
        {
            return Err("config.json: one of its sizes is 0".into());
        }
        match config.rope_kind() {
            "default" | "linear" | "llama3" => Ok(config),
            other => Err(format!("{other} position scaling does not run in process")),
        }
    }

    pub(crate) fn kv_heads(&self) -> usize {
        self.num_key_value_heads.unwrap_or(self.num_attention_heads)
    }

    pub(crate) fn head_size(&self) -> usize {
        self.head_dim.unwrap_or(self.hidden_size / self.num_attention_heads)
    }

    /// Qwen3 normalises each head's query and key.
    pub(crate) fn has_head_norms(&self) -> bool {
        self.model_type == "qwen3"
    }

    pub(crate) fn attention_scale(&self) -> f32 {
        self.attention_multiplier.unwrap_or_else(|| (self.head_size() as f32).sqrt().recip())
    }

    pub(crate) fn is_rotary(&self, layer: usize) -> bool {
        match &self.no_rope_layers {
            _ if self.model_type != "smollm3" => true,
            Some(layers) => layers.get(layer) != Some(&0),
            None => !(layer + 1).is_multiple_of(self.no_rope_layer_interval.unwrap_or(4)),
        }
    }

    /// The weights that every token is multiplied by, apart from the output layer's.
    pub fn layer_weights(&self) -> u64 {
        let attention = 2 * (self.num_attention_heads + self.kv_heads()) * self.head_size();
        (self.num_hidden_layers * self.hidden_size) as u64 * (attention + 3 * self.intermediate_size) as u64
    }

    /// About the size of its packed weights, which is also the memory that they take.
    pub fn packed_bytes(&self, precision: Precision) -> u64 {
        let tables = if self.tie_word_embeddings { 1 } else { 2 } * (self.vocab_size * self.hidden_size) as u64;
        (self.layer_weights() + tables) * precision.block_bytes() as u64 / (BLOCK * BLOCK) as u64
    }

    fn rope_kind(&self) -> &str {
        self.rope_scaling["rope_type"].as_str().or(self.rope_scaling["type"].as_str()).unwrap_or("default")
    }

    /// The angle that each pair of a head's dimensions turns through for one position.
    pub(crate) fn rotary_frequencies(&self) -> Vec<f32> {
        let setting = |name: &str, default: f64| self.rope_scaling[name].as_f64().unwrap_or(default);
        let theta = setting("rope_theta", self.rope_theta.unwrap_or(10_000.0));
        let factor = setting("factor", 1.0);
        let scaled = |frequency: f64| match self.rope_kind() {
            "linear" => frequency / factor,
            // Slow rotations are stretched, fast ones are kept, and those between are blended.
            "llama3" => {
                let turns = setting("original_max_position_embeddings", 8192.0) * frequency / std::f64::consts::TAU;
                let (low, high) = (setting("low_freq_factor", 1.0), setting("high_freq_factor", 4.0));
                let kept = ((turns - low) / (high - low)).clamp(0.0, 1.0);
                frequency * (kept + (1.0 - kept) / factor)
            }
            _ => frequency,
        };
        let size = self.head_size();
        let divisor = |at: usize| self.rope_divisors.get(at / 2).unwrap_or(&1.0);
        (0..size).step_by(2).map(|at| (scaled(theta.powf(-(at as f64) / size as f64)) / divisor(at)) as f32).collect()
    }
}
