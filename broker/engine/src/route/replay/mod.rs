//! Follows a route as far as the page allows, says where the page departs from it, and rejoins it
//! when it fits again. It records nothing: it returns what it has taken.

mod doubt;
mod explain;
mod follow;
mod heal;
mod join;
mod state;
mod variant;
mod writes;

pub use doubt::Doubt;
pub use heal::LinedUp;
pub use state::ReplayPosition;

use super::action::ActionMatch;
use super::ask_reason::AskReason;
use super::departure::Departure;
use super::fact::Mismatch;
use super::model::{Route, beginning_of};
use super::preconditions::PreconditionMatch;
use super::step::RouteStep;
use super::taken::TakenStep;
use crate::page::{Choice, Page};
use crate::progress::{Move, Progress, Step};
use crate::text::shape::MatchContext;
use state::ReplayState;
use std::sync::Arc;
use std::time::Duration;

const MAX_DEPARTURES: usize = 50;
const MAX_UNEXPLAINED: usize = 5;

pub enum Next {
    Replay(Box<Move>),
    /// Observe again once the page has changed, or after this long, without acting.
    LookAgain(Duration),
    /// Observe again once the worker has found these values, and can mask them.
    Resolve(Vec<String>),
    /// The decider takes over for this step.
    Ask(AskReason),
    /// The route could go on, but the decider should judge the page first.
    Confirm(AskReason),
}

/// What a replay did in one turn.
#[derive(Default)]
pub struct ReplayTurn {
    /// The decider's last action has turned out to stand for no step of the route.
    pub was_extra: bool,
    /// The checks that held, and then the action that it takes.
    pub taken: Vec<TakenStep>,
}

/// What a replay works with while it takes one turn.
pub struct Situation<'a> {
    pub progress: &'a mut Progress,
    pub page: &'a Page,
    /// The last action, unless a check has come since.
    pub last: Option<&'a TakenStep>,
    /// The aim as its author wrote it. The context's has the values of the short inputs too.
    pub wording: &'a str,
    pub context: MatchContext<'a>,
    pub values_tag: Option<u32>,
    /// A write of the last action's step fell in another, or the other way round.
    pub has_write_moved: bool,
}

impl Situation<'_> {
    pub fn take(&self, step: &RouteStep, choice: &Choice) -> TakenStep {
        TakenStep::action(step, choice, self.page, self.wording, self.context.aim)
    }

    fn compare_preconditions(&self, step: &RouteStep, taken: &TakenStep) -> PreconditionMatch {
        match step.is_sample {
            true => PreconditionMatch::Same,
            false => (step.preconditions).compare(&taken.step.preconditions, self.context),
        }
    }

    fn unfounded(&self, step: &RouteStep, taken: &TakenStep) -> Option<Departure> {
        let PreconditionMatch::Other(mismatch) = self.compare_preconditions(step, taken) else {
            return None;
        };
        Some(unfounded(step, &mismatch))
    }

    /// A check has no action, and is found nowhere.
    fn find(&self, step: &RouteStep) -> ActionMatch {
        match &step.action {
            Some(action) => action.find(self.progress, self.page, self.context.aim),
            None => ActionMatch::Nowhere,
        }
    }
}

pub struct Replay {
    /// With this run's values in it.
    pub route: Option<Arc<Route>>,
    /// Why there is none, if there is none.
    pub without_route: AskReason,
    pub position: ReplayPosition,
    /// No test has passed with the route yet, so to depart from it says nothing of the app.
    pub is_lent: bool,
    /// There are no variants, which are chosen among only on a page that has held still.
    is_only_way: bool,
}

impl Replay {
    pub fn new(route: Option<Arc<Route>>, is_lent: bool) -> Self {
        let mut position = ReplayPosition::default();
        let is_only_way = !is_lent && route.as_ref().is_some_and(|it| it.others.is_empty());
        if route.is_none() {
            position.state.leave_route();
        }
        Replay {
            route,
            without_route: AskReason::NoRoute,
            position,
            is_lent,
            is_only_way,
        }
    }

    /// Goes on with another route, which explains the first `taken` steps.
    pub fn change_to(&mut self, route: Arc<Route>, taken: usize) {
        self.route = Some(route);
        self.position.cursor = taken;
        self.position.missing.clear();
        self.position.state.pass_action();
    }

