//! A chat model in process.

use std::sync::{Arc, OnceLock};

use async_trait::async_trait;
use dohyo_decoder::{Cache, Sequence};
use dohyo_game::Form;
use dohyo_models::{ChatModel, ChatRequest, Effort, Fault, FaultKind, LiveText, Receipt, Reply, Tuning, Usage};
use parking_lot::Mutex;
use tokio::sync::{Semaphore, mpsc};

use crate::{
    LocalError, ModelFiles, Result, compute,
    grammar::{Grammars, Guide},
    language_model::LanguageModel,
    sampler::{Sampler, discourage_repeats},
};

/// A prompt is read this many tokens at a time, which bounds memory and the wait for a cancellation.
const PREFILL_BATCH: usize = 96;

/// Conversations whose caches are kept: two clones and a spectator, and one to spare.
const KEPT_MEMORIES: usize = 4;

/// One generation already uses every core, so they take turns.
static CORES: Semaphore = Semaphore::const_new(1);

pub struct LocalChat(Arc<Engine>);

struct Engine {
    name: String,
    model: LanguageModel,
    temperature: f64,
    top_p: f64,
    thinks: bool,
    grammars: OnceLock<Grammars>,
    /// By conversation, the most recently used last.
    memories: Mutex<Vec<(String, Cache)>>,
}

struct Job {
    prompt: Vec<u32>,
    max_tokens: usize,
    form: Option<Form>,
    seed: u32,
    /// Closed when the caller has gone.
    pieces: mpsc::UnboundedSender<String>,
}

impl LocalChat {
    pub async fn load(files: &ModelFiles<'_>, tuning: &Tuning) -> Result<LocalChat> {
        let model = LanguageModel::load(files).await?;
        Ok(LocalChat(Arc::new(Engine {
            name: files.name().to_owned(),
            temperature: tuning.temperature.or(model.defaults["temperature"].as_f64()).unwrap_or(0.7),
            top_p: tuning.top_p.or(model.defaults["top_p"].as_f64()).unwrap_or(0.9),
            thinks: tuning.reasoning_effort.is_some_and(|effort| effort != Effort::None),
            model,
            grammars: OnceLock::new(),
            memories: Mutex::default(),
        })))
    }
}

#[async_trait]
impl ChatModel for LocalChat {
    async fn chat(&self, request: ChatRequest<'_>) -> std::result::Result<Reply, Fault> {
        let failed = |error: LocalError| Fault::unbilled(FaultKind::Rejected, error.to_string());
        let engine = self.0.clone();
        let thinks = engine.thinks && request.form.is_none();
        let prompt = engine.model.template.tokens(request.view, thinks, &engine.model.tokenizer);
        let prompt = prompt.and_then(|tokens| engine.model.readable(tokens)).map_err(failed)?;
        let context = engine.model.decoder.config().max_position_embeddings;
        if prompt.len() >= context {
            let message =
                format!("the conversation is too long for the model's context: {} tokens of {context}", prompt.len());
            return Err(Fault::unbilled(FaultKind::ContextTooLong, message));
        }
        let (pieces, mut written) = mpsc::unbounded_channel();
        let max_tokens = (request.max_tokens as usize).min(context - prompt.len());
        let job = Job { prompt, max_tokens, form: request.form.cloned(), seed: request.seed, pieces };
        let (conversation, turn) = (request.user.to_owned(), CORES.acquire().await);
        let generation = compute(move || {
            let _turn = turn;
            let mut memory = engine.take_memory(&conversation, &job.prompt);
            let outcome = engine.generate(job, &mut memory);
            engine.keep_memory(conversation, memory);
            outcome
        });
        let mut live = LiveText::new(request.sink);
        let relay = async {
            while let Some(piece) = written.recv().await {
                live.push(&piece);
            }
        };
        tokio::join!(generation, relay).0.map_err(failed)
    }
}

