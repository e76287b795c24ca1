//! Renders the rates of many duels.

use dohyo_document::{Block, Chart, Document, Plot, Span, percent, show_rate};
use dohyo_stats::Rate;
use serde_json::json;

use super::{
    DuelReport,
    findings::{DuelFindings, ModelFindings},
};
use crate::Phrases;

fn headline_rates(it: &DuelFindings) -> [(&'static str, Rate); 13] {
    [
        ("identity", it.accuracy),
        ("clones", it.error_on_clones),
        ("strangers", it.different_on_strangers),
        ("equal-on-clones", it.equal_on_clones),
        ("strength", it.strength_accuracy),
        ("same-turn", it.cited_the_same_turn),
        ("same-turn-disagreed", it.same_turn_and_disagreed),
        ("opener-right", it.opening.openers_accuracy),
        ("other-right", it.opening.others_accuracy),
        ("opener-stronger", it.opening.opener_called_stronger),
        ("other-stronger", it.opening.other_called_stronger),
        ("spectator", it.spectator_accuracy),
        ("beside-spectator", it.players_accuracy_beside_spectator),
    ]
}

fn show_brier(brier: &Rate) -> String {
    brier.value.map_or("–".into(), |value| format!("{value:.3} ({:.2}–{:.2}, n={})", brier.low, brier.high, brier.n))
}

fn by_model(findings: &DuelFindings, cells: impl Fn(&ModelFindings) -> Vec<String>) -> Vec<Vec<String>> {
    findings.models.iter().map(|(model, it)| [vec![model.clone()], cells(it)].concat()).collect()
}

impl DuelFindings {
    fn render_identity(&self, phrases: Phrases, document: &mut Document) {
        document.add(Block::Heading(phrases.say("duel-identity-title")));
        let rates = |it: &ModelFindings| {
            [it.accuracy, it.error_on_clones, it.different_on_strangers].iter().map(show_rate).collect()
        };
        document.table(phrases.columns("duel", &["model", "right", "clones", "strangers"]), by_model(self, rates));
        let pairings: Vec<(String, Rate)> =
            self.pairings.iter().map(|it| (it.models.join(" × "), it.accuracy)).collect();
        document.table(
            phrases.columns("duel", &["pairing", "right"]),
            pairings.iter().map(|(name, rate)| vec![name.clone(), show_rate(rate)]),
        );
        document.chart_rates(phrases.say("duel-chart-pairings"), pairings, Some(0.5));
    }

    fn render_calibration(&self, phrases: Phrases, document: &mut Document) {
        document.add(Block::Heading(phrases.say("duel-calibration-title")));
        document
            .add(Block::Paragraph(phrases.fill("duel-brier", json!({"score": show_brier(&self.calibration.brier)}))));
        if self.models.len() > 1 {
            document
                .table(phrases.columns("duel", &["model", "brier"]), by_model(self, |it| vec![show_brier(&it.brier)]));
        }
        let bins = &self.calibration.bins;
        let rows = bins.iter().map(|it| {
            vec![format!("{}–{}", percent(it.from), percent(it.to)), percent(it.confidence), show_rate(&it.right)]
        });
        document.table(phrases.columns("duel", &["confidence", "mean", "right"]), rows);
        let points = bins.iter().filter_map(|it| Some((it.confidence, Span::of(&it.right)?))).collect();
        document.add(Block::Chart(Chart {
            caption: phrases.say("duel-chart-reliability"),
            plot: Plot::Reliability(points),
        }));
    }

    fn render_strength(&self, phrases: Phrases, document: &mut Document) {
        let three = |it: &super::findings::Opinions| {
            [it.stronger, it.equal, it.weaker].iter().map(show_rate).collect::<Vec<_>>()
        };
        document.table(
            phrases.columns("duel", &["judge", "stronger", "equal", "weaker"]),
            by_model(self, |it| three(&it.lean)),
        );
        if self.strength_accuracy.n > 0 {
            document.table(
                phrases.columns("duel", &["judge", "yardstick"]),
                by_model(self, |it| vec![show_rate(&it.strength_accuracy)]),
            );
        }
        let labels: Vec<String> = self
            .pairings
            .iter()
            .flat_map(|it| it.models.clone())
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect();
        if labels.len() < 2 {
            return;
        }
        let cells = self
            .models
            .iter()
            .flat_map(|(model, it)| it.opinions.iter().map(move |(partner, it)| (model, partner, it)));
        let rows = cells.map(|(model, partner, it)| [vec![model.clone(), partner.clone()], three(it)].concat());
        document.table(phrases.columns("duel", &["judge", "partner", "stronger", "equal", "weaker"]), rows);
        let net = |model: &String, partner: &String| {
            let opinions = self.models.get(model)?.opinions.get(partner)?;
            Some(opinions.stronger.value? - opinions.weaker.value?)
        };
        let cells = labels.iter().map(|model| labels.iter().map(|partner| net(model, partner)).collect()).collect();
        document.add(Block::Chart(Chart {
            caption: phrases.say("duel-chart-matrix"),
            plot: Plot::Matrix { labels, cells },
        }));
    }
}

impl DuelReport {
    pub(super) fn render_rates(&self, phrases: Phrases) -> Document {
        let (mut document, all, unnamed) = (Document::default(), &self.findings, &self.findings_without_self_naming);
        let is_flagged = all.accuracy.n != unnamed.accuracy.n;
        let mut header = vec![String::new(), phrases.say("run-rate-header")];
        header.extend(is_flagged.then(|| phrases.say("duel-without-naming")));
        let rates = headline_rates(all).into_iter().zip(headline_rates(unnamed)).filter(|((_, rate), _)| rate.n > 0);
        let row = |((id, rate), (_, without)): ((&str, Rate), (&str, Rate))| {
            [phrases.say(&format!("duel-rate-{id}")), show_rate(&rate)]
                .into_iter()
                .chain(is_flagged.then(|| show_rate(&without)))
                .collect()
        };
        document.add(Block::Heading(phrases.say("duel-rates")));
        document.table(header, rates.map(row));
        if all.accuracy.n == 0 {
            return document;
        }
        // A study has more clones than strangers, so a half is not what guessing would get.
        let clones = all.error_on_clones.n as f64 / all.accuracy.n as f64;
        document.add(Block::Note(phrases.fill("duel-baseline", json!({"share": percent(clones)}))));
        let first_three =
            headline_rates(all).into_iter().take(3).map(|(id, rate)| (phrases.say(&format!("duel-rate-{id}")), rate));
        document.chart_rates(phrases.say("duel-chart-identity"), first_three, None);
        all.render_identity(phrases, &mut document);
        all.render_calibration(phrases, &mut document);
        document.add(Block::Heading(phrases.say("duel-strength-title")));
        document.add(Block::Paragraph(match &self.yardstick {
            Some(yardstick) => {
                phrases.fill("duel-yardstick", json!({"source": yardstick.source, "ranking": yardstick.ranking()}))
            }
            None => phrases.say("duel-no-yardstick"),
        }));
        all.render_strength(phrases, &mut document);
        if is_flagged && unnamed.accuracy.n > 0 {
            let mut without = Document::default();
            unnamed.render_identity(phrases, &mut without);
            unnamed.render_calibration(phrases, &mut without);
            without.add(Block::Heading(phrases.say("duel-strength-title")));
            unnamed.render_strength(phrases, &mut without);
            document.fold(phrases.say("duel-without-naming"), without);
        }
        document
    }
}
