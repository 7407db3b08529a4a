//! What each model costs, and what each project may spend.

use super::Config;
use super::notify::NotifyFile;
use super::sections::{Decides, Llm, is_jev};
use crate::ledger::{Budget, Price, Tokens, Usd};
use serde::Deserialize;

/// What an attempt may spend on Jev, in nano-dollars.
const ATTEMPT_BUDGET: u64 = 50_000_000;
/// An ordinary cold attempt makes up to 15 calls of this size. The rest is for reservations.
const LLM_CALLS: u64 = 20;
const LLM_CALL: Tokens = Tokens {
    input: 10_000,
    output: 1000,
};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PriceFile {
    input_usd_per_million: Usd,
    /// Jev's output is free. An LLM's is not, so for one it must be given.
    output_usd_per_million: Option<Usd>,
}

/// Why the LLM is not called: a budget must not rest on a guess. Each holds the model's name.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NoPrice {
    #[error(
        "the model has no known price; set prices.{0:?}.input_usd_per_million and \
         prices.{0:?}.output_usd_per_million in the broker's configuration (0 if it is free)"
    )]
    Unlisted(String),
    #[error(
        "the model has no price for output; set prices.{0:?}.output_usd_per_million in the \
         broker's configuration (0 if it is free)"
    )]
    InputOnly(String),
}

/// What is left out falls back: a project's budget to the general one, and that to the defaults.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct BudgetFile {
    attempt_usd: Option<Usd>,
    run_usd: Option<Usd>,
    day_usd: Option<Usd>,
    read_only_day_usd: Option<Usd>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Project {
    budget: BudgetFile,
    pub(super) notify: Option<NotifyFile>,
}

impl Config {
    /// A model without a price of its own costs what `jev.model` does. Another model than Jev, on a
    /// server that takes no key, has no account to be billed to.
    pub fn jev_price(&self, model: &str) -> Price {
        let given = self.prices.get(model).or(self.prices.get(&self.jev.model));
        let is_free = self.jev.is_keyless && !is_jev(model) && !is_jev(&self.jev.model);
        let usual = if is_free { Price::FREE } else { Price::JEV };
        given.map_or(usual, |given| Price {
            long_prompt: None,
            input_usd_per_million: given.input_usd_per_million,
            output_usd_per_million: given.output_usd_per_million.unwrap_or_default(),
        })
    }

    pub fn llm_price(&self, model: &str) -> Result<Price, NoPrice> {
        let Some(given) = self.prices.get(model) else {
            return Price::listed(model).ok_or_else(|| NoPrice::Unlisted(model.into()));
        };
        let output = given.output_usd_per_million;
        Ok(Price {
            long_prompt: None,
            input_usd_per_million: given.input_usd_per_million,
            output_usd_per_million: output.ok_or_else(|| NoPrice::InputOnly(model.into()))?,
        })
    }

    /// Fails if the configuration names an LLM that cannot be charged for.
    pub fn require_llm_price(&self) -> Result<(), NoPrice> {
        match &self.llm {
            Some(llm) => self.llm_price(&llm.model).map(drop),
            None => Ok(()),
        }
    }

    /// What the default budget of an attempt grows by where the LLM decides, at that LLM's price.
    fn llm_allowance(&self) -> u64 {
        let deciding = self
            .llm
            .as_ref()
            .filter(|llm| llm.decides != Decides::Never);
        let allowance = |llm: &Llm| {
            let price = self.llm_price(&llm.model).ok()?;
            let reserved = Tokens {
                input: 0,
                output: llm.max_tokens,
            };
            Some(LLM_CALLS * price.of(LLM_CALL) + price.of(reserved))
        };
        deciding.and_then(allowance).unwrap_or(0)
    }

    pub fn budget(&self, project: &str) -> Budget {
        let own = self
            .projects
            .get(project)
            .map(|project| project.budget)
            .unwrap_or_default();
        let pick = |key: fn(BudgetFile) -> Option<Usd>, default| {
            key(own).or(key(self.budget)).map_or(default, |usd| usd.0)
        };
        Budget {
            attempt: pick(
                |file| file.attempt_usd,
                ATTEMPT_BUDGET + self.llm_allowance(),
            ),
            run: pick(|file| file.run_usd, 5_000_000_000),
            day: pick(|file| file.day_usd, 20_000_000_000),
            read_only_day: pick(|file| file.read_only_day_usd, 2_000_000_000),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_project_overrides_only_the_budgets_that_it_names() {
        let config =
            Config::parse("[budget]\nrun_usd = 1\n[projects.shop.budget]\nday_usd = 0.07").unwrap();
        let Budget {
            attempt, run, day, ..
        } = config.budget("shop");
        assert_eq!((attempt, run, day), (50_000_000, 1_000_000_000, 70_000_000));
        assert_eq!(config.budget("other").day, 20_000_000_000);
    }

    #[test]
    fn an_attempt_has_room_for_an_llm_only_where_one_decides() {
        let attempt = |rest: &str| {
            let text =
                format!("[llm]\nprovider = 'anthropic'\nmodel = 'claude-sonnet-5-6'\n{rest}");
            Config::parse(&text).unwrap().budget("shop").attempt
        };
        assert_eq!(attempt(""), 50_000_000);
        assert_eq!(attempt("decides = 'in_doubt'"), 690_960_000);
        assert_eq!(
            attempt("decides = 'always'\n[budget]\nattempt_usd = 0.01"),
            10_000_000
        );
    }

    #[test]
    fn a_list_price_is_for_the_exact_name_alone() {
        let config = Config::default();
        let price = config.llm_price("claude-sonnet-5-6").unwrap();
        assert_eq!(price.output_usd_per_million.0, 10_000_000_000);
        for name in ["gpt-6-luna-pro", "gpt-6", "eu/gpt-6-luna", "GPT-6-LUNA", ""] {
            let error = config.llm_price(name).unwrap_err();
            assert_eq!(error, NoPrice::Unlisted(name.into()));
        }
    }
}
