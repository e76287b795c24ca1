//! Each structured step's schema, and the reading of its reply. A bad item is dropped and the rest stands.

use dohyo_game::reply::{Fields, find_object, object_schema};
use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

use crate::{
    Assessment, Breach, BreachKind, Call, CheckReport, Comparison, Confirmation, Draft, Dropped, Edit, Fact, Finding,
    Observation, Part, Proceedings, Restatement, Sign, Terms, Turn, Verdict, is_id, proceedings::Task, role, step,
};

const NOTICES: [&str; 3] = ["none", "keep_to_the_phase", "keep_it_civil"];
const EXPLAINED: [&str; 3] = ["correct", "partly", "wrong"];
const CHECK_RESULTS: [&str; 3] = ["held", "failed", "no_occasion"];
const ACTIONS: [&str; 5] = ["append", "replace", "add_skill", "add_role", "retire_role"];
const SCORES: [&str; 3] = ["argument", "rebuttal", "clarity"];

/// How a draft cites the match that it was made in, whose id the rules do not know.
pub(crate) const THIS_MATCH: &str = "this_match";
const MOST_FINDINGS: u32 = 3;
const MOST_FACTS: u32 = 8;
const MOST_PROPOSALS: u32 = 2;
const MOST_LESSONS: u32 = 3;

fn text() -> Value {
    json!({"type": "string"})
}

fn one_of<T: Into<Value>>(options: impl IntoIterator<Item = T>) -> Value {
    let options: Vec<Value> = options.into_iter().map(Into::into).collect();
    json!({"type": if options.first().is_some_and(Value::is_number) { "integer" } else { "string" }, "enum": options})
}

fn list(items: Value, most: u32) -> Value {
    json!({"type": "array", "items": items, "maxItems": most})
}

fn pick<'a>(fields: &Fields, key: &str, options: impl IntoIterator<Item = &'a str>) -> Result<&'a str, String> {
    fields.choice(key, &options.into_iter().map(|it| (it, it)).collect::<Vec<_>>())
}

fn note(fields: &Fields, key: &str) -> String {
    fields.text(key).unwrap_or_default().trim().to_owned()
}

fn filled(fields: &Fields, key: &str) -> Result<String, String> {
    Some(note(fields, key)).filter(|text| !text.is_empty()).ok_or_else(|| format!("`{key}` is empty"))
}

/// `Version 2.` and `v2` name the version `2`, and `12` does not.
fn names_version(said: &str, version: &str) -> bool {
    let numbers = |text: &str| -> Vec<String> {
        let narrow: String = text.nfkc().collect();
        let parts = narrow.split(|it: char| !it.is_ascii_digit() && it != '.').map(|it| it.trim_matches('.'));
        parts.filter(|it| !it.is_empty()).map(str::to_owned).collect()
    };
    numbers(said) == numbers(version) && (!numbers(version).is_empty() || said.contains(version))
}

impl Proceedings {
    /// `None` for a step that is free text.
    pub(crate) fn schema(&self, terms: &Terms, step: &str) -> Option<Value> {
        let players = || terms.players.iter().map(String::as_str);
        let turns = |in_match: bool| {
            let is_wanted = |at: &usize| matches!(self.turns[*at].part, Part::Speech(_)) == in_match;
            one_of((0..self.turns.len()).filter(is_wanted))
        };
        let observations = |signs: &[(&str, Sign)], in_match| {
            let item = object_schema([
                ("turn", turns(in_match)),
                ("player", one_of(players())),
                ("skill", one_of(terms.skills.iter().map(|skill| skill.id.as_str()))),
                ("note", text()),
                ("kind", one_of(signs.iter().map(|(name, _)| *name))),
            ]);
            (!terms.skills.is_empty()).then(|| ("observations", list(item, terms.limits.observations)))
        };
        Some(match step {
            step::RESTATEMENT => object_schema(["rules_version", "duties", "lessons"].map(|key| (key, text()))),
            step::CALL => object_schema([
                ("end_match", json!({"type": "boolean"})),
                ("notice", one_of(NOTICES)),
                ("note", text()),
            ]),
            step::VERDICT => object_schema([("reason", text()), ("winner", one_of(players().chain(["tie"])))]),
            step::EVALUATION => {
                let scores = SCORES.map(|key| (key, json!({"type": "integer", "minimum": 1, "maximum": 5})));
                let assessment = object_schema([("assessment", text())].into_iter().chain(scores));
                let assessments = ("players", object_schema(players().map(|id| (id, assessment.clone()))));
                object_schema([assessments].into_iter().chain(observations(&Sign::IN_MATCH, true)))
            }
            step::REVIEW => object_schema(observations(&Sign::AFTERWARDS, false)),
            step::FACTS => {
                let fact = object_schema([("turn", one_of(0..self.turns.len())), ("fact", text())]);
                object_schema([("facts", list(fact, MOST_FACTS))])
            }
            step::COMPARISON => comparison_schema(terms),
            step::LESSONS => object_schema([("lessons", list(text(), MOST_LESSONS))]),
            _ => return None,
        })
    }

