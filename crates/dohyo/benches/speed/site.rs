//! The daily game under load.

use std::{process::Stdio, time::Duration};

use futures::future::join_all;
use serde_json::{Value, json};
use sqlx::Connection as _;
use tokio::io::{AsyncBufReadExt, BufReader};

use crate::{
    load::{Connection, Load, get, post},
    median,
    process::{Home, measure},
    provider,
};

const CONNECTIONS: usize = 64;
const GAMES_A_CONNECTION: usize = 16;
const ROUNDS: usize = 3;

struct Site {
    address: String,
    _server: tokio::process::Child,
}

struct Game {
    path: String,
    cookie: String,
}

impl Game {
    fn ask(&self, text: &str) -> String {
        post(&format!("{}/questions", self.path), &self.cookie, &json!({"text": text}))
    }

    fn twenty_questions(&self) -> impl Iterator<Item = String> {
        (1..=20).map(|number| self.ask(&format!("それは{number}センチより大きいですか？")))
    }
}

impl Site {
    /// Its log goes to a file, as a real server's would.
    async fn start(home: &Home) -> Site {
        let log = std::fs::File::create(home.folder.path().join("server.log")).unwrap();
        let mut server =
            home.dohyo("serve --listen 127.0.0.1:0 --json").stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let (mut output, mut text) = (BufReader::new(server.stdout.as_mut().unwrap()), String::new());
        while !text.ends_with("}\n") {
            assert!(output.read_line(&mut text).await.unwrap() > 0, "the server did not start");
        }
        Site {
            address: serde_json::from_str::<Value>(&text).unwrap()["address"].as_str().unwrap().into(),
            _server: server,
        }
    }

    async fn games(&self, count: usize) -> Vec<Game> {
        let (mut connection, mut games) = (Connection::to(&self.address).await, Vec::new());
        for _ in 0..count {
            let reply = connection.send(&post("/api/twenty/games", "", &json!({"lang": "ja"}))).await;
            let cookie = reply.head.split("set-cookie: ").nth(1).unwrap().split(';').next().unwrap().to_owned();
            let id = serde_json::from_str::<Value>(&reply.body).unwrap()["id"].as_str().unwrap().to_owned();
            games.push(Game { path: format!("/api/twenty/games/{id}"), cookie });
        }
        games
    }

    async fn whole_games(&self, connections: usize, each: usize) -> Vec<Vec<String>> {
        let games = join_all((0..connections).map(|_| self.games(each))).await;
        games.iter().map(|games| games.iter().flat_map(Game::twenty_questions).collect()).collect()
    }

    async fn load(&self, lists: &[Vec<String>]) -> Load {
        Load::of(&self.address, lists, Duration::ZERO).await
    }

    /// One player asks first, so that every answer is stored. Gives the round with the median rate.
    async fn stored_questions(&self) -> Load {
        self.load(&self.whole_games(1, 1).await).await;
        let mut loads = Vec::new();
        for _ in 0..ROUNDS {
            loads.push(self.load(&self.whole_games(CONNECTIONS, GAMES_A_CONNECTION).await).await);
        }
        loads.sort_by(|one, other| one.rate().total_cmp(&other.rate()));
        loads.swap_remove(ROUNDS / 2)
    }
}

pub async fn questions() {
    let (url, postgres) = (provider::start(Duration::ZERO).await, dohyo_test_postgres::Server::start(true));
    for (name, database) in
        [("SQLite", String::new())].into_iter().chain(postgres.as_ref().map(|it| ("PostgreSQL", it.new_database())))
    {
        let home = Home { database, ..Home::new(&url, "jev/x") };
        let (site, mut rates) = (Site::start(&home).await, Vec::new());
        for _ in 0..ROUNDS {
            rates.push(site.load(&vec![vec![get("/healthz", ""); 2000]; CONNECTIONS]).await.rate());
        }
        let (health, load) = (median(rates), site.stored_questions().await);
        println!(
            "{name}: {:.0} questions a second ({}); /healthz {health:.0}; 1/{:.1}",
            load.rate(),
            load.describe(200),
            health / load.rate()
        );
    }
}

