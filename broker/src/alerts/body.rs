//! Writes an event as JSON: `text` and `blocks` for Slack, and `type` and `data` for tools.

use super::event::{BranchTurn, BudgetNews, Event, Quarantined};
use crate::config::Config;
use crate::ledger::{BudgetScope, NEARLY_SPENT_PERCENT, dollars};
use crate::links::{run_path, with_query};
use crate::store::NewAlert;
use chrono::{DateTime, SecondsFormat, Utc};
use decision_broker_engine::text::{counted, label};
use serde_json::{Value, json};

/// Slack refuses a block of more characters.
const MAX_LINE: usize = 3000;
/// Two names fit in a line, even if each of their characters is escaped.
const MAX_NAME: usize = 250;
const SHORT_COMMIT: usize = 12;

struct AlertMessage {
    lines: Vec<String>,
    /// A page's path, and the words of its link.
    page: Option<(String, &'static str)>,
    data: Value,
}

fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
}

/// As code, which has no markup. Where a receiver finds mentions and addresses even there, a space
/// of no width breaks them.
fn name(text: &str) -> String {
    let plain = label(text, MAX_NAME)
        .replace(['\u{2028}', '\u{2029}'], " ")
        .replace('`', "'")
        .replace('@', "@\u{200b}")
        .replace("://", ":\u{200b}//");
    format!("`{}`", escape(&plain))
}

fn time(at: DateTime<Utc>) -> String {
    at.to_rfc3339_opts(SecondsFormat::Secs, true)
}

fn branch(project: &str, turn: &BranchTurn) -> AlertMessage {
    let commit: String = turn.commit.chars().take(SHORT_COMMIT).collect();
    let mut lines = vec![format!(
        "{} of {} turned {} at {}, in run {}.",
        name(&turn.branch),
        name(project),
        if turn.is_red { "red" } else { "green" },
        name(&commit),
        name(&turn.run),
    )];
    if turn.is_red && turn.errors > 0 {
        lines.push(format!(
            "{} outside the tests.",
            counted(turn.errors, "error")
        ));
    }
    if turn.is_red && turn.failed > 0 {
        lines.push(format!("{} failed so far:", counted(turn.failed, "test")));
        lines.extend((turn.failed_tests.iter()).map(|test| format!("• {}", name(test))));
    }
    AlertMessage {
        lines,
        page: Some((run_path(project, "", &turn.run), "Open the run")),
        data: json!({
            "branch": turn.branch,
            "commit": turn.commit,
            "run": turn.run,
            "failed": turn.failed,
            "errors": turn.errors,
            "failed_tests": turn.failed_tests,
        }),
    }
}

fn quarantine(project: &str, entry: &Quarantined) -> AlertMessage {
    let expires = DateTime::from_timestamp_millis(entry.expires_ms).map(time);
    let until = expires.as_ref().map(|time| format!(", until {time}"));
    let mut lines = vec![format!(
        "A failure of {} entered quarantine in {}{}.",
        name(&entry.test),
        name(project),
        until.unwrap_or_default(),
    )];
    for (heading, text) in [("Failure", &entry.failure), ("Reason", &entry.reason)] {
        lines.extend((!text.is_empty()).then(|| format!("{heading}: {}", name(text))));
    }
    AlertMessage {
        lines,
        page: None,
        data: json!({
            "test": entry.test,
            "failure": entry.failure,
            "reason": entry.reason,
            "expires": expires,
        }),
    }
}

fn budget(project: &str, news: &BudgetNews, state: &str) -> AlertMessage {
    let BudgetNews {
        account,
        run,
        token_id,
        day,
    } = news;
    let (title, setting) = account.scope.names();
    let spend = (with_query("/spend", [("project", project)]), "Open spend");
    let (period, page, mut data) = match account.scope {
        BudgetScope::Run | BudgetScope::Attempt => (
            format!("in run {}", name(run)),
            (run_path(project, "", run), "Open the run"),
            json!({ "run": run }),
        ),
        BudgetScope::ReadOnlyDay => (
            format!("on {day}, for token {}", name(token_id)),
            spend,
            json!({ "day": day, "token": token_id }),
        ),
        BudgetScope::Day => (format!("on {day}"), spend, json!({ "day": day })),
    };
    data["budget"] = setting.into();
    data["limit_usd"] = (account.limit as f64 / 1e9).into();
    AlertMessage {
        lines: vec![format!(
            "The {title} of ${} for {} is {state} {period}. The setting is `budget.{setting}`.",
            dollars(account.limit),
            name(project),
        )],
        page: Some(page),
        data,
    }
}

pub fn alert(config: &Config, project: &str, event: &Event, at: DateTime<Utc>) -> NewAlert {
    let AlertMessage {
        mut lines,
        page,
        mut data,
    } = match event {
        Event::BranchTurned(turn) => branch(project, turn),
        Event::Quarantined(entry) => quarantine(project, entry),
        Event::BudgetNearlySpent(news) => {
            let state = format!("nearly spent ({NEARLY_SPENT_PERCENT}%)");
            budget(project, news, &state)
        }
        Event::BudgetSpent(news) => budget(project, news, "spent"),
    };
    data["project"] = project.into();
    if let Some((path, words)) = page.filter(|_| config.has_public_url()) {
        let url = config.link(&path);
        let link = format!("<{}|{words}>", escape(&url));
        lines.extend((link.len() <= MAX_LINE).then_some(link));
        data["url"] = url.into();
    }
    // Slack shows the blocks, and only `verbatim` keeps it from linking a name like `example.com`.
    let block = |line: &String| json!({ "type": "section", "text": { "type": "mrkdwn", "text": line, "verbatim": true } });
    let body = json!({
        "type": event.name(),
        "timestamp": time(at),
        "data": data,
        "text": lines.join("\n"),
        "blocks": Vec::from_iter(lines.iter().map(block)),
        "unfurl_links": false,
    });
    NewAlert {
        project: project.into(),
        key: event.key(),
        outdates: event.outdates(),
        body: body.to_string(),
        at_ms: at.timestamp_millis(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn body(event: Event) -> Value {
        let alert = alert(&Config::default(), "shop", &event, DateTime::UNIX_EPOCH);
        serde_json::from_str(&alert.body).unwrap()
    }

    #[test]
    fn names_stay_text_for_slack_and_whole_for_tools() {
        let test = "<!channel> `*a*`\n@here & https://a.test";
        let body = body(Event::Quarantined(Quarantined {
            key: "1".into(),
            test: test.into(),
            failure: String::new(),
            reason: "click <@U1>".into(),
            expires_ms: 86_400_000,
        }));
        assert_eq!(
            body["text"],
            "A failure of `&lt;!channel&gt; '*a*' @\u{200b}here &amp; https:\u{200b}//a.test` entered quarantine \
             in `shop`, until 1970-01-02T00:00:00Z.\nReason: `click &lt;@\u{200b}U1&gt;`"
        );
        assert_eq!(body["type"], "quarantine.entered");
        assert_eq!(body["data"]["test"], test);
    }

    #[test]
    fn the_longest_names_fit_in_slacks_blocks() {
        let long = "&".repeat(400);
        let body = body(Event::BranchTurned(BranchTurn {
            branch: long.clone(),
            is_red: true,
            version: 0,
            run: long.clone(),
            commit: long.clone(),
            failed: 1,
            errors: 0,
            failed_tests: vec![long],
        }));
        let blocks = body["blocks"].as_array().unwrap().iter();
        let lengths = blocks.map(|block| block["text"]["text"].as_str().unwrap().len());
        assert!(lengths.max().unwrap() <= MAX_LINE);
    }
}
