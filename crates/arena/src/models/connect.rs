//! Makes the client for a contestant: reads its key, or loads it into memory.

use std::sync::Arc;

use dohyo_models::{ApiKey, ChatModel, Endpoint, Tuning};

use super::{Backing, Contestant};
use crate::{Arena, Audience, Error, Result};

/// The key for an endpoint, from the environment. `None` if it needs none.
pub(crate) fn key_for(endpoint: &Endpoint, needed_by: &str) -> Result<Option<ApiKey>> {
    let Some(variable) = &endpoint.api_key_env else { return Ok(None) };
    match std::env::var(variable).ok().filter(|key| !key.trim().is_empty()) {
        None => Err(Error::Usage(format!("{needed_by} needs a key: set the environment variable {variable}"))),
        Some(key) => ApiKey::new(&key).map(Some).ok_or_else(|| {
            Error::Usage(format!("{variable} holds spaces or characters that no key has; copy the key again"))
        }),
    }
}

pub(crate) async fn connect_chat(arena: &Arena, who: &Contestant, audience: &Audience) -> Result<Arc<dyn ChatModel>> {
    match &who.backing {
        Backing::Hosted { endpoint, model } => {
            let client =
                dohyo_models::chat_client(&arena.http, endpoint, key_for(endpoint, &who.name)?, model, &who.tuning);
            client.ok_or_else(|| Error::Usage(format!("{} is a decision model, which cannot talk", who.name)))
        }
        Backing::Local { model } => load_local(model, &who.tuning, audience).await,
        Backing::Embedded => Err(Error::Usage(format!("{} cannot talk", who.name))),
        Backing::Person => audience.person.clone().ok_or_else(|| Error::Usage("no person can take a seat here".into())),
    }
}

#[cfg(feature = "local")]
impl From<dohyo_local::LocalError> for Error {
    fn from(error: dohyo_local::LocalError) -> Error {
        match error {
            dohyo_local::LocalError::Unusable(problem) => Error::Usage(problem),
            other => Error::Failed(other.to_string()),
        }
    }
}

#[cfg(feature = "local")]
async fn load_local(model: &str, tuning: &Tuning, audience: &Audience) -> Result<Arc<dyn ChatModel>> {
    let hub = dohyo_local::Hub::from_environment();
    let progress = |file: &str, done, total| audience.watcher.see(crate::Progress::Downloading { file, done, total });
    let files = dohyo_local::ModelFiles::new(model, &hub, &progress)?;
    let loading = audience.interrupt.run_until_cancelled(dohyo_local::LocalChat::load(&files, tuning));
    let interrupted =
        || Error::Failed(format!("interrupted while getting {model}; a download goes on from where it stopped"));
    Ok(Arc::new(loading.await.ok_or_else(interrupted)??))
}

#[cfg(not(feature = "local"))]
async fn load_local(model: &str, _: &Tuning, _: &Audience) -> Result<Arc<dyn ChatModel>> {
    Err(Error::Usage(format!("this build of Dohyo has no embedded models, so it cannot run {model}")))
}
