//! All that is known of one failed step, and the order in which the rules read it.

use super::vocabulary::Category::{self, Regression, StaleTest, Undetermined};
use super::vocabulary::Confidence::{self, Low};
use super::vocabulary::NextStep;
use super::{Assessment, Case, Cause};
use crate::text::{counted, label};
use crate::verdict::change::overlap::own_code::Edit;
use crate::verdict::change::overlap::{Overlap, OverlapSearch};
use crate::verdict::change::suspects::{Clue, Suspect};
use crate::verdict::control::change::{ControlChange, ControlComparison};
use crate::verdict::control::evidence::ControlEvidence;
use crate::verdict::departure::{self, Departure};
use crate::verdict::evidence::{Detail, Evidence};
use crate::verdict::mismatch::Mismatch;
use std::cell::OnceCell;

const MAX_DEPARTURES: usize = 3;
const MAX_CLUE: usize = 1000;

pub(super) struct Facts<'a> {
    pub case: &'a Case<'a>,
    pub search: OverlapSearch<'a>,
    /// The best first.
    pub overlaps: Vec<Overlap>,
    pub own_edit: Option<(Overlap, Edit)>,
    pub control: Option<ControlEvidence>,
    /// In the order of the steps.
    pub departures: Vec<Departure>,
    /// Those that a green run is not known to have had too.
    pub app_errors: Vec<Evidence>,
    /// Most rulings need none, and they are slow to rank in a large change.
    suspects: OnceCell<Vec<Suspect>>,
}

/// What a rule makes of the facts.
pub(super) struct Ruling {
    pub category: Category,
    pub confidence: Confidence,
    /// Follows the sentence that says where the test failed.
    pub reason: String,
    pub next_step: NextStep,
    pub basis: Basis,
}

/// What a ruling rests on. Failures with the same share a verdict.
#[derive(PartialEq)]
pub(super) enum Basis {
    Overlap,
    OwnEdit,
    Control,
    Departure(Departure),
    Step,
}

impl<'a> Facts<'a> {
    pub fn of(case: &'a Case<'a>) -> Self {
        let (index, step) = (case.index, &case.failure.step);
        let search = OverlapSearch::new(index, case.record, step);
        let matters = |(_, edit): &(_, Edit)| *edit != Edit::Elsewhere || !index.changes_app();
        Facts {
            overlaps: match index.changes_app() {
                true => search.overlaps(),
                false => Vec::new(),
            },
            own_edit: search.own_edit().filter(matters),
            control: ControlComparison::of(step).map(|it| ControlEvidence::of(&it)),
            departures: departure::departures(case.record, step),
            app_errors: case.app_errors(),
            suspects: OnceCell::new(),
            case,
            search,
        }
    }

    pub fn suspects(&self) -> &[Suspect] {
        (self.suspects).get_or_init(|| self.case.index.suspects(&self.clues()))
    }

    /// Harm comes first, so that a stale locator excuses none.
    pub fn assess(self) -> Assessment {
        let ruling = self
            .by_departure()
            .or_else(|| self.by_lost_field())
            .or_else(|| self.by_revealed_control())
            .or_else(|| self.by_harmed_control())
            .or_else(|| self.by_app_errors())
            .or_else(|| self.by_overlap())
            .or_else(|| self.by_successor())
            .or_else(|| self.by_own_edit())
            .or_else(|| self.by_new_question())
            .or_else(|| self.by_description())
            .or_else(|| self.by_loss())
            .or_else(|| self.by_other_value())
            .unwrap_or_else(|| self.undecided());
        self.with_evidence(ruling)
    }

    pub fn mismatch(&self) -> Option<&Mismatch> {
        self.search.mismatch.as_ref()
    }

    pub fn control_change(&self) -> Option<&ControlChange> {
        self.control.as_ref().map(|control| &control.control_change)
    }

    fn undecided(&self) -> Ruling {
        let index = self.case.index;
        let (reason, next_step) = match self.suspects().first() {
            _ if index.files.is_empty() => ("There is no change to read.", NextStep::GiveChange),
            _ if !index.changes_app() => (
                "The change touches only docs, tests, comments or formatting.",
                NextStep::CheckTestEdit,
            ),
            likeliest => (
                "Nothing in the change excuses that, and nothing shows harm. Treat it as a possible regression.",
                NextStep::CompareByEye {
                    guess: likeliest.map_or("the change", |it| &it.quote.file).into(),
                },
            ),
        };
        let departed = self.departures.first().map(|first| format!("{first}. "));
        Ruling {
            category: Undetermined,
            confidence: Low,
            reason: departed.unwrap_or_default() + reason,
            next_step,
            basis: Basis::Step,
        }
    }

