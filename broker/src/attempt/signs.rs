//! What the app did wrong, and the words in which a red attempt says why.

use super::{Attempt, Ending};
use crate::page::{Page, Relevance, best_first};
use crate::words::{clip, label, quote};
use decision_broker_proto::v1::{OutcomeKind, Trouble, TroubleKind, Verb};

const MAX_SUBJECT: usize = 200;
const MAX_ALERTS: usize = 3;
const MAX_LEADING: usize = 5;
const MAX_NEAREST: usize = 4;

/// What the latest observation showed of things going wrong.
#[derive(Debug, Default)]
pub struct Signs {
    troubles: Vec<Trouble>,
    alerts: Vec<String>,
}

fn describe(trouble: &Trouble) -> String {
    let (subject, status) = (label(&trouble.subject, MAX_SUBJECT), trouble.http_status);
    let what = match (trouble.kind(), status) {
        (TroubleKind::Exception, _) => format!("the page threw {}", quote(&subject)),
        (TroubleKind::Script, 0) => format!("the script {subject} failed to load"),
        (TroubleKind::Script, _) => format!("the script {subject} failed to load ({status})"),
        (_, 0) => format!("the app did not answer {subject}"),
        _ => format!("the app answered {subject} with {status}"),
    };
    if trouble.earlier { format!("before the attempt, {what}") } else { what }
}

fn alerts(page: &Page) -> Vec<String> {
    let alert = |at: usize| {
        let node = &page.nodes[at];
        if node.invalid || !node.validation_message.is_empty() {
            let why = if node.validation_message.is_empty() {
                "is marked invalid".into()
            } else {
                format!("says {}", quote(&node.validation_message))
            };
            return Some(format!("the field {} {why}", quote(&node.name)));
        }
        matches!(node.role.as_str(), "alert" | "alertdialog").then_some(())?;
        let said =
            page.subtree(at).take(20).map(|at| &page.nodes[at]).filter(|node| !node.clickable && !node.name.is_empty());
        let text = said.map(|node| clip(&node.name, MAX_SUBJECT)).collect::<Vec<_>>().join(" ");
        // A router announces each page's title this way.
        (!text.is_empty() && text != page.title).then(|| format!("an alert says {}", quote(&text)))
    };
    (0..page.nodes.len()).filter_map(alert).take(MAX_ALERTS).collect()
}

impl Signs {
    pub fn of(page: &Page) -> Self {
        let mut signs = Signs { troubles: Vec::new(), alerts: alerts(page) };
        signs.update(&page.troubles);
        signs
    }

    /// Takes a later list of troubles. A worker that sends none with its verification leaves them as they were.
    pub fn update(&mut self, troubles: &[Trouble]) {
        let bounded = |it: &Trouble| Trouble { subject: clip(&it.subject, MAX_SUBJECT).into(), ..*it };
        if troubles.len() >= self.troubles.len() {
            self.troubles = troubles.iter().take(crate::page::MAX_TROUBLES).map(bounded).collect();
        }
    }

    /// The uncaught exceptions, and the scripts that did not load, since the attempt began.
    pub fn page_errors(&self) -> impl Iterator<Item = String> + '_ {
        let is_error = |it: &&Trouble| !it.earlier && matches!(it.kind(), TroubleKind::Exception | TroubleKind::Script);
        self.troubles.iter().filter(is_error).map(describe)
    }

    /// The latest is the likeliest cause.
    fn all(&self) -> impl Iterator<Item = String> + '_ {
        let troubles = |earlier| self.troubles.iter().rev().filter(move |it| it.earlier == earlier).map(describe);
        troubles(false).take(3).chain(self.alerts.iter().cloned()).chain(troubles(true))
    }
}

impl Attempt {
    /// Ends the attempt if the page has had an error that the test forbids.
    pub fn check_page_errors(&self) -> Result<(), Ending> {
        match self.signs.page_errors().next().filter(|_| self.aim.fail_on_page_error) {
            Some(error) => Err(Ending::new(OutcomeKind::AppError, format!("{error}, and `failOnPageError` is set"))),
            None => Ok(()),
        }
    }

    /// The fields that kept less than was typed, and were not filled again.
    pub fn lost_characters(&self) -> impl Iterator<Item = String> + '_ {
        self.steps.iter().enumerate().filter_map(|(at, step)| {
            let is_mended = self.steps[at + 1..]
                .iter()
                .any(|later| later.verb == Verb::Fill && later.field == step.field && later.ran());
            let has_lost = step.effect.as_ref().is_some_and(|effect| effect.lost_characters);
            (has_lost && !is_mended).then(|| format!("after `{}`, the field had lost characters", step.sentence))
        })
    }

    pub fn warnings(&self) -> Vec<String> {
        self.signs.page_errors().chain(self.lost_characters()).collect()
    }

    /// Puts what the app did ahead of why the attempt gave up.
    pub fn explain(&self, ending: Ending) -> Ending {
        use OutcomeKind::{RouteChanged, Stalled, StepLimit, Stopped, Timeout, Unverified};
        if !matches!(ending.kind, Stopped | Stalled | StepLimit | Timeout | Unverified | RouteChanged) {
            return ending;
        }
        let last = self.steps.iter().rfind(|step| step.verb != Verb::Wait);
        let failed =
            last.filter(|step| step.effect.as_ref().is_some_and(|effect| effect.failed)).map(|step| step.line());
        let signs = self.signs.all().chain(failed).chain(self.lost_characters());
        let signs: Vec<String> = signs.filter(|sign| !ending.reason.contains(sign)).take(MAX_LEADING).collect();
        if signs.is_empty() {
            return ending;
        }
        Ending { reason: format!("{}. Then {}", signs.join("; "), ending.reason), ..ending }
    }

    /// Says where the attempt stood when it found no way on.
    pub fn whereabouts(&self, page: &Page) -> String {
        let mut words = format!(", in the part {}", quote(self.part_text()));
        if let Some(last) = self.steps.iter().rfind(|step| step.verb != Verb::Wait) {
            words += &format!(". The last action was: {}", last.line());
        }
        let nearest = self.nearest(page);
        if !nearest.is_empty() {
            words += &format!(". Nearest controls: {}", nearest.join("; "));
        }
        words
    }

    /// The controls that share most words with the part, usable or not. Where none shares any, the page's buttons.
    fn nearest(&self, page: &Page) -> Vec<String> {
        let controls: Vec<_> = page.controls.iter().filter(|it| !it.is_surface && !it.name.is_empty()).collect();
        let scores = Relevance::new(&page.spell_out(self.part_text())).score(controls.iter().map(|it| &it.name));
        let is_near = |&at: &usize| scores[at] > 0.0 || page.nodes[controls[at].node].role == "button";
        let describe = |at: usize| {
            let node = &page.nodes[controls[at].node];
            let state = if node.disabled {
                " (disabled)"
            } else if node.off_menu {
                " (out of reach)"
            } else {
                ""
            };
            controls[at].describe() + state
        };
        best_first(&scores).into_iter().filter(is_near).take(MAX_NEAREST).map(describe).collect()
    }
}
