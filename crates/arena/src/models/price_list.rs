//! Gets OpenRouter's public list: the user's saved copy, a cached one, or a new one.

use std::{
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use dohyo_files::text_file;
use dohyo_models::{ModelList, describe};
use jiff::Timestamp;

use super::contestant::OPENROUTERS_LIST;
use crate::{Arena, Error, Result, ids::random_id};

const FRESH_FOR: Duration = Duration::from_secs(24 * 60 * 60);
pub(super) const FETCH_DEADLINE: Duration = Duration::from_secs(20);

#[derive(Clone, Debug)]
pub(super) struct PriceList {
    pub models: ModelList,
    /// Names the list and its date.
    pub source: String,
    is_fresh: bool,
}

impl PriceList {
    fn read(path: &Path) -> Result<PriceList> {
        let models = ModelList::parse(&text_file::read(path)?)
            .map_err(|why| Error::Usage(format!("{}: {why}", path.display())))?;
        Ok(PriceList::dated(models, saved_at(path)))
    }

    fn dated(models: ModelList, saved: SystemTime) -> PriceList {
        PriceList { models, source: format!("{OPENROUTERS_LIST} of {}", date_of(saved)), is_fresh: is_fresh(saved) }
    }

    /// The list that can be had without the network. The user's own copy is never stale.
    pub(super) fn load_offline(arena: &Arena) -> Result<Option<PriceList>> {
        match &arena.settings.prices.list {
            Some(saved) => Ok(Some(PriceList { is_fresh: true, ..PriceList::read(&users_copy(arena, saved))? })),
            None => Ok(PriceList::read(&cache_path(arena)).ok()),
        }
    }

    pub(super) fn is_fresh(&self) -> bool {
        self.is_fresh
    }

    pub(super) async fn fetch(arena: &Arena) -> std::result::Result<PriceList, String> {
        let url = format!("{}/models", arena.settings.providers["openrouter"].base_url);
        let get = async |query: &str| {
            let reply = arena.http.client().get(format!("{url}{query}")).timeout(FETCH_DEADLINE).send().await?;
            reply.error_for_status()?.json::<serde_json::Value>().await
        };
        let mut list = get("").await.map_err(|error| format!("{url}: {}", describe(error)))?;
        // The plain list has text models only.
        if let (Some(all), Ok(decisions)) =
            (list.get_mut("data").and_then(|it| it.as_array_mut()), get("?output_modalities=decisions").await)
        {
            all.extend(decisions["data"].as_array().into_iter().flatten().cloned());
        }
        let json = list.to_string();
        let models = ModelList::parse(&json).map_err(|why| format!("{url}: {why}"))?;
        write_cache(&cache_path(arena), &json);
        Ok(PriceList::dated(models, SystemTime::now()))
    }
}

fn cache_path(arena: &Arena) -> PathBuf {
    arena.home.join("price-cache.json")
}

/// A path from the settings, which is relative to the home folder unless it is found only from here.
pub(super) fn users_copy(arena: &Arena, path: &Path) -> PathBuf {
    Some(arena.home.join(path)).filter(|beside| beside.exists() || !path.exists()).unwrap_or_else(|| path.to_owned())
}

pub(super) fn saved_at(path: &Path) -> SystemTime {
    path.metadata().and_then(|metadata| metadata.modified()).unwrap_or(SystemTime::UNIX_EPOCH)
}

pub(super) fn is_fresh(saved: SystemTime) -> bool {
    saved.elapsed().is_ok_and(|age| age < FRESH_FOR)
}

pub(super) fn date_of(saved: SystemTime) -> String {
    Timestamp::try_from(saved).unwrap_or_default().strftime("%Y-%m-%d").to_string()
}

/// A cache that cannot be written only costs another fetch.
pub(super) fn write_cache(path: &Path, json: &str) {
    let draft = path.with_file_name(random_id("prices", 8));
    let _ = std::fs::write(&draft, json).and_then(|()| std::fs::rename(&draft, path));
}
