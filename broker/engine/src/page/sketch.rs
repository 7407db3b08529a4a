//! A page that no model read, for the people who look at its attempt.

use super::{Item, PageSummary};
use crate::protocol::Toggle;
use crate::text::clip;

const MAX_BYTES: usize = 22_000;
const MAX_TEXT: usize = 2000;

fn write(item: &Item, text: &mut String) {
    *text += &clip(item.name, MAX_TEXT);
    if item.is_field || !item.value.is_empty() {
        text.extend([" = ", &clip(item.value, MAX_TEXT)]);
    }
    let states = [
        (item.is_announced(), "announced"),
        (item.states.checked == Toggle::On, "checked"),
        (item.states.checked == Toggle::Off, "unchecked"),
        (item.states.expanded == Toggle::On, "expanded"),
        (item.states.selected, "selected"),
        (item.states.disabled, "disabled"),
        (item.states.invalid, "invalid"),
    ];
    for (_, state) in states.iter().filter(|(holds, _)| *holds) {
        text.extend([" [", state, "]"]);
    }
}

impl PageSummary {
    /// A line for each text, control or row.
    pub fn sketch(&self) -> String {
        let mut text = String::new();
        let mut row = "";
        let mut items = self.items();
        while let Some(item) = items.next() {
            if text.len() > MAX_BYTES {
                return text + &format!("\n({} more texts are not shown.)", items.count() + 1);
            }
            if !text.is_empty() {
                let is_same_row = !item.row.is_empty() && item.row == row;
                text += if is_same_row { " | " } else { "\n" };
            }
            write(&item, &mut text);
            row = item.row;
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use crate::page::fixture::page;

    #[test]
    fn a_row_is_one_line_and_a_field_shows_its_value() {
        let page = page("heading Team\nrow\n  text Ada\n  button Remove\ntextbox Name = {name}");
        assert_eq!(page.summary.sketch(), "Team\nAda | Remove\nName = {name}");
    }
}
