//! Reads what Playwright prints. The reporter has to read the same, so the cases in
//! `tests/cases/playwright.json` run against both.

pub mod action;
pub mod asking;
pub mod error;
pub mod expectation;
pub mod locator;
pub mod page;
pub mod part;
pub mod selector;

#[cfg(test)]
fn cases(kind: &str) -> Vec<serde_json::Value> {
    let text = include_str!("../../../../../tests/cases/playwright.json");
    let all: serde_json::Value = serde_json::from_str(text).unwrap();
    all[kind].as_array().unwrap().clone()
}
