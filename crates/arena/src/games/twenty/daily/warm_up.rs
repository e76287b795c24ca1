//! Gets the embedded answerer's models while the site runs, and keeps the coming day's word read.

use std::time::Duration;

use dohyo_game::Lang;

use super::{Host, Readiness};
use crate::{
    Result,
    games::twenty::answerer::embedded::{Large, LargeAnswerer, LightAnswerer},
};

const DOWNLOAD_AGAIN_AFTER: Duration = Duration::from_secs(60);
const LARGE_AGAIN_AFTER: Duration = Duration::from_secs(600);

/// Also how soon an edited sheet is read again.
const PREPARE_EVERY: Duration = Duration::from_secs(30);
const PREPARE_TOMORROW_WITHIN: jiff::SignedDuration = jiff::SignedDuration::from_mins(15);

const READY: Readiness = Readiness { ready: true, progress: None };

impl Host {
    /// Gets the embedded models, however many tries it takes. The site answers what it can meanwhile.
    pub async fn warm_up(&self) {
        let answerer = self.fallback.as_ref().unwrap_or(&self.answerer);
        match (answerer.large(), answerer.light()) {
            (Some(large), _) => self.get_large(large).await,
            (None, Some(light)) => self.get_light(light).await,
            (None, None) => {}
        }
        // Whatever kept the models from loading has passed, or the health says that another stands in.
        if self.answerer.is_embedded() {
            self.vitals.lock().answered_at = Some(self.site.now());
        }
        self.readiness.send_replace(READY);
    }

    async fn get_light(&self, light: &LightAnswerer) {
        while let Err(error) = light.closed_during(light.load()).await {
            tracing::error!(%error, "cannot get the embedded models; trying again in a minute");
            self.note_error(error.to_string());
            self.readiness.send_modify(|it| it.progress = Some(0.0));
            tokio::time::sleep(DOWNLOAD_AGAIN_AFTER).await;
        }
        self.readiness.send_replace(READY);
    }

    async fn get_large(&self, large: &LargeAnswerer) {
        if let Err(error) = Large::check_memory() {
            tracing::warn!(%error, "the light answerer stands in");
            self.note_error(error.to_string());
            return self.get_light(&large.light).await;
        }
        // A model that is on the disk already loads sooner than a stand-in would.
        let from_disk =
            async { matches!(Large::missing_bytes(&self.audience).await, Ok(0)) && large.load().await.is_ok() };
        if large.light.closed_during(from_disk).await {
            return;
        }
        self.get_light(&large.light).await;
        tracing::warn!("the light answerer stands in until the language model has been downloaded");
        let download = async || {
            // The first bytes can be long in coming, and a page that sees no progress stops asking.
            self.readiness.send_modify(|it| it.progress = Some(0.0));
            large.load().await
        };
        while let Err(error) = download().await {
            tracing::warn!(%error, "the light answerer stands in; trying again in ten minutes");
            self.note_error(error.to_string());
            self.readiness.send_replace(READY);
            tokio::time::sleep(LARGE_AGAIN_AFTER).await;
        }
    }

    /// Never ends. Has the language model read today's word, and shortly before midnight tomorrow's.
    pub async fn read_ahead(&self) {
        let mut changes = self.readiness.subscribe();
        loop {
            if let Some(large) = self.answerer.large()
                && let Err(error) = self.prepare_days(large).await
            {
                tracing::warn!(%error, "cannot read the day's word ahead");
            }
            let _ = tokio::time::timeout(PREPARE_EVERY, changes.changed()).await;
        }
    }

    async fn prepare_days(&self, large: &LargeAnswerer) -> Result<()> {
        let (site, today) = (&self.site, self.site.today().number);
        let is_late = site.now().duration_until(site.today_ends_at()) <= PREPARE_TOMORROW_WITHIN;
        for day in (today.max(1)..=today + i32::from(is_late)).filter(|_| !large.is_stood_in_for()) {
            let (day, bank) = (site.calendar.day(day), site.arena.bank().await?);
            site.settle_word(day).await?;
            if let Some(id) = site.store().word_of_day(&day.key()).await? {
                large.prepare(&*bank.word_even_if_removed(&id).await?, bank.rules()).await?;
            }
        }
        large.prepare_translation(&Lang::ALL).await
    }
}
