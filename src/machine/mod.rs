//! The hardware: memory, video, sound, controls, the clock and random numbers. Knows no Lua.

pub mod audio;
pub mod bus;
pub mod clock;
pub mod controls;
pub mod drops;
pub mod random;
pub mod video;

use borsh::{BorshDeserialize, BorshSerialize};

use self::audio::Audio;
use self::clock::Clock;
use self::controls::Controls;
use self::drops::Drops;
use self::video::Video;
use crate::spec::memory::{self, RAM_SIZE, ROM_SIZE, Ram, Rom};
use crate::spec::stored::{self, possible};

#[derive(BorshSerialize, BorshDeserialize)]
pub struct Machine {
    /// Not to be replaced while the cart runs, as the interpreter keeps its address.
    #[borsh(deserialize_with = "stored::read_boxed")]
    pub ram: Box<Ram>,
    pub video: Video,
    pub audio: Audio,
    pub controls: Controls,
    pub clock: Clock,
    pub drops: Drops,
}

possible!(Machine { video, audio, controls, clock });

impl Default for Machine {
    fn default() -> Self {
        let (video, audio, controls, clock) = Default::default();
        Self { ram: Box::new([0; RAM_SIZE]), video, audio, controls, clock, drops: Drops::default() }
    }
}

impl Machine {
    /// Gets ready for a cart. General memory, the save area, GPIO and upper memory stay as they are.
    /// [loop/run_restarts]
    pub fn start(&mut self, rom: &Rom) {
        self.ram[..ROM_SIZE].copy_from_slice(rom);
        self.ram[memory::AUDIO_EFFECTS..memory::RANDOM_STATE].fill(0);
        self.video.power_on(&mut self.ram);
        self.audio = Audio::default();
        self.controls.start(&mut self.ram);
        self.clock = self.clock.restarted();
    }

    /// What `reset()` does. [memory/reset, memory/reset_buttons]
    pub fn reset(&mut self) {
        self.video.reset(&mut self.ram);
        self.ram[memory::AUDIO_EFFECTS..memory::RANDOM_STATE].fill(0);
        self.ram[memory::BUTTONS..][..controls::PLAYERS].fill(0);
        random::reseed(&mut self.ram);
    }

    /// Reads the buttons for the next frame.
    pub fn poll_buttons(&mut self) {
        self.controls.poll(&mut self.ram, self.clock.fps() == 60);
    }
}
