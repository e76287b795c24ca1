//! A file of weights in the kernels' own layout. It holds the tensors, then their index in JSON, then the index's
//! length. It is a cache: a file of another format is never read, and is made again from the checkpoint.

use std::{collections::HashMap, fs::File, io::Write, ops::Range, sync::Arc};

use memmap2::Mmap;
use serde::{Deserialize, Serialize};

use crate::{
    Checkpoint, Config, Kernels, Precision, Result,
    checkpoint::{lacks, map},
    kernels::BLOCK,
    matrix::{Matrix, lay_out},
};

pub const PACKED_FORMAT: u32 = 1;

/// Tensors start on a cache line.
const ALIGNMENT: usize = 64;

pub(crate) const EMBEDDING: &str = "model.embed_tokens";
pub(crate) const HEAD: &str = "lm_head";
pub(crate) const FINAL_NORM: &str = "model.norm";

pub(crate) fn in_layer(layer: usize, part: &str) -> String {
    format!("model.layers.{layer}.{part}")
}

#[derive(Serialize, Deserialize)]
struct Index {
    format: u32,
    precision: Precision,
    /// The bytes, rows and columns of each.
    matrices: HashMap<String, (Range<usize>, usize, usize)>,
    vectors: HashMap<String, Range<usize>>,
}

struct Writer<'a> {
    checkpoint: &'a dyn Checkpoint,
    out: &'a mut dyn Write,
    written: usize,
    index: Index,
}

impl Writer<'_> {
    fn put(&mut self, bytes: &[u8]) -> Result<Range<usize>> {
        let (start, padding) = (self.written, bytes.len().next_multiple_of(ALIGNMENT) - bytes.len());
        self.out.write_all(bytes).and_then(|()| self.out.write_all(&[0; ALIGNMENT][..padding])).map_err(unwritable)?;
        self.written += bytes.len() + padding;
        Ok(start..start + bytes.len())
    }

    fn read(&self, name: &str, length: usize) -> Result<Option<Vec<f32>>> {
        match self.checkpoint.tensor(name)? {
            Some(values) if values.len() != length => {
                Err(format!("{name} has {} values, where its configuration says {length}", values.len()))
            }
            values => Ok(values),
        }
    }

    fn require(&self, name: &str, length: usize) -> Result<Vec<f32>> {
        self.read(name, length)?.ok_or_else(|| lacks(name))
    }

    fn put_vector(&mut self, name: &str, values: &[f32]) -> Result<()> {
        let bytes = self.put(bytemuck::cast_slice(values))?;
        self.index.vectors.insert(name.to_owned(), bytes);
        Ok(())
    }

    fn norm(&mut self, name: &str, length: usize) -> Result<()> {
        self.put_vector(name, &self.require(&format!("{name}.weight"), length)?)
    }

    /// Stacks linear layers that take the same input into one matrix, which has the first one's name.
    fn matrix(&mut self, parts: &[(&str, usize)], columns: usize) -> Result<()> {
        let (mut weights, mut bias, mut has_bias) = (Vec::new(), Vec::new(), false);
        for (name, rows) in parts {
            let part = self.require(&format!("{name}.weight"), rows * columns)?;
            // The embedding is too large to copy.
            if weights.is_empty() {
                weights = part
            } else {
                weights.extend(part)
            }
            let own_bias = self.read(&format!("{name}.bias"), *rows)?;
            has_bias |= own_bias.is_some();
            bias.extend(own_bias.unwrap_or_else(|| vec![0.0; *rows]));
        }
        let (name, bytes) = (parts[0].0, self.put(&lay_out(&weights, columns, self.index.precision))?);
        self.index.matrices.insert(name.to_owned(), (bytes, bias.len(), columns));
        if has_bias { self.put_vector(name, &bias) } else { Ok(()) }
    }

    fn layer(&mut self, config: &Config, layer: usize) -> Result<()> {
        let name = |part: &str| in_layer(layer, part);
        let (hidden, wide, head) = (config.hidden_size, config.intermediate_size, config.head_size());
        let (queries, keys) = (config.num_attention_heads * head, config.kv_heads() * head);
        self.norm(&name("input_layernorm"), hidden)?;
        let [query, key, value] = ["q", "k", "v"].map(|it| name(&format!("self_attn.{it}_proj")));
        self.matrix(&[(&query, queries), (&key, keys), (&value, keys)], hidden)?;
        for norm in ["self_attn.q_norm", "self_attn.k_norm"].into_iter().filter(|_| config.has_head_norms()) {
            self.norm(&name(norm), head)?;
        }
        self.matrix(&[(&name("self_attn.o_proj"), hidden)], queries)?;
        self.norm(&name("post_attention_layernorm"), hidden)?;
        self.matrix(&[(&name("mlp.gate_proj"), wide)], hidden)?;
        self.matrix(&[(&name("mlp.up_proj"), wide)], hidden)?;
        self.matrix(&[(&name("mlp.down_proj"), hidden)], wide)
    }
}

