//! The forward pass.

use std::{array::from_fn, fs::File, sync::LazyLock};

use rayon::{ThreadPool, ThreadPoolBuilder, prelude::*};

use crate::{
    Cache, Config, Kernels, Result,
    attention::{Span, attend},
    kernels::{BLOCK, QUERIES},
    matrix::Matrix,
    packed::{EMBEDDING, FINAL_NORM, HEAD, Packed, in_layer},
};

/// Not rayon's shared pool, where a short job of another model would wait for a whole pass.
static THREADS: LazyLock<ThreadPool> = LazyLock::new(|| {
    ThreadPoolBuilder::new().thread_name(|at| format!("decoder-{at}")).build().expect("threads can be started")
});

/// Tokens to read after those of the caches `before`, and then of `cache`, which takes them in.
pub struct Sequence<'a> {
    pub before: &'a [&'a Cache],
    pub cache: &'a mut Cache,
    pub tokens: &'a [u32],
}

/// What the last layer made of a sequence's last token.
pub struct State(Vec<f32>);

impl From<State> for Vec<f32> {
    fn from(state: State) -> Vec<f32> {
        state.0
    }
}

struct Layer {
    attention_norm: Vec<f32>,
    /// Queries, keys and values.
    projections: Matrix,
    head_norms: Option<[Vec<f32>; 2]>,
    output: Matrix,
    mlp_norm: Vec<f32>,
    gate: Matrix,
    up: Matrix,
    down: Matrix,
}

/// Where one token of a batch stands.
struct Place {
    sequence: usize,
    /// In its sequence's own cache.
    position: usize,
    /// The sine and cosine of each rotary angle.
    turns: Vec<(f32, f32)>,
    is_last: bool,
}

pub struct Decoder {
    config: Config,
    kernels: Kernels,
    embedding: Matrix,
    layers: Vec<Layer>,
    norm: Vec<f32>,
    head: Matrix,
    frequencies: Vec<f32>,
}

fn dot(one: &[f32], other: &[f32]) -> f32 {
    let mut sums = [0.0; BLOCK];
    for (one, other) in one.chunks(BLOCK).zip(other.chunks(BLOCK)) {
        sums.iter_mut().zip(one).zip(other).for_each(|((sum, one), other)| *sum += one * other);
    }
    sums.iter().sum()
}

