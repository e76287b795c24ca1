//! Lines from standard input, read on a thread of their own so that Ctrl-C need not wait for one.

use std::{
    io::{BufRead, IsTerminal},
    sync::LazyLock,
};

use tokio::sync::{Mutex, mpsc};

static LINES: LazyLock<Mutex<mpsc::Receiver<String>>> = LazyLock::new(|| {
    let (sender, receiver) = mpsc::channel(1);
    std::thread::spawn(move || {
        for line in std::io::stdin().lock().split(b'\n').map_while(Result::ok) {
            let line = String::from_utf8_lossy(&line).trim_start_matches('\u{feff}').trim_end_matches('\r').to_owned();
            if sender.blocking_send(line).is_err() {
                break;
            }
        }
    });
    Mutex::new(receiver)
});

/// `None` at the end of the input.
pub async fn line() -> Option<String> {
    LINES.lock().await.recv().await
}

/// Whether a line shows on the screen as it is entered.
pub fn is_typed() -> bool {
    std::io::stdin().is_terminal()
}
