//! Days are counted in dates, never in hours: some have 23.

use dohyo_store::StoreError;
use jiff::{Span, Timestamp, civil::Date, tz::TimeZone};
use serde::Serialize;

use crate::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, utoipa::ToSchema)]
pub struct Day {
    /// 1 on the first day.
    pub number: i32,
    #[schema(value_type = String, format = Date)]
    pub date: Date,
}

impl Day {
    /// As the database has it.
    pub(super) fn key(self) -> String {
        self.date.to_string()
    }
}

#[derive(Clone, Debug)]
pub(super) struct Calendar {
    pub zone: TimeZone,
    pub first_day: Date,
}

pub(super) fn stored_date(text: &str) -> Result<Date> {
    Ok(text.parse().map_err(|_| StoreError::Unreadable(format!("{text:?} is not a date")))?)
}

impl Calendar {
    pub(super) fn day_on(&self, date: Date) -> Day {
        Day { number: (date.duration_since(self.first_day).as_hours() / 24) as i32 + 1, date }
    }

    pub(super) fn day_at(&self, time: Timestamp) -> Day {
        self.day_on(self.zone.to_datetime(time).date())
    }

    pub(super) fn stored_day(&self, key: &str) -> Result<Day> {
        Ok(self.day_on(stored_date(key)?))
    }

    pub(super) fn day(&self, number: i32) -> Day {
        self.day_on(self.first_day.saturating_add(Span::new().days(number.clamp(-1_000_000, 1_000_000) - 1)))
    }

    pub(super) fn end_of(&self, day: Day) -> Timestamp {
        self.zone.to_timestamp(self.day(day.number + 1).date.into()).unwrap_or(Timestamp::MAX)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_number_goes_up_by_one_at_local_midnight_even_after_a_short_day() {
        let calendar =
            Calendar { zone: TimeZone::get("America/New_York").unwrap(), first_day: "2026-03-07".parse().unwrap() };
        let number_at = |time: &str| calendar.day_at(time.parse().unwrap()).number;
        let times = ["2026-03-08T04:59:59Z", "2026-03-08T05:00:00Z", "2026-03-09T03:59:59Z", "2026-03-09T04:00:00Z"];
        assert_eq!(times.map(number_at), [1, 2, 2, 3]);
        assert_eq!(calendar.end_of(calendar.day(2)).to_string(), "2026-03-09T04:00:00Z");
    }
}
