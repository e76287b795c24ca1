//! Gets LiteLLM's table of vendors' own prices: the user's saved copy, a new one, a cached one, or the one that ships.

use std::{
    path::Path,
    time::{Duration, SystemTime},
};

use dohyo_files::text_file;
use dohyo_models::{VendorPrices, describe};

use super::price_list::{FETCH_DEADLINE, date_of, is_fresh, saved_at, users_copy, write_cache};
use crate::{Arena, Error, Result};

const URL: &str = "https://raw.githubusercontent.com/BerriAI/litellm/main/model_prices_and_context_window.json";

/// It has the cache's form. To renew it, copy a fresh `vendor-price-cache.json` over it, and set the date.
const SHIPPED: &str = include_str!("../../../../content/models/vendor-prices.json");
const SHIPPED_ON: &str = "2026-12-29";

/// A list that cannot be renewed gets a warning once it is this old.
const STALE_AFTER: Duration = Duration::from_secs(30 * 24 * 60 * 60);

pub(super) struct VendorList {
    pub prices: VendorPrices,
    date: String,
}

impl VendorList {
    fn read(path: &Path) -> Result<VendorList> {
        let prices = VendorPrices::parse(&text_file::read(path)?)
            .map_err(|why| Error::Usage(format!("{}: {why}", path.display())))?;
        Ok(VendorList { prices, date: date_of(saved_at(path)) })
    }

    async fn fetch(arena: &Arena) -> std::result::Result<VendorPrices, String> {
        let get = async || {
            arena.http.client().get(URL).timeout(FETCH_DEADLINE).send().await?.error_for_status()?.text().await
        };
        VendorPrices::parse(&get().await.map_err(describe)?)
    }

    /// With a saved copy of either price list in the settings, the network is not used.
    pub(super) async fn load(arena: &Arena, warnings: &mut Vec<String>) -> Result<VendorList> {
        let (settings, cache) = (&arena.settings.prices, arena.home.join("vendor-price-cache.json"));
        if let Some(saved) = &settings.vendor_list {
            return VendorList::read(&users_copy(arena, saved));
        }
        let mut why_not_renewed = "`prices.list` is set, so nothing is fetched".to_owned();
        if settings.list.is_none() && !is_fresh(saved_at(&cache)) {
            match VendorList::fetch(arena).await {
                Ok(prices) => {
                    write_cache(&cache, &prices.to_json());
                    return Ok(VendorList { prices, date: date_of(SystemTime::now()) });
                }
                Err(cause) => why_not_renewed = format!("a new one could not be fetched: {cause}"),
            }
        }
        let list = match VendorList::read(&cache).ok().filter(|cached| cached.date.as_str() >= SHIPPED_ON) {
            Some(cached) => cached,
            None => {
                VendorList { prices: VendorPrices::parse(SHIPPED).map_err(Error::Failed)?, date: SHIPPED_ON.into() }
            }
        };
        if list.date < date_of(SystemTime::now() - STALE_AFTER) {
            warnings.push(format!("prices are from {}; {why_not_renewed}", list.source()));
        }
        Ok(list)
    }

    pub(super) fn source(&self) -> String {
        format!("LiteLLM's table of vendors' prices of {}", self.date)
    }
}
