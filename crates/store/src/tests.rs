use std::time::Duration;

use dohyo_game::{Money, Move, Seat};
use serde_json::json;

use super::*;

const TERM: Duration = Duration::from_secs(20);

fn nanos(amount: i64) -> Money {
    Money::from_nanos(amount)
}

fn speech(text: &str) -> Move {
    Move { seat: Seat::new("a"), step: "speech".into(), question: None, text: text.into() }
}

async fn store_with_run(cap: i64, matches: usize) -> (tempfile::TempDir, Store, Vec<StoredMatch>) {
    let folder = tempfile::Builder::new().prefix("土俵 100% ?#").tempdir().unwrap();
    let store = Store::open_sqlite(&folder.path().join("dohyo.db")).await.unwrap();
    let new = (0..matches).map(|n| NewMatch { id: format!("m{n}"), setup: json!(n) }).collect();
    store.create_run("run", &json!({}), nanos(cap), new).await.unwrap();
    let matches = store.matches("run").await.unwrap();
    (folder, store, matches)
}

async fn admit(store: &Store, seen: &StoredMatch, owner: &str, worst_case: i64) -> Lease {
    match store.admit(seen, owner, TERM, nanos(worst_case)).await.unwrap() {
        Admission::Granted(lease) => lease,
        other => panic!("{other:?}"),
    }
}

async fn reserve(store: &Store, lease: &Lease, amount: i64) -> Reservation {
    match store.reserve(lease, nanos(amount), Money::ZERO, &"sent").await.unwrap() {
        Reserved::Granted(reservation) => reservation,
        other => panic!("{other:?}"),
    }
}

async fn settle(store: &Store, reservation: Reservation, charge: i64, played: &Move) -> bool {
    let settlement = Settlement { charge: nanos(charge), backstage: &"done", played: Some((0, played)) };
    store.settle(reservation, settlement).await.unwrap()
}

#[tokio::test]
async fn holds_never_add_up_to_more_than_the_cap() {
    let (_folder, store, matches) = store_with_run(350, 50).await;
    let attempts = matches.iter().map(|seen| store.admit(seen, "me", TERM, nanos(100)));
    let admissions = futures::future::try_join_all(attempts).await.unwrap();
    assert_eq!(admissions.iter().filter(|it| matches!(it, Admission::Granted(_))).count(), 3);
    assert_eq!(store.admit(&matches[0], "you", TERM, Money::ZERO).await.unwrap(), Admission::Taken);
}

#[tokio::test]
async fn a_settled_call_frees_what_it_did_not_use() {
    let (_folder, store, matches) = store_with_run(100, 2).await;
    let lease = admit(&store, &matches[0], "me", 80).await;
    assert_eq!(store.reserve(&lease, nanos(60), nanos(41), &"").await.unwrap(), Reserved::OverCap);
    let reservation = reserve(&store, &lease, 90).await;
    assert_eq!(store.spent("run").await.unwrap(), nanos(90));
    assert!(settle(&store, reservation, 30, &speech("nul \0 kept")).await);
    store.release(&lease, MatchState::Complete, None).await.unwrap();
    assert_eq!(store.moves("m0").await.unwrap(), [speech("nul \0 kept")]);
    assert_eq!(store.admit(&matches[1], "me", TERM, nanos(71)).await.unwrap(), Admission::OverCap);
    admit(&store, &matches[1], "me", 70).await;
    let counts = MatchCounts { planned: 2, complete: 1, unfinished: 0, not_started: 1 };
    assert_eq!(store.match_counts("run").await.unwrap(), counts);
}

#[tokio::test]
async fn a_lost_lease_settles_money_and_cannot_append() {
    let (_folder, store, matches) = store_with_run(100, 1).await;
    let lease = admit(&store, &matches[0], "slow", 80).await;
    let reservation = reserve(&store, &lease, 40).await;
    store.revoke_leases("slow").await.unwrap();
    assert_eq!(store.holders("run").await.unwrap(), []);
    admit(&store, &matches[0], "quick", 60).await;
    assert!(!settle(&store, reservation, 10, &speech("late")).await);
    assert_eq!(store.spent("run").await.unwrap(), nanos(10));
    assert_eq!(store.moves("m0").await.unwrap(), []);
    assert_eq!(store.reserve(&lease, nanos(1), Money::ZERO, &"").await.unwrap(), Reserved::LeaseLost);
    store.release(&lease, MatchState::Failed, None).await.unwrap();
    assert_eq!(store.holders("run").await.unwrap(), [Holder { owner: "quick".into(), expired: false }]);
}

#[tokio::test]
async fn a_persons_reply_lands_once() {
    let (_folder, store, matches) = store_with_run(0, 1).await;
    let lease = admit(&store, &matches[0], "me", 0).await;
    assert!(!store.append_unleased("m0", 0, &speech("early"), &"").await.unwrap());
    store.release(&lease, MatchState::Waiting, None).await.unwrap();
    assert!(store.append_unleased("m0", 0, &speech("first"), &"").await.unwrap());
    assert!(!store.append_unleased("m0", 0, &speech("second"), &"").await.unwrap());
    assert_eq!(store.moves("m0").await.unwrap(), [speech("first")]);
    assert_eq!(store.ready_matches("run", 9).await.unwrap().len(), 1);
}

#[tokio::test]
async fn a_failed_write_changes_nothing_and_the_next_one_works() {
    let (_folder, store, _) = store_with_run(0, 1).await;
    let clash = vec![NewMatch { id: "m0".into(), setup: json!(0) }];
    assert!(store.create_run("second", &json!({}), Money::ZERO, clash).await.is_err());
    assert!(store.run("second").await.unwrap().is_none());
    store.create_run("second", &json!({}), Money::ZERO, Vec::new()).await.unwrap();
    assert_eq!(store.newest_unfinished_run().await.unwrap().unwrap().id, "run");
}

#[tokio::test]
async fn a_newer_database_is_refused() {
    let (folder, store, _) = store_with_run(0, 0).await;
    sqlx::raw_sql("INSERT INTO format VALUES (999)").execute(&store.readers).await.unwrap();
    let refusal = Store::open_sqlite(&folder.path().join("dohyo.db")).await.unwrap_err();
    assert!(matches!(refusal, StoreError::TooNew { found: 999, .. }), "{refusal}");
}
