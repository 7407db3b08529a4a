//! Guesses about source code. A hunk is only a fragment of a file in any language, so its pieces
//! are found by their delimiters and not by parsing.

pub mod element;
pub mod files;
pub mod markup;
pub mod template;
pub mod units;
