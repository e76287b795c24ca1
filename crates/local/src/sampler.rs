use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

/// Only this many of the likeliest tokens are considered.
const TOP_K: usize = 50;

/// Small models otherwise fall into repeating each other word for word.
const REPEAT_PENALTY: f32 = 1.15;
const REPEAT_WINDOW: usize = 160;

pub(crate) struct Sampler {
    random: ChaCha8Rng,
    temperature: f32,
    top_p: f32,
}

impl Sampler {
    pub(crate) fn new(seed: u32, temperature: f64, top_p: f64) -> Sampler {
        Sampler { random: ChaCha8Rng::seed_from_u64(seed.into()), temperature: temperature as f32, top_p: top_p as f32 }
    }

    /// Draws a token among those whose logit is finite. `None` if there is none.
    pub(crate) fn pick(&mut self, logits: &[f32]) -> Option<u32> {
        let mut best: Vec<(f32, u32)> =
            logits.iter().copied().zip(0..).filter(|(logit, _)| logit.is_finite()).collect();
        let likeliest_first = |a: &(f32, u32), b: &(f32, u32)| b.0.total_cmp(&a.0);
        if best.len() > TOP_K {
            best.select_nth_unstable_by(TOP_K, likeliest_first);
            best.truncate(TOP_K);
        }
        best.sort_by(likeliest_first);
        let (top, favourite) = *best.first()?;
        if self.temperature <= 0.0 {
            return Some(favourite);
        }
        let mut total = 0.0;
        let running: Vec<f32> = (best.iter().map(|(logit, _)| ((logit - top) / self.temperature).exp()))
            .map(|weight| {
                total += weight;
                total
            })
            .collect();
        let nucleus = running.iter().copied().find(|&sum| sum >= self.top_p * total).unwrap_or(total);
        let drawn = self.random.random::<f32>() * nucleus;
        Some(best[running.iter().position(|&sum| drawn < sum).unwrap_or(0)].1)
    }
}

/// Makes recent tokens less likely, apart from those that end a turn.
pub(crate) fn discourage_repeats(logits: &mut [f32], history: &[u32], ends: &[u32]) {
    let mut recent = history[history.len().saturating_sub(REPEAT_WINDOW)..].to_vec();
    recent.sort_unstable();
    recent.dedup();
    for token in recent.into_iter().filter(|token| !ends.contains(token)) {
        if let Some(logit) = logits.get_mut(token as usize) {
            *logit = if *logit > 0.0 { *logit / REPEAT_PENALTY } else { *logit * REPEAT_PENALTY };
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_follow_the_logits_within_the_nucleus() {
        let logits = [0.6f32.ln(), f32::NEG_INFINITY, 0.3f32.ln(), 0.1f32.ln()];
        let mut sampler = Sampler::new(7, 1.0, 0.85);
        let mut counts = [0; 4];
        (0..3000).for_each(|_| counts[sampler.pick(&logits).unwrap() as usize] += 1);
        assert!((1900..2100).contains(&counts[0]) && counts[1] == 0 && counts[3] == 0, "{counts:?}");
        assert_eq!(Sampler::new(7, 0.0, 1.0).pick(&logits), Some(0));
        assert_eq!(sampler.pick(&[f32::NEG_INFINITY]), None);
    }
}
