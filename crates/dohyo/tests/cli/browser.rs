//! Runs the scripts in `tests/browser` in headless Chromium. They are skipped on a machine without it or without
//! `npm ci`, unless `CHROMIUM` is set, as `.ci/run` sets it.

use std::{
    env,
    io::Write,
    path::{Path, PathBuf},
    process::Command,
};

use crate::{
    provider::{Provider, decision},
    server::Server,
    site::{NO_LIMITS, site_home},
};

fn chromium() -> Option<PathBuf> {
    let on_path = || {
        let has_driver = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../node_modules/playwright-core").exists();
        let folders = env::split_paths(&env::var_os("PATH").filter(|_| has_driver)?).collect::<Vec<_>>();
        folders
            .iter()
            .flat_map(|folder| ["chromium", "google-chrome"].map(|name| folder.join(name)))
            .find(|path| path.exists())
    };
    env::var_os("CHROMIUM").map(PathBuf::from).or_else(on_path)
}

fn run(script: &str) {
    let Some(chromium) = chromium() else {
        // Written directly, since the harness hides what a passing test prints.
        return std::io::stderr()
            .write_all(format!("SKIPPED {script}: it needs Chromium and `npm ci`\n").as_bytes())
            .unwrap();
    };
    let provider = Provider::start(|it| {
        decision(&[("yes", if it.body["state"]["player_question"] == "売っていますか" { 0.5 } else { 0.95 })])
    });
    let home = site_home(&provider, NO_LIMITS);
    let server = Server::start(&home);
    let script = format!("{}/tests/browser/{script}", env!("CARGO_MANIFEST_DIR"));
    let ran = Command::new("node")
        .env("CHROMIUM", chromium)
        .args([&script, &server.url, server.setup_url.as_ref().unwrap()])
        .output();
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
