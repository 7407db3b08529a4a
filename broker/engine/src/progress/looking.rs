//! What a part that only checks may do.

use crate::page::{Choice, Control, Page};
use crate::protocol::{Argument, Role, Toggle, Verb};
use crate::text::names::{may_write, turns_page};

/// Whether the choice can do no more than bring something into view. In doubt, it cannot.
pub fn only_looks(page: &Page, choice: &Choice) -> bool {
    use Verb::*;
    match choice.verb {
        Hover | ScrollDown | ScrollUp | Open | SwitchTab | CloseTab | Back | Forward | Reload => {
            true
        }
        Press => choice.argument == Some(Argument::text("Escape")),
        Click => choice
            .control(page)
            .is_some_and(|control| only_shows(page, control)),
        _ => false,
    }
}

fn only_shows(page: &Page, control: &Control) -> bool {
    let node = &page.nodes[control.node];
    let opens =
        node.role == Role::Tab || node.expanded != Toggle::Absent || node.popup == Some(Role::Menu);
    let only_navigates = node.leads_somewhere() && !may_write(&control.name);
    opens || only_navigates || turns_page(&control.name)
}
