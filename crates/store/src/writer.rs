//! Group commit: the writes that queue up during one sync share the next.

use futures::future::BoxFuture;
use sqlx::{AnyConnection, Connection};
use tokio::sync::{mpsc, oneshot};

use crate::{Result, StoreError};

const LARGEST_GROUP: usize = 512;

/// Hands a write's value to its caller, once it is committed.
type Acknowledge = Box<dyn FnOnce() + Send>;

type Job = Box<dyn for<'c> FnOnce(&'c mut AnyConnection) -> BoxFuture<'c, Result<Acknowledge>> + Send>;

#[derive(Clone, Debug)]
pub(crate) struct Writer(mpsc::UnboundedSender<(Job, oneshot::Sender<StoreError>)>);

impl Writer {
    /// The task ends when the last handle is dropped.
    pub(crate) fn start(mut db: AnyConnection) -> Writer {
        let (sender, mut queue) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            let mut group = Vec::new();
            while queue.recv_many(&mut group, LARGEST_GROUP).await > 0 {
                let (jobs, alarms): (Vec<Job>, Vec<oneshot::Sender<StoreError>>) = group.drain(..).unzip();
                match commit(&mut db, jobs).await {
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
        work: impl for<'c> FnOnce(&'c mut AnyConnection) -> BoxFuture<'c, Result<T>> + Send + 'static,
    ) -> Result<T> {
        let (reply, replied) = oneshot::channel();
        let (alarm, alarmed) = oneshot::channel();
        let job: Job = Box::new(move |db| {
            Box::pin(async move {
                let value = work(db).await?;
                Ok(Box::new(move || drop(reply.send(value))) as Acknowledge)
            })
        });
        let stopped = || StoreError::Database("its writer has stopped".into());
        self.0.send((job, alarm)).map_err(|_| stopped())?;
        match replied.await {
            Ok(value) => Ok(value),
            Err(_) => Err(alarmed.await.unwrap_or_else(|_| stopped())),
        }
    }
}

async fn commit(db: &mut AnyConnection, jobs: Vec<Job>) -> Result<Vec<Acknowledge>> {
    let mut transaction = db.begin_with("BEGIN IMMEDIATE").await?;
    let mut done = Vec::with_capacity(jobs.len());
    for job in jobs {
        done.push(job(&mut transaction).await?);
    }
    transaction.commit().await?;
    Ok(done)
}
