//! All that a run depends on beside its cart, as typed values.

use super::PackedState;
use crate::console::{Finding, Input, Mouse, Options};

/// How a run began, and each step's input. With the same cart, it gives the same run anywhere.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Timeline {
    pub start: Start,
    pub inputs: Inputs,
}

/// How things stood before the first step.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Start {
    pub options: Options,
    /// A state to begin from, whose steps the timeline counts on from.
    pub state: Option<PackedState>,
    /// What the cart found outside the console.
    pub findings: Vec<Finding>,
}

/// What reaches the cart in one step: first the actions, and then the input.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StepInput {
    pub actions: Vec<Action>,
    pub input: Input,
}

impl From<Input> for StepInput {
    fn from(input: Input) -> Self {
        Self { actions: Vec::new(), input }
    }
}

/// Something that is done to a cart between two steps.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Action {
    /// Chooses one of the cart's items in the pause menu, counted from 0, with these buttons.
    Menu {
        item: usize,
        buttons: u8,
    },
    Reset,
    /// Goes back to the cart that loaded this one.
    GoBack,
    /// Sets what `stat(4)` gives, in P8SCII.
    Paste(Vec<u8>),
    /// Runs a statement from the prompt, in P8SCII.
    Run(Vec<u8>),
    /// Hands over a file, for `serial` to read.
    Drop(Vec<u8>),
    Load(PackedState),
    /// Writes to RAM, as a page's GPIO pins and a front end's cheats do.
    Poke {
        address: u16,
        bytes: Vec<u8>,
    },
    /// Lifts the CPU's budget, or puts it back.
    Unthrottle(bool),
}

/// The input of each step from 1 on. Only changes take room.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Inputs {
    changes: Vec<Change>,
    last_step: u64,
}

/// Nearly all input is buttons and the mouse, which need no allocation.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Change {
    step: u64,
    buttons: [u8; 8],
    mouse: Mouse,
    whole: Option<Box<StepInput>>,
}

impl Change {
    fn new(step: u64, input: StepInput) -> Self {
        let plain = Self { step, buttons: input.input.buttons, mouse: input.input.mouse, whole: None };
        if plain.input() == input { plain } else { Self { whole: Some(Box::new(input)), ..plain } }
    }

    fn input(&self) -> StepInput {
        match &self.whole {
            Some(whole) => (**whole).clone(),
            None => Input { buttons: self.buttons, mouse: self.mouse, ..Input::default() }.into(),
        }
    }

    /// The input of the steps that follow, until the next change.
    fn held(&self) -> Input {
        match &self.whole {
            Some(whole) => whole.input.still_held(),
            None => self.input().input.still_held(),
        }
    }
}

impl Inputs {
    /// No input, for a run that begins so many steps on.
    pub(super) fn after(step: u64) -> Self {
        Self { changes: Vec::new(), last_step: step }
    }

    pub fn last_step(&self) -> u64 {
        self.last_step
    }

    /// The input of a step. What is held in the last step stays held.
    pub fn at(&self, step: u64) -> StepInput {
        match self.changes[..self.changes_through(step)].last() {
            Some(change) if change.step == step => change.input(),
            Some(change) => change.held().into(),
            None => StepInput::default(),
        }
    }

    /// Adds a step.
    pub fn push(&mut self, input: StepInput) {
        self.last_step += 1;
        let held = self.changes.last().map(Change::held).unwrap_or_default();
        if !input.actions.is_empty() || input.input != held {
            self.changes.push(Change::new(self.last_step, input));
        }
    }

    /// Makes `step`, which must not be an earlier one, the last, with this input.
    pub(super) fn set_last(&mut self, step: u64, input: StepInput) {
        self.changes.pop_if(|change| change.step == step);
        self.changes.push(Change::new(step, input));
        self.last_step = step;
    }

    /// Makes `step` the last, and forgets any after it.
    pub(crate) fn end_at(&mut self, step: u64) {
        self.changes.truncate(self.changes_through(step));
        self.last_step = step;
    }

    /// The steps in which the input changes, but for so many at the start.
    pub(super) fn changes(&self, skipped: usize) -> impl Iterator<Item = (u64, StepInput)> {
        self.changes[skipped..].iter().map(|change| (change.step, change.input()))
    }

    pub(crate) fn change_count(&self) -> usize {
        self.changes.len()
    }

    #[cfg(feature = "cli")]
    pub(super) fn has_action_after(&self, step: u64) -> bool {
        let later = self.changes[self.changes_through(step)..].iter();
        later.flat_map(|change| &change.whole).any(|whole| !whole.actions.is_empty())
    }

    pub(super) fn load_a_state(&self) -> bool {
        let mut actions = self.changes.iter().flat_map(|change| &change.whole).flat_map(|whole| &whole.actions);
        actions.any(|action| matches!(action, Action::Load(_)))
    }

    fn changes_through(&self, step: u64) -> usize {
        self.changes.partition_point(|change| change.step <= step)
    }
}

impl Timeline {
    /// Whether it holds a state, and so fits only the version of the cart that it was made with.
    pub fn has_state(&self) -> bool {
        self.start.state.is_some() || self.inputs.load_a_state()
    }
}

impl Input {
    /// This input without what happens only once.
    pub(crate) fn still_held(&self) -> Self {
        Self { mouse: Mouse { wheel: 0, ..self.mouse }, typed: Vec::new(), motion: (0, 0), ..self.clone() }
    }
}
