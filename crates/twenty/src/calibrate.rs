//! Fits thresholds on half of the words, and scores them on the other half.

use std::collections::BTreeSet;

use dohyo_game::fingerprint;
use serde::Serialize;

use crate::{Answer, Cues, Outcome, Probabilities, Scores, Thresholds};

/// A false win ends a game, so it weighs as much as this many other mistakes.
const FALSE_WIN_COST: i64 = 5;
const STEPS: u32 = 20;

#[derive(Clone, Debug)]
pub struct Observation {
    pub word: String,
    pub label: Answer,
    /// What the answerer said, or the answer that was settled before any model.
    pub given: Result<(Probabilities, Cues), Answer>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Calibration {
    pub thresholds: Thresholds,
    pub fitted_on: Vec<String>,
    pub reported_on: Vec<String>,
    /// On the words that were not fitted on.
    pub before: Scores,
    pub after: Scores,
}

fn outcomes(rows: &[&Observation], thresholds: &Thresholds) -> Vec<Outcome> {
    let answer =
        |row: &Observation| row.given.map_or_else(|settled| settled, |(given, cues)| thresholds.decide(&given, cues));
    rows.iter().map(|row| Outcome { label: row.label, answer: answer(row) }).collect()
}

fn merit(rows: &[&Observation], thresholds: &Thresholds) -> i64 {
    let of = |Outcome { label, answer }| match answer {
        _ if answer == label => 1,
        Answer::Correct => -FALSE_WIN_COST,
        _ => 0,
    };
    outcomes(rows, thresholds).into_iter().map(of).sum()
}

/// `None` with fewer than two words. A threshold moves only for a gain, and then as little as it can.
pub fn calibrate(rows: &[Observation], start: Thresholds) -> Option<Calibration> {
    let mut words: Vec<String> = rows.iter().map(|row| row.word.clone()).collect::<BTreeSet<_>>().into_iter().collect();
    words.sort_by_cached_key(|word| fingerprint(word));
    let reported_on = words.split_off(words.len() / 2);
    let fitted: BTreeSet<&String> = words.iter().collect();
    let (fit, held_out): (Vec<_>, Vec<_>) = rows.iter().partition(|row| fitted.contains(&row.word));
    let (mut best, mut best_merit) = (start, merit(&fit, &start));
    loop {
        let before = best_merit;
        for index in 0..best.by_name().len() {
            let present = *best.by_name()[index].1;
            let mut values: Vec<f64> = (1..STEPS).map(|step| f64::from(step) / f64::from(STEPS)).collect();
            values.sort_by(|a, b| (a - present).abs().total_cmp(&(b - present).abs()));
            for value in values {
                let mut tried = best;
                *tried.by_name()[index].1 = value;
                let tried_merit = merit(&fit, &tried);
                if tried.is_ordered() && tried_merit > best_merit {
                    (best, best_merit) = (tried, tried_merit);
                }
            }
        }
        if best_merit == before {
            break;
        }
    }
    let [before, after] = [start, best].map(|thresholds| Scores::of(&outcomes(&held_out, &thresholds)));
    (!fit.is_empty()).then_some(Calibration { thresholds: best, fitted_on: words, reported_on, before, after })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row(word: &str, yes: f64, label: Answer) -> Observation {
        Observation {
            word: word.into(),
            label,
            given: Ok((Probabilities { yes, ..Default::default() }, Cues::default())),
        }
    }

    #[test]
    fn a_timid_model_gets_a_lower_threshold_and_is_scored_on_other_words() {
        let rows: Vec<_> = ["a", "b", "c", "d"]
            .iter()
            .flat_map(|word| [row(word, 0.8, Answer::Yes), row(word, 0.0, Answer::No)])
            .collect();
        let result = calibrate(&rows, Thresholds::default()).unwrap();
        assert_eq!(result.thresholds, Thresholds { yes: 0.8, ..Thresholds::default() });
        assert_eq!((result.before.exact.value, result.after.exact.value, result.after.n), (Some(0.5), Some(1.0), 4));
        assert!(result.fitted_on.iter().all(|word| !result.reported_on.contains(word)));
        assert!(calibrate(&rows[..2], Thresholds::default()).is_none());
    }
}
