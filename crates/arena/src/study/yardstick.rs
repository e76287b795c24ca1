//! Something to check "it is weaker than me" against: the user's ranking, or a study of another game.

use std::path::Path;

use dohyo_duel::Strength;
use dohyo_files::rows::{self, Columns};
use serde::{Deserialize, Serialize};

use crate::{Arena, Error, Game, Result, run::RunPlan};

/// Higher is stronger. A ranking's entries have no width.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Mark {
    pub model: String,
    pub low: f64,
    pub high: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Yardstick {
    pub source: String,
    /// By the names that the duels use, the strongest first.
    pub marks: Vec<Mark>,
}

impl Yardstick {
    /// Of `partner`, seen from `model`. `None` if either is missing, or their intervals overlap.
    pub(crate) fn strength(&self, partner: &str, model: &str) -> Option<Strength> {
        let mark = |name: &str| self.marks.iter().find(|mark| mark.model == name);
        match (mark(partner)?, mark(model)?) {
            (theirs, own) if theirs.low > own.high => Some(Strength::Stronger),
            (theirs, own) if theirs.high < own.low => Some(Strength::Weaker),
            (theirs, own) => (theirs.low == theirs.high && own.low == own.high).then_some(Strength::Equal),
        }
    }

    /// As in `a > b ≈ c`.
    pub(crate) fn ranking(&self) -> String {
        let step = |pair: &[Mark]| match self.strength(&pair[0].model, &pair[1].model) {
            Some(Strength::Equal) => format!(" = {}", pair[1].model),
            Some(_) => format!(" > {}", pair[1].model),
            None => format!(" ≈ {}", pair[1].model),
        };
        self.marks.first().map(|mark| mark.model.clone()).into_iter().chain(self.marks.windows(2).map(step)).collect()
    }
}

/// By `rank`, or else by `score`, or else in the order of the rows.
fn read_marks(path: &Path) -> dohyo_files::Result<Vec<Mark>> {
    let (mut seen, mut kind) = (std::collections::BTreeSet::new(), None);
    rows::read_some(path, Columns::new(&["model"], &["rank", "score"]), |row| {
        let model = row.narrow("model")?;
        let own = ["rank", "score"].into_iter().find(|column| row.optional(column).is_some());
        let value = match *kind.get_or_insert(own) {
            Some(column) => row.number(column)? * if column == "rank" { -1.0 } else { 1.0 },
            None if own.is_none() => -(row.line as f64),
            None => return Err("this row has a rank or score, and the first has none".into()),
        };
        if seen.insert(model.to_lowercase()) {
            Ok(Mark { model, low: value, high: value })
        } else {
            Err(format!("{model:?} comes twice"))
        }
    })
}

impl Arena {
    async fn marks_of_run(&self, id: &str) -> Result<Vec<Mark>> {
        let selection = self.select(Some(id)).await?;
        Ok(match &selection.plan.game {
            Game::Debate(settings) => {
                let ratings = self.debate_report(&selection, settings).await?.ratings().filter(|table| table.connected);
                let ratings = ratings.into_iter().flat_map(|table| table.ratings);
                ratings.map(|it| Mark { model: it.player, low: it.low, high: it.high }).collect()
            }
            Game::Twenty(settings) => {
                let models = self.guessing_report(&selection, settings).await?.models.into_iter();
                models.map(|(model, it)| Mark { model, low: it.won.low, high: it.won.high }).collect()
            }
            _ => {
                return Err(Error::Usage(format!(
                    "{id} is not a run of debates or of twenty questions, so it is no yardstick"
                )));
            }
        })
    }

    /// `source` is a table in `folder`, or a run's id. A mark goes by a model's name, or its name without the provider.
    pub async fn yardstick(&self, source: &str, folder: &Path, plan: &RunPlan) -> Result<Yardstick> {
        if !matches!(plan.game, Game::Duel(_)) {
            return Err(Error::Usage(
                "a yardstick is for duels, and this run is not of duels; name one, as in `dohyo report RUN`".into(),
            ));
        }
        let path = folder.join(source);
        let all = if source.starts_with("run-") && !path.exists() {
            self.marks_of_run(source).await?
        } else {
            read_marks(&path)?
        };
        let mut marks: Vec<Mark> = Vec::new();
        for who in &plan.contestants {
            let tails = [&who.name, &who.identity]
                .into_iter()
                .flat_map(|name| name.match_indices('/').map(|(at, _)| &name[at + 1..]));
            let mut names = [who.name.as_str(), &who.identity].into_iter().chain(tails);
            let found = names.find_map(|name| all.iter().find(|mark| mark.model.eq_ignore_ascii_case(name)));
            if let Some(mark) = found.filter(|_| !marks.iter().any(|mark| mark.model == who.name)) {
                marks.push(Mark { model: who.name.clone(), ..mark.clone() });
            }
        }
        if marks.len() < 2 {
            let names: Vec<&str> = plan.contestants.iter().map(|who| who.name.as_str()).collect();
            return Err(Error::Usage(format!(
                "the yardstick {source} must rank at least two of these models: {}",
                names.join(", ")
            )));
        }
        marks.sort_by(|one, other| (other.low + other.high).total_cmp(&(one.low + one.high)));
        Ok(Yardstick {
            source: Path::new(source).file_name().unwrap_or_default().to_string_lossy().into_owned(),
            marks,
        })
    }
}