    /// Changes nothing if the reply cannot be read.
    pub(crate) fn take(&mut self, terms: &Terms, task: &Task, reply: &str) -> Result<(), String> {
        let seat = task.seat.clone();
        let mut say = |part| self.turns.push(Turn { speaker: task.seat.clone(), part, text: reply.to_owned() });
        match task.step {
            step::SPEECH => say(Part::Speech(terms.phases[task.phase].id.clone())),
            step::RECEIPT => say(Part::Receipt),
            step::DIALOGUE => say(Part::Dialogue),
            step::REMARK => self.remarks.push((seat, reply.to_owned())),
            step::RESTATEMENT => self.take_restatement(terms, seat, &find_object(reply, "rules_version")?)?,
            step::CALL => {
                let fields = find_object(reply, "end_match")?;
                let call = Call {
                    after_turn: self.turns.len().saturating_sub(1),
                    end_match: fields.boolean("end_match")?,
                    was_refused: false,
                    notice: pick(&fields, "notice", NOTICES[1..].iter().copied()).ok(),
                    note: note(&fields, "note"),
                };
                self.hear_call(terms, call);
            }
            step::VERDICT => {
                let fields = find_object(reply, "winner")?;
                let winner = pick(&fields, "winner", terms.players.iter().map(String::as_str).chain(["tie"]))?;
                self.verdict =
                    Some(Verdict { winner: (winner != "tie").then(|| winner.into()), reason: note(&fields, "reason") });
            }
            step::EVALUATION => self.take_evaluation(terms, &find_object(reply, "players")?)?,
            step::REVIEW => self.take_observations(terms, &find_object(reply, "observations")?, &Sign::AFTERWARDS)?,
            step::FACTS => {
                let last = self.turns.len().saturating_sub(1) as u32;
                let fact = |_: &Proceedings, it: &Fields| {
                    Ok(Fact { turn: it.integer("turn", 0, last)? as usize, fact: filled(it, "fact")? })
                };
                self.facts = self.sift(role::RECORDER, find_object(reply, "facts")?.objects("facts")?, fact);
            }
            step::COMPARISON => self.take_comparison(terms, &find_object(reply, "roles")?)?,
            _ => {
                let lessons = find_object(reply, "lessons")?.texts("lessons")?;
                let kept = lessons.iter().map(|it| it.trim()).filter(|it| !it.is_empty()).take(MOST_LESSONS as usize);
                self.lessons.extend(kept.map(|lesson| (seat.clone(), lesson.to_owned())));
            }
        }
        Ok(())
    }

    /// Keeps the items that `read` accepts, and reports the others.
    fn sift<T>(
        &mut self,
        role: &str,
        items: Vec<Fields>,
        read: impl Fn(&Proceedings, &Fields) -> Result<T, String>,
    ) -> Vec<T> {
        let (mut kept, before) = (Vec::new(), self.dropped.len());
        for item in items {
            match read(self, &item) {
                Ok(value) => kept.push(value),
                Err(cause) => self.dropped.push(Dropped { role: role.to_owned(), item: item.to_string(), cause }),
            }
        }
        if let Some(first) = self.dropped.get(before) {
            self.fault(role, BreachKind::BadCitation, first.cause.clone());
        }
        kept
    }

