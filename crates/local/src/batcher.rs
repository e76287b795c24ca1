//! A thread that serves every caller of one model. Texts that are waiting together share a pass over the weights.
//!
//! A context is a chain of parts, each read once and kept, so contexts that start alike share that work.

use std::{
    collections::VecDeque,
    sync::{Arc, mpsc},
};

use dohyo_decoder::{Cache, Decoder, Sequence, State};
use tokio::sync::oneshot;

use crate::{LocalError, Result, language_model::LanguageModel};

/// Of endings in one pass. Beyond this a pass gets no cheaper by the token, and its first caller waits longer.
const PASS_TOKENS: usize = 96;

/// Of a new context in one pass, so that reading a long one does not hold up the callers of others.
const CONTEXT_TOKENS: usize = 32;

/// Of contexts that are kept. SmolLM3 takes 2 KB for each token and layer.
pub(crate) const KEPT_TOKENS: usize = 4000;

pub(crate) type States = Vec<Vec<f32>>;

/// Picks the token to read after a state, if any.
pub(crate) type GoesOn = Box<dyn FnMut(&State) -> Option<u32> + Send>;

struct Job {
    context: Vec<Vec<u32>>,
    /// What is left to read of each, and the cache of what came before that.
    endings: VecDeque<(Vec<u32>, Cache)>,
    goes_on: GoesOn,
    /// The parts of the context that have been read.
    caches: Vec<Arc<Cache>>,
    /// Of the part that is being read.
    partial: Cache,
    states: States,
    reply: oneshot::Sender<States>,
}

impl Job {
    fn has_context(&self) -> bool {
        self.caches.len() == self.context.len()
    }

    /// The parts up to the first that has not been read.
    fn next_chain(&self) -> Option<&[Vec<u32>]> {
        self.context.get(..=self.caches.len())
    }
}

struct Worker<'a> {
    decoder: &'a Decoder,
    layers: usize,
    jobs: Vec<Job>,
    /// Each part under the chain of parts that ends in it, the most recently used last.
    kept: Vec<(Vec<Vec<u32>>, Arc<Cache>)>,
}

impl Worker<'_> {
    fn take_kept_parts(&mut self) {
        for job in &mut self.jobs {
            while let Some(at) = self.kept.iter().position(|(chain, _)| Some(&chain[..]) == job.next_chain()) {
                let entry = self.kept.remove(at);
                job.caches.push(entry.1.clone());
                job.partial = Cache::default();
                self.kept.push(entry);
            }
        }
        let mut tokens: usize = self.kept.iter().map(|(_, cache)| cache.tokens().len()).sum();
        self.kept.retain(|(_, cache)| {
            let stays = tokens <= KEPT_TOKENS || Arc::strong_count(cache) > 1;
            tokens -= if stays { 0 } else { cache.tokens().len() };
            stays
        });
    }

    /// Reads the endings that are ready, and some more of one context.
    fn pass(&mut self) {
        let (mut endings, mut tokens) = (Vec::new(), 0);
        for (at, job) in self.jobs.iter_mut().enumerate().filter(|(_, job)| job.has_context()) {
            while let Some((ending, cache)) = job.endings.pop_front_if(|_| tokens < PASS_TOKENS) {
                tokens += ending.len();
                endings.push((at, ending, cache));
            }
        }
        // A caller who is waiting for an answer comes before one who only prepares a context.
        let unread = self.jobs.iter().enumerate().filter(|(_, job)| !job.has_context());
        let reader = unread.min_by_key(|(_, job)| job.endings.is_empty()).map(|(at, _)| at);
        let mut partial = reader.map(|at| std::mem::take(&mut self.jobs[at].partial)).unwrap_or_default();
        let before: Vec<Vec<&Cache>> =
            self.jobs.iter().map(|job| job.caches.iter().map(|it| &**it).collect()).collect();
        let mut sequences: Vec<Sequence<'_>> =
            endings.iter_mut().map(|(at, tokens, cache)| Sequence { before: &before[*at], cache, tokens }).collect();
        if let Some(at) = reader {
            let rest = &self.jobs[at].context[before[at].len()][partial.tokens().len()..];
            let tokens = &rest[..rest.len().min(CONTEXT_TOKENS)];
            sequences.push(Sequence { before: &before[at], cache: &mut partial, tokens });
        }
        let states = self.decoder.read_through(self.layers, &mut sequences);
        for ((at, _, cache), state) in endings.into_iter().zip(states) {
            let job = &mut self.jobs[at];
            match (job.goes_on)(&state) {
                Some(token) => job.endings.push_back((vec![token], cache)),
                None => job.states.push(state.into()),
            }
        }
        let Some(job) = reader.map(|at| &mut self.jobs[at]) else { return };
        match job.next_chain().filter(|chain| chain[job.caches.len()] == partial.tokens()) {
            Some(chain) => self.kept.push((chain.to_vec(), partial.into())),
            None => job.partial = partial,
        }
    }

    /// Until the batcher is dropped.
    fn serve(&mut self, arrivals: &mpsc::Receiver<Job>) {
        loop {
            if self.jobs.is_empty() {
                let Ok(job) = arrivals.recv() else { return };
                self.jobs.push(job);
            }
            self.jobs.extend(arrivals.try_iter());
            self.jobs.retain(|job| !job.reply.is_closed());
            self.take_kept_parts();
            for job in self.jobs.extract_if(.., |job| job.has_context() && job.endings.is_empty()) {
                let _ = job.reply.send(job.states);
            }
            self.pass();
        }
    }
}

pub(crate) struct Batcher(mpsc::Sender<Job>);

impl Batcher {
    /// Its passes go through the model's first `layers` layers.
    pub(crate) fn start(model: Arc<LanguageModel>, layers: usize) -> Result<Batcher> {
        let (jobs, arrivals) = mpsc::channel();
        let serve =
            move || Worker { decoder: &model.decoder, layers, jobs: Vec::new(), kept: Vec::new() }.serve(&arrivals);
        let thread = std::thread::Builder::new().name("batcher".into()).spawn(serve);
        thread.map_err(|error| LocalError::Inference(error.to_string()))?;
        Ok(Batcher(jobs))
    }

    /// The state after each ending, once `goes_on` gives no further token for it.
    pub(crate) async fn run(&self, context: Vec<Vec<u32>>, endings: Vec<Vec<u32>>, goes_on: GoesOn) -> Result<States> {
        let (reply, states) = oneshot::channel();
        let endings = endings.into_iter().map(|tokens| (tokens, Cache::default())).collect();
        let (caches, partial) = Default::default();
        let _ = self.0.send(Job { context, endings, goes_on, caches, partial, states: Vec::new(), reply });
        states.await.map_err(|_| LocalError::Inference("the model's thread has stopped".into()))
    }
}
