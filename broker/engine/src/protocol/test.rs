//! Which test, and in which run.

use crate::text::key;

const MAX_NAME: usize = 400;

/// The one identity of a test. Both of its names are keys in the store, so neither may change.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct TestId {
    pub file: String,
    pub title: String,
    /// The Playwright project, which is usually a browser.
    pub project: String,
    /// Where it is declared, or 0 if that is not known. Lines move, so no key holds it.
    pub line: u32,
}

impl TestId {
    /// For results and verdicts, since a test may fail in one project alone.
    pub fn full_name(&self) -> String {
        self.name_at(&self.file)
    }

    /// The full name with the line, for people.
    pub fn placed_name(&self) -> String {
        match self.line {
            0 => self.full_name(),
            line => self.name_at(&format!("{}:{line}", self.file)),
        }
    }

    fn name_at(&self, file: &str) -> String {
        let TestId { title, project, .. } = self;
        let name = match project.as_str() {
            "" => format!("{file} › {title}"),
            project => format!("[{project}] {file} › {title}"),
        };
        key(&name, MAX_NAME)
    }

    /// For attempts and spend, which add up over the projects.
    pub fn name(&self) -> String {
        let pieces = [self.file.as_str(), self.title.as_str()];
        let given: Vec<&str> = pieces
            .into_iter()
            .filter(|piece| !piece.is_empty())
            .collect();
        key(&given.join(" › "), MAX_NAME)
    }
}

/// One CI run, over all its shards.
#[derive(Clone, Debug, Default)]
pub struct Run {
    pub id: String,
    pub branch: String,
    pub base_branch: String,
    pub commit: String,
    /// With whatever tells one leg of a matrix from the others.
    pub job: String,
    /// From 1, or 0 if it is not known.
    pub try_number: u32,
}