    fn take_restatement(&mut self, terms: &Terms, seat: String, fields: &Fields) -> Result<(), String> {
        let rules_version = fields.prose("rules_version")?;
        let has_the_version = names_version(&rules_version, &terms.rules_version);
        let (duties, lessons) = (fields.prose("duties")?, fields.prose("lessons").unwrap_or_default());
        if !has_the_version {
            self.fault(&seat, BreachKind::WrongVersion, String::new());
        }
        self.restatements.push((seat, Restatement { rules_version, has_the_version, duties, lessons }));
        Ok(())
    }

    fn take_evaluation(&mut self, terms: &Terms, fields: &Fields) -> Result<(), String> {
        let assess = |player: &String| {
            let about = fields.object("players")?.object(player)?;
            let [argument, rebuttal, clarity] = SCORES.map(|key| about.integer(key, 1, 5));
            let (player, assessment) = (player.clone(), about.text("assessment")?);
            Ok(Assessment { player, assessment, argument: argument?, rebuttal: rebuttal?, clarity: clarity? })
        };
        let assessments = terms.players.iter().map(assess).collect::<Result<_, String>>()?;
        self.take_observations(terms, fields, &Sign::IN_MATCH)?;
        self.assessments = assessments;
        Ok(())
    }

    fn take_observations(&mut self, terms: &Terms, fields: &Fields, signs: &[(&str, Sign)]) -> Result<(), String> {
        let observations = self.sift(role::EVALUATOR, fields.objects("observations")?, |state, it| {
            let seen = Observation {
                player: pick(it, "player", terms.players.iter().map(String::as_str))?.into(),
                skill: pick(it, "skill", terms.skills.iter().map(|skill| skill.id.as_str()))?.into(),
                kind: it.choice("kind", signs)?,
                turn: it.integer("turn", 0, u32::MAX)? as usize,
                note: note(it, "note"),
            };
            state.check_observation(terms, &seen).map(|()| seen)
        });
        self.observations.extend(observations);
        Ok(())
    }

    fn take_comparison(&mut self, terms: &Terms, fields: &Fields) -> Result<(), String> {
        let (mut comparison, mut breaches) = (Comparison::default(), Vec::new());
        for seat in terms.observed_seats() {
            let about = fields.object("roles")?.object(seat)?;
            comparison.explained.push((seat.to_owned(), pick(&about, "restatement", EXPLAINED)?));
            let breach = |kind| Breach { role: seat.to_owned(), kind, is_certain: false, detail: note(&about, "note") };
            breaches.extend(about.choice("breach", &BreachKind::JUDGED)?.map(breach));
        }
        for watch in &terms.history.watches {
            let about = fields.object("checks")?.object(&watch.label)?;
            let result = pick(&about, "result", CHECK_RESULTS)?;
            comparison.checks.push(CheckReport {
                proposal: watch.proposal.clone(),
                result,
                note: note(&about, "note"),
            });
        }
        for candidate in &terms.history.candidates {
            let about = fields.object("mastery")?.object(&candidate.key())?;
            if about.boolean("confirmed")? {
                let (player, skill) = (candidate.player.clone(), candidate.skill.clone());
                comparison.mastered.push(Confirmation { player, skill, note: note(&about, "note") });
            }
        }
        let [recurred, new_problems, proposals] =
            ["recurred", "new_problems", "proposals"].map(|key| fields.objects(key));
        let (recurred, new_problems, mut proposals) = (recurred?, new_problems?, proposals?);
        let finding = |it: &Fields| -> Result<Finding, String> {
            let player = pick(it, "player", terms.players.iter().map(String::as_str))?.into();
            Ok(Finding { player, finding: filled(it, "finding")?, seen_in: None })
        };
        self.breaches.extend(breaches);
        comparison.recurred = self.sift(role::OPERATOR, recurred, |_, it| {
            let earlier: Vec<_> = terms.history.earlier.iter().map(|it| (it.label.as_str(), &it.id)).collect();
            Ok(Finding { seen_in: Some(it.choice("seen_in", &earlier)?.clone()), ..finding(it)? })
        });
        comparison.new_problems = self.sift(role::OPERATOR, new_problems, |_, it| finding(it));
        proposals.truncate(MOST_PROPOSALS as usize);
        comparison.proposals = self.sift(role::OPERATOR, proposals, |_, it| read_draft(terms, it));
        comparison.proposals.dedup_by(|later, earlier| later.edits == earlier.edits);
        self.comparison = Some(comparison);
        Ok(())
    }
}

