//! Imports matches that were played by hand.

use dohyo_document::{Block, Document};
use dohyo_league::{
    Casting, Kind, MatchRecord, Outcome, Part, Played, Season, Structure, Turn, is_id,
    pasted::{self, Passage, Pasted},
    role,
};
use serde::Serialize;
use serde_json::json;

use crate::{
    Error, Phrases, Result,
    games::league::{League, choose, pages::outcome, repo::snapshot::Snapshot, today},
};

/// The owner's values, which override those in the text.
#[derive(Clone, Debug, Default)]
pub struct ImportRequest {
    /// The file's name, for messages.
    pub name: String,
    pub text: String,
    /// A name in the text, and its seat.
    pub speakers: Vec<(String, String)>,
    pub id: Option<String>,
    pub date: Option<String>,
    pub rules_version: Option<String>,
    pub motion: Option<String>,
    pub structure: Option<Structure>,
    pub pro: Option<String>,
    pub winner: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Preview {
    pub id: String,
    pub date: String,
    pub rules_version: String,
    pub kind: Kind,
    pub motion: String,
    pub pro: String,
    /// `None` if it is imported as unfinished.
    pub outcome: Option<Outcome>,
    pub passages: Vec<Passage>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    record: MatchRecord,
}

impl Snapshot {
    fn preview(
        &self,
        pasted: Pasted,
        request: &ImportRequest,
        taken: &[String],
    ) -> std::result::Result<Preview, String> {
        let (text, mut warnings) = (|error: Error| error.to_string(), Vec::new());
        let speech = |it: &Passage| {
            Some(Turn { speaker: it.seat.clone(), part: Part::Speech(it.phase.clone()?), text: it.text.clone() })
        };
        let turns: Vec<Turn> = pasted.passages.iter().filter_map(speech).collect();
        let mut players: Vec<String> = Vec::new();
        turns.iter().for_each(|turn| players.extend((!players.contains(&turn.speaker)).then(|| turn.speaker.clone())));
        let players: [String; 2] = players.try_into().map_err(|found: Vec<String>| {
            let (count, first) = (found.len(), &self.season.charter.players[0].id);
            format!("{count} players were found where two are needed. Begin each speech with a name and a colon, and say whose it is with --speaker NAME={first}")
        })?;
        let mut found = |what: &str, flag: &str, given: &Option<String>, read: Option<String>, usual: String| {
            given.clone().or(read).unwrap_or_else(|| {
                warnings.push(format!("the text gives no {what}, so it is {usual}; --{flag} sets it"));
                usual
            })
        };
        let date = found("date", "date", &request.date, pasted.date, today());
        jiff::civil::Date::strptime("%Y-%m-%d", &date)
            .map_err(|_| format!("{date:?} is not a date like 2026-07-21"))?;
        let next = Season::next_label(&self.season.charter.settings.prefix, &date, taken.iter().map(String::as_str));
        let label = found("id", "id", &request.id, pasted.label, next);
        let rules_version =
            found("version of the rules", "rules-version", &request.rules_version, pasted.rules_version, "?".into());
        let motion = found("motion", "motion", &request.motion, pasted.motion, "?".into());
        if !is_id(&label) || label.len() > 48 || taken.iter().any(|it| it.eq_ignore_ascii_case(&label)) {
            return Err(format!(
                "the league has a match {label:?} already, or that cannot be an id; give another with --id"
            ));
        }
        let against = players
            .iter()
            .find(|it| *it != role::OWNER)
            .filter(|_| players.iter().any(|it| it == role::OWNER))
            .cloned();
        let motion = self.motion_named(&motion, request.structure).map_err(text)?;
        let mut terms = self.season.terms(Casting { motion, against, with_memory: true });
        terms.pro = request.pro.as_ref().map_or(Ok(players[0].clone()), |it| self.contender(it)).map_err(text)?;
        if !players.contains(&terms.pro) {
            return Err(format!("{} did not play; {} did", terms.pro, players.join(" and ")));
        }
        (terms.players, terms.imported) = (players.clone(), turns);
        let (began_at, kind) =
            (format!("{date}T00:00:00.000Z"), if terms.is_player(role::OWNER) { Kind::Live } else { Kind::Test });
        let mut record = MatchRecord {
            label,
            date,
            rules_version,
            kind,
            began_at,
            pasted: Some(pasted.text),
            ..self.record_of(terms).map_err(text)?
        };
        let has_ended_properly = Played::of(record.clone())?.proceedings.missing_speeches(&record.terms).is_empty();
        record.declared = match (&request.winner, pasted.winner.filter(|it| players.contains(it))) {
            (Some(declared), _) => Some(self.outcome_named(declared, &players).map_err(text)?),
            (None, Some(winner)) if has_ended_properly => Some(Outcome::Winner(winner)),
            (None, named) => {
                let cause = if named.is_some() {
                    "its verdict came before the end conditions were met"
                } else {
                    "the text names no winner"
                };
                warnings.push(format!("it comes in as unfinished, since {cause}; --winner declares a result"));
                None
            }
        };
        record.ended_at = record.declared.as_ref().map(|_| record.began_at.clone());
        Ok(Preview {
            id: record.label.clone(),
            date: record.date.clone(),
            rules_version: record.rules_version.clone(),
            kind,
            motion: record.terms.motion.text.clone(),
            pro: record.terms.pro.clone(),
            outcome: record.declared.clone(),
            passages: pasted.passages,
            warnings,
            record,
        })
    }

