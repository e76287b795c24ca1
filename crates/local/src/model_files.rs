//! A model's files, from a folder or from the hub.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
};

use candle_core::{DType, Device};
use candle_nn::VarBuilder;
use serde_json::Value;
use tokenizers::Tokenizer;

use crate::{DownloadProgress, Hub, LocalError, Result};

pub struct ModelFiles<'a> {
    name: &'a str,
    /// `None` when the name is a folder.
    hub: Option<&'a Hub>,
    progress: DownloadProgress<'a>,
}

impl<'a> ModelFiles<'a> {
    /// `name` is a folder, or else a repository such as `HuggingFaceTB/SmolLM2-135M-Instruct`.
    pub fn new(name: &'a str, hub: &'a Hub, progress: DownloadProgress<'a>) -> Result<ModelFiles<'a>> {
        if Path::new(name).is_dir() {
            return Ok(ModelFiles { name, hub: None, progress });
        }
        let is_part = |part: &str| {
            !part.is_empty()
                && !part.starts_with('.')
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        if name.split('/').count() > 2 || !name.split('/').all(is_part) {
            return Err(LocalError::Unusable(format!(
                "{name} is neither a folder nor a name like HuggingFaceTB/SmolLM2-360M-Instruct"
            )));
        }
        Ok(ModelFiles { name, hub: Some(hub), progress })
    }

    pub(crate) fn name(&self) -> &str {
        self.name
    }

    pub(crate) fn unusable(&self, problem: impl std::fmt::Display) -> LocalError {
        LocalError::Unusable(format!("{}: {problem}", self.name))
    }

    async fn find(&self, file: &str) -> Result<Option<PathBuf>> {
        match self.hub {
            Some(hub) => hub.file(self.name, file, self.progress).await,
            None => Ok(Some(Path::new(self.name).join(file)).filter(|path| path.is_file())),
        }
    }

    async fn require(&self, file: &str) -> Result<PathBuf> {
        self.find(file).await?.ok_or_else(|| self.unusable(format!("found no {file}; check the name")))
    }

    pub(crate) async fn text_if_present(&self, file: &str) -> Result<Option<String>> {
        let read = |path| std::fs::read_to_string(path).map_err(|error| self.unusable(format!("{file}: {error}")));
        self.find(file).await?.map(read).transpose()
    }

    /// `Null` if the file is absent.
    pub(crate) async fn json_if_present(&self, file: &str) -> Result<Value> {
        let Some(text) = self.text_if_present(file).await? else { return Ok(Value::Null) };
        serde_json::from_str(&text).map_err(|error| self.unusable(format!("{file}: {error}")))
    }

    pub(crate) async fn json(&self, file: &str) -> Result<Value> {
        self.require(file).await?;
        self.json_if_present(file).await
    }

    /// Downloads what is missing of an encoder, without loading it.
    pub async fn fetch(&self) -> Result<()> {
        self.require("config.json").await?;
        self.require("tokenizer.json").await?;
        self.weights().await.map(drop)
    }

    pub(crate) async fn tokenizer(&self) -> Result<Tokenizer> {
        let path = self.require("tokenizer.json").await?;
        // A large vocabulary takes a second to read.
        let read = crate::compute(move || Ok(Tokenizer::from_file(path))).await?;
        let mut tokenizer = read.map_err(|error| self.unusable(format!("tokenizer.json: {error}")))?;
        tokenizer.with_padding(None).with_truncation(None)?;
        Ok(tokenizer)
    }

    pub(crate) async fn weights(&self) -> Result<Weights> {
        if let Some(single) = self.find("model.safetensors").await? {
            return Ok(Weights(vec![single]));
        }
        let index = self.json_if_present("model.safetensors.index.json").await?;
        let shards = index["weight_map"].as_object().into_iter().flatten().filter_map(|(_, shard)| shard.as_str());
        let mut paths = Vec::new();
        for shard in shards.filter(|shard| !shard.contains(['/', '\\'])).collect::<BTreeSet<_>>() {
            paths.push(self.require(shard).await?);
        }
        if paths.is_empty() {
            return Err(self.unusable("found no safetensors weights; a GGUF file needs llama-server or Ollama"));
        }
        Ok(Weights(paths))
    }
}

pub(crate) struct Weights(Vec<PathBuf>);

impl Weights {
    pub(crate) fn load(&self) -> Result<VarBuilder<'static>> {
        let mut tensors = HashMap::new();
        for path in &self.0 {
            tensors.extend(candle_core::safetensors::load(path, &Device::Cpu)?);
        }
        Ok(VarBuilder::from_tensors(tensors, DType::F32, &Device::Cpu))
    }
}
