//! Time as a cart sees it: `t()`, the frame rate and the CPU's budget. The wall clock has no part in it.

use std::ops::Range;

use borsh::{BorshDeserialize, BorshSerialize};

use crate::spec::fix::Fix;
use crate::spec::stored::possible;

pub const TICKS_PER_SECOND: u32 = 60;
/// The CPU runs at 2^23 cycles a second. [cpu/frame_share]
pub const CYCLES_PER_TICK: i64 = (1 << 23) / TICKS_PER_SECOND as i64;
/// Far more than a cart can spend or owe between two flips, and few enough that no sum of them overflows.
pub const CYCLE_COUNTS: Range<i64> = -(1 << 45)..1 << 45;

#[derive(Clone, Debug, BorshSerialize, BorshDeserialize)]
pub struct Clock {
    /// What `t()` counts.
    ticks: u32,
    fps: i32,
    /// Frames that must still be on time before the main loop stops dropping every other draw.
    probation: u8,
    pub in_main_loop: bool,
    /// `holdframe()`: a frame that runs out of time is not shown.
    pub holds_frame: bool,
    /// Cycles handed out since the last flip.
    pub granted: i64,
    /// Those of the used ones that built-in functions took.
    pub system_cycles: i64,
    /// Cycles used when the latest update began.
    update_began: i64,
    /// A held frame has run out of time since the main loop last judged one.
    overran: bool,
}

possible!(Clock { fps: [15, 30, 60], granted: CYCLE_COUNTS, system_cycles: CYCLE_COUNTS, update_began: CYCLE_COUNTS });

impl Default for Clock {
    /// A cart starts one frame in. [loop/order_30]
    fn default() -> Self {
        Self {
            ticks: 2,
            fps: 30,
            probation: 0,
            in_main_loop: false,
            holds_frame: false,
            granted: 0,
            system_cycles: 0,
            update_began: 0,
            overran: false,
        }
    }
}

impl Clock {
    /// The clock of the next cart. PICO-8 pauses before that starts, which a held frame counts as running out of time.
    /// [cpu/late_after_run]
    pub fn restarted(&self) -> Self {
        Self { overran: self.holds_frame, ..Self::default() }
    }

    pub fn time(&self) -> Fix {
        Fix(((u64::from(self.ticks) << 16) / u64::from(TICKS_PER_SECOND)) as i32)
    }

    /// Whether the cart is still in the frame that it started in, and has not begun its main loop's first update.
    #[cfg(feature = "cli")]
    pub fn is_starting(&self) -> bool {
        self.ticks == Self::default().ticks
    }

    pub fn advance(&mut self, ticks: u32) {
        self.ticks = self.ticks.wrapping_add(ticks);
    }

    /// A frame has ended, by a flip or by running out of time. In the main loop, only updates move `t()`.
    /// [loop/flip_in_callbacks, loop/set_fps]
    pub fn pass_frame(&mut self) {
        if !self.in_main_loop {
            self.advance(if self.fps == 30 { 2 } else { 1 });
        }
    }

    /// The rate that the cart asked for.
    pub fn fps(&self) -> i32 {
        self.fps
    }

    /// Also ends the slow rate. [cpu/set_fps_when_late]
    pub fn set_fps(&mut self, fps: i32) {
        if matches!(fps, 15 | 30 | 60) {
            self.fps = fps;
            self.probation = 0;
        }
    }

    /// 2 after a frame that was over budget. [cpu/over_budget_30]
    pub fn updates_per_draw(&self) -> i32 {
        if self.probation > 0 { 2 } else { 1 }
    }

    /// The rate that the cart gets.
    pub fn real_fps(&self) -> i32 {
        self.fps / self.updates_per_draw()
    }

    pub fn ticks_per_frame(&self) -> u32 {
        TICKS_PER_SECOND / self.fps as u32 * self.updates_per_draw() as u32
    }

    /// The cycles of a frame at the rate that the cart asked for.
    pub fn budget(&self) -> i64 {
        CYCLES_PER_TICK * i64::from(TICKS_PER_SECOND) / i64::from(self.fps)
    }

    /// Cycles as a share of a frame at the rate that the cart asked for.
    pub fn share(&self, cycles: i64) -> Fix {
        Fix::ratio(cycles, self.budget())
    }

    /// Starts the counts of a new frame.
    pub fn clear_cycles(&mut self) {
        (self.granted, self.system_cycles) = (0, 0);
        self.begin_update(0);
    }

    pub fn begin_update(&mut self, used: i64) {
        self.update_began = used;
    }

    /// The share of a frame that has gone since the latest update began.
    pub fn loop_load(&self, used: i64) -> Fix {
        self.share(used - self.update_began)
    }

    /// Whether an update has begun since the last flip.
    pub fn has_updated(&self) -> bool {
        self.update_began > 0
    }

    /// Only a frame that is held back counts against the main loop. [cpu/late_around_flips]
    pub fn run_out_of_time(&mut self) {
        self.overran |= self.holds_frame;
    }

    /// The slow rate starts when a frame has run out of time. It lasts for one frame, and for two after each whose last
    /// update and draw left no room to spare. [cpu/late_frames, cpu/late_first_frame, cpu/late_threshold]
    pub fn judge_frame(&mut self, used: i64) {
        let overran = std::mem::take(&mut self.overran);
        if overran || self.probation > 0 {
            let is_heavy = used - self.update_began > self.budget() * 59 / 60;
            self.probation = if is_heavy { 2 } else { self.probation.saturating_sub(1).max(overran.into()) };
        }
    }
}
