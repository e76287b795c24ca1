//! A decoder's `config.json`.

use serde::Deserialize;
use serde_json::Value;

#[derive(Clone, Debug, Deserialize)]
pub(crate) struct DecoderConfig {
    pub vocab_size: usize,
    pub hidden_size: usize,
    pub intermediate_size: usize,
    pub num_hidden_layers: usize,
    pub num_attention_heads: usize,
    num_key_value_heads: Option<usize>,
    head_dim: Option<usize>,
    pub max_position_embeddings: usize,
    pub rms_norm_eps: f64,
    #[serde(default)]
    pub tie_word_embeddings: bool,
    rope_theta: Option<f64>,
    /// Called `rope_parameters` since transformers 5, where it also holds theta.
    #[serde(default, alias = "rope_parameters")]
    rope_scaling: Value,
}

impl DecoderConfig {
    pub(crate) fn read(config: &Value) -> Result<DecoderConfig, String> {
        let kind = config["model_type"].as_str().unwrap_or("unknown");
        if !["llama", "qwen2", "qwen3"].contains(&kind) {
            return Err(format!(
                "its architecture is {kind}, and only llama, qwen2 and qwen3 run in process; serve it with Ollama or llama-server"
            ));
        }
        if !config["quantization_config"].is_null() || config["use_sliding_window"] == true {
            return Err(
                "quantised checkpoints and sliding windows do not run in process; use the plain checkpoint".into()
            );
        }
        let config: DecoderConfig =
            serde_json::from_value(config.clone()).map_err(|error| format!("config.json: {error}"))?;
        if config.num_attention_heads == 0 || !config.num_attention_heads.is_multiple_of(config.kv_heads()) {
            return Err("config.json: the attention heads do not divide among the key-value heads".into());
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
        (0..size).step_by(2).map(|at| scaled(theta.powf(-(at as f64) / size as f64)) as f32).collect()
    }
}
