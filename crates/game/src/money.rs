use std::{
    fmt,
    iter::Sum,
    ops::{Add, AddAssign, Sub},
    str::FromStr,
};

use rust_decimal::{Decimal, RoundingStrategy, prelude::ToPrimitive};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use unicode_normalization::UnicodeNormalization;
use utoipa::ToSchema;

const NANOS_PER_DOLLAR: i64 = 1_000_000_000;

/// A billion dollars. Amounts saturate here, so that the database can add several without overflow.
const MOST_NANOS: i64 = NANOS_PER_DOLLAR * 1_000_000_000;

/// US dollars, counted in whole nano-dollars. In JSON it is a decimal string.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, ToSchema)]
#[schema(value_type = String, example = "0.0129", description = "US dollars, as a decimal string")]
pub struct Money(i64);

impl Money {
    pub const ZERO: Money = Money(0);

    pub const fn from_nanos(nanos: i64) -> Money {
        Money(nanos)
    }

    pub const fn from_whole_dollars(dollars: i64) -> Money {
        Money(dollars * NANOS_PER_DOLLAR)
    }

    /// Rounds up, so that a charge is never understated.
    pub fn from_dollars(dollars: Decimal) -> Money {
        let nanos = dollars.saturating_mul(NANOS_PER_DOLLAR.into()).ceil();
        Money(nanos.to_i64().unwrap_or(MOST_NANOS).clamp(0, MOST_NANOS))
    }

    pub const fn nanos(self) -> i64 {
        self.0
    }

    pub fn dollars(self) -> Decimal {
        Decimal::new(self.0, 9).normalize()
    }

    pub fn times(self, factor: Decimal) -> Money {
        Money::from_dollars(self.dollars().saturating_mul(factor))
    }

    /// For people: `$0.0129`, `$5.00`.
    pub fn rounded(self) -> String {
        format!("${}", Money::round_for_reading(self.dollars(), 2))
    }

    /// Keeps three significant digits of a small amount, and `places` decimals of any.
    pub fn round_for_reading(amount: Decimal, places: u32) -> Decimal {
        let half_up = RoundingStrategy::MidpointAwayFromZero;
        let coarse = amount.round_dp_with_strategy(places, half_up);
        let fine = amount.round_sf_with_strategy(3, half_up).unwrap_or(amount).normalize();
        let mut shown = if fine.scale() > places { fine } else { coarse.normalize() };
        shown.rescale(shown.scale().max(places));
        shown
    }
}

impl Add for Money {
    type Output = Money;

    fn add(self, other: Money) -> Money {
        Money(self.0.saturating_add(other.0).min(MOST_NANOS))
    }
}

impl AddAssign for Money {
    fn add_assign(&mut self, other: Money) {
        *self = *self + other;
    }
}

/// Stops at zero.
impl Sub for Money {
    type Output = Money;

    fn sub(self, other: Money) -> Money {
        Money(self.0.saturating_sub(other.0).max(0))
    }
}

impl Sum for Money {
    fn sum<I: Iterator<Item = Money>>(amounts: I) -> Money {
        amounts.fold(Money::ZERO, Add::add)
    }
}

impl FromStr for Money {
    type Err = String;

    fn from_str(text: &str) -> Result<Money, String> {
        let plain: String = text.nfkc().collect();
        let digits = plain.trim().trim_start_matches('$');
        match Decimal::from_str(digits).or_else(|_| Decimal::from_scientific(digits)) {
            Ok(dollars) if dollars >= Decimal::ZERO => Ok(Money::from_dollars(dollars)),
            _ => Err(format!("{text:?} is not an amount of US dollars; write one like 0.50")),
        }
    }
}

impl fmt::Display for Money {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.dollars().fmt(f)
    }
}

impl Serialize for Money {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Money {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Money, D::Error> {
        let dollars = <Decimal as Deserialize>::deserialize(deserializer)?;
        if dollars < Decimal::ZERO {
            return Err(de::Error::custom("an amount of money cannot be negative"));
        }
        Ok(Money::from_dollars(dollars))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn usd(text: &str) -> Money {
        text.parse().unwrap()
    }

    #[test]
    fn reads_what_people_and_gateways_write() {
        assert_eq!(usd("$0.50").nanos(), 500_000_000);
        assert_eq!(usd("2.5e-05").nanos(), 25_000);
        assert_eq!(usd("0.0000000001").nanos(), 1);
        for bad in ["-1", "NaN", "five", ""] {
            assert!(bad.parse::<Money>().is_err(), "{bad}");
        }
    }

    #[test]
    fn rounds_for_reading() {
        for (exact, shown) in [
            ("5", "$5.00"),
            ("0", "$0.00"),
            ("0.012949", "$0.0129"),
            ("123.456", "$123.46"),
            ("0.0000189", "$0.0000189"),
        ] {
            assert_eq!(usd(exact).rounded(), shown);
        }
    }

    proptest::proptest! {
        #[test]
        fn survives_json(nanos in 0..MOST_NANOS) {
            let json = serde_json::to_string(&Money(nanos)).unwrap();
            proptest::prop_assert_eq!(serde_json::from_str::<Money>(&json).unwrap(), Money(nanos));
        }
    }
}
