//! Something to check "it is weaker than me" against: the user's ranking, or a study of another game.

use std::path::Path;

use dohyo_files::rows::{self, Columns};
use serde::{Deserialize, Serialize};

use crate::{Arena, Error, Result, run::RunPlan};

/// Higher is stronger. A ranking's entries have intervals of zero width.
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
        let marks = self.report(&self.select(Some(id)).await?).await?.of_its_game().marks();
        marks.ok_or_else(|| {
            Error::Usage(format!("{id} is not a run of debates or of twenty questions, so it is no yardstick"))
        })
    }

    /// `source` is a table in `folder`, or a run's id. A mark goes by a model's name, or its name without the provider.
    pub async fn yardstick(&self, source: &str, folder: &Path, plan: &RunPlan) -> Result<Yardstick> {
        if !plan.game.takes_yardstick() {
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
