//! Two models that write nothing: sentence embeddings, and natural-language inference.

use std::{collections::HashMap, sync::Arc};

use candle_core::{D, DType, Device, Tensor};
use candle_nn::VarBuilder;
use candle_transformers::models::{bert, debertav2};
use dohyo_decoder::Safetensors;
use serde::de::DeserializeOwned;
use tokenizers::Tokenizer;

use crate::{LocalError, ModelFiles, Result, compute, model_files::Weights};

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

fn variables(tensors: HashMap<String, Tensor>) -> VarBuilder<'static> {
    VarBuilder::from_tensors(tensors, DType::F32, &Device::Cpu)
}

/// Its table of tokens stays on disk, since that is four fifths of a multilingual model and a text needs a few rows.
struct Bert {
    config: bert::Config,
    files: Safetensors,
    table_name: String,
    other_tensors: HashMap<String, Tensor>,
}

impl Bert {
    fn load(config: bert::Config, weights: &Weights) -> Result<Bert> {
        let mut other_tensors = weights.tensors()?;
        let table = other_tensors.extract_if(|name, _| name.ends_with("word_embeddings.weight")).next();
        let files = Safetensors::open(&weights.0).map_err(LocalError::Inference)?;
        let bert = Bert { config, files, table_name: table.map(|it| it.0).unwrap_or_default(), other_tensors };
        // Weights that do not fit the configuration fail here, and not at the first question.
        bert.mean_states(&[0], 1).map(|_| bert)
    }

    /// `tokens` holds texts of this length. They are read by a model whose whole vocabulary is those tokens, in order.
    fn mean_states(&self, tokens: &[u32], length: usize) -> Result<Tensor> {
        let rows = self.files.rows(&self.table_name, tokens).map_err(LocalError::Inference)?;
        let mut tensors = self.other_tensors.clone();
        tensors.insert(self.table_name.clone(), Tensor::from_vec(rows, (tokens.len(), ()), &Device::Cpu)?);
        let config = bert::Config { vocab_size: tokens.len(), ..self.config.clone() };
        let ids = Tensor::arange(0, tokens.len() as u32, &Device::Cpu)?.reshape(((), length))?;
        Ok(bert::BertModel::load(variables(tensors), &config)?.forward(&ids, &ids.zeros_like()?, None)?.mean(1)?)
    }
}

/// A BERT sentence encoder with mean pooling.
#[derive(Clone)]
pub struct Embedder(Arc<(Bert, Tokenizer)>);

impl Embedder {
    pub async fn load(files: &ModelFiles<'_>) -> Result<Embedder> {
        let (config, tokenizer, weights) = parts::<bert::Config>(files).await?;
        compute(move || Ok(Embedder(Arc::new((Bert::load(config, &weights)?, tokenizer))))).await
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
                let tokens: Vec<u32> = batch.iter().flat_map(|(_, ids)| ids).copied().collect();
                let pooled = unit_rows(&model.mean_states(&tokens, batch[0].1.len())?)?;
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
            let variables = variables(weights.tensors()?);
            let model = debertav2::DebertaV2SeqClassificationModel::load(variables.pp("deberta"), &config, None)?;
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

#[cfg(test)]
mod tests {
    use candle_nn::VarMap;

    use super::*;

    #[test]
    fn rows_from_the_disk_give_the_states_of_the_whole_table() {
        let sizes = bert::Config { vocab_size: 9, hidden_size: 8, intermediate_size: 8, ..Default::default() };
        let (config, random) = (bert::Config { num_hidden_layers: 1, num_attention_heads: 2, ..sizes }, VarMap::new());
        let whole = bert::BertModel::load(VarBuilder::from_varmap(&random, DType::F32, &Device::Cpu), &config).unwrap();
        let file = tempfile::NamedTempFile::new().unwrap();
        random.save(&file).unwrap();
        let bert = Bert::load(config, &Weights(vec![file.path().into()])).unwrap();
        drop(file);
        let ids = Tensor::new(&[[8u32, 2, 2], [0, 5, 8]], &Device::Cpu).unwrap();
        let expected = whole.forward(&ids, &ids.zeros_like().unwrap(), None).unwrap().mean(1).unwrap();
        let found = bert.mean_states(&[8, 2, 2, 0, 5, 8], 3).unwrap();
        assert_eq!(found.to_vec2::<f32>().unwrap(), expected.to_vec2::<f32>().unwrap());
        assert!(bert.mean_states(&[9], 1).is_err());
    }
}
