//! The number that a check states, and the numbers that a page shows.

use crate::text::quotes::outside_quotes;
use lazy_regex::{regex, regex_captures, regex_is_match};

/// A number with its sign, and the currency or percent sign beside it.
#[derive(Clone, Debug, PartialEq)]
pub struct Amount {
    /// Its digits, with a point before any decimals that are not zero.
    value: String,
    unit: String,
}

impl Amount {
    pub fn all_in(text: &str) -> impl Iterator<Item = Amount> + '_ {
        let amount = regex!(
            r"(?x) (\B[-−])? (\p{Sc})?\ ? ([-−])? (\d+ (?:[.,\ \u{a0}\u{202f}]\d{3}\b)*) (?:[.,](\d+))?
            (?:[\ \u{a0}]?(\p{Sc}\B|%))?"
        );
        amount.captures_iter(text).map(|found| {
            let group = |at: usize| found.get(at).map_or("", |piece| piece.as_str());
            let sign = if group(1).is_empty() && group(3).is_empty() {
                ""
            } else {
                "-"
            };
            let whole = group(4).replace(|letter: char| !letter.is_numeric(), "");
            Amount {
                value: format!("{sign}{whole}.{}", group(5).trim_end_matches('0')),
                unit: [group(2), group(6)].concat(),
            }
        })
    }

    /// Either may leave out its unit.
    pub fn equals(&self, other: &Amount) -> bool {
        let units_agree = self.unit == other.unit || self.unit.is_empty() || other.unit.is_empty();
        self.value == other.value && units_agree
    }

    /// A bare number may be a count, or in words, so a page need not show it.
    pub fn has_unit(&self) -> bool {
        !self.unit.is_empty()
    }
}

/// "The total" and its amount, from "Check that the total is $30".
pub fn stated_amount(check: &str) -> Option<(String, Amount)> {
    let words = outside_quotes(check);
    let (_, subject, number) = regex_captures!(
        r"(?xi) ^(?:(?:check|verify|confirm|ensure|expect|assert|see|make\ sure)\ (?:that\ )?)?
        (?:the\ |my\ )?([\p{L}\ ]+?)\ (?:now\ |still\ )?(?:should\ |must\ |to\ )?
        (?:is|be|shows?|reads?|says?|equals?|comes?\ to)\ (?:now\ |still\ |exactly\ )?
        (-?\p{Sc}?\d[\d.,]*?\ ?[\p{Sc}%]?)[.!]*$",
        &words
    )?;
    let is_hedged = regex_is_match!(
        r"(?i)\b(not|no|never|if|whether|or|and|sum|average)\b",
        subject
    );
    let amount = Amount::all_in(number).next().filter(|_| !is_hedged)?;
    Some((subject.to_lowercase(), amount))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tells;

    #[test]
    fn an_amount_is_the_same_however_it_is_written() {
        let (subject, amount) = stated_amount("Check that the total is $1200.50.").unwrap();
        assert_eq!(subject, "total");
        tells(
            |text| Amount::all_in(text).any(|shown| shown.equals(&amount)),
            &["Total: $1,200.5", "1.200,50 $", "1200.50"],
            &["$11200.50", "-$1200.50", "€1200.50", "$1200.55"],
        );
    }

    #[test]
    fn only_a_plain_statement_states_an_amount() {
        tells(
            |check| stated_amount(check).is_some(),
            &[
                "The cart should come to $28.50",
                "Expect the discount to be 10%",
            ],
            &[
                "Check that the total is above $30",
                "The total should not be $30",
                "Check that there are 3 rows",
            ],
        );
    }
}
