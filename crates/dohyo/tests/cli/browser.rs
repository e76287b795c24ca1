//! Runs the scripts in `tests/browser` in headless Chromium. They need Node.js, `npm ci`, and Chromium.

use std::process::Command;

use crate::{
    provider::{Provider, decision},
    server::Server,
    site::{NO_LIMITS, site_home},
};

fn run(script: &str) {
    let provider = Provider::start(|it| {
        decision(&[("yes", if it.body["state"]["player_question"] == "売っていますか" { 0.5 } else { 0.95 })])
    });
    let home = site_home(&provider, NO_LIMITS);
    let server = Server::start(&home);
    let script = format!("{}/tests/browser/{script}", env!("CARGO_MANIFEST_DIR"));
    let ran = Command::new("node").args([&script, &server.url, server.setup_url.as_ref().unwrap()]).output();
    let ran = ran.expect("the browser tests need Node.js");
    assert!(ran.status.success(), "{}", String::from_utf8_lossy(&ran.stderr));
}

#[test]
fn a_win_on_a_phone_a_dispute_and_its_adoption() {
    run("dispute.js");
}

#[test]
fn input_methods_and_a_browser_without_storage_or_a_clipboard() {
    run("typing.js");
}
