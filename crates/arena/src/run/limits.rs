//! The limits and defaults of a run's size. The command line, a study and the arena's form share these.

use std::ops::RangeInclusive;

use dohyo_game::Money;

use crate::{Error, Result};

pub const DEFAULT_CAP: Money = Money::from_whole_dollars(5);
pub const DEFAULT_TURNS: u32 = 20;
pub const DEFAULT_ROUNDS: u32 = 3;
pub const DEFAULT_MAX_TOKENS: u32 = 400;

pub const REPEATS: RangeInclusive<i64> = 1..=1_000_000;
pub const TURNS: RangeInclusive<i64> = 2..=1000;
pub const ROUNDS: RangeInclusive<i64> = 1..=50;
pub const MAX_TOKENS: RangeInclusive<i64> = 1..=100_000;

/// Returns `given`, or an error if it lies outside `range`.
pub(crate) fn within<N: Copy + TryInto<i64>>(
    name: &str,
    given: Option<N>,
    range: RangeInclusive<i64>,
) -> Result<Option<N>> {
    match given.is_none_or(|it| it.try_into().is_ok_and(|it| range.contains(&it))) {
        true => Ok(given),
        false => Err(Error::Usage(format!("`{name}` must be from {} to {}", range.start(), range.end()))),
    }
}
