//! A model's files, from a folder or from the hub.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
};

use candle_core::{Device, Tensor};
use serde_json::Value;
use tokenizers::Tokenizer;

use crate::{DownloadProgress, Hub, LocalError, Result};

const SINGLE_FILE: &str = "model.safetensors";

pub struct ModelFiles<'a> {
    name: &'a str,
    hub: &'a Hub,
    /// `None` when the name is a path.
    repo: Option<&'a str>,
    /// The file's name within the repository, or its path.
    gguf: Option<&'a str>,
    progress: DownloadProgress<'a>,
    conversion_progress: Option<&'a (dyn Fn(u64, u64) + Sync)>,
}

impl<'a> ModelFiles<'a> {
    /// `name` is a folder, a GGUF file, a repository such as `HuggingFaceTB/SmolLM2-135M-Instruct`, or a repository
    /// followed by the name of a GGUF file in it.
    pub fn new(name: &'a str, hub: &'a Hub, progress: DownloadProgress<'a>) -> Result<ModelFiles<'a>> {
        let files = |repo, gguf| Ok(ModelFiles { name, hub, repo, gguf, progress, conversion_progress: None });
        let is_part = |part: &str| {
            !part.is_empty()
                && !part.starts_with('.')
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
        };
        let (is_on_hub, is_gguf) = (name.split('/').all(is_part), name.ends_with(".gguf"));
        match name.match_indices('/').nth(1) {
            _ if Path::new(name).is_dir() => files(None, None),
            _ if Path::new(name).is_file() => files(None, Some(name)),
            Some((at, _)) if is_on_hub && is_gguf => files(Some(&name[..at]), Some(&name[at + 1..])),
            _ if is_gguf => Err(LocalError::Unusable(format!("there is no file {name}"))),
            None if is_on_hub => files(Some(name), None),
            _ => Err(LocalError::Unusable(format!(
                "{name} is neither a folder nor a name like HuggingFaceTB/SmolLM2-360M-Instruct"
            ))),
        }
    }

    /// `progress` is told the bytes written and their total, while a language model is converted for its first use.
    pub fn reporting_conversion(self, progress: &'a (dyn Fn(u64, u64) + Sync)) -> ModelFiles<'a> {
        ModelFiles { conversion_progress: Some(progress), ..self }
    }

    pub(crate) fn report_conversion(&self, done: u64, total: u64) {
        self.conversion_progress.inspect(|progress| progress(done, total));
    }

    /// The folder for its converted weights, and a short name to know them by.
    pub(crate) fn place_for_conversion(&self) -> (PathBuf, String) {
        let last = Path::new(self.name).file_name().unwrap_or_default().to_string_lossy();
        (self.hub.assets.join("dohyo"), last.chars().take(48).collect())
    }

    pub(crate) fn name(&self) -> &str {
        self.name
    }

    pub(crate) fn unusable(&self, problem: impl std::fmt::Display) -> LocalError {
        LocalError::Unusable(format!("{}: {problem}", self.name))
    }

    async fn find(&self, file: &str) -> Result<Option<PathBuf>> {
        match self.repo {
            Some(repo) => self.hub.file(repo, file, self.progress).await,
            None => Ok(Some(Path::new(self.name).join(file)).filter(|path| path.is_file())),
        }
    }

    async fn require(&self, file: &str) -> Result<PathBuf> {
        self.find(file).await?.ok_or_else(|| {
            self.unusable(match file {
                "config.json" => {
                    "found no config.json; check the name, and to run a GGUF file, add its name after a slash".into()
                }
                _ => format!("found no {file}; check the name"),
            })
        })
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

    pub(crate) fn is_gguf(&self) -> bool {
        self.gguf.is_some()
    }

    /// `None` if the model is not a GGUF file.
    pub(crate) async fn gguf(&self) -> Result<Option<PathBuf>> {
        match (self.gguf, self.repo) {
            (Some(file), Some(_)) => self.require(file).await.map(Some),
            (path, _) => Ok(path.map(PathBuf::from)),
        }
    }

    /// How much of a file has yet to be downloaded. `None` if there is no such file.
    async fn missing_of(&self, file: &str) -> Result<Option<u64>> {
        match self.repo {
            Some(repo) => self.hub.missing_bytes(repo, file).await,
            None => Ok(self.find(file).await?.map(|_| 0)),
        }
    }

    /// The files of its weights, and how much of each has yet to be downloaded.
    async fn shards(&self) -> Result<Vec<(String, u64)>> {
        if let Some(file) = self.gguf {
            return Ok(vec![(file.to_owned(), self.missing_of(file).await?.unwrap_or(0))]);
        }
        // The index comes first, because a cache that Python filled does not note that the single file is absent.
        let index = match self.repo.is_some_and(|repo| self.hub.has_cached(repo, SINGLE_FILE)) {
            true => Value::Null,
            false => self.json_if_present("model.safetensors.index.json").await?,
        };
        let names = index["weight_map"].as_object().into_iter().flatten().filter_map(|(_, shard)| shard.as_str());
        let mut shards = Vec::new();
        for name in names.filter(|shard| !shard.contains(['/', '\\'])).collect::<BTreeSet<_>>() {
            shards.push((name.to_owned(), self.missing_of(name).await?.unwrap_or(0)));
        }
        if shards.is_empty() {
            let absent =
                || self.unusable("found no safetensors weights; to run a GGUF file, add its name after a slash");
            shards.push((SINGLE_FILE.to_owned(), self.missing_of(SINGLE_FILE).await?.ok_or_else(absent)?));
        }
        Ok(shards)
    }

    pub(crate) async fn missing_bytes(&self) -> Result<u64> {
        Ok(self.shards().await?.iter().map(|(_, bytes)| bytes).sum())
    }

    /// Shards are reported as one download.
    pub(crate) async fn weights(&self) -> Result<Weights> {
        let shards = self.shards().await?;
        let (total, mut before, mut paths) = (shards.iter().map(|(_, bytes)| bytes).sum(), 0, Vec::new());
        for (shard, bytes) in shards {
            let progress = |_: &str, done: u64, _| (self.progress)(self.name, before + done, total);
            paths.push(ModelFiles { progress: &progress, ..*self }.require(&shard).await?);
            before += bytes;
        }
        Ok(Weights(paths))
    }
}

pub(crate) struct Weights(pub Vec<PathBuf>);

impl Weights {
    pub(crate) fn tensors(&self) -> Result<HashMap<String, Tensor>> {
        let mut tensors = HashMap::new();
        for path in &self.0 {
            tensors.extend(candle_core::safetensors::load(path, &Device::Cpu)?);
        }
        Ok(tensors)
    }
}
