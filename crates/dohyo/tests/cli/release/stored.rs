//! A release's database, backup, league and exports still read as they did, and its unfinished work can be finished.

use std::{collections::BTreeMap, fs, path::Path};

use dohyo_test_postgres::Server as Postgres;
use serde_json::{Value, json};

use super::{
    new_release, read_json, releases,
    tour::{WORD, any_role, home_for, text},
    write_json,
};
use crate::{
    home::Home,
    provider::{Answer, Provider},
    server::Server,
};

/// Fields that hold sentences for people, which a later release may word differently.
const WORDING: [&str; 10] =
    ["conclusions", "dohyo_version", "needs", "note", "prices", "problem", "result", "title", "warnings", "detail"];

/// Its width, case, kana and space are all folded away in the stored login.
const ACCOUNT: &str = "Ｔａｒｏ ネコ";

/// The stand-in's address in the stored runs, which a test replaces by its own.
const ADDRESS: &str = "address.txt";

/// What commands printed, by command.
type Readings = BTreeMap<String, Value>;

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in from.read_dir().unwrap().map(Result::unwrap) {
        match entry.path() {
            path if path.is_dir() => copy_folder(&path, &to.join(entry.file_name())),
            path => drop(fs::copy(path, to.join(entry.file_name())).unwrap()),
        }
    }
}

/// Has forms that are nearly JSON and forms that are none, whose reading a later release must not change.
fn careless_league() -> Provider {
    Provider::start(|request| match request.number {
        0 => Answer::text("{\"rules_version\": \"1\", \"duties\": \"Mine.\",}"),
        2 | 3 => Answer::text("{\"rules_version\": \"1\", \"duties\": \"To \"win\" it.\"}"),
        _ => any_role(request),
    })
}

fn store_league(folder: &Path) {
    let home = home_for(&careless_league());
    home.json("league init repo --model lab/a", 0);
    let label = text(&home.league("play", 0)["match"]).to_owned();
    home.league(&format!("adopt {label}-P1"), 0);
    home.league("next", 0);
    home.git("repo", &["bundle", "create", folder.join("league.bundle").to_str().unwrap(), "--all"]);
    let commands = ["status".to_owned(), "proposals --all".into(), format!("show {label}")];
    let readings: Readings = commands.into_iter().map(|it| (it.clone(), home.league(&it, 0))).collect();
    write_json(&folder.join("league-readings.json"), &readings);
}

fn store_database(folder: &Path) {
    let provider = Provider::start(|request| match request.number {
        3 => Answer::error(402, json!({"message": "no credit"})),
        _ => any_role(request),
    });
    let home = home_for(&provider);
    home.json("duel lab/a lab/b --turns 4 --repeats 2 --concurrency 1", 3);
    home.write("word.toml", WORD);
    for line in [
        "twenty words import word.toml",
        "twenty pins add shamisen Old? yes",
        "duel lab/a lab/b --turns 2 --spectator lab/c --lang ja",
        "debate Cats --pro lab/a --con lab/b --judge lab/c --rounds 1",
        "twenty play --player lab/a --word shamisen",
    ] {
        home.json(line, 0);
    }
    let server = Server::start(&home);
    let player = server.visitor();
    player.account("sign-up", ACCOUNT);
    let game = player.game();
    player.ask(&game, "売っていますか");
    player.ask(&game, "三味線");
    player.ok(&format!("{game}/dispute"), json!({"question": 1, "answer": "yes", "comment": "楽器店にあります"}));
    crate::server::eventually(|| home.json("twenty disputes list", 0)["disputes"][0]["advice"].as_object().map(drop));
    drop(server);

    let mut commands =
        ["runs", "twenty words show shamisen", "twenty pins list", "twenty disputes list"].map(String::from).to_vec();
    for run in home.json("runs", 0)["runs"].as_array().unwrap() {
        commands.extend(["report", "show"].map(|command| format!("{command} {}", text(&run["run"]))));
        home.json(&format!("export {} --to out", text(&run["run"])), 0);
    }
    let readings: Readings = commands.into_iter().map(|it| (it.clone(), home.json(&it, 0))).collect();
    write_json(&folder.join("readings.json"), &readings);
    home.json("backup backup.jsonl", 0);
    home.json("twenty words export --to words", 0);
    for name in ["out", "words"] {
        copy_folder(&home.path(name), &folder.join(name.replace("out", "export")));
    }
    for name in ["dohyo.db", "dohyo.db-wal", "backup.jsonl"].into_iter().filter(|name| home.path(name).exists()) {
        fs::copy(home.path(name), folder.join(name)).unwrap();
    }
    fs::write(folder.join(ADDRESS), &provider.url).unwrap();
}

