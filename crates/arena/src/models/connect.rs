//! Makes the client for a contestant: reads its key, or loads it into memory.

use std::{sync::Arc, time::Duration};

use dohyo_models::{ApiKey, ChatModel, Endpoint, OllamaApi, Tuning};

use super::{Backing, Contestant};
use crate::{Arena, Audience, Error, Result};

const OLLAMA_PORT: &str = ":11434";

/// Two players and a judge.
const KEPT_LOADED: usize = 3;

/// The embedded models last used, so that a server or worker does not load one again for every run or reply.
#[derive(Default)]
pub(crate) struct Loaded(tokio::sync::Mutex<Vec<(Contestant, Arc<dyn ChatModel>)>>);

impl std::fmt::Debug for Loaded {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Loaded")
    }
}

impl Loaded {
    async fn get(&self, who: &Contestant, model: &str, audience: &Audience) -> Result<Arc<dyn ChatModel>> {
        let mut loaded = self.0.lock().await;
        let client = match loaded.iter().position(|(other, _)| other == who) {
            Some(at) => loaded.remove(at).1,
            None => load_local(model, &who.tuning, audience).await?,
        };
        loaded.insert(0, (who.clone(), client.clone()));
        loaded.truncate(KEPT_LOADED);
        Ok(client)
    }
}

/// Whether this machine can open a connection to a provider. Behind a proxy this cannot be checked, and is assumed.
pub(crate) async fn check_reach(endpoint: &Endpoint) -> Result<()> {
    let Ok(url) = url::Url::parse(&endpoint.base_url) else { return Ok(()) };
    let (host, port) = (url.host_str().unwrap_or_default(), url.port_or_known_default().unwrap_or(443));
    let variables = [format!("{}_proxy", url.scheme()), "all_proxy".into()];
    let is_set = |name: &String| std::env::var_os(name).or_else(|| std::env::var_os(name.to_uppercase())).is_some();
    if variables.iter().any(is_set) && !["localhost", "127.0.0.1", "[::1]"].contains(&host) {
        return Ok(());
    }
    match tokio::time::timeout(Duration::from_secs(5), tokio::net::TcpStream::connect(format!("{host}:{port}"))).await {
        Ok(Ok(_)) => Ok(()),
        _ => Err(Error::Failed(format!("{host}:{port} cannot be reached from here"))),
    }
}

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
            let (key, mut known) = (key_for(endpoint, &who.name)?, arena.settings.adaptations_for(&who.name));
            // Under another name it is known by its port, or else by its first reply.
            known.ollama_api = endpoint.base_url.contains(OLLAMA_PORT).then_some(OllamaApi::Native);
            let client = dohyo_models::adapted_chat_client(&arena.http, endpoint, key, model, &who.tuning, known);
            client.ok_or_else(|| Error::Usage(format!("{} is a decision model, which cannot talk", who.name)))
        }
        Backing::Local { model } => arena.loaded.get(who, model, audience).await,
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

/// Does `work` on an embedded model's files, showing its downloads, until the user interrupts.
#[cfg(feature = "local")]
pub(crate) async fn with_local_files<T>(
    model: &str,
    audience: &Audience,
    work: impl AsyncFnOnce(&dohyo_local::ModelFiles<'_>) -> std::result::Result<T, dohyo_local::LocalError>,
) -> Result<T> {
    let (hub, watcher) = (dohyo_local::Hub::from_environment(), &audience.watcher);
    let downloading = |file: &str, done, total| watcher.see(crate::Progress::Downloading { file, done, total });
    let converting = |done, total| watcher.converting(model, done, total);
    let files = dohyo_local::ModelFiles::new(model, &hub, &downloading)?.reporting_conversion(&converting);
    let interrupted =
        || Error::Failed(format!("interrupted while getting {model}; a download goes on from where it stopped"));
    Ok(audience.interrupt.run_until_cancelled(work(&files)).await.ok_or_else(interrupted)??)
}

#[cfg(feature = "local")]
async fn load_local(model: &str, tuning: &Tuning, audience: &Audience) -> Result<Arc<dyn ChatModel>> {
    Ok(Arc::new(
        with_local_files(model, audience, async |files| dohyo_local::LocalChat::load(files, tuning).await).await?,
    ))
}

/// The bytes to download, and the seconds to read a token and to write one.
#[cfg(feature = "local")]
pub(crate) async fn local_needs(model: &str, audience: &Audience) -> Result<(u64, [f64; 2])> {
    let needs = with_local_files(model, audience, async |files| dohyo_local::Needs::of(files).await).await?;
    Ok((needs.download_bytes, [needs.seconds_to_read_a_token, needs.seconds_to_write_a_token]))
}

#[cfg(not(feature = "local"))]
fn absent(model: &str) -> Error {
    Error::Usage(format!("this build of Dohyo has no embedded models, so it cannot run {model}"))
}

#[cfg(not(feature = "local"))]
async fn load_local(model: &str, _: &Tuning, _: &Audience) -> Result<Arc<dyn ChatModel>> {
    Err(absent(model))
}

#[cfg(not(feature = "local"))]
pub(crate) async fn local_needs(model: &str, _: &Audience) -> Result<(u64, [f64; 2])> {
    Err(absent(model))
}