    /// Goes back to the route, though no decider has judged the page.
    pub fn waive(&mut self, reason: AskReason) {
        self.position.doubt_reasons = vec![reason];
        self.position.doubt = Doubt::Waived;
        self.position.state = ReplayState::Settled;
    }

    /// The last action was not carried out.
    pub fn note_undone(&mut self, step: &Step) {
        let last = self.position.last_action.take();
        let was_routes = last.is_some_and(|last| !last.is_guess());
        if step.failed() && was_routes && self.position.state.is_on_route() {
            self.position.state.leave_route();
            self.depart(Departure::Failed(step.line()));
        }
    }

    /// `elapsed` is the time since the attempt began.
    pub fn next(&mut self, mut situation: Situation, elapsed: Duration) -> (Next, ReplayTurn) {
        let mut followed = ReplayTurn::default();
        let mut next = match self.route.clone() {
            Some(route) if self.is_too_early(&route, situation.page) => {
                Next::LookAgain(Duration::ZERO)
            }
            Some(route) => self.follow(&route, &mut situation, &mut followed, elapsed),
            None => Next::Ask(self.without_route.clone()),
        };
        if matches!(next, Next::Ask(_) | Next::Confirm(_)) && !self.position.state.is_settled() {
            next = Next::LookAgain(Duration::ZERO);
        }
        match next {
            Next::Ask(_) | Next::Confirm(_) => self.position.state.leave_route(),
            Next::LookAgain(_) | Next::Resolve(_) => self.position.state.look_again(),
            Next::Replay(_) => {
                self.position.state = match self.may_hurry() {
                    true => ReplayState::Unsettled,
                    false => ReplayState::Settled,
                };
                self.position.missing.clear();
            }
        }
        (next, followed)
    }

    /// Whatever comes late after a hurried step is counted with the next one.
    fn may_hurry(&self) -> bool {
        let ahead = (self.route.as_ref()).and_then(|route| route.steps.get(self.position.cursor..));
        let Some([step, next, ..]) = ahead else {
            return false;
        };
        let is_known = self.is_only_way && step.is_predictable() && !next.is_final_for_page();
        next.action.is_some() && (step.is_quiet() || is_known)
    }

    pub fn may_start_early(&self) -> bool {
        let first = self.route.as_ref().and_then(|route| route.steps.first());
        self.is_only_way && first.is_some_and(|first| first.action.is_some() && !first.sends())
    }

    /// An early first page will do only if it shows what the route began on.
    fn is_too_early(&self, route: &Route, page: &Page) -> bool {
        let position = &self.position;
        let is_first = position.cursor == 0 && position.last_action.is_none();
        let will_do = || self.may_start_early() && route.beginning == beginning_of(page);
        is_first && !position.state.is_settled() && !will_do()
    }

    /// Why the route cannot take its step.
    pub fn lost(&self, situation: &Situation) -> Option<Departure> {
        let step = self.route.as_ref()?.steps.get(self.position.cursor)?;
        if step.action.is_none() || step.part != situation.progress.part() {
            return None;
        }
        match situation.find(step) {
            ActionMatch::Once(choice) => situation.unfounded(step, &situation.take(step, &choice)),
            found => Some(not_found(step, &found)),
        }
    }

    fn leave_unexplained(&mut self, change: Departure) {
        if !self.is_lent && self.position.unexplained.len() < MAX_UNEXPLAINED {
            self.position.unexplained.push(change);
        }
    }

    fn depart(&mut self, departure: Departure) {
        if !self.is_lent && self.position.departures.len() < MAX_DEPARTURES {
            self.position.departures.push(departure);
        }
    }
}

fn not_found(step: &RouteStep, found: &ActionMatch) -> Departure {
    let control = step.target().map_or(&step.sentence, |target| &target.label);
    let control = control.clone();
    match *found {
        ActionMatch::Often(count) => Departure::Ambiguous { control, count },
        _ => Departure::NotThere(control),
    }
}

fn unfounded(step: &RouteStep, mismatch: &Mismatch) -> Departure {
    Departure::Unfounded {
        step: step.sentence.clone(),
        how: mismatch.to_string(),
    }
}

fn differs(step: &RouteStep, mismatch: &Mismatch) -> Departure {
    Departure::Differs {
        step: step.sentence.clone(),
        how: mismatch.to_string(),
    }
}