#[track_caller]
fn assert_still_holds(now: &Value, then: &Value, place: &str) {
    match (now, then) {
        (Value::Object(now), Value::Object(then)) => {
            for (key, value) in then.iter().filter(|(key, _)| !WORDING.contains(&key.as_str())) {
                let place = format!("{place}.{key}");
                assert_still_holds(now.get(key).unwrap_or_else(|| panic!("{place} is gone")), value, &place);
            }
        }
        (Value::Array(now), Value::Array(then)) => {
            assert_eq!(now.len(), then.len(), "{place}");
            now.iter().zip(then).for_each(|(now, then)| assert_still_holds(now, then, &format!("{place}[]")));
        }
        (Value::Number(now), Value::Number(then)) => {
            assert!((now.as_f64().unwrap() - then.as_f64().unwrap()).abs() < 1e-6, "{place}: {now}, and was {then}");
        }
        _ => assert_eq!(now, then, "{place}"),
    }
}

fn assert_reads_as_released(home: &Home, release: &Path) {
    for (command, then) in read_json::<Readings>(&release.join("readings.json")) {
        assert_still_holds(&home.json(&command, 0), &then, &command);
    }
    for folder in release.join("export").read_dir().unwrap().map(Result::unwrap) {
        let name = folder.file_name().into_string().unwrap();
        home.json(&format!("export {name} --to out"), 0);
        for file in ["transcript.json", "sidecar.json", "verdicts.json"] {
            let now = read_json(&home.path("out").join(&name).join(file));
            assert_still_holds(&now, &read_json(&folder.path().join(file)), &format!("{name}/{file}"));
        }
    }
    let server = Server::start(home);
    let me = server.visitor().account("sign-in", ACCOUNT).json();
    assert_eq!((&me["stats"]["won"], &me["disputes"][0]["comment"]), (&json!(1), &json!("楽器店にあります")));
}

#[test]
fn a_released_database_backup_word_file_and_export_open_whole() {
    new_release().iter().for_each(|folder| store_database(folder));
    let provider = Provider::start(any_role);
    for release in releases() {
        let home = home_for(&provider);
        copy_folder(&release, &home.path(""));
        assert_reads_as_released(&home, &release);

        let word = home.json("twenty words show shamisen", 0);
        home.json("twenty words import words --home fresh", 0);
        assert_eq!(home.json("twenty words show shamisen --home fresh", 0), word);

        let on_postgres = Postgres::shared().map(|server| home_for(&provider).on(&server.new_database()));
        for restored in [home_for(&provider)].into_iter().chain(on_postgres) {
            restored.write("backup.jsonl", home.read("backup.jsonl"));
            restored.json("restore backup.jsonl", 0);
            assert_reads_as_released(&restored, &release);
        }

        let resumed = home_for(&provider);
        resumed.write("backup.jsonl", home.read("backup.jsonl").replace(&home.read(ADDRESS), &provider.url));
        resumed.json("restore backup.jsonl", 0);
        assert_eq!(resumed.json("resume", 0)["verdicts"], json!({"valid": 4, "unreadable": 0}));
    }
}

#[test]
fn a_released_league_reads_as_it_did_and_plays_on() {
    new_release().iter().for_each(|folder| store_league(folder));
    let provider = Provider::start(any_role);
    for release in releases() {
        let home = home_for(&provider);
        home.git("", &["clone", "--quiet", release.join("league.bundle").to_str().unwrap(), "repo"]);
        home.git("repo", &["remote", "remove", "origin"]);
        home.league("verify", 0);
        for (command, then) in read_json::<Readings>(&release.join("league-readings.json")) {
            assert_still_holds(&home.league(&command, 0), &then, &command);
        }
        home.league("resume", 0);
        assert_eq!(home.league("status", 0)["matches"]["test"]["complete"], 2);
        home.league("verify", 0);
    }
}
