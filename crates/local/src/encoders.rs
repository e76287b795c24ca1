//! Two models that write nothing: sentence embeddings, and natural-language inference.

use std::sync::Arc;

use candle_core::{D, Device, Tensor};
use candle_transformers::models::{bert, debertav2};
use serde::de::DeserializeOwned;
use tokenizers::Tokenizer;

use crate::{ModelFiles, Result, compute, model_files::Weights};

/// Longer input is cut. A question and two sentences of a sheet are well within it.
const MOST_TOKENS: usize = 192;

async fn parts<C: DeserializeOwned>(files: &ModelFiles<'_>) -> Result<(C, Tokenizer, Weights)> {
    let config = serde_json::from_value(files.json("config.json").await?);
    let config = config.map_err(|error| files.unusable(format!("config.json: {error}")))?;
    let weights = files.weights().await?;
    let mut tokenizer = files.tokenizer().await?;
    tokenizer.with_truncation(Some(tokenizers::TruncationParams { max_length: MOST_TOKENS, ..Default::default() }))?;
    Ok((config, tokenizer, weights))
}

fn unit_rows(rows: &Tensor) -> Result<Tensor> {
    Ok(rows.broadcast_div(&rows.sqr()?.sum_keepdim(1)?.sqrt()?)?)
}

/// A BERT sentence encoder with mean pooling.
#[derive(Clone)]
pub struct Embedder(Arc<(bert::BertModel, Tokenizer)>);

impl Embedder {
    pub async fn load(files: &ModelFiles<'_>) -> Result<Embedder> {
        let (config, tokenizer, weights) = parts::<bert::Config>(files).await?;
        compute(move || Ok(Embedder(Arc::new((bert::BertModel::load(weights.load()?, &config)?, tokenizer))))).await
    }

    /// A unit vector for each text.
    pub async fn embed(&self, texts: Vec<String>) -> Result<Vec<Vec<f32>>> {
        let shared = self.0.clone();
        compute(move || {
            let (model, tokenizer) = &*shared;
            let encoded = texts.iter().map(|text| Ok(tokenizer.encode(text.as_str(), true)?.get_ids().to_vec()));
            let mut encoded: Vec<(usize, Vec<u32>)> =
                encoded.collect::<Result<Vec<_>>>()?.into_iter().enumerate().collect();
            // Texts of one length go together, so that none needs padding.
            encoded.sort_by_key(|(_, ids)| ids.len());
            let mut vectors = vec![Vec::new(); texts.len()];
            for batch in encoded.chunk_by(|a, b| a.1.len() == b.1.len()).flat_map(|same| same.chunks(64)) {
                let ids = Tensor::new(batch.iter().map(|(_, ids)| ids.clone()).collect::<Vec<_>>(), &Device::Cpu)?;
                let pooled = unit_rows(&model.forward(&ids, &ids.zeros_like()?, None)?.mean(1)?)?;
                batch.iter().zip(pooled.to_vec2()?).for_each(|((at, _), vector)| vectors[*at] = vector);
            }
            Ok(vectors)
        })
        .await
    }
}

/// Many vectors, to compare with one at a time.
pub struct VectorTable(Tensor);

impl VectorTable {
    /// `values` holds rows of `width`, of any length.
    pub fn new(values: Vec<f32>, width: usize) -> Result<VectorTable> {
        Ok(VectorTable(unit_rows(&Tensor::from_vec(values, ((), width), &Device::Cpu)?)?))
    }

    pub fn cosines(&self, unit: &[f32]) -> Result<Vec<f32>> {
        Ok(self.0.matmul(&Tensor::new(unit, &Device::Cpu)?.unsqueeze(1)?)?.flatten_all()?.to_vec1()?)
    }
}

/// A DeBERTa classifier whose labels are entailment, neutral and contradiction, in that order.
#[derive(Clone)]
pub struct Reasoner(Arc<(debertav2::DebertaV2SeqClassificationModel, Tokenizer)>);

impl Reasoner {
    pub async fn load(files: &ModelFiles<'_>) -> Result<Reasoner> {
        let (config, tokenizer, weights) = parts::<debertav2::Config>(files).await?;
        compute(move || {
            let model = debertav2::DebertaV2SeqClassificationModel::load(weights.load()?.pp("deberta"), &config, None)?;
            Ok(Reasoner(Arc::new((model, tokenizer))))
        })
        .await
    }

    /// The probabilities of entailment and of contradiction.
    pub async fn infer(&self, premise: String, claim: String) -> Result<(f32, f32)> {
        let shared = self.0.clone();
        compute(move || {
            let (model, tokenizer) = &*shared;
            let ids = Tensor::new(tokenizer.encode((premise, claim), true)?.get_ids(), &Device::Cpu)?.unsqueeze(0)?;
            let shares = candle_nn::ops::softmax(&model.forward(&ids, None, None)?, D::Minus1)?.flatten_all()?;
            Ok((shares.get(0)?.to_scalar()?, shares.get(2)?.to_scalar()?))
        })
        .await
    }
}