fn unwritable(error: std::io::Error) -> String {
    format!("cannot write its converted weights: {error}")
}

/// Writes what [`Decoder::open`](crate::Decoder::open) reads. Before each layer, `goes_on` is told how many are
/// done, and may call the work off.
pub fn pack(
    config: &Config,
    checkpoint: &dyn Checkpoint,
    precision: Precision,
    out: &mut dyn Write,
    goes_on: &dyn Fn(usize) -> bool,
) -> Result<()> {
    let index = Index { format: PACKED_FORMAT, precision, matrices: HashMap::new(), vectors: HashMap::new() };
    let mut writer = Writer { checkpoint, out, written: 0, index };
    for name in [EMBEDDING].into_iter().chain((!config.tie_word_embeddings).then_some(HEAD)) {
        writer.matrix(&[(name, config.vocab_size)], config.hidden_size)?;
    }
    for layer in 0..config.num_hidden_layers {
        if goes_on(layer) { writer.layer(config, layer)? } else { return Err("cancelled".into()) }
    }
    writer.norm(FINAL_NORM, config.hidden_size)?;
    let mut index = serde_json::to_vec(&writer.index).map_err(|error| error.to_string())?;
    index.extend((index.len() as u64).to_le_bytes());
    writer.out.write_all(&index).map_err(unwritable)
}

pub(crate) struct Packed {
    file: Arc<Mmap>,
    index: Index,
    kernels: Kernels,
}

const DAMAGED: &str = "its converted weights are damaged";

impl Packed {
    pub(crate) fn open(file: &File, kernels: Kernels) -> Result<Packed> {
        let file = map(file).map_err(|error| format!("cannot read its converted weights: {error}"))?;
        let index = file.split_last_chunk().and_then(|(rest, length)| {
            serde_json::from_slice(&rest[rest.len().checked_sub(u64::from_le_bytes(*length) as usize)?..]).ok()
        });
        let index = index.filter(|index: &Index| index.format == PACKED_FORMAT).ok_or(DAMAGED)?;
        Ok(Packed { file: Arc::new(file), index, kernels })
    }

    pub(crate) fn vector(&self, name: &str) -> Result<Vec<f32>> {
        let bytes = self.index.vectors.get(name).and_then(|bytes| self.file.get(bytes.clone())).ok_or(DAMAGED)?;
        Ok(bytes.as_chunks().0.iter().map(|&bytes| f32::from_ne_bytes(bytes)).collect())
    }

    pub(crate) fn matrix(&self, name: &str) -> Result<Matrix> {
        let (precision, (bytes, rows, columns)) =
            (self.index.precision, self.index.matrices.get(name).cloned().ok_or(DAMAGED)?);
        let length = rows.div_ceil(BLOCK) * columns.div_ceil(BLOCK) * precision.block_bytes();
        self.file.get(bytes.clone()).filter(|bytes| bytes.len() == length).ok_or(DAMAGED)?;
        let bias = self.vector(name).ok();
        Ok(Matrix { file: self.file.clone(), bytes, rows, columns, precision, bias, kernels: self.kernels })
    }
}
