use std::path::PathBuf;

use clap::Args;
use dohyo_arena::{
    Result,
    league::{ImportRequest, League, Preview},
};
use dohyo_document::{Block, Document};
use dohyo_files::text_file;
use dohyo_league::Structure;
use serde_json::json;

use super::one_of;
use crate::{
    context::Context,
    exit::Exit,
    terminal::{input, output},
};

/// The flags take the place of what the text says. At a terminal, it shows a preview and asks first.
#[derive(Debug, Args)]
pub struct Import {
    /// Text in which each speech begins with a name, as in "East: …"
    file: PathBuf,

    /// Whose a name in the text is, as in ハルA=east; give it again for others
    #[arg(long = "speaker", value_name = "NAME=ROLE", value_parser = speaker)]
    speakers: Vec<(String, String)>,

    #[arg(long)]
    id: Option<String>,

    #[arg(long, value_name = "YYYY-MM-DD")]
    date: Option<String>,

    #[arg(long, value_name = "VERSION")]
    rules_version: Option<String>,

    #[arg(long, value_name = "TEXT")]
    motion: Option<String>,

    #[arg(long, value_parser = one_of(Structure::NAMED.into()))]
    structure: Option<Structure>,

    /// Who was for the motion [default: the first to speak]
    #[arg(long, value_name = "PLAYER")]
    pro: Option<String>,

    /// Declare the result: a player, owner or tie
    #[arg(long, value_name = "PLAYER")]
    winner: Option<String>,

    /// Only show the preview
    #[arg(long, visible_alias = "preview")]
    dry_run: bool,

    /// Do not ask first
    #[arg(long, short, conflicts_with = "dry_run")]
    yes: bool,
}

fn speaker(given: &str) -> std::result::Result<(String, String), String> {
    given
        .rsplit_once('=')
        .map(|(name, seat)| (name.trim().into(), seat.trim().into()))
        .ok_or("write it as NAME=ROLE".into())
}

impl Import {
    pub async fn run(self, context: &Context, league: &League) -> Result<Exit> {
        let Import { file, speakers, id, date, rules_version, motion, structure, pro, winner, dry_run, yes } = self;
        let (name, text, phrases) = (file.display().to_string(), text_file::read(&file)?, context.phrases);
        let request = ImportRequest { name, text, speakers, id, date, rules_version, motion, structure, pro, winner };
        let told = |previews: &[Preview]| Document(previews.iter().flat_map(|it| it.render(phrases).0).collect());
        let (mut previews, mut is_wanted) = (league.preview_import(&request).await?, !dry_run);
        let asks = is_wanted && !yes && !context.json && input::is_typed();
        if asks {
            output::document(&told(&previews));
            output::text(&format!("\n{} ", phrases.say("league-import-confirm")));
            is_wanted =
                input::line().await.is_some_and(|line| line.trim().to_lowercase().starts_with(['y', 'ｙ', 'は']));
        }
        if is_wanted {
            previews = league.import(&request).await?;
        }
        context.print(&json!({"imported": is_wanted, "matches": previews}), || {
            let (mut document, ids) =
                (told(if asks { &[] } else { &previews }), previews.iter().map(|it| it.id.as_str()));
            let id = if is_wanted { "league-imported" } else { "league-not-imported" };
            document.add(Block::Paragraph(phrases.fill(id, json!({"ids": ids.collect::<Vec<_>>().join(", ")}))));
            Ok(document)
        })
    }
}
