//! What a model will cost in download, memory and time, known before its weights are fetched.

use dohyo_decoder::Config;
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::{ModelFiles, Result, compute, gguf::Gguf, packed_weights::precision};

/// What one core does in a second: multiplications while it reads, and bytes of weights while it writes.
/// They are rounded down from `docs/performance.md`. More than eight cores are mostly waiting for memory.
const PRODUCTS_A_CORE: f64 = 5e10;
const BYTES_A_CORE: f64 = 1e10;
const MOST_USEFUL_CORES: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Needs {
    /// Of the weights that are not in the cache yet.
    pub download_bytes: u64,
    /// Of its converted weights. This and the times are 0 for a GGUF file that has yet to be downloaded.
    pub memory_bytes: u64,
    pub seconds_to_read_a_token: f64,
    pub seconds_to_write_a_token: f64,
}

impl Needs {
    /// Downloads only the model's configuration.
    pub async fn of(files: &ModelFiles<'_>) -> Result<Needs> {
        let unusable = |problem: String| files.unusable(problem);
        let config = match files.is_gguf() {
            false => files.json("config.json").await?,
            true => match files.missing_bytes().await? {
                0 => {
                    let path = files.gguf().await?.unwrap_or_default();
                    compute(move || Ok(Gguf::open(&path).and_then(|it| it.config()))).await?.map_err(unusable)?
                }
                download_bytes => return Ok(Needs { download_bytes, ..Needs::default() }),
            },
        };
        let config = Config::read(&config).map_err(unusable)?;
        let cores = std::thread::available_parallelism().map_or(1, |cores| cores.get().min(MOST_USEFUL_CORES)) as f64;
        let memory_bytes = config.packed_bytes(precision());
        Ok(Needs {
            download_bytes: files.missing_bytes().await?,
            memory_bytes,
            seconds_to_read_a_token: config.layer_weights() as f64 / (PRODUCTS_A_CORE * cores),
            seconds_to_write_a_token: memory_bytes as f64 / (BYTES_A_CORE * cores.min(4.0)),
        })
    }
}

/// The bytes of memory that this process could still take: within its container's limit if it has one, and within
/// `DOHYO_MEMORY_GB` if that is set.
pub fn available_memory() -> u64 {
    let allowed = std::env::var("DOHYO_MEMORY_GB").ok().and_then(|text| text.trim().parse::<f64>().ok());
    let system =
        System::new_with_specifics(RefreshKind::nothing().with_memory(MemoryRefreshKind::nothing().with_ram()));
    let in_container = system.cgroup_limits().map(|limits| limits.total_memory.saturating_sub(limits.rss));
    in_container
        .into_iter()
        .chain(allowed.map(|gigabytes| (gigabytes * 1e9) as u64))
        .fold(system.available_memory(), u64::min)
}
