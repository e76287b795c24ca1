//! Running the product, and what a process took.

use std::{
    process::Stdio,
    time::{Duration, Instant},
};

use tokio::process::Command;

/// A folder with settings for the provider at `url`, and perhaps a database elsewhere.
pub struct Home {
    pub folder: tempfile::TempDir,
    pub database: String,
}

impl Home {
    pub fn new(url: &str, answerer: &str) -> Home {
        let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let prices = ["lab/a", "lab/b", "jev/x"]
            .map(|it| format!("[models.'{it}']\ninput_price = 0.01\noutput_price = 0.01\n"))
            .concat();
        let settings = format!(
            "[providers.lab]\nbase_url = '{url}'\n[providers.jev]\napi = 'decisions'\nbase_url = '{url}'\n{prices}\
             [twenty]\nmodel = '{answerer}'\n[serve]\nrequests_per_minute = 0\n"
        );
        std::fs::write(folder.path().join("dohyo.toml"), settings).unwrap();
        Home { folder, database: String::new() }
    }

    pub fn dohyo(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dohyo"));
        command.args(line.split(' ')).current_dir(self.folder.path()).kill_on_drop(true);
        command
            .env("DOHYO_HOME", self.folder.path())
            .env("DOHYO_DATABASE", &self.database)
            .env("NO_PROXY", "127.0.0.1");
        command
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Took {
    pub wall_s: f64,
    pub cpu_s: f64,
    pub peak_mib: f64,
}

/// User and system time of all the children that have ended.
fn childrens_cpu_s() -> f64 {
    let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
    stat.rsplit(") ")
        .next()
        .unwrap()
        .split(' ')
        .skip(13)
        .take(2)
        .map(|ticks| ticks.parse::<f64>().unwrap() / 100.0)
        .sum()
}

fn peak_mib(process: u32) -> Option<f64> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    Some(status.split("VmHWM:").nth(1)?.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}

pub async fn measure(mut command: Command) -> Took {
    let (began, cpu_before, mut peak) = (Instant::now(), childrens_cpu_s(), 0.0);
    let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let id = child.id().unwrap();
    let status = loop {
        tokio::select! {
            status = child.wait() => break status.unwrap(),
            () = tokio::time::sleep(Duration::from_millis(10)) => peak = peak_mib(id).unwrap_or(peak),
        }
    };
    assert!(status.success(), "{command:?}: {status}");
    Took { wall_s: began.elapsed().as_secs_f64(), cpu_s: childrens_cpu_s() - cpu_before, peak_mib: peak }
}
