//! Weights as they were published.

use std::{collections::HashMap, fs::File, path::PathBuf, sync::Arc};

use half::{bf16, f16};
use memmap2::Mmap;
use rayon::prelude::*;
use safetensors::{Dtype, SafeTensors, tensor::TensorView};

use crate::Result;

pub trait Checkpoint {
    /// The values, row by row, of the tensor that transformers calls `name`. `None` if there is none.
    fn tensor(&self, name: &str) -> Result<Option<Vec<f32>>>;
}

#[allow(unsafe_code)]
pub(crate) fn map(file: &File) -> std::io::Result<Mmap> {
    // Safe while nobody writes into the file. Downloads and packed weights are replaced whole, never edited.
    unsafe { Mmap::map(file) }
}

/// It stays open, so that a running model outlives a cleared cache.
struct Shard {
    path: PathBuf,
    file: File,
}

impl Shard {
    /// The file is mapped only meanwhile, so that no more than one tensor counts towards the process's memory.
    fn with_tensors<T>(&self, work: impl FnOnce(SafeTensors<'_>) -> Result<T>) -> Result<T> {
        let failed = |error: &dyn std::fmt::Display| format!("{}: {error}", self.path.display());
        let bytes = map(&self.file).map_err(|error| failed(&error))?;
        work(SafeTensors::deserialize(&bytes).map_err(|error| failed(&error))?)
    }
}

/// The files of one model, which may be in shards.
pub struct Safetensors(HashMap<String, Arc<Shard>>);

impl Safetensors {
    pub fn open(shards: &[PathBuf]) -> Result<Safetensors> {
        let mut files = HashMap::new();
        for path in shards {
            let file = File::open(path).map_err(|error| format!("{}: {error}", path.display()))?;
            let shard = Arc::new(Shard { path: path.clone(), file });
            shard.with_tensors(|tensors| {
                files.extend(tensors.names().into_iter().map(|name| (name.to_owned(), shard.clone())));
                Ok(())
            })?;
        }
        Ok(Safetensors(files))
    }

    /// These rows of a matrix, one after another, without reading the rest.
    pub fn rows(&self, name: &str, rows: &[u32]) -> Result<Vec<f32>> {
        let chosen = |tensor: &TensorView<'_>| {
            let width = tensor.data().len() / tensor.shape().first().map_or(1, |&height| height.max(1));
            let row = |&at: &u32| tensor.data().get(at as usize * width..)?.get(..width);
            let bytes = rows.iter().map(row).collect::<Option<Vec<_>>>();
            values(name, tensor.dtype(), &bytes.ok_or_else(|| lacks(name))?.concat())
        };
        self.read(name, chosen)?.ok_or_else(|| lacks(name))
    }

    fn read<T>(&self, name: &str, work: impl FnOnce(&TensorView<'_>) -> Result<T>) -> Result<Option<T>> {
        let read = |tensors: SafeTensors<'_>| work(&tensors.tensor(name).map_err(|error| error.to_string())?);
        self.0.get(name).map(|shard| shard.with_tensors(read)).transpose()
    }
}

pub(crate) fn lacks(name: &str) -> String {
    format!("its weights lack {name}")
}

fn decode<const N: usize>(bytes: &[u8], value: impl Fn([u8; N]) -> f32 + Sync) -> Vec<f32> {
    bytes.as_chunks().0.par_iter().map(|&bytes| value(bytes)).collect()
}

fn values(name: &str, dtype: Dtype, bytes: &[u8]) -> Result<Vec<f32>> {
    match dtype {
        Dtype::BF16 => Ok(decode(bytes, |bytes| bf16::from_le_bytes(bytes).to_f32())),
        Dtype::F16 => Ok(decode(bytes, |bytes| f16::from_le_bytes(bytes).to_f32())),
        Dtype::F32 => Ok(decode(bytes, f32::from_le_bytes)),
        other => Err(format!("{name} is of the type {other:?}, which does not run in process")),
    }
}

impl Checkpoint for Safetensors {
    fn tensor(&self, name: &str) -> Result<Option<Vec<f32>>> {
        self.read(name, |tensor| values(name, tensor.dtype(), tensor.data()))
    }
}
