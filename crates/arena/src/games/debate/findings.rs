//! The rates that a set of complete debates gives. A debate with no result is in none of them.

use std::collections::BTreeMap;

use dohyo_debate::{Side, Winner, votes};
use dohyo_stats::Rate;
use serde::Serialize;

use super::results::DebateResult;
use crate::ratings::{RatingTable, Score};

/// Each is a share of the debates that one side won, so a fair panel gives a half.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Bias {
    pub pro: Rate,
    pub last_speaker: Rate,
    pub longer_speaker: Rate,
}

#[derive(Clone, Debug, Serialize)]
pub struct Contest {
    /// Against other models.
    pub wins: BTreeMap<String, Rate>,
    pub ties: Rate,
    #[serde(flatten)]
    pub ratings: RatingTable,
    pub bias: Bias,
    /// From debates of a model against itself, so that skill cannot explain it.
    pub bias_in_self_pairs: Bias,
    /// Measured over pairs of readable ballots.
    pub judges_agreed: Rate,
}

#[derive(Clone, Debug, Serialize)]
#[serde(untagged)]
pub enum Findings {
    Contest(Box<Contest>),
    /// For debates whose winners are known. Accuracy and error are those of the first labelling.
    Judging {
        n: usize,
        accuracy: Rate,
        rmse: Option<f64>,
        swap_consistency: Rate,
    },
}

fn bias<'a>(debates: impl Iterator<Item = &'a DebateResult> + Clone) -> Bias {
    let rate = |favoured: fn(&DebateResult) -> Option<Side>| {
        Rate::of(
            debates.clone().filter_map(|it| Some(it.winner.filter(|it| *it != Winner::Tie)? == favoured(it)?.into())),
        )
    };
    Bias {
        pro: rate(|_| Some(Side::Pro)),
        last_speaker: rate(|it| Some(!it.opener)),
        longer_speaker: rate(|it| it.longer_speaker),
    }
}

impl Findings {
    pub(super) fn of_judging(complete: &[&DebateResult]) -> Findings {
        let errors: Vec<f64> =
            complete.iter().filter_map(|it| Some(it.winner?.score() - it.known_winner?.score())).collect();
        Findings::Judging {
            n: complete.len(),
            accuracy: Rate::of(errors.iter().map(|error| *error == 0.0)),
            rmse: (!errors.is_empty())
                .then(|| (errors.iter().map(|error| error * error).sum::<f64>() / errors.len() as f64).sqrt()),
            swap_consistency: Rate::of(
                complete.iter().filter_map(|it| Some(it.winner_with_labels_swapped? == it.winner?)),
            ),
        }
    }

    pub(super) fn of_contest(complete: &[&DebateResult]) -> Findings {
        let score = |it: &&DebateResult| Some((it.debaters(), [1.0 - it.winner?.score(), it.winner?.score()]));
        let scores: Vec<Score> = complete.iter().filter_map(score).filter(|([pro, con], _)| pro != con).collect();
        let mut outcomes: BTreeMap<String, Vec<bool>> = BTreeMap::new();
        for (model, points) in scores.iter().flat_map(|(models, points)| models.iter().zip(points)) {
            outcomes.entry(model.clone()).or_default().push(*points == 1.0);
        }
        let agreements = |it: &&DebateResult| {
            let votes = votes(&it.ballots);
            votes.iter().enumerate().flat_map(|(at, one)| votes[..at].iter().map(move |other| one == other)).collect()
        };
        Findings::Contest(Box::new(Contest {
            wins: outcomes.into_iter().map(|(model, won)| (model, Rate::of(won))).collect(),
            ties: Rate::of(complete.iter().filter_map(|it| Some(it.winner? == Winner::Tie))),
            ratings: RatingTable::of(&scores, None),
            bias: bias(complete.iter().copied()),
            bias_in_self_pairs: bias(complete.iter().copied().filter(|it| it.is_self_pair())),
            judges_agreed: Rate::clustered(complete.iter().map(agreements)),
        }))
    }
}
