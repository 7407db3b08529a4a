//! What the worker sees.

use super::write::writes;
use decision_broker_engine::protocol::*;
use decision_broker_proto::v1 as wire;

pub fn observation(observation: wire::Observation) -> Observation {
    let nodes = observation.tree.unwrap_or_default().nodes;
    let tab = |wire::Tab { title, current }| Tab { title, current };
    let input = |wire::ShortInput { name, value }| ShortInput { name, value };
    Observation {
        after_decision: observation.after_decision,
        is_early: observation.is_early,
        url: observation.url,
        title: observation.title,
        nodes: nodes.into_iter().map(node).collect(),
        last_action: observation.last_action.and_then(report),
        dialog: observation.dialog.map(dialog),
        tabs: observation.tabs.into_iter().map(tab).collect(),
        short_inputs: observation.short_inputs.into_iter().map(input).collect(),
        troubles: observation.troubles.into_iter().map(trouble).collect(),
        deferred: observation.deferred,
        part_verification: observation.part_verification.map(|found| Verification {
            passed: found.passed,
            detail: found.detail,
            troubles: Vec::new(),
        }),
    }
}

fn toggle(toggle: wire::Toggle) -> Toggle {
    match toggle {
        wire::Toggle::Unspecified => Toggle::Absent,
        wire::Toggle::Off => Toggle::Off,
        wire::Toggle::On => Toggle::On,
        wire::Toggle::Mixed => Toggle::Mixed,
    }
}

fn node(node: wire::Node) -> Node {
    Node {
        depth: node.depth,
        role: Role::named(&node.role),
        input_type: InputType::named(&node.input_type),
        popup: (!node.popup.is_empty()).then(|| Role::named(&node.popup)),
        checked: toggle(node.checked()),
        expanded: toggle(node.expanded()),
        name: node.name,
        value: node.value,
        url: node.url,
        placeholder: node.placeholder,
        test_id: node.test_id,
        hint: node.hint,
        validation_message: node.validation_message,
        column: node.column,
        selected: node.selected,
        disabled: node.disabled,
        required: node.required,
        invalid: node.invalid,
        busy: node.busy,
        focused: node.focused,
        clickable: node.clickable,
        editable: node.editable,
        hoverable: node.hoverable,
        draggable: node.draggable,
        droppable: node.droppable,
        more_above: node.more_above,
        more_below: node.more_below,
        off_menu: node.off_menu,
        restless: node.restless,
        ignored: node.ignored,
        foreign: node.foreign,
        behind_label: node.behind_label,
        double_clickable: node.double_clickable,
        right_clickable: node.right_clickable,
        watches_blur: node.watches_blur,
        multiselectable: node.multiselectable,
        pieced: node.pieced,
        form: node.form,
        submission: node.submission,
    }
}

fn dialog(dialog: wire::Dialog) -> Dialog {
    Dialog {
        kind: DialogKind::named(&dialog.kind),
        message: dialog.message,
        foreign: dialog.foreign,
    }
}

pub fn trouble(trouble: wire::Trouble) -> Trouble {
    Trouble {
        kind: match trouble.kind() {
            wire::TroubleKind::Exception => TroubleKind::Exception,
            wire::TroubleKind::Script => TroubleKind::Script,
            wire::TroubleKind::Request | wire::TroubleKind::Unspecified => TroubleKind::Request,
        },
        subject: trouble.subject,
        http_status: (trouble.http_status > 0).then_some(trouble.http_status),
        earlier: trouble.earlier,
    }
}

/// `None` without a status that this broker knows.
fn report(report: wire::ActionReport) -> Option<ActionReport> {
    let status = match report.status() {
        wire::ActionStatus::Unspecified => return None,
        wire::ActionStatus::Done => ActionStatus::Done,
        wire::ActionStatus::Failed => ActionStatus::Failed,
        wire::ActionStatus::Stale => ActionStatus::Stale,
    };
    let manner = match report.manner() {
        wire::Manner::Unspecified => None,
        wire::Manner::Keys => Some(Manner::Keys),
        wire::Manner::Boxes => Some(Manner::boxes(report.date_order)),
        wire::Manner::Cover => Some(Manner::Cover),
        wire::Manner::Parent => Some(Manner::Parent),
    };
    let told = report.writes.unwrap_or(wire::Writes {
        sent_form: report.submitted,
        ..wire::Writes::default()
    });
    Some(ActionReport {
        status,
        manner,
        detail: report.detail,
        flashed: report.flashed,
        submitted: report.submitted,
        http_status: report.http_status,
        http_request: report.http_request,
        blocked_by_validation: report.blocked_by_validation,
        stirred: report.stirred,
        lost_characters: report.lost_characters,
        target: report.target.and_then(finding),
        destination: report.destination.and_then(finding),
        sent_form: told.sent_form,
        writes: writes(told.requests),
        earlier_writes: told.earlier.map(|earlier| writes(earlier.requests)),
    })
}

fn finding(finding: wire::Finding) -> Option<Finding> {
    let by = match finding.by() {
        wire::FoundBy::Unspecified => return None,
        wire::FoundBy::Role => FoundBy::Role,
        wire::FoundBy::RoleAndWords => FoundBy::RoleAndWords,
        wire::FoundBy::Text => FoundBy::Text,
        wire::FoundBy::SelectorAndWords => FoundBy::SelectorAndWords,
        wire::FoundBy::Selector => FoundBy::Selector,
        wire::FoundBy::SelectorAndText => FoundBy::SelectorAndText,
    };
    Some(Finding {
        by,
        selector: finding.selector,
        nth: (finding.rank as usize).checked_sub(1),
        nth_in_scope: (finding.rank_in_scope as usize).checked_sub(1),
        title_input: finding.title_input,
    })
}
