//! Several processes on one PostgreSQL database.

use std::{
    collections::BTreeSet,
    process::{Child, Command},
    time::Duration,
};

use dohyo_test_postgres::Server as Postgres;
use serde_json::{Value, json};

use crate::{
    home::{Home, Ran, SHORT_DUEL, assert_has, dollars},
    league::{dutiful, said},
    provider::{Answer, Provider, decision},
    server::{Server, eventually},
    site::{NO_LIMITS, site_home},
};

/// A process that does not outlive its test.
pub struct Running(pub Child);

impl Running {
    pub fn signal(&self, name: &str) {
        assert!(Command::new("kill").args([name, &self.0.id().to_string()]).status().unwrap().success());
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// As on a machine of its own, with its own key.
fn worker(provider: &Provider, database: &str, key: &str) -> (Home, Running) {
    let home = Home::at(provider).on(database);
    let child = home.command("worker").env("LAB_KEY", key).spawn().unwrap();
    (home, Running(child))
}

fn keys_used(provider: &Provider) -> BTreeSet<String> {
    provider.requests().iter().map(|it| it.headers["authorization"].to_str().unwrap().to_owned()).collect()
}

#[test]
fn workers_share_a_run_under_one_cap_and_one_without_the_key_takes_nothing() {
    let Some(database) = Postgres::shared().map(Postgres::new_database) else { return };
    let provider = Provider::start(|it| Answer::usual(it).after(Duration::from_millis(100)));
    let _workers = ["sk-first-worker", "sk-second-worker", ""].map(|key| worker(&provider, &database, key));
    let home = Home::at(&provider).on(&database);
    let run = home.json(&format!("{SHORT_DUEL} --repeats 400 --concurrency 1 --cap 0.05"), 3);
    assert!(provider.count() as f64 * 0.00012 <= 0.05 && run["matches"]["complete"].as_u64().unwrap() > 40, "{run}");
    assert_eq!((keys_used(&provider).len(), &run["matches"]["unfinished"]), (3, &json!(0)));
    assert_eq!(provider.count() as u64, 4 * run["matches"]["complete"].as_u64().unwrap());
    assert!((dollars(&run["cost_usd"]) - provider.count() as f64 * 0.00012).abs() < 1e-9);
    assert!(!home.path("dohyo.db").exists());
}

#[cfg(unix)]
#[test]
fn a_frozen_processs_match_is_taken_over_and_it_cannot_write_when_it_wakes() {
    let Some(database) = Postgres::shared().map(Postgres::new_database) else { return };
    let provider =
        Provider::start(|it| Answer::usual(it).after(Duration::from_millis(if it.number == 1 { 2000 } else { 0 })));
    let home = Home::at(&provider).on(&database);
    let mut first = Running(home.spawn(&format!("{SHORT_DUEL} --json")));
    provider.wait_for(2);
    first.signal("-STOP");
    let _worker = worker(&provider, &database, "sk-the-worker");
    eventually(|| (home.json("report", 0)["status"] == "complete").then_some(()));
    first.signal("-CONT");
    assert!(first.0.wait().unwrap().success());
    let exported = home.export().remove(0);
    assert_eq!((&exported.transcript[1]["text"], provider.count()), (&json!("Speech number 2."), 5));
    assert!((dollars(&home.json("report", 0)["cost_usd"]) - 5.0 * 0.00012).abs() < 1e-9);
}

#[test]
fn two_servers_share_the_word_the_limit_the_first_answer_and_a_live_match() {
    let Some(database) = Postgres::shared().map(Postgres::new_database) else { return };
    let provider = Provider::start(|it| match it.model() {
        "x" => decision(&[("yes", if it.number % 2 == 0 { 0.95 } else { 0.02 })]).after(Duration::from_millis(50)),
        _ => Answer::usual(it).after(Duration::from_millis(200)),
    });
    let homes = [(); 2].map(|()| Home::deciding(&provider, NO_LIMITS).on(&database));
    let servers = homes.each_ref().map(Server::start);
    let players = servers.each_ref().map(Server::visitor);
    let games = players.each_ref().map(|player| player.game());
    let elsewhere = players[0].at(&servers[1]);
    let askers = [(&players[0], &games[0]), (&elsewhere, &games[0]), (&players[1], &games[1])];
    std::thread::scope(|scope| {
        for (at, (player, game)) in askers.into_iter().enumerate() {
            scope.spawn(move || {
                (0..20).for_each(|n| drop(player.ask(game, &format!("質問{}ですか", n + 10 * (at % 2)))))
            });
        }
    });
    let [first, second] = [0, 1].map(|at| players[at].get(&games[at]));
    assert_eq!((first["questions"].as_array().unwrap().len(), &first["word"]), (20, &second["word"]));
    let answers = |game: &Value| -> BTreeSet<_> {
        game["questions"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| [&it["text"], &it["answer"]].map(Value::to_string))
            .collect()
    };
    let both = &answers(&first) | &answers(&second);
    assert!(
        both.len() <= 30 && both.iter().map(|[text, _]| text).collect::<BTreeSet<_>>().len() == both.len(),
        "{both:?}"
    );
    let asked: Vec<String> =
        provider.requests().iter().map(|it| it.body["state"]["player_question"].to_string()).collect();
    assert_eq!(asked.len(), asked.iter().collect::<BTreeSet<_>>().len());

    let admin = servers[0].admin();
    let started = admin.ok("/api/arena/runs", json!({"game": "duel", "players": ["lab/a", "lab/b"], "turns": 2}));
    let events = admin
        .at(&servers[1])
        .post(&format!("/api/arena/matches/{}/events", started["match"].as_str().unwrap()), Value::Null);
    assert!(events.text.matches("event: match").count() > 1 && events.text.contains(r#""state":"complete""#));
}

#[test]
fn a_site_and_its_runs_move_from_sqlite_to_postgresql_and_go_on() {
    let Some(database) = Postgres::shared().map(Postgres::new_database) else { return };
    let provider = Provider::start(|it| match it.model() {
        "x" => decision(&[("yes", 0.95)]),
        "c" => said(dutiful(it)),
        _ if it.number == 1 => Answer::raw(
            200,
            crate::provider::completion("nul @ half #").to_string().replace('@', "\\u0000").replace('#', "\\ud83d"),
        ),
        _ => Answer::usual(it),
    });
    let home = site_home(&provider, NO_LIMITS);
    let before = Server::start(&home);
    let mut admin = before.admin();
    let game = admin.game();
    admin.ask(&game, "音が出る？");
    home.json(SHORT_DUEL, 0);
    home.json(&format!("{SHORT_DUEL} --cap 0"), 3);
    let (runs, played) = (home.json("runs", 0), admin.get(&game));
    home.json("backup all.jsonl", 0);
    assert_has(&home.run("backup dohyo.toml").exits(2).err, &["is not a backup"]);
    let home = home.on(&database);
    home.json("restore all.jsonl", 0);
    assert_has(&home.run("restore all.jsonl").exits(2).err, &["in use"]);
    let after = Server::start(&home);
    admin.url = after.url.clone();
    assert_eq!((home.json("runs", 0), admin.get(&game)), (runs.clone(), played));
    assert_has(
        &home.json(&format!("show {}", runs["runs"][1]["run"].as_str().unwrap()), 0).to_string(),
        &["nul \\u0000 half"],
    );
    home.json("resume --cap 1", 0);
    home.run("league init repo --model lab/c").exits(0);
    home.league("play", 0);
    assert_eq!(admin.post("/api/twenty/games/a%00", Value::Null).status, 404);
}

#[test]
fn a_bad_address_is_refused_without_repeating_its_password() {
    let home = Home::with_settings("");
    let port = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    for (url, code) in
        [("mysql://me:hunter2@127.0.0.1/x".to_owned(), 2), (format!("postgres://me:hunter2@127.0.0.1:{port}/x"), 1)]
    {
        assert!(!Ran::of(home.spawn(&format!("runs --database {url}"))).exits(code).err.contains("hunter2"));
    }
}
