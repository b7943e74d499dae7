//! Random buttons, pressed as a person might.

use fastrand::Rng;

use super::route::Buttons;

pub const LEFT: Buttons = 1;
pub const RIGHT: Buttons = 2;
pub const UP: Buttons = 4;
pub const DOWN: Buttons = 8;
const DIRECTIONS: Buttons = LEFT | RIGHT | UP | DOWN;
const ACTIONS: [Buttons; 2] = [16, 32];

/// One try's way of playing. Each has habits of its own, since no one way suits every game, or every part of one.
pub struct Hands {
    rng: Rng,
    allowed: Buttons,
    players: [Player; 2],
    /// Frames for which nothing is pressed yet.
    wait: u32,
    /// Any buttons at all are pressed, even left with right.
    mashes: bool,
}

struct Player {
    held: Buttons,
    /// The chance in each frame of a new direction, and of a new one being up or down.
    turns: f32,
    climbs: f32,
    /// A direction that is chosen more often than others.
    heading: Option<Buttons>,
    /// For O and X, the chance in each frame of a press, and of a release.
    actions: [[f32; 2]; 2],
}

impl Hands {
    /// They begin with `held`. `pace` is the game's frames in a thirtieth of a second.
    pub fn new(seed: u64, allowed: Buttons, held: Buttons, pace: u32) -> Self {
        let mut rng = Rng::with_seed(seed);
        let held = if rng.bool() { held } else { 0 };
        let players = [held & 0xff, held >> 8].map(|held| Player::new(&mut rng, held, pace));
        let wait = if rng.u8(..12) == 0 { rng.u32(..24) * pace } else { 0 };
        // Most games have one player, and those with two need the second to keep still at times.
        let allowed = if rng.u8(..3) == 0 || allowed & 0xff == 0 { allowed } else { allowed & 0xff };
        Self { mashes: rng.u8(..24) == 0, rng, allowed, players, wait }
    }

    pub fn next_frame(&mut self) -> Buttons {
        if self.wait > 0 {
            self.wait -= 1;
            return 0;
        }
        let rng = &mut self.rng;
        let [first, second] = self.players.each_mut().map(|player| match self.mashes {
            true => player.mash(rng),
            false => player.play(rng),
        });
        (first | second << 8) & self.allowed
    }
}

impl Player {
    fn new(rng: &mut Rng, held: Buttons, pace: u32) -> Self {
        let mut once_in = |frames: &[f32]| 1.0 / (frames[rng.usize(..frames.len())] * pace as f32);
        let turns = once_in(&[3.0, 5.0, 8.0, 12.0, 24.0]);
        let actions =
            [(); 2].map(|()| [once_in(&[2.0, 5.0, 10.0, 20.0, f32::INFINITY]), once_in(&[1.0, 2.0, 6.0, 16.0])]);
        let mut player = Self { held, turns, climbs: [0.2, 0.5, 0.8][rng.usize(..3)], heading: None, actions };
        player.heading = rng.bool().then(|| player.any_direction(rng));
        if held & DIRECTIONS == 0 {
            player.turn(rng);
        }
        player
    }

    fn any_direction(&self, rng: &mut Rng) -> Buttons {
        let across = [LEFT, LEFT, RIGHT, RIGHT, 0][rng.usize(..5)];
        if rng.f32() >= self.climbs {
            return across;
        }
        [UP, DOWN][rng.usize(..2)] | if rng.u8(..3) == 0 { 0 } else { across }
    }

    fn turn(&mut self, rng: &mut Rng) {
        let direction = self.heading.filter(|_| rng.bool()).unwrap_or_else(|| self.any_direction(rng));
        self.held = self.held & !DIRECTIONS | direction;
    }

    fn play(&mut self, rng: &mut Rng) -> Buttons {
        let before = self.held;
        for (button, chances) in ACTIONS.into_iter().zip(self.actions) {
            if rng.f32() < chances[usize::from(before & button != 0)] {
                self.held ^= button;
            }
        }
        // A jump, a dash or a shot is often aimed in the frame that it starts.
        let has_pressed = self.held & !before != 0;
        if rng.f32() < if has_pressed { 4.0 * self.turns } else { self.turns } {
            self.turn(rng);
        }
        self.held
    }

    fn mash(&mut self, rng: &mut Rng) -> Buttons {
        if rng.f32() < 3.0 * self.turns {
            self.held = rng.u8(..).into();
        }
        self.held
    }
}
