//! Follows a route as far as the page allows, says where the page departs from it, and rejoins it
//! when it fits again.

mod doubt;
mod explain;
mod follow;
mod heal;
mod join;
mod state;

pub use doubt::Doubt;
pub use state::{Likeness, Position, State, Watch};

use super::account::{Account, Footing, Gap, standing};
use super::action::Found;
use super::change::Change;
use super::departure::Departure;
use super::draft::Draft;
use super::recorder::Recorder;
use super::step::RouteStep;
use super::whole::Route;
use crate::page::{Choice, Page};
use crate::progress::{Move, Progress, Step};
use crate::protocol::Verb;
use crate::text::moment::Moment;
use crate::text::shape::Occasion;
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
    Ask,
    /// The route could go on, but the decider should judge the page first.
    Confirm,
}

/// What a replay works with while it takes one turn.
pub struct Scene<'a> {
    pub progress: &'a mut Progress,
    pub page: &'a Page,
    /// The aim as its author wrote it.
    pub wording: &'a str,
    /// That, and the values of the short inputs.
    pub aim: &'a str,
    pub now: Moment,
    pub recorder: &'a mut Recorder,
}

impl Scene<'_> {
    pub fn occasion(&self) -> Occasion<'_> {
        Occasion {
            now: self.now,
            aim: self.aim,
        }
    }

    pub fn account_before(&self, step: &RouteStep, choice: &Choice) -> Account {
        Account::before(self.page, choice, step.target(), self.wording, self.aim)
    }

    fn footing(&self, step: &RouteStep, now: &Account) -> Footing {
        let footing = |recorded: &Arc<Account>| recorded.footing(now, self.occasion());
        step.account.as_ref().map_or(Footing::Same, footing)
    }

    /// Begins to record the choice as this step.
    fn open(
        &mut self,
        step: RouteStep,
        stands_for: Option<usize>,
        account: Account,
        choice: &Choice,
    ) {
        let draft = Draft {
            standing: standing(self.page, choice, self.aim),
            ..Draft::new(step, stands_for, account, self.page)
        };
        self.recorder.open(draft, choice, self.page);
    }

    /// A check has no action, and is found nowhere.
    pub fn find(&self, step: &RouteStep) -> Found {
        let found = step
            .action
            .as_ref()
            .map(|action| action.find(self.progress, self.page, self.aim));
        found.unwrap_or(Found::Nowhere)
    }
}

pub struct Replay {
    /// With this run's values in it.
    pub route: Option<Arc<Route>>,
    pub position: Position,
    /// A route of format 1 is to be confirmed by Jev, and stored anew.
    may_renew: bool,
    /// No test has passed with the route yet, so to depart from it says nothing of the app.
    pub is_provisional: bool,
}

impl Replay {
    pub fn new(route: Option<Arc<Route>>, may_renew: bool, is_provisional: bool) -> Self {
        let state = match &route {
            None => State::Astray,
            Some(route) if route.is_complete || may_renew => State::Settled,
            Some(_) => State::Brisk,
        };
        let position = Position {
            state,
            cursor: 0,
            watch: None,
            departures: Vec::new(),
            doubt: Doubt::Clear,
            unexplained: Vec::new(),
            missing: Vec::new(),
        };
        Replay {
            route,
            position,
            may_renew,
            is_provisional,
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
    pub fn waive(&mut self) {
        self.position.doubt = Doubt::Waived;
        self.position.state = State::Settled;
    }

    /// Notes what the last action did, or has done by now.
    pub fn observe(&mut self, last: &Step, change: &Change, recorder: &mut Recorder) {
        if recorder.open.is_none() {
            return;
        }
        let is_wait = last.verb == Verb::Wait;
        if !is_wait && !last.ran() {
            recorder.open = None;
            let was_routes = self
                .position
                .watch
                .take()
                .is_some_and(|watch| !watch.is_guess());
            if last.failed() && was_routes && self.position.state.is_on_route() {
                self.position.state.leave_route();
                self.depart(Departure::Failed(last.line()));
            }
            return;
        }
        let facts = recorder.facts(change);
        let Some(open) = &mut recorder.open else {
            return;
        };
        let draft = &mut open.draft;
        draft.stirred |= change.report.stirred;
        if let Some(action) = draft.step.action.as_mut().filter(|_| !is_wait) {
            action.note(change.report);
        }
        let went_as_recorded = self.position.watch.as_mut().is_some_and(|watch| {
            watch.see(&facts, &draft.step, change);
            watch.is_borne_out() && !watch.is_guess()
        });
        if went_as_recorded {
            draft.seen = None;
        } else {
            draft.add(facts, change.aim);
        }
    }

    /// `elapsed` is the time since the attempt began.
    pub fn next(&mut self, scene: &mut Scene, elapsed: Duration) -> Next {
        let mut next = match self.route.clone() {
            Some(route) => self.follow(&route, scene, elapsed),
            None => Next::Ask,
        };
        if matches!(next, Next::Ask | Next::Confirm) && !self.position.state.is_settled() {
            next = Next::LookAgain(Duration::ZERO);
        }
        match next {
            Next::Ask | Next::Confirm => self.position.state.leave_route(),
            Next::LookAgain(_) | Next::Resolve(_) => self.position.state.look_again(),
            Next::Replay(_) => {
                self.position.state = if self.may_hurry() {
                    State::Brisk
                } else {
                    State::Settled
                };
                self.position.missing.clear();
            }
        }
        next
    }

    /// Whatever comes late after a quiet step is counted with the next one.
    fn may_hurry(&self) -> bool {
        let Some(route) = &self.route else {
            return false;
        };
        match route.steps.get(self.position.cursor..) {
            _ if !route.is_complete => !self.may_renew,
            Some([step, next, ..]) => step.is_quiet() && next.action.is_some(),
            _ => false,
        }
    }

    /// Why the route cannot take its step.
    pub fn lost(&self, scene: &Scene) -> Option<Departure> {
        let step = self.route.as_ref()?.steps.get(self.position.cursor)?;
        if step.action.is_none() || step.part != scene.progress.part() {
            return None;
        }
        let control = step
            .target()
            .map_or(&step.sentence, |target| &target.label)
            .clone();
        match scene.find(step) {
            Found::Once(choice) => unfounded(step, &scene.account_before(step, &choice), scene),
            Found::Nowhere => Some(Departure::NotThere(control)),
            Found::Often(count) => Some(Departure::Ambiguous { control, count }),
        }
    }

    fn leave_unexplained(&mut self, step: String, gap: Gap) {
        if !self.is_provisional && self.position.unexplained.len() < MAX_UNEXPLAINED {
            self.position
                .unexplained
                .push(Departure::Differs { step, gap });
        }
    }

    fn depart(&mut self, departure: Departure) {
        if !self.is_provisional && self.position.departures.len() < MAX_DEPARTURES {
            self.position.departures.push(departure);
        }
    }
}

fn unfounded(step: &RouteStep, now: &Account, scene: &Scene) -> Option<Departure> {
    let Footing::Other(gap) = scene.footing(step, now) else {
        return None;
    };
    let step = step.sentence.clone();
    Some(Departure::Unfounded { step, gap })
}
