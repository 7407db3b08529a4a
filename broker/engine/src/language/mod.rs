//! Every guess about language: an author's, a page's, Playwright's and source code's.
//!
//! Each guess is a function, with a test of examples and counter-examples in its file. No other
//! module holds a word list or matches text by its wording.

pub mod amounts;
pub mod checks;
pub mod conditions;
pub mod credentials;
pub mod cues;
pub mod exact;
pub mod gestures;
pub mod hidden;
pub mod instruction;
pub mod keys;
pub mod likeness;
pub mod moment;
pub mod names;
pub mod notices;
pub mod outcomes;
pub mod parts;
pub mod pattern;
pub mod playwright;
pub mod purpose;
pub mod quotes;
pub mod repetition;
pub mod shape;
pub mod source;
pub mod token;
pub mod words;

/// Asserts that the guess holds for each example, and for no counter-example.
#[cfg(test)]
#[track_caller]
fn tells(guess: impl Fn(&str) -> bool, examples: &[&str], counter_examples: &[&str]) {
    for example in examples {
        assert!(guess(example), "should hold: {example}");
    }
    for counter_example in counter_examples {
        assert!(
            !guess(counter_example),
            "should not hold: {counter_example}"
        );
    }
}