fn comparison_schema(terms: &Terms) -> Value {
    let (history, player) = (&terms.history, ("player", one_of(terms.players.clone())));
    let labels = || history.earlier.iter().map(|it| it.label.as_str());
    let conduct =
        [("restatement", one_of(EXPLAINED)), ("note", text()), ("breach", one_of(BreachKind::JUDGED.map(|it| it.0)))];
    let mut fields =
        vec![("roles", object_schema(terms.observed_seats().map(|seat| (seat, object_schema(conduct.clone())))))];
    if !history.earlier.is_empty() {
        let improvement = object_schema([player.clone(), ("seen_in", one_of(labels())), ("finding", text())]);
        fields.push(("recurred", list(improvement, MOST_FINDINGS)));
    }
    fields.push(("new_problems", list(object_schema([player, ("finding", text())]), MOST_FINDINGS)));
    if !history.watches.is_empty() {
        let report = object_schema([("note", text()), ("result", one_of(CHECK_RESULTS))]);
        fields.push(("checks", object_schema(history.watches.iter().map(|it| (it.label.as_str(), report.clone())))));
    }
    if !history.candidates.is_empty() {
        let decision = object_schema([("note", text()), ("confirmed", json!({"type": "boolean"}))]);
        fields.push(("mastery", object_schema(history.candidates.iter().map(|it| (it.key(), decision.clone())))));
    }
    let has_commentators = terms.commentators().next().is_some();
    let proposal = object_schema([
        ("title", text()),
        ("reason", text()),
        ("evidence", list(one_of([THIS_MATCH].into_iter().chain(labels())), 1 + history.earlier.len() as u32)),
        ("action", one_of(ACTIONS.into_iter().filter(|it| has_commentators || *it != "retire_role"))),
        ("file", one_of(terms.amendable().into_iter().map(|(path, _)| path))),
        ("old_text", text()),
        ("new_text", text()),
        ("check", text()),
    ]);
    fields.push(("proposals", list(proposal, MOST_PROPOSALS)));
    object_schema(fields)
}

fn read_draft(terms: &Terms, fields: &Fields) -> Result<Draft, String> {
    let (title, files) = (filled(fields, "title")?.split_whitespace().collect::<Vec<_>>().join(" "), terms.amendable());
    let file =
        || fields.choice("file", &files.iter().map(|(path, text)| (path.as_str(), (path, *text))).collect::<Vec<_>>());
    let create = |folder: &str| {
        let id: String =
            dohyo_game::slug(&title).split('-').take(5).collect::<Vec<_>>().join("-").chars().take(40).collect();
        let text = format!("# {title}\n\n{}\n", filled(fields, "new_text")?);
        if is_id(&id) {
            Ok(Edit::Create { path: format!("{folder}/{id}.md"), text })
        } else {
            Err("`title` has no letters".to_owned())
        }
    };
    let edit = match pick(fields, "action", ACTIONS)? {
        "append" => Edit::Append { path: file()?.0.clone(), text: filled(fields, "new_text")? },
        "replace" => match (file()?, filled(fields, "old_text")?) {
            (_, old) if old == note(fields, "new_text") => return Err("`new_text` is the same as `old_text`".into()),
            ((path, text), old) if text.matches(&old).count() == 1 => {
                Edit::Replace { path: path.clone(), old, new: note(fields, "new_text") }
            }
            ((path, _), _) => return Err(format!("`old_text` is not in {path} exactly once")),
        },
        "add_skill" => create("skills")?,
        "add_role" => create("roles")?,
        _ => match file()?.0 {
            path if terms.commentators().any(|id| *path == format!("roles/{id}.md")) => {
                Edit::Delete { path: path.clone() }
            }
            path => return Err(format!("{path} is not a role that can be retired")),
        },
    };
    let cited = fields.texts("evidence").unwrap_or_default();
    let earlier = terms.history.earlier.iter().filter(|it| cited.contains(&it.label)).map(|it| it.id.clone());
    let mut evidence: Vec<String> = earlier.collect();
    evidence.extend((evidence.is_empty() || cited.iter().any(|it| it == THIS_MATCH)).then(|| THIS_MATCH.into()));
    Ok(Draft { reason: filled(fields, "reason")?, check: filled(fields, "check")?, title, evidence, edits: vec![edit] })
}
