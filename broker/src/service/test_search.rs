//! Which one test someone's text means.

use crate::store::{KnownTest, Store, StoreError, Window};
use decision_broker_engine::text::{label, quote};

const MAX_TEXT: usize = 1000;
const MAX_CANDIDATES: usize = 1000;
const MAX_LISTED: usize = 20;

#[derive(Debug, thiserror::Error)]
pub enum TestSearchError {
    #[error("name a test: part of its name, or a line in which Playwright printed it")]
    Empty,
    #[error("no test matches {}; try a shorter part of its name", quote(.0))]
    Unknown(String),
    #[error("several tests match {}; give one of these names{}", quote(.0), .1)]
    Several(String, String),
    #[error(transparent)]
    Store(#[from] StoreError),
}

/// A whole name is also part of longer ones, so it wins: given exactly, or else by all its titles.
fn likeliest(text: &str, mut tests: Vec<KnownTest>) -> Vec<KnownTest> {
    let lower = text.to_lowercase();
    let has_its_titles = |name: &str| {
        let titles = name.find('›').map(|at| name[at..].to_lowercase());
        titles.is_some_and(|titles| lower.contains(&titles))
    };
    let rules: [&dyn Fn(&str) -> bool; 2] = [&|name| name == text, &has_its_titles];
    for fits in rules {
        if tests.iter().any(|test| fits(&test.name)) {
            tests.retain(|test| fits(&test.name));
        }
    }
    tests
}

fn listed(tests: &[KnownTest]) -> String {
    let has_projects = tests.windows(2).any(|two| two[0].project != two[1].project);
    let mut words = String::from(if has_projects {
        ", and its project:"
    } else {
        ":"
    });
    for KnownTest { project, name } in tests.iter().take(MAX_LISTED) {
        words += &match has_projects {
            true => format!("\n  {name}  (--project {project})"),
            false => format!("\n  {name}"),
        };
    }
    if tests.len() > MAX_LISTED {
        words += "\n  and more";
    }
    words
}

pub async fn find_test(
    store: &Store,
    project: Option<&str>,
    text: &str,
) -> Result<KnownTest, TestSearchError> {
    let text = label(text.trim(), MAX_TEXT);
    if text.is_empty() {
        return Err(TestSearchError::Empty);
    }
    let window = Window::first(MAX_CANDIDATES);
    let mut tests = likeliest(&text, store.tests_named(project, &text, window).await?);
    if tests.len() > 1 {
        return Err(TestSearchError::Several(text, listed(&tests)));
    }
    tests.pop().ok_or(TestSearchError::Unknown(text))
}
