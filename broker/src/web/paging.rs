//! Lists that go on over several pages.

use super::problem::Problem;
use super::visit::Visit;
use crate::store::Window;

/// The links to the pages on either side, where there are any.
#[derive(Default)]
pub struct Pager {
    pub previous: Option<String>,
    pub next: Option<String>,
}

pub struct Paged<Row> {
    pub rows: Vec<Row>,
    pub pager: Pager,
}

/// A page may have several lists, each with a parameter of its own.
pub struct Paging<'a> {
    visit: &'a Visit,
    parameter: &'static str,
    /// From 1.
    number: u32,
    size: usize,
}

impl<'a> Paging<'a> {
    pub fn new(visit: &'a Visit, parameter: &'static str, size: usize) -> Result<Self, Problem> {
        let given = visit.filter(parameter).unwrap_or("1");
        let Ok(number @ 1..=1_000_000) = given.parse() else {
            let advice = format!("`{parameter}` must be a page's number, from 1.");
            return Err(Problem::bad_address(advice));
        };
        Ok(Paging {
            visit,
            parameter,
            number,
            size,
        })
    }

    /// With one row more, which says whether there is a next page.
    pub fn window(&self) -> Window {
        Window {
            offset: (self.number as usize - 1) * self.size,
            limit: self.size + 1,
        }
    }

    pub fn of<Row>(&self, mut rows: Vec<Row>) -> Paged<Row> {
        let link = |number: u32| {
            let address = self.visit.with(self.parameter, &number.to_string());
            format!("{address}#{}", self.parameter)
        };
        let pager = Pager {
            previous: (self.number > 1).then(|| link(self.number - 1)),
            next: (rows.len() > self.size).then(|| link(self.number + 1)),
        };
        rows.truncate(self.size);
        Paged { rows, pager }
    }
}
