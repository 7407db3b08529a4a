//! Which files are the tests' own code, and which the app's.

use super::grep::lines;
use super::source::files::{
    FileKind, is_in_test_folder, is_script, is_translation, kind_of, makes_a_page,
    reads_like_a_test,
};
use super::source::imports::{ImportTarget, is_playwright, module_of, specifier, target};
use crate::verdict::record::CodeChange;
use glob::{MatchOptions, Pattern, PatternError};
use std::collections::{HashMap, HashSet};

const MAX_PATHS: usize = 100;
/// How many modules of one name an alias is tried against.
const MAX_NAMESAKES: usize = 50;

/// Each file's imports, all as modules.
type Graph = HashMap<String, Vec<String>>;

pub struct FileOwnership {
    /// The option's patterns, each with whether it names test code.
    paths: Vec<(Pattern, bool)>,
    specs: HashSet<String>,
    /// The specs, Playwright's configuration, and all that they import.
    loaded: HashSet<String>,
    /// What the files that no test loads import.
    in_app: HashSet<String>,
    has_imports: bool,
}

fn reached<'a>(graph: &'a Graph, from: impl Iterator<Item = &'a String>) -> HashSet<String> {
    let mut queue: Vec<&String> = from.collect();
    let mut reached = HashSet::new();
    while let Some(module) = queue.pop() {
        if reached.insert(module.clone()) {
            queue.extend(graph.get(module).into_iter().flatten());
        }
    }
    reached
}

/// The graph, and the modules that are test code by their name or by importing Playwright.
fn read(change: &CodeChange) -> (Graph, HashSet<String>) {
    let imports =
        || lines(&change.imports).filter_map(|line| Some((line.path, specifier(line.text)?)));
    let mut namesakes: HashMap<&str, HashSet<&str>> = HashMap::new();
    for module in imports().map(|(path, _)| module_of(path)) {
        let name = module.rsplit('/').next().unwrap_or(module);
        namesakes.entry(name).or_default().insert(module);
    }
    let mut graph = Graph::new();
    let mut roots = HashSet::new();
    for (path, specifier) in imports() {
        if is_playwright(specifier) || kind_of(path) == FileKind::Test {
            roots.insert(module_of(path).to_owned());
        }
        let imported = graph.entry(module_of(path).into()).or_default();
        match target(path, specifier) {
            Some(ImportTarget::Module(module)) => imported.push(module),
            Some(ImportTarget::Ending(ending)) => {
                let name = ending.rsplit('/').next().unwrap_or_default();
                let known = namesakes.get(name).filter(|all| all.len() <= MAX_NAMESAKES);
                let fitting = known
                    .into_iter()
                    .flatten()
                    .filter(|module| module.ends_with(&ending));
                imported.extend(fitting.map(|module| module.to_string()));
            }
            None => {}
        }
    }
    (graph, roots)
}

impl FileOwnership {
    pub fn of(change: &CodeChange) -> Result<Self, PatternError> {
        let pattern = |given: &String| {
            let path = given.trim_start_matches('!').trim_start_matches("./");
            Ok((
                Pattern::new(path.trim_end_matches('/'))?,
                !given.starts_with('!'),
            ))
        };
        let paths = change.test_paths.iter().take(MAX_PATHS).map(pattern);
        let (graph, mut specs) = read(change);
        specs.extend(
            change
                .test_files
                .iter()
                .map(|path| module_of(path).to_owned()),
        );
        let loaded = reached(&graph, specs.iter());
        let others = graph.keys().filter(|module| !loaded.contains(*module));
        Ok(FileOwnership {
            paths: paths.collect::<Result<_, _>>()?,
            in_app: reached(&graph, others),
            has_imports: !graph.is_empty(),
            loaded,
            specs,
        })
    }

    /// Whether the last pattern that matches the path, or one of its folders, names test code.
    fn by_option(&self, path: &str) -> Option<bool> {
        let options = MatchOptions {
            require_literal_separator: true,
            ..MatchOptions::new()
        };
        let ends = path
            .match_indices('/')
            .map(|(at, _)| at)
            .chain([path.len()]);
        let matches = |pattern: &Pattern| {
            ends.clone()
                .any(|end| pattern.matches_with(&path[..end], options))
        };
        let last = self.paths.iter().rfind(|(pattern, _)| matches(pattern));
        last.map(|(_, is_test)| *is_test)
    }

    /// `code` is as much of the file as is known.
    pub fn kind_of(&self, path: &str, code: &str) -> FileKind {
        let by_name = kind_of(path);
        match (self.by_option(path), by_name) {
            (Some(true), _) => FileKind::Test,
            (Some(false), FileKind::Test | FileKind::Aside) => FileKind::Source,
            (None, FileKind::Source) if self.is_test_code(path, code) => FileKind::Test,
            _ => by_name,
        }
    }

    fn is_test_code(&self, path: &str, code: &str) -> bool {
        let module = module_of(path);
        if is_script(path) && (self.specs.contains(module) || reads_like_a_test(code)) {
            return true;
        }
        // A test may start the app by importing it, so being loaded is not enough.
        if !is_in_test_folder(path) || makes_a_page(path, code) {
            return false;
        }
        match self.has_imports && (is_script(path) || is_translation(path)) {
            true => self.loaded.contains(module) && !self.in_app.contains(module),
            false => !is_translation(path),
        }
    }
}