impl Decoder {
    /// `packed` was written by [`pack`](crate::pack) with the same `config`.
    pub fn open(config: Config, packed: &File, kernels: Kernels) -> Result<Decoder> {
        let packed = Packed::open(packed, kernels)?;
        let layer = |at: usize| {
            let matrix = |part: &str| packed.matrix(&in_layer(at, part));
            let vector = |part: &str| packed.vector(&in_layer(at, part));
            Ok(Layer {
                attention_norm: vector("input_layernorm")?,
                projections: matrix("self_attn.q_proj")?,
                head_norms: vector("self_attn.q_norm").ok().zip(vector("self_attn.k_norm").ok()).map(Into::into),
                output: matrix("self_attn.o_proj")?,
                mlp_norm: vector("post_attention_layernorm")?,
                gate: matrix("mlp.gate_proj")?,
                up: matrix("mlp.up_proj")?,
                down: matrix("mlp.down_proj")?,
            })
        };
        Ok(Decoder {
            embedding: packed.matrix(EMBEDDING)?,
            layers: (0..config.num_hidden_layers).map(layer).collect::<Result<_>>()?,
            norm: packed.vector(FINAL_NORM)?,
            head: packed.matrix(if config.tie_word_embeddings { EMBEDDING } else { HEAD })?,
            frequencies: config.rotary_frequencies(),
            config,
            kernels,
        })
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// Reads all the sequences in one pass over the weights, and gives a state for each.
    ///
    /// # Panics
    /// If a sequence is empty, or has a token outside the vocabulary.
    pub fn read(&self, sequences: &mut [Sequence<'_>]) -> Vec<State> {
        self.read_through(usize::MAX, sequences)
    }

    /// [`Decoder::read`] with only the first `layers` layers. The caches then serve no pass through more.
    pub fn read_through(&self, layers: usize, sequences: &mut [Sequence<'_>]) -> Vec<State> {
        assert!(sequences.iter().all(|it| !it.tokens.is_empty()), "every sequence needs a token");
        let layers = &self.layers[..layers.clamp(1, self.layers.len())];
        if sequences.is_empty() { Vec::new() } else { THREADS.install(|| self.forward(layers, sequences)) }
    }

    /// The logits of every token that could follow.
    pub fn logits(&self, state: &State) -> Vec<f32> {
        THREADS.install(|| self.head.multiply(&state.0))
    }

    fn places(&self, sequences: &[Sequence<'_>]) -> Vec<Place> {
        let mut places = Vec::new();
        for (sequence, Sequence { before, cache, tokens }) in sequences.iter().enumerate() {
            let (earlier, start) = (before.iter().map(|it| it.tokens.len()).sum::<usize>(), cache.tokens.len());
            places.extend((start..start + tokens.len()).map(|position| Place {
                sequence,
                position,
                turns: self.frequencies.iter().map(|it| (it * (earlier + position) as f32).sin_cos()).collect(),
                is_last: position + 1 == start + tokens.len(),
            }));
        }
        places
    }

    fn forward(&self, layers: &[Layer], sequences: &mut [Sequence<'_>]) -> Vec<State> {
        let (config, mut places) = (&self.config, self.places(sequences));
        let tokens = sequences.iter().flat_map(|it| it.tokens);
        let mut state: Vec<f32> = tokens.flat_map(|&token| self.embedding.row(token as usize)).collect();
        state.iter_mut().for_each(|value| *value *= config.embedding_multiplier);
        let add = |state: &mut [f32], change: Vec<f32>| {
            state.iter_mut().zip(change).for_each(|(value, change)| *value += change * config.residual_multiplier);
        };
        for (at, layer) in layers.iter().enumerate() {
            let mut heads = layer.projections.multiply(&self.normed(&state, &layer.attention_norm));
            self.remember(at, &mut heads, &places, sequences);
            if at + 1 == layers.len() {
                // The other tokens matter only for their keys and values, which are now all stored.
                let last_rows = |values: &[f32]| -> Vec<f32> {
                    let rows = values.chunks(values.len() / places.len()).zip(&places);
                    rows.filter(|(_, place)| place.is_last).flat_map(|(row, _)| row).copied().collect()
                };
                (heads, state) = (last_rows(&heads), last_rows(&state));
                places.retain(|place| place.is_last);
            }
            add(&mut state, layer.output.multiply(&self.attend(at, &heads, &places, sequences)));
            let gated = layer.up.multiply_gated(&layer.gate, &self.normed(&state, &layer.mlp_norm));
            add(&mut state, layer.down.multiply(&gated));
        }
        sequences.iter_mut().for_each(|it| it.cache.tokens.extend(it.tokens));
        let scaled = |row: &[f32]| State(row.iter().map(|value| value / config.logits_scaling).collect());
        self.normed(&state, &self.norm).chunks(config.hidden_size).map(scaled).collect()
    }

    fn normed(&self, rows: &[f32], weights: &[f32]) -> Vec<f32> {
        let mut normed = Vec::with_capacity(rows.len());
        for row in rows.chunks(weights.len()) {
            let scale = (dot(row, row) / row.len() as f32 + self.config.rms_norm_eps).sqrt().recip();
            normed.extend(row.iter().zip(weights).map(|(value, weight)| value * scale * weight));
        }
        normed
    }

    /// Gives queries and keys their positions, scales the queries, and stores the keys and values.
    fn remember(&self, layer: usize, heads: &mut [f32], places: &[Place], sequences: &mut [Sequence<'_>]) {
        let (config, size, kv_heads) = (&self.config, self.config.head_size(), self.config.kv_heads());
        let (query_width, key_width) = (config.num_attention_heads * size, kv_heads * size);
        heads.par_chunks_mut(query_width + 2 * key_width).zip(places).with_min_len(4).for_each(|(token, place)| {
            let (queries, keys) = token[..query_width + key_width].split_at_mut(query_width);
            if let Some([query_norm, key_norm]) = &self.layers[layer].head_norms {
                queries.copy_from_slice(&self.normed(queries, query_norm));
                keys.copy_from_slice(&self.normed(keys, key_norm));
            }
            let scale = config.attention_scale();
            queries.iter_mut().for_each(|value| *value *= scale);
            for head in token[..query_width + key_width].chunks_mut(size).filter(|_| config.is_rotary(layer)) {
                let (first, second) = head.split_at_mut(size / 2);
                for ((x, y), (sin, cos)) in first.iter_mut().zip(second).zip(&place.turns) {
                    (*x, *y) = (*x * cos - *y * sin, *y * cos + *x * sin);
                }
            }
        });
        for (token, place) in heads.chunks(query_width + 2 * key_width).zip(places) {
            let caches = &mut sequences[place.sequence].cache.heads;
            caches.resize_with(self.layers.len() * kv_heads, Default::default);
            let (keys, values) = token[query_width..].split_at(key_width);
            for (cache, (key, value)) in
                caches[layer * kv_heads..].iter_mut().zip(keys.chunks(size).zip(values.chunks(size)))
            {
                cache.put(place.position, key, value);
            }
        }
    }

    fn attend(&self, layer: usize, heads: &[f32], places: &[Place], sequences: &[Sequence<'_>]) -> Vec<f32> {
        let (size, count, kv_heads) =
            (self.config.head_size(), self.config.num_attention_heads, self.config.kv_heads());
        let (group, width) = (count / kv_heads, heads.len() / places.len());
        // Each query as its token and its head. Those that share a cache stand together, and are attended to together.
        let all = (0..kv_heads)
            .flat_map(|shared| (0..places.len() * group).map(move |at| (at / group, shared * group + at % group)));
        let all: Vec<(usize, usize)> = all.collect();
        let cache_of = |&(token, head): &(usize, usize)| (places[token].sequence, layer * kv_heads + head / group);
        let tasks: Vec<_> = all.chunk_by(|a, b| cache_of(a) == cache_of(b)).flat_map(|it| it.chunks(QUERIES)).collect();
        let work = |task: &&[(usize, usize)]| {
            let queries: [_; QUERIES] = from_fn(|at| task[at.min(task.len() - 1)]);
            let (sequence, cache) = cache_of(&task[0]);
            let Sequence { before, cache: own, .. } = &sequences[sequence];
            let earlier = before.iter().filter(|it| !it.tokens.is_empty());
            let mut spans: Vec<Span<'_>> = earlier.map(|it| (&it.heads[cache], [it.tokens.len(); QUERIES])).collect();
            spans.push((&own.heads[cache], queries.map(|(token, _)| places[token].position + 1)));
            attend(self.kernels, queries.map(|(token, head)| &heads[token * width + head * size..][..size]), &spans)
        };
        let mixtures: Vec<Vec<f32>> = tasks.par_iter().with_max_len(8).map(work).collect();
        let mut mixed = vec![0.0; places.len() * count * size];
        for (task, mixtures) in tasks.iter().zip(&mixtures) {
            for ((token, head), mixture) in task.iter().zip(mixtures.chunks(size)) {
                mixed[(token * count + head) * size..][..size].copy_from_slice(mixture);
            }
        }
        mixed
    }
}