    /// The nearer a text is to the fault, the more it counts.
    fn clues(&self) -> Vec<Clue> {
        let Case {
            record, failure, ..
        } = self.case;
        let departed = self.departures.iter().take(MAX_DEPARTURES);
        let departed = departed.flat_map(|it| [it.terms(), it.sources()].concat());
        let errors = self.app_errors.iter().map(Evidence::to_string);
        let differing = self.mismatch().map(Mismatch::differing_words).into_iter();
        let step = &failure.step;
        let sighted = step.sighting.iter().flat_map(|sighting| {
            let control = &sighting.control;
            let around = control.ancestors.iter().take(3);
            let around = around.flat_map(|it| it.classes.iter().chain([&it.id, &it.test_id]));
            let own = control
                .classes
                .iter()
                .chain([&control.id, &control.test_id]);
            own.chain(around).cloned()
        });
        let file = record.test.file.rsplit('/').next().unwrap_or_default();
        let file = file.split('.').next().unwrap_or_default();
        let subject = [
            self.search.sought_texts().join(" "),
            record.test.title.clone(),
            file.into(),
        ];
        let earlier = record.steps[..failure.at.unwrap_or_default()].iter().rev();
        let earlier = earlier.take(8).map(|step| step.name.clone());

        let weighed = |weight: f64| move |text: String| (label(&text, MAX_CLUE), weight);
        let clues = departed.chain(errors).map(weighed(3.0));
        let clues = clues.chain(differing.chain(subject).map(weighed(2.0)));
        clues
            .chain(sighted.chain(earlier).map(weighed(1.0)))
            .collect()
    }

    /// For a reader to see how much was looked at.
    fn compared(&self) -> Option<Evidence> {
        let Case {
            record,
            index,
            failure,
        } = self.case;
        let files = index.files.iter().filter(|file| file.changes_app()).count();
        let green = match departure::compared(record, &failure.step) {
            Some(actions) => format!(
                "the effects of {} with their last green run",
                counted(actions, "action")
            ),
            None => "no effects, as no green run has left any".into(),
        };
        let what = format!(
            "compared: what the step looks for with {} of the app, and {green}",
            counted(files, "changed file")
        );
        (files > 0).then(|| Evidence::of(Detail::Compared(what)))
    }

    fn cause(&self, basis: Basis) -> Cause {
        let line = |overlap: Option<&Overlap>| {
            let quote = overlap?.evidence.quote.clone()?;
            Some(Cause::Line {
                file: quote.file,
                line: quote.line,
            })
        };
        // The same locator may fail on several pages, each for a reason of its own.
        let control = self.control.as_ref().map(|control| Cause::Control {
            before: control.before.clone(),
            finding: control.finding(),
            after: control.after.clone(),
        });
        let cause = match basis {
            Basis::Overlap => line(self.overlaps.first()),
            Basis::OwnEdit => line(self.own_edit.as_ref().map(|(overlap, _)| overlap)),
            Basis::Departure(departure) => Some(Cause::Departure(departure)),
            Basis::Control | Basis::Step => control,
        };
        cause.unwrap_or_else(|| Cause::step(&self.case.failure, None))
    }

    /// A model may call a test stale only where a line of the change bears on its step.
    fn alternatives(&self, ruling: &Ruling) -> &'static [Category] {
        let changes_app = self.case.index.changes_app();
        match (ruling.category, &ruling.basis) {
            (_, Basis::OwnEdit) if !changes_app => &[],
            (Undetermined, _) if !changes_app => &[],
            (StaleTest | Undetermined, _) => &[Regression, Undetermined],
            (_, Basis::Departure(_)) => &[Undetermined],
            _ if self.overlaps.is_empty() => &[Undetermined],
            _ => &[StaleTest, Undetermined],
        }
    }

    fn with_evidence(self, ruling: Ruling) -> Assessment {
        let alternatives = self.alternatives(&ruling);
        let is_explained = match ruling.basis {
            Basis::Departure(_) => false,
            Basis::OwnEdit => true,
            Basis::Step => !self.overlaps.is_empty(),
            _ => ruling.category == StaleTest || !self.overlaps.is_empty(),
        };
        let compared = self.compared().filter(|_| ruling.category == Undetermined);
        let mismatch = self.mismatch().cloned();
        let suspects = if is_explained { &[] } else { self.suspects() }.to_vec();
        let cause = self.cause(ruling.basis);

        let own_edit = self.own_edit.map(|(overlap, _)| overlap);
        let touched = self.overlaps.into_iter().chain(own_edit);
        let (mut evidence, mut hunks): (Vec<_>, Vec<_>) =
            touched.map(|it| (it.evidence, it.hunk)).unzip();
        let departures = self.departures.into_iter().take(MAX_DEPARTURES);
        let details = departures.map(Detail::Departed);
        let details = details.chain(self.control.map(|it| Detail::Sighted(Box::new(it))));
        let details = details.chain(mismatch.map(|it| Detail::Differs(Box::new(it))));
        evidence.extend(details.map(Evidence::of));
        evidence.extend(self.app_errors.into_iter().chain(compared));
        for Suspect { quote, hunk } in suspects {
            evidence.push(Evidence {
                quote: Some(quote),
                detail: Detail::Guess,
            });
            hunks.push(hunk);
        }
        Assessment {
            category: ruling.category,
            confidence: ruling.confidence,
            summary: format!("{} {}", self.case.failure.opening, ruling.reason),
            next_step: ruling.next_step,
            evidence,
            alternatives,
            hunks,
            cause,
        }
    }
}