    fn previews(&self, request: &ImportRequest) -> Result<Vec<Preview>> {
        let charter = &self.season.charter;
        let seated = |(name, seat): &(String, String)| {
            Ok((
                name.clone(),
                self.contender(seat).or_else(|_| choose("role", seat, charter.seats()).map(str::to_owned))?,
            ))
        };
        let found =
            pasted::read(&request.text, charter, &request.speakers.iter().map(seated).collect::<Result<Vec<_>>>()?);
        if found.len() > 1 && [&request.id, &request.motion, &request.winner].iter().any(|given| given.is_some()) {
            return Err(Error::Usage(format!(
                "{} has {} matches, and --id, --motion and --winner are for one",
                request.name,
                found.len()
            )));
        }
        let (mut taken, mut previews): (Vec<String>, _) =
            (self.season.matches.iter().map(|it| it.record.label.clone()).collect(), Vec::new());
        for pasted in found {
            let place = format!("{}:{}", request.name, pasted.passages.first().map_or(1, |it| it.line));
            let preview =
                self.preview(pasted, request, &taken).map_err(|cause| Error::Usage(format!("{place}: {cause}")))?;
            taken.push(preview.id.clone());
            previews.push(preview);
        }
        Ok(previews)
    }
}

impl League {
    pub async fn preview_import(&self, request: &ImportRequest) -> Result<Vec<Preview>> {
        self.catch_up().await?;
        self.snapshot().await?.previews(request)
    }

    /// If any match is invalid, none is imported.
    pub async fn import(&self, request: &ImportRequest) -> Result<Vec<Preview>> {
        self.change(|snapshot, changes| {
            let previews = snapshot.previews(request)?;
            changes.message =
                format!("Import {}", previews.iter().map(|it| it.id.as_str()).collect::<Vec<_>>().join(", "));
            previews.iter().try_for_each(|preview| changes.write_record(&preview.record)).map(|()| previews)
        })
        .await
    }
}

impl Preview {
    pub fn render(&self, phrases: Phrases) -> Document {
        let terms = &self.record.terms;
        let row = |it: &Passage| {
            let phase = terms.phases.iter().find(|phase| Some(&phase.id) == it.phase.as_ref());
            let phase = phase
                .map_or("–".into(), |phase| format!("{}{}", phase.name, if it.phase_is_assumed { " ?" } else { "" }));
            vec![
                it.line.to_string(),
                it.speaker.clone(),
                terms.name(&it.seat).into(),
                phase,
                dohyo_document::shortened(&it.text, 30),
            ]
        };
        let mut document = Document(vec![Block::Heading(format!("{}: {}", self.id, self.motion))]);
        let result = outcome::outcome(self.outcome.as_ref(), terms, phrases);
        let facts =
            json!({"date": self.date, "version": self.rules_version, "pro": terms.name(&self.pro), "result": result});
        document.add(Block::Paragraph(phrases.fill("league-import-facts", facts)));
        document.table(
            phrases.columns("league", &["line", "speaker", "role", "phase", "text"]),
            self.passages.iter().map(row),
        );
        if self.passages.iter().any(|it| it.phase_is_assumed) {
            document.add(Block::Note(phrases.say("league-import-assumed")));
        }
        document.add(Block::List(
            self.warnings.iter().map(|it| phrases.fill("run-warning", json!({"warning": it}))).collect(),
        ));
        document
    }
}
