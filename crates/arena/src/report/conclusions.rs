//! "What this shows" and "what it does not": the end of every report, derived by rule.

use std::collections::BTreeSet;

use dohyo_document::{Block, Document, show_rate};
use dohyo_game::Lang;
use dohyo_stats::Rate;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::{Phrases, models::Contestant, run::RunSummary};

/// With fewer matches, an interval near a half is wider than 33 points.
const FEW_MATCHES: u64 = 30;

/// A phrase and its variables. In JSON it is the English sentence.
#[derive(Clone, Debug)]
struct Sentence(String, Value);

impl Serialize for Sentence {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&Phrases(Lang::En).fill(&self.0, self.1.clone()))
    }
}

#[derive(Clone, Debug, Default, Serialize)]
pub struct Conclusions {
    shows: Vec<Sentence>,
    does_not_show: Vec<Sentence>,
}

impl Conclusions {
    pub(crate) fn shows(&mut self, id: &str, values: Value) {
        self.shows.push(Sentence(format!("shows-{id}"), values));
    }

    pub(crate) fn leaves_open(&mut self, id: &str, values: Value) {
        self.does_not_show.push(Sentence(format!("open-{id}"), values));
    }

    /// Says `{id}-above` or `{id}-below` if the whole interval lies on that side of a half, and else leaves it open.
    pub(crate) fn against_a_half(&mut self, id: &str, rate: &Rate) {
        let values = json!({"rate": show_rate(rate)});
        match () {
            _ if rate.n == 0 => {}
            _ if rate.low > 0.5 => self.shows(&format!("{id}-above"), values),
            _ if rate.high < 0.5 => self.shows(&format!("{id}-below"), values),
            _ => self.leaves_open(id, values),
        }
    }

    /// Names each pair of neighbours in a ranking whose intervals do not overlap.
    pub(crate) fn order(&mut self, ranked: &[(&str, f64, f64)]) {
        let before = self.shows.len();
        for (at, (stronger, low, _)) in ranked.iter().enumerate() {
            let weaker: Vec<&str> = ranked[at + 1..].iter().filter(|(.., high)| high < low).map(|it| it.0).collect();
            if !weaker.is_empty() {
                self.shows("ahead", json!({"model": stronger, "others": weaker.join(", ")}));
            }
        }
        if ranked.windows(2).any(|pair| pair[1].2 >= pair[0].1) {
            self.leaves_open(if self.shows.len() == before { "order" } else { "rest-of-order" }, Value::Null);
        }
    }

    /// What holds for any game: the sample, the failures and the players' knowledge.
    pub(crate) fn of_the_run<'a>(
        mut self,
        summary: &RunSummary,
        players: impl Iterator<Item = &'a Contestant>,
    ) -> Conclusions {
        let (matches, players): (_, Vec<&Contestant>) =
            (summary.listing.matches, players.filter(|who| !who.is_person()).collect());
        if matches.complete < FEW_MATCHES {
            let width = format!("{:.0}", Rate::expected_width(matches.complete) * 100.0);
            self.leaves_open("few-matches", json!({"count": matches.complete, "width": width}));
        }
        if matches.complete < matches.planned {
            self.leaves_open("unplayed", json!({"count": matches.planned - matches.complete}));
        }
        if summary.verdicts.unreadable > 0 {
            self.leaves_open("unreadable", json!({"count": summary.verdicts.unreadable}));
        }
        let names = |wanted: fn(&Contestant) -> bool| {
            players.iter().filter(|who| wanted(who)).map(|who| who.name.as_str()).collect::<BTreeSet<_>>()
        };
        let (all, unknown) = (names(|_| true), Vec::from_iter(names(|who| who.knowledge_cutoff.is_none())));
        let cutoffs =
            Vec::from_iter(players.iter().filter_map(|who| who.knowledge_cutoff.as_deref()).collect::<BTreeSet<_>>());
        if all.len() > 1 && !unknown.is_empty() {
            self.leaves_open("unknown-cutoffs", json!({"models": unknown.join(", ")}));
        }
        if cutoffs.len() > 1 {
            self.leaves_open("unequal-cutoffs", json!({"cutoffs": cutoffs.join(", ")}));
        }
        for (model, served) in summary.provenance.served_models.iter().filter(|(_, served)| served.len() > 1) {
            self.leaves_open(
                "served-changed",
                json!({"model": model, "served": Vec::from_iter(served.iter().cloned()).join(", ")}),
            );
        }
        if !names(|who| who.name.starts_with("local/")).is_empty() {
            self.leaves_open("embedded", Value::Null);
        }
        self.leaves_open("beyond", Value::Null);
        self
    }

    pub(crate) fn render(&self, phrases: Phrases) -> Document {
        let told =
            |sentences: &[Sentence]| sentences.iter().map(|it| phrases.fill(&it.0, it.1.clone())).collect::<Vec<_>>();
        let shows = if self.shows.is_empty() { vec![phrases.say("shows-nothing")] } else { told(&self.shows) };
        let [first, second] = ["report-shows", "report-does-not-show"].map(|id| Block::Heading(phrases.say(id)));
        Document(vec![first, Block::List(shows), second, Block::List(told(&self.does_not_show))])
    }
}