/// Earlier players' games, with as many rows in the cache and in the counts as there are questions.
async fn fill(home: &Home, questions: u32) {
    measure(home.dohyo("runs")).await;
    let numbers =
        |count: u32| format!("WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count})");
    let (games, all, hex) = (numbers(questions / 20), numbers(questions), "lower(hex(randomblob(16)))");
    let sql = format!(
        "PRAGMA cache_size = -500000; BEGIN;
         {games} INSERT INTO players (id, created_at) SELECT 'player-' || {hex}, 1 FROM n;
         INSERT INTO sessions (token, player) SELECT {hex}, id FROM players;
         INSERT INTO games (id, player, date, lang, status, used) SELECT 'game-' || {hex}, id, '2026-01-01', 'ja', 'lost', 20 FROM players;
         {} INSERT INTO questions SELECT id, i, '質問' || i, 'no', json_object('text', 'それは生き物ですか？' || i, 'answer', 'no') FROM games, n;
         {all} INSERT INTO answers SELECT {hex}, 'word' || (i % 400), '質問' || i, 'jev/x', '{{}}', 0, i FROM n;
         INSERT INTO asked SELECT word, question, 'ja', 'no', 1 FROM answers;
         COMMIT; PRAGMA wal_checkpoint(TRUNCATE);",
        numbers(20)
    );
    let options = sqlx::sqlite::SqliteConnectOptions::new().filename(home.folder.path().join("dohyo.db"));
    let mut db = sqlx::SqliteConnection::connect_with(&options).await.unwrap();
    sqlx::raw_sql(sqlx::AssertSqlSafe(sql)).execute(&mut db).await.unwrap();
    db.close().await.unwrap();
}

pub async fn growth() {
    let (url, mut rates) = (provider::start(Duration::ZERO).await, Vec::new());
    for questions in [100_000, 1_000_000] {
        let home = Home::new(&url, "jev/x");
        fill(&home, questions).await;
        let load = Site::start(&home).await.stored_questions().await;
        println!("{questions} stored: {:.0} questions a second ({})", load.rate(), load.describe(200));
        rates.push(load.rate());
    }
    println!("a question is {:.2} times slower", rates[0] / rates[1]);
}

pub async fn overload() {
    let home = Home::new("http://127.0.0.1:1/v1", "local");
    let (site, pause) = (Site::start(&home).await, Duration::from_millis(200));
    // A question that is not in English may be translated too, which costs more.
    let novel = |number: usize| match number % 2 {
        0 => format!("Would a lighthouse keeper in the year {number} have wanted to paint a picture of it?"),
        _ => format!("西暦{number}年の灯台守なら、それを絵に描きたがったでしょうか？"),
    };
    let (first, mut connection) = (site.games(1).await.remove(0), Connection::to(&site.address).await);
    while connection.send(&first.ask(&novel(0))).await.status != 200 {
        tokio::time::sleep(pause).await;
    }
    site.load(&site.whole_games(1, 1).await).await;
    let (stored, pages) = (site.whole_games(4, 4).await, vec![vec![get("/", ""); 80]; 4]);
    let games = site.games(CONNECTIONS).await;
    let flood: Vec<Vec<String>> =
        games.iter().enumerate().map(|(at, game)| (1..=80).map(|n| game.ask(&novel(at * 100 + n))).collect()).collect();
    let [flood, stored, pages] = join_all([flood, stored, pages].iter().map(|it| Load::of(&site.address, it, pause)))
        .await
        .try_into()
        .ok()
        .unwrap();
    // The site has closed the first connection, which was idle.
    let (mut used, mut connection) = (0, Connection::to(&site.address).await);
    for game in &games {
        used += 20 - serde_json::from_str::<Value>(&connection.send(&get(&game.path, &game.cookie)).await.body)
            .unwrap()["left"]
            .as_u64()
            .unwrap();
    }
    println!("new questions answered: {}; turns used: {used}\n\"busy\": {}", flood.describe(200), flood.describe(503));
    println!(
        "stored answers: {}; refused: {}\npages: {}",
        stored.describe(200),
        stored.describe(503),
        pages.describe(200)
    );
}
