//! Finds the calls that touch a pixel, even those that leave it the colour that it was.
//!
//! The frame is run twice. The first run notes each change of the pixel. The second gives it another colour just before
//! each call that can draw, sees whether the call has put anything back, and then restores what the first run had.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::{DebugError, shown};
use crate::console::Input;
use crate::lua::{Flow, Instruction, Level, Observer, View};
use crate::machine::video;
use crate::session::{Moment, Session};
use crate::spec::memory::{Ram, SCREEN_SIZE};

/// The functions that can write to the screen.
const DRAWING: &str = "cls pset line rect rectfill rrect rrectfill circ circfill oval ovalfill spr sspr map mapdraw tline \
    print hbdraw poke poke2 poke4 memset memcpy reload serial";

pub struct Touch {
    pub moment: Moment,
    pub instruction: Instruction,
    pub arguments: Vec<String>,
    /// Innermost first.
    pub levels: Vec<Level>,
    /// The pixel's colour after the call.
    pub colour: u8,
}

#[derive(Clone, Copy)]
struct Pixel {
    address: usize,
    shift: u8,
}

impl Pixel {
    fn colour(self, ram: &Ram) -> u8 {
        ram[self.address] >> self.shift & 15
    }

    fn paint(self, ram: &mut Ram, colour: u8) {
        ram[self.address] = ram[self.address] & !(15 << self.shift) | colour << self.shift;
    }

    /// Whether the `memcpy` that is about to be called writes to it.
    fn is_copied_to(self, instruction: &Instruction, view: &View) -> bool {
        let (arguments, ram) = (view.arguments(instruction), &view.system().machine.ram);
        let number = |index: usize| arguments.get(index).and_then(|it| it.to_number()).map_or(0, |it| it.int());
        (0..number(2)).any(|offset| usize::from(video::remap(ram, (number(0) + offset) as u16)) == self.address)
    }
}

/// The first run.
struct Changes {
    pixel: Pixel,
    step: u64,
    colour: u8,
    latest_call: u64,
    found: BTreeMap<Moment, u8>,
}

impl Changes {
    fn look(&mut self, view: &View) {
        let colour = self.pixel.colour(&view.system().machine.ram);
        if std::mem::replace(&mut self.colour, colour) != colour {
            self.found.insert(Moment { step: self.step, instruction: self.latest_call }, colour);
        }
    }
}

impl Observer for Changes {
    fn before_step(&mut self, view: &mut View) {
        (self.colour, self.latest_call) = (self.pixel.colour(&view.system().machine.ram), 0);
    }

    fn before_instruction(&mut self, instruction: &Instruction, view: &mut View) -> Flow {
        self.look(view);
        if instruction.built_in().is_some() {
            self.latest_call = instruction.number;
        }
        Flow::Run
    }

    fn after_step(&mut self, view: &mut View) {
        self.look(view);
    }
}

/// A call that is under way in the second run.
struct Trial {
    touch: Touch,
    /// The colour that the pixel was given for it, if it was given one.
    bait: Option<u8>,
    is_certain: bool,
}

/// The second run.
struct Trials {
    pixel: Pixel,
    step: u64,
    changes: BTreeMap<Moment, u8>,
    /// By each built-in function that has been met, its name if it can draw.
    names: BTreeMap<usize, Option<&'static str>>,
    trial: Option<Trial>,
    touches: Vec<Touch>,
}

impl Trials {
    fn end_trial(&mut self, view: &mut View) {
        let Some(Trial { touch, bait, is_certain }) = self.trial.take() else { return };
        let ram = &mut view.system_mut().machine.ram;
        let is_taken = bait.is_some_and(|bait| self.pixel.colour(ram) != bait);
        if bait.is_some() {
            self.pixel.paint(ram, touch.colour);
        }
        self.touches.extend((is_certain || is_taken).then_some(touch));
    }
}

impl Observer for Trials {
    fn before_instruction(&mut self, instruction: &Instruction, view: &mut View) -> Flow {
        self.end_trial(view);
        let Some(built_in) = instruction.built_in() else { return Flow::Run };
        let can_draw = |name: &&str| DRAWING.split_whitespace().any(|drawing| drawing == *name);
        let name = *self.names.entry(built_in).or_insert_with(|| instruction.built_in_name().filter(can_draw));
        let moment = Moment { step: self.step, instruction: instruction.number };
        let change = self.changes.get(&moment).copied();
        if name.is_none() && change.is_none() {
            return Flow::Run;
        }
        // A call that copies from the screen would spread the bait, so it is judged without.
        let ram = &view.system().machine.ram;
        let is_in_sheet = (self.pixel.address.wrapping_sub(video::sheet_address(ram))) < SCREEN_SIZE;
        let reads_pixel = is_in_sheet && matches!(name, Some("spr" | "sspr" | "map" | "mapdraw" | "tline"));
        let is_copy = name == Some("memcpy");
        let is_certain = change.is_some() || (is_copy && self.pixel.is_copied_to(instruction, view));
        let colour = self.pixel.colour(ram);
        let bait = (!is_certain && !is_copy && !reads_pixel).then_some(colour ^ 15);
        let arguments = view.arguments(instruction).into_iter().map(shown).collect();
        let levels = view.stack().take(64).map(|frame| frame.level()).collect();
        let touch = Touch { moment, instruction: *instruction, arguments, levels, colour: change.unwrap_or(colour) };
        if let Some(bait) = bait {
            self.pixel.paint(&mut view.system_mut().machine.ram, bait);
        }
        self.trial = Some(Trial { touch, bait, is_certain });
        Flow::Run
    }

    fn after_step(&mut self, view: &mut View) {
        self.end_trial(view);
    }
}

/// The calls in these steps that touched the pixel which `ram` shows at `x`,`y`, in their order.
pub fn touches(
    copy: &mut Session,
    steps: RangeInclusive<u64>,
    ram: &Ram,
    x: u8,
    y: u8,
) -> Result<Vec<Touch>, DebugError> {
    let ((address, shift), input) = (video::source_of_pixel(ram, x, y), Input::default());
    let pixel = Pixel { address, shift };
    let mut changes = Changes { pixel, step: 0, colour: 0, latest_call: 0, found: BTreeMap::new() };
    copy.return_to(steps.start() - 1)?;
    for step in steps.clone() {
        changes = copy.observe(Changes { step, ..changes }, &input);
    }
    let mut trials =
        Trials { pixel, step: 0, changes: changes.found, names: BTreeMap::new(), trial: None, touches: Vec::new() };
    copy.return_to(steps.start() - 1)?;
    for step in steps {
        trials = copy.observe(Trials { step, ..trials }, &input);
    }
    Ok(trials.touches)
}
