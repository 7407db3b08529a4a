//! Exact arithmetic on nano-dollars.

use serde::Deserialize;

const NANOS: u64 = 1_000_000_000;
const MAX_USD: f64 = 1e6;

/// An amount written in dollars and held in nano-dollars.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(try_from = "f64")]
pub struct Usd(pub u64);

impl TryFrom<f64> for Usd {
    type Error = &'static str;

    fn try_from(usd: f64) -> Result<Self, Self::Error> {
        let nanos = (0.0..=MAX_USD)
            .contains(&usd)
            .then(|| Usd((usd * NANOS as f64).round() as u64));
        nanos.ok_or("an amount must be from 0 to 1000000 dollars")
    }
}

/// Exact, with at least two decimals: `0.05`, `0.000158`.
pub fn dollars(nanos: u64) -> String {
    let decimals = format!("{:09}", nanos % NANOS);
    format!("{}.{:0<2}", nanos / NANOS, decimals.trim_end_matches('0'))
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tokens {
    pub input: u32,
    pub output: u32,
}

#[derive(Clone, Copy, Debug)]
pub struct Price {
    pub input_usd_per_million: Usd,
    pub output_usd_per_million: Usd,
    /// Past this many input tokens, the whole call costs this many times as much.
    pub long_prompt: Option<(u32, u32)>,
}

impl Price {
    pub const JEV: Price = Price {
        input_usd_per_million: Usd(42_000_000),
        output_usd_per_million: Usd(0),
        long_prompt: None,
    };
    pub const FREE: Price = Price {
        input_usd_per_million: Usd(0),
        ..Price::JEV
    };

    /// List prices of December 2026, by exact name: a model's namesake may cost ten times as much.
    pub fn listed(model: &str) -> Option<Price> {
        let (input_cents, output_cents) = match model {
            "claude-haiku-5-5" | "gpt-6-luna" => (10, 50),
            "gpt-6.1-terra" => (100, 500),
            "claude-sonnet-5-6" | "gpt-6.2-sol" => (200, 1000),
            _ => return None,
        };
        Some(Price {
            input_usd_per_million: Usd(input_cents * NANOS / 100),
            output_usd_per_million: Usd(output_cents * NANOS / 100),
            long_prompt: (model == "claude-haiku-5-5").then_some((100_000, 5)),
        })
    }

    /// Rounded up to a whole nano-dollar.
    pub fn of(self, tokens: Tokens) -> u64 {
        let part = |count: u32, price: Usd| u128::from(count) * u128::from(price.0);
        let millionths = part(tokens.input, self.input_usd_per_million)
            + part(tokens.output, self.output_usd_per_million);
        let surcharge = self.long_prompt.filter(|(past, _)| tokens.input > *past);
        let millionths = millionths * surcharge.map_or(1, |(_, times)| u128::from(times));
        // The stores hold signed 64-bit sums.
        millionths.div_ceil(1_000_000).min(1 << 56) as u64
    }
}

/// Divides `total` by `weights`, which are above zero, into shares that add up to it exactly.
pub fn split(total: u64, weights: &[usize]) -> Vec<u64> {
    let sum = weights
        .iter()
        .map(|&weight| weight as u128)
        .sum::<u128>()
        .max(1);
    let mut weighed = 0;
    let mut given = 0;
    let share = |&weight: &usize| {
        weighed += weight as u128;
        let due = (u128::from(total) * weighed / sum) as u64;
        due - std::mem::replace(&mut given, due)
    };
    weights.iter().map(share).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn haiku_costs_five_times_as_much_for_a_long_prompt() {
        let haiku = Price::listed("claude-haiku-5-5").unwrap();
        let cost = |input| haiku.of(Tokens { input, output: 100 });
        assert_eq!([cost(100_000), cost(100_001)], [10_050_000, 50_250_500]);
    }

    proptest! {
        #![proptest_config(crate::seeded())]
        #[test]
        fn shares_add_up_to_the_bill_and_are_fair_to_within_one(total in 0..1u64 << 56, weights in prop::collection::vec(1..1usize << 25, 1..50)) {
            let shares = split(total, &weights);
            prop_assert_eq!(shares.iter().sum::<u64>(), total);
            let sum: u128 = weights.iter().map(|&weight| weight as u128).sum();
            for (share, weight) in shares.into_iter().zip(weights) {
                prop_assert!(u128::from(share).abs_diff(u128::from(total) * weight as u128 / sum) <= 1);
            }
        }

        #[test]
        fn an_amount_survives_being_written_and_read(nanos in 0..1_000_000_000_000_000u64) {
            prop_assert_eq!(Usd::try_from(dollars(nanos).parse::<f64>().unwrap()).unwrap().0, nanos);
        }

        #[test]
        fn jev_costs_42_an_input_token(input: u32, output: u32) {
            prop_assert_eq!(Price::JEV.of(Tokens { input, output }), 42 * u64::from(input));
        }
    }
}
