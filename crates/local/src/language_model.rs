//! Loads a language model from safetensors or from a GGUF file.

use std::{path::PathBuf, sync::Arc};

use dohyo_decoder::{Checkpoint, Config, Decoder, Safetensors};
use serde_json::Value;
use tokenizers::Tokenizer;
use tokio::sync::mpsc;

use crate::{
    LocalError, ModelFiles, Result,
    chat_template::ChatTemplate,
    compute,
    gguf::Gguf,
    packed_weights::{Conversion, precision},
};

pub(crate) struct LanguageModel {
    pub decoder: Decoder,
    pub tokenizer: Arc<Tokenizer>,
    pub template: ChatTemplate,
    pub end_tokens: Vec<u32>,
    /// Its `generation_config.json`.
    pub defaults: Value,
}

/// All of a model that is small, and can rule it out before its weights are downloaded.
struct Description {
    config: Value,
    tokenizer: Tokenizer,
    tokenizer_config: Value,
    template_file: Option<String>,
    defaults: Value,
    gguf: Option<(PathBuf, Gguf)>,
}

impl Description {
    async fn of(files: &ModelFiles<'_>) -> Result<Description> {
        let Some(path) = files.gguf().await? else {
            let config = files.json("config.json").await?;
            Config::read(&config).map_err(|problem| files.unusable(problem))?;
            return Ok(Description {
                config,
                tokenizer: files.tokenizer().await?,
                tokenizer_config: files.json_if_present("tokenizer_config.json").await?,
                template_file: files.text_if_present("chat_template.jinja").await?,
                defaults: files.json_if_present("generation_config.json").await?,
                gguf: None,
            });
        };
        let read = move || {
            let mut gguf = Gguf::open(&path)?;
            let config = gguf.config()?;
            Config::read(&config)?;
            Ok(Description {
                config,
                tokenizer: gguf.tokenizer()?,
                tokenizer_config: gguf.tokenizer_config(),
                template_file: None,
                defaults: Value::Null,
                gguf: Some((path, gguf)),
            })
        };
        compute(|| Ok(read())).await?.map_err(|problem: String| files.unusable(problem))
    }
}

fn token_ids(one_or_many: &Value) -> Vec<u32> {
    let all = one_or_many.as_array().map_or(std::slice::from_ref(one_or_many), Vec::as_slice);
    all.iter().filter_map(|id| id.as_u64()?.try_into().ok()).collect()
}

impl LanguageModel {
    pub(crate) async fn load(files: &ModelFiles<'_>) -> Result<LanguageModel> {
        let unusable = |problem: String| files.unusable(problem);
        let Description { config, tokenizer, tokenizer_config, template_file, defaults, gguf } =
            Description::of(files).await?;
        let template = ChatTemplate::new(template_file, &tokenizer_config, &tokenizer).map_err(unusable)?;
        let mut end_tokens = Vec::from_iter(tokenizer.token_to_id(template.end_token()));
        end_tokens.extend([&defaults, &config].into_iter().flat_map(|json| token_ids(&json["eos_token_id"])));
        if end_tokens.is_empty() {
            return Err(files.unusable("it names no token that ends a turn"));
        }
        let decoder = convert(files, Config::read(&config).map_err(unusable)?, gguf).await?;
        Ok(LanguageModel { decoder, tokenizer: Arc::new(tokenizer), template, end_tokens, defaults })
    }

    /// A tokenizer may know tokens that the weights have no row for.
    pub(crate) fn readable(&self, tokens: Vec<u32>) -> Result<Vec<u32>> {
        match tokens.iter().find(|&&token| token as usize >= self.decoder.config().vocab_size) {
            Some(token) => Err(LocalError::Inference(format!("the model has no weights for token {token}"))),
            None => Ok(tokens),
        }
    }
}

/// Dropping the future stops the conversion.
async fn convert(files: &ModelFiles<'_>, config: Config, gguf: Option<(PathBuf, Gguf)>) -> Result<Decoder> {
    let (sources, checkpoint): (_, Box<dyn Checkpoint + Send>) = match gguf {
        Some((path, gguf)) => (vec![path], Box::new(gguf)),
        None => {
            let shards = files.weights().await?.0;
            let checkpoint = Safetensors::open(&shards).map_err(|problem| files.unusable(problem))?;
            (shards, Box::new(checkpoint))
        }
    };
    let (folder, label) = files.place_for_conversion();
    let (bytes, layers) = (config.packed_bytes(precision()), config.num_hidden_layers as u64);
    let (sender, mut layers_done) = mpsc::unbounded_channel();
    let converting = compute(move || {
        let goes_on = |done: usize| sender.send(done as u64 + 1).is_ok();
        let conversion = Conversion { config: &config, checkpoint: &*checkpoint, sources: &sources, goes_on: &goes_on };
        Ok(conversion.decoder(&folder, &label))
    });
    let reporting = async {
        while let Some(done) = layers_done.recv().await {
            files.report_conversion(bytes * done / layers, bytes);
        }
    };
    tokio::join!(converting, reporting).0?.map_err(|problem| files.unusable(problem))
}
