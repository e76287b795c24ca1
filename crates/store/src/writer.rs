//! Group commit: the writes that queue up during one sync share the next.

use std::time::{Duration, Instant};

use futures::future::BoxFuture;
use sqlx::AnyConnection;
use tokio::sync::{mpsc, oneshot};

use crate::{Result, StoreError, backend::Backend};

const LARGEST_GROUP: usize = 512;

/// How long a write waits for a server that is restarting.
pub(crate) const RECONNECT_TIMEOUT: Duration = Duration::from_secs(15);

/// What a write reads and changes. Across processes, writes of one scope take turns and the others do not wait.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Scope<'a> {
    /// Twenty questions, players, and the database's own format.
    Site,
    Run(&'a str),
    /// Rows that it locks itself, skipping those that are taken.
    FreeRows,
}

impl Scope<'_> {
    /// FNV-1a, which every version must compute alike.
    pub(crate) fn lock(self) -> Option<i64> {
        let name = match self {
            Scope::Site => "dohyo site",
            Scope::Run(run) => run,
            Scope::FreeRows => return None,
        };
        let hash = name
            .bytes()
            .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
        Some((hash >> 1) as i64)
    }
}

/// Hands a write's value to its caller, once it is committed.
type Acknowledge = Box<dyn FnOnce() + Send>;

type Work = Box<dyn for<'c> FnOnce(&'c mut AnyConnection) -> BoxFuture<'c, Result<Acknowledge>> + Send>;

struct Job {
    locks: Vec<i64>,
    work: Work,
    alarm: oneshot::Sender<StoreError>,
}

#[derive(Clone, Debug)]
pub(crate) struct Writer(mpsc::UnboundedSender<Job>);

struct WriterConnection {
    backend: Backend,
    url: String,
    /// Dropped after any failure, since a transaction may then be in any state.
    db: Option<AnyConnection>,
}

impl WriterConnection {
    /// Takes the jobs out of `works` only once a transaction has begun.
    async fn commit(&mut self, locks: &[i64], works: &mut Vec<Work>) -> Result<Vec<Acknowledge>> {
        let mut db = match self.db.take() {
            Some(db) => db,
            None => self.backend.connect(&self.url).await?,
        };
        let mut transaction = self.backend.begin_writing(&mut db, locks.to_vec()).await?;
        let mut done = Vec::with_capacity(works.len());
        for work in works.drain(..) {
            done.push(work(&mut transaction).await?);
        }
        transaction.commit().await?;
        self.db = Some(db);
        Ok(done)
    }

    async fn commit_with_retry(&mut self, locks: &[i64], mut works: Vec<Work>) -> Result<Vec<Acknowledge>> {
        let began = Instant::now();
        loop {
            match self.commit(locks, &mut works).await {
                Err(StoreError::Unreachable(_)) if !works.is_empty() && began.elapsed() < RECONNECT_TIMEOUT => {
                    tokio::time::sleep(Duration::from_millis(200)).await;
                }
                outcome => return outcome,
            }
        }
    }
}

impl Writer {
    /// The task ends when the last handle is dropped.
    pub(crate) fn start(backend: Backend, url: String, db: AnyConnection) -> Writer {
        let (sender, mut queue) = mpsc::unbounded_channel::<Job>();
        let mut connection = WriterConnection { backend, url, db: Some(db) };
        tokio::spawn(async move {
            let mut group = Vec::new();
            while queue.recv_many(&mut group, LARGEST_GROUP).await > 0 {
                let locks: Vec<i64> = group.iter().flat_map(|job| job.locks.iter().copied()).collect();
                let (works, alarms): (Vec<_>, Vec<_>) = group.drain(..).map(|job| (job.work, job.alarm)).unzip();
                match connection.commit_with_retry(&locks, works).await {
                    Ok(done) => done.into_iter().for_each(|acknowledge| acknowledge()),
                    Err(error) => alarms.into_iter().for_each(|alarm| drop(alarm.send(error.clone()))),
                }
            }
        });
        Writer(sender)
    }

    /// Returns once `work` is durable. An `Err` from it undoes its whole group, so an expected refusal,
    /// such as a lost lease, must be a value and come before any change.
    pub(crate) async fn write<T: Send + 'static>(
        &self,
        locks: Vec<i64>,
        work: impl for<'c> FnOnce(&'c mut AnyConnection) -> BoxFuture<'c, Result<T>> + Send + 'static,
    ) -> Result<T> {
        let (reply, replied) = oneshot::channel();
        let (alarm, alarmed) = oneshot::channel();
        let work: Work = Box::new(move |db| {
            Box::pin(async move {
                let value = work(db).await?;
                Ok(Box::new(move || drop(reply.send(value))) as Acknowledge)
            })
        });
        let stopped = || StoreError::Database("its writer has stopped".into());
        self.0.send(Job { locks, work, alarm }).map_err(|_| stopped())?;
        match replied.await {
            Ok(value) => Ok(value),
            Err(_) => Err(alarmed.await.unwrap_or_else(|_| stopped())),
        }
    }
}
