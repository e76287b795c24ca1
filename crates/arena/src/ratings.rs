//! Bradley-Terry ratings of named players, from a run's debates or from the user's table of results.

use std::path::Path;

use dohyo_document::{Block, Chart, Document, Plot, Span};
use dohyo_files::rows::{self, Columns, Row};
use dohyo_stats::{Meeting, Ratings};
use serde::Serialize;
use serde_json::json;

use crate::{Error, Phrases, Result};

/// The fit's time grows with the cube of this.
const MOST_PLAYERS: usize = 1000;

#[derive(Clone, Debug, Serialize)]
pub struct Rated {
    pub player: String,
    /// In natural logs.
    pub strength: f64,
    pub low: f64,
    pub high: f64,
    /// Games against others.
    pub n: f64,
    pub wins: f64,
    /// From 1. Only players of one group can be compared.
    pub group: usize,
    pub used_prior: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct RatingTable {
    /// By group, the strongest first.
    pub ratings: Vec<Rated>,
    /// The player at 0. Without one, each group's mean is.
    pub anchor: Option<String>,
    pub connected: bool,
}

/// Two players, and the wins of each.
pub(crate) type Score = ([String; 2], [f64; 2]);

/// Names that differ only in case or a final stop are more likely one player mistyped than two.
fn spelling(name: &str) -> String {
    name.trim_end_matches(['.', ',', '。', '、']).to_lowercase()
}

fn count(row: &Row, column: &str) -> std::result::Result<f64, String> {
    let has_thousands = row.narrow(column)?.split_once('.').is_some_and(|(_, part)| part.len() == 3);
    let number = Some(row.number(column)?).filter(|it| (0.0..=1e9).contains(it) && !has_thousands);
    number.ok_or_else(|| {
        format!(
            "`{column}` is {:?}; write a count from 0 up, with no thousands mark",
            row.optional(column).unwrap_or_default()
        )
    })
}

impl RatingTable {
    pub(crate) fn of(scores: &[Score], anchor: Option<&str>) -> RatingTable {
        let names: Vec<&String> = scores
            .iter()
            .flat_map(|(players, _)| players)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect();
        let index = |name: &str| names.binary_search_by(|it| it.as_str().cmp(name)).ok();
        let meetings: Vec<Meeting> = scores
            .iter()
            .map(|(players, wins)| Meeting {
                players: players.each_ref().map(|it| index(it).unwrap_or(0)),
                wins: *wins,
            })
            .collect();
        let Ratings(fitted) = Ratings::fit(names.len(), &meetings, anchor.and_then(index));
        let rated = |(player, it): (&&String, dohyo_stats::Rating)| {
            let dohyo_stats::Rating { strength, low, high, group, used_prior } = it;
            Rated { player: (*player).clone(), strength, low, high, n: 0.0, wins: 0.0, group: group + 1, used_prior }
        };
        let mut ratings: Vec<Rated> = names.iter().zip(fitted).map(rated).collect();
        for Meeting { players, wins } in meetings.into_iter().filter(|it| it.players[0] != it.players[1]) {
            for (player, won) in players.into_iter().zip(wins) {
                (ratings[player].n, ratings[player].wins) =
                    (ratings[player].n + wins[0] + wins[1], ratings[player].wins + won);
            }
        }
        ratings.sort_by(|one, other| one.group.cmp(&other.group).then(other.strength.total_cmp(&one.strength)));
        RatingTable { connected: ratings.iter().all(|it| it.group == 1), ratings, anchor: anchor.map(str::to_owned) }
    }

    pub fn read(path: &Path, anchor: Option<&str>) -> Result<RatingTable> {
        let mut spellings = std::collections::HashMap::new();
        let scores =
            rows::read_some(path, Columns::new(&["player_a", "player_b", "wins_a", "wins_b"], &["ties"]), |row| {
                let ties = row.optional("ties").map_or(Ok(0.0), |_| count(row, "ties"))?;
                let players = [row.narrow("player_a")?, row.narrow("player_b")?];
                for name in &players {
                    let (first, line) = spellings.entry(spelling(name)).or_insert_with(|| (name.clone(), row.line));
                    if first != name {
                        return Err(format!(
                            "{name:?} is {first:?} on line {line}; spell one player one way, and two differently"
                        ));
                    }
                }
                if spellings.len() > MOST_PLAYERS {
                    return Err(format!("there may be {MOST_PLAYERS} players at most"));
                }
                Ok((players, [count(row, "wins_a")? + ties / 2.0, count(row, "wins_b")? + ties / 2.0]))
            })?;
        let unknown = |name: &str| Error::Usage(format!("{} has no player {name:?}", path.display()));
        let anchor = anchor.map(|name| spellings.get(&spelling(name)).ok_or_else(|| unknown(name))).transpose()?;
        Ok(RatingTable::of(&scores, anchor.map(|(name, _)| name.as_str())))
    }

    pub fn warnings(&self, phrases: Phrases) -> Vec<String> {
        let causes =
            [(!self.connected, "rating-not-connected"), (self.ratings.iter().any(|it| it.used_prior), "rating-prior")];
        causes.into_iter().filter(|(applies, _)| *applies).map(|(_, id)| phrases.say(id)).collect()
    }

    pub fn render(&self, phrases: Phrases) -> Document {
        let mut document = Document(vec![Block::Heading(phrases.say("rating-title"))]);
        let name =
            |it: &Rated| if self.connected { it.player.clone() } else { phrases.fill("rating-in-group", json!(it)) };
        let row = |it: &Rated| {
            vec![
                name(it),
                format!("{:+.4}", it.strength),
                format!("{:+.2} – {:+.2}", it.low, it.high),
                format!("{} / {}", it.wins, it.n),
            ]
        };
        document.table(
            phrases.columns("rating", &["player", "strength", "interval", "wins"]),
            self.ratings.iter().map(row),
        );
        let spans = self.ratings.iter().map(|it| (name(it), Span { value: it.strength, low: it.low, high: it.high }));
        document
            .add(Block::Chart(Chart { caption: phrases.say("rating-chart"), plot: Plot::Strengths(spans.collect()) }));
        let origin = self.anchor.clone().unwrap_or_else(|| phrases.say("rating-the-mean"));
        document.add(Block::Note(phrases.fill("rating-scale", json!({"origin": origin}))));
        document.0.extend(self.warnings(phrases).into_iter().map(Block::Note));
        document
    }
}
