//! The language model: whether this machine can have it, and its scores.

use async_trait::async_trait;
use dohyo_game::fingerprint;
use dohyo_local::{StateReader, available_memory};
use dohyo_twenty::embedded::{LanguageModel, Neighbours, Precedents, Readout, Scores};
use quick_cache::sync::Cache;

use crate::{
    Audience, Error, Result,
    models::{local_needs, with_local_files},
};

/// What the whole process takes at most.
const MEMORY_BYTES: u64 = 4_400_000_000;

/// A word's measures and a trait's plainest phrasing are wanted again and again.
const MOST_REMEMBERED: usize = 8192;
/// A sweep puts one question to every word, and a game many questions to one.
const MOST_PLACED: usize = 256;
/// A player's question is short, and the model writes only a few tokens a second.
const MOST_WRITTEN_TOKENS: usize = 24;

pub(crate) struct Large {
    reader: StateReader,
    remembered: Cache<(String, String), Scores>,
    precedents: Cache<String, Precedents>,
    neighbours: Cache<String, Neighbours>,
    written: Cache<(String, String), Option<String>>,
}

impl Large {
    pub(crate) fn check_memory() -> Result<()> {
        let (available, gigabytes) = (available_memory(), |bytes: u64| format!("{:.1}", bytes as f64 / 1e9));
        if available >= MEMORY_BYTES {
            return Ok(());
        }
        let (needed, free) = (gigabytes(MEMORY_BYTES), gigabytes(available));
        Err(Error::Failed(format!("the language model needs {needed} GB of memory, and {free} GB is free")))
    }

    /// The bytes that have yet to be downloaded.
    pub(crate) async fn missing_bytes(audience: &Audience) -> Result<u64> {
        Ok(local_needs(&Readout::shipped().model, audience).await?.0)
    }

    pub(crate) async fn load(audience: &Audience) -> Result<Large> {
        let Readout { model, layers, .. } = Readout::shipped();
        let reader = with_local_files(model, audience, async |files| StateReader::load(files, *layers).await).await?;
        let (precedents, neighbours) = (Cache::new(MOST_PLACED), Cache::new(MOST_PLACED));
        let (remembered, written) = (Cache::new(MOST_REMEMBERED), Cache::new(MOST_REMEMBERED));
        Ok(Large { reader, remembered, precedents, neighbours, written })
    }

    async fn state(&self, context: &[String], ending: &str) -> std::result::Result<Vec<f32>, String> {
        Ok(self.reader.read(context, &[ending.to_owned()]).await.map_err(|error| error.to_string())?.swap_remove(0))
    }
}

#[async_trait]
impl LanguageModel for Large {
    async fn read(&self, context: &[String], endings: &[String]) -> std::result::Result<Vec<Scores>, String> {
        let context_key = fingerprint(context.concat());
        let key = |ending: &String| (context_key.clone(), ending.clone());
        let known: Vec<Option<Scores>> = endings.iter().map(|ending| self.remembered.get(&key(ending))).collect();
        let missing = endings.iter().zip(&known).filter(|(_, known)| known.is_none()).map(|(ending, _)| ending.clone());
        let (missing, mut states): (Vec<String>, _) = (missing.collect(), Vec::new());
        if endings.is_empty() || !missing.is_empty() {
            states = self.reader.read(context, &missing).await.map_err(|error| error.to_string())?;
        }
        let mut fresh = missing.iter().zip(states).map(|(ending, state)| {
            let scores = Readout::shipped().scores(&state);
            self.remembered.insert(key(ending), scores);
            scores
        });
        Ok(known.into_iter().filter_map(|known| known.or_else(|| fresh.next())).collect())
    }

    async fn precedents(&self, context: &[String], ending: &str) -> std::result::Result<Precedents, String> {
        let find = async { Ok(Precedents::near(&self.state(context, ending).await?)) };
        self.precedents.get_or_insert_async(ending, find).await
    }

    async fn neighbours(&self, context: &[String], ending: &str) -> std::result::Result<Neighbours, String> {
        let find = async { Ok(Neighbours::near(&self.state(context, ending).await?)) };
        self.neighbours.get_or_insert_async(ending, find).await
    }

    async fn write_question(&self, context: &[String], ending: &str) -> std::result::Result<Option<String>, String> {
        let write = self.reader.finish_line(context, ending, &['?', '\n'], MOST_WRITTEN_TOKENS);
        let key = (fingerprint(context.concat()), ending.to_owned());
        self.written.get_or_insert_async(&key, write).await.map_err(|error| error.to_string())
    }
}