impl Engine {
    /// The cache that shares most with `prompt`: the conversation's own, or a copy of another's.
    fn take_memory(&self, conversation: &str, prompt: &[u32]) -> Cache {
        let mut memories = self.memories.lock();
        let own = memories.iter().position(|(owner, _)| owner == conversation);
        let oldest = (memories.len() >= KEPT_MEMORIES).then_some(0);
        let taken = own.or(oldest).map(|at| memories.remove(at).1).unwrap_or_default();
        let others = memories.iter().map(|(_, cache)| cache);
        let better = others.filter(|it| it.shared_with(prompt) > taken.shared_with(prompt));
        better.max_by_key(|it| it.shared_with(prompt)).cloned().unwrap_or(taken)
    }

    fn keep_memory(&self, conversation: String, memory: Cache) {
        self.memories.lock().push((conversation, memory));
    }

    fn guide(&self, form: &Form) -> Result<Guide> {
        if let Some(grammars) = self.grammars.get() {
            return Ok(grammars.guide(form));
        }
        let grammars = Grammars::new(self.model.tokenizer.clone(), self.model.end_tokens[0])?;
        Ok(self.grammars.get_or_init(|| grammars).guide(form))
    }

    fn generate(&self, job: Job, memory: &mut Cache) -> Result<Reply> {
        let LanguageModel { decoder, tokenizer, end_tokens, .. } = &self.model;
        let input = job.prompt.len();
        // The last token is always read again, for its logits.
        let cached = memory.shared_with(&job.prompt).min(input.saturating_sub(1));
        memory.truncate(cached);
        let mut guide = job.form.as_ref().map(|form| self.guide(form)).transpose()?;
        let mut sampler = Sampler::new(job.seed, self.temperature, self.top_p);
        let mut stream = tokenizer.decode_stream(true);
        let (mut tokens, mut streamed) = (job.prompt, input);
        let finish_reason = loop {
            tokens.extend(guide.as_mut().map(Guide::dictate).unwrap_or_default());
            for &token in &tokens[streamed..] {
                if let Ok(Some(piece)) = stream.step(token) {
                    let _ = job.pieces.send(piece);
                }
            }
            streamed = tokens.len();
            let written = tokens.len() - input;
            // A structured reply may run over while it closes what it has opened.
            let limit = if guide.is_some() { 2 * job.max_tokens } else { job.max_tokens };
            match &guide {
                Some(guide) if guide.is_done() => break "stop",
                _ if written >= limit => break "length",
                _ => {}
            }
            let mut state = None;
            for batch in tokens[memory.tokens().len()..].chunks(PREFILL_BATCH) {
                if job.pieces.is_closed() {
                    return Err(LocalError::Inference("cancelled".into()));
                }
                state = decoder.read(&mut [Sequence { before: &[], cache: memory, tokens: batch }]).pop();
            }
            let mut logits = state.map(|state| decoder.logits(&state)).unwrap_or_default();
            match &mut guide {
                Some(guide) => guide.restrict(&mut logits, written >= job.max_tokens)?,
                None => {
                    discourage_repeats(&mut logits, &tokens, end_tokens);
                    // A blank reply is not a move.
                    for &end in end_tokens.iter().filter(|_| written < 2) {
                        logits.get_mut(end as usize).into_iter().for_each(|logit| *logit = f32::NEG_INFINITY);
                    }
                }
            }
            let token = sampler.pick(&logits).ok_or_else(|| LocalError::Inference("no token is possible".into()))?;
            if end_tokens.contains(&token) {
                break "stop";
            }
            guide.as_mut().map_or(Ok(()), |guide| guide.accept(token))?;
            tokens.push(token);
        };
        let usage = Usage {
            input_tokens: input as u64,
            cached_tokens: cached as u64,
            output_tokens: (tokens.len() - input) as u64,
            ..Usage::default()
        };
        let receipt = Receipt {
            usage: Some(usage),
            served_model: Some(self.name.clone()),
            finish_reason: Some(finish_reason.into()),
            ..Receipt::default()
        };
        // The limit can fall inside a character.
        let text = tokenizer.decode(&tokens[input..], true)?;
        Ok(Reply::from_raw(text.trim_end_matches('\u{fffd}'), receipt))
    }
}
