//! Whether all that has happened is what the route explains.

use serde::{Deserialize, Serialize};

/// A replay is `Clear` while its route explains every change. After one that it does not, the
/// attempt cannot end without a decider having judged the page.
///
/// A slight change is `Held` until the part ends, or the next action writes or uses a control that
/// came with the change. A grave one is `Pressing`, and nothing more is done before the decider has
/// seen it. Either is then `Shown`.
///
/// If Jev cannot be asked, the doubt is `Waived` and left to the test's `verify`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Doubt {
    #[default]
    Clear,
    Held,
    Pressing,
    Shown,
    Waived,
}

impl Doubt {
    pub(super) fn raise(&mut self, is_grave: bool) {
        *self = match *self {
            Doubt::Waived => Doubt::Waived,
            Doubt::Pressing => Doubt::Pressing,
            _ if is_grave => Doubt::Pressing,
            _ => Doubt::Held,
        };
    }

    pub(super) fn show(&mut self) {
        if self.is_unshown() {
            *self = Doubt::Shown;
        }
    }

    pub(super) fn is_unshown(self) -> bool {
        matches!(self, Doubt::Held | Doubt::Pressing)
    }

    pub(super) fn bars_action(self, is_at_stake: bool) -> bool {
        self == Doubt::Pressing || (self == Doubt::Held && is_at_stake)
    }

    pub(super) fn bars_finishing(self) -> bool {
        !matches!(self, Doubt::Clear | Doubt::Waived)
    }
}
