//! A seeded model of two windows that play one game on one store, with all that can befall them. The web port runs this
//! too, on a browser's storage, so it uses nothing but the library.
//!
//! Every value that is saved is a new one, so the model can tell of each whether it is still to be had.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use bonk8::library::{GameCarts, MemoryTree};
use bonk8::saves::{About, GameSaves, Item, Place, Saves, Slot, Store, Subject, Undo};
use bonk8::{Action, Cart, Environment, Event, Input, Options, Session};

const TURNS: usize = 150;
/// Cells 0 to 2 are numbers of `cartdata`, and 3 to 5 are in the cart's own data. The author changes the last.
const CELLS: usize = 6;
const AUTHORS_CELL: usize = 5;
/// Values from here on are written only in steps that are taken back, or in forks.
const SPECULATIVE: u16 = 0x7000;
/// The author's own values.
const AUTHORS: u16 = 0x6000;
/// More would be dropped from a browser's room for copies, as they should be.
const MOST_SLOT_SAVES: usize = 5;

/// Saves the value at 0x4302 in the cell at 0x4300, and shows each cell from 0x4310 on.
const CODE: &str = "-- the model
cartdata'model'
function _update60()
 local cell,value=@0x4300,%0x4302
 if value!=0 then
  if (cell<3) dset(cell,value) else poke2(cell*2,value) cstore(cell*2,cell*2,2)
 end
 poke2(0x4302,0)
 for i=0,5 do poke2(0x4310+i*2,i<3 and dget(i) or %(i*2)) end
end";

type Cells = [u16; CELLS];

/// One window's way to the store, on which it can find it full, or be killed between any two writes.
struct Faulty {
    store: Arc<dyn Store>,
    files: Arc<Mutex<BTreeSet<String>>>,
    writes_left: AtomicU32,
}

impl Faulty {
    fn write(&self) -> io::Result<()> {
        let allowed = self.writes_left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1));
        allowed.map(drop).map_err(|_| io::ErrorKind::StorageFull.into())
    }
}

impl Store for Faulty {
    fn get(&self, key: &str) -> io::Result<Option<Vec<u8>>> {
        self.store.get(key)
    }

    fn put(&self, key: &str, bytes: &[u8]) -> io::Result<()> {
        self.write()?;
        self.store.put(key, bytes)
    }

    fn remove(&self, key: &str) -> io::Result<()> {
        self.write()?;
        self.store.remove(key)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        self.store.list(folder)
    }

    fn about(&self, key: &str) -> Option<About> {
        self.store.about(key)
    }

    fn now(&self) -> i64 {
        self.store.now()
    }

    fn room_for_copies(&self) -> u64 {
        self.store.room_for_copies()
    }

    fn has_file(&self, path: &str) -> Option<bool> {
        Some(self.files.lock().unwrap().contains(path))
    }
}

struct Window {
    store: Arc<Faulty>,
    game: Arc<GameSaves>,
    session: Session,
    undo: Option<Undo>,
    /// What it has saved, and the states that it has put in slots, since its latest flush.
    unwritten: Vec<u16>,
    unwritten_states: Vec<Vec<u8>>,
    /// It has neither loaded nor rewound.
    is_ordinary: bool,
}

impl Window {
    fn step(&mut self) {
        self.session.step(&Input::default());
        for effect in self.session.take_effects() {
            if let Event::Saved(change) = effect.event {
                self.game.apply(&change);
            }
        }
    }

    fn cells(&self) -> Cells {
        let ram = self.session.console().ram();
        std::array::from_fn(|cell| u16::from_le_bytes([ram[0x4310 + 2 * cell], ram[0x4311 + 2 * cell]]))
    }

    fn is_healthy(&self) -> bool {
        self.store.writes_left.load(Relaxed) > 1000
    }
}

fn order(session: &mut Session, cell: usize, value: u16) {
    let bytes = [[cell as u8, 0], value.to_le_bytes()].concat();
    session.act(Action::Poke { address: 0x4300, bytes }).unwrap();
}

struct Model {
    store: Arc<dyn Store>,
    files: Arc<Mutex<BTreeSet<String>>>,
    random: u64,
    seed: u64,
    name: String,
    version: u16,
    latest_value: u16,
    /// The values that reached the store, and that no game has since saved over in full knowledge of them.
    reached: BTreeSet<u16>,
    outplayed: BTreeSet<u16>,
    states: Vec<Vec<u8>>,
    /// What the game showed as each state was taken.
    shown_in: BTreeMap<Vec<u8>, Cells>,
    slot_saves: usize,
}

pub fn run(store: Arc<dyn Store>, seed: u64) {
    let mut model = Model {
        store,
        files: Arc::default(),
        random: seed.wrapping_mul(0x9e37_79b9_7f4a_7c15) | 1,
        seed,
        name: String::new(),
        version: 0,
        latest_value: 0,
        reached: BTreeSet::new(),
        outplayed: BTreeSet::new(),
        states: Vec::new(),
        shown_in: BTreeMap::new(),
        slot_saves: 0,
    };
    model.rename();
    // The two windows open different versions of a game that has saved nothing yet.
    let first = model.open();
    model.version += 1;
    let mut windows = [first, model.open()];
    for window in &mut windows {
        model.play(window);
        model.flush(window);
    }
    for _ in 0..TURNS {
        let window = &mut windows[model.below(2)];
        match model.below(24) {
            0..=6 => model.play(window),
            7..=9 => model.flush(window),
            10 | 11 => model.play_and_look(window),
            12 => model.save_slot(window),
            13 | 14 => model.load_slot(window),
            15 => model.undo(window),
            16 => model.rewind(window),
            17 => model.run_ahead(window),
            18 => model.version += 1,
            19 => model.rename(),
            20 => model.kill(window),
            21 => window.store.writes_left.store(if window.is_healthy() { 0 } else { u32::MAX }, Relaxed),
            22 => model.restore(window),
            _ => model.check(),
        }
    }
    for window in &mut windows {
        window.store.writes_left.store(u32::MAX, Relaxed);
        model.flush(window);
    }
    model.check();
    assert!(model.reached.len() >= 3, "seed {seed} tested nothing");
}

impl Model {
    fn below(&mut self, limit: usize) -> usize {
        self.random ^= self.random << 13;
        self.random ^= self.random >> 7;
        self.random ^= self.random << 17;
        (self.random >> 33) as usize % limit
    }

    fn rename(&mut self) {
        self.name = ["/a/game.p8", "/a/game (1).p8", "/b/game.p8", "/b/other.p8"][self.below(4)].to_owned();
        *self.files.lock().unwrap() = [self.name.clone()].into();
    }

    fn open(&self) -> Window {
        let pixels = format!("{:04x}", AUTHORS + self.version).chars().rev().collect::<String>();
        let art = "0123456789abcdef".repeat(8) + "\n";
        let (before, art) = ("0".repeat(4 * AUTHORS_CELL), art.repeat(16));
        let text = format!("__lua__\n{CODE}\n--{}\n__gfx__\n{before}{pixels}\n{art}", self.version);
        let (folder, file) = self.name.rsplit_once('/').unwrap();
        let carts = Arc::new(GameCarts::new(Box::new(MemoryTree::from_iter([(file.into(), text.into())])), file));
        let store =
            Arc::new(Faulty { store: self.store.clone(), files: self.files.clone(), writes_left: u32::MAX.into() });
        let (cart, place) = (carts.first().unwrap(), Place { path: self.name.clone(), folder: Some(folder.into()) });
        let game = Saves::new(store.clone()).open(carts.clone(), &cart, Some(place));
        assert_eq!(game.question(), None, "seed {}", self.seed);
        let session = Session::new(cart, Environment::new(carts, Some(game.clone())), Options::default()).unwrap();
        let (unwritten, unwritten_states) = Default::default();
        let mut window = Window { store, game, session, undo: None, unwritten, unwritten_states, is_ordinary: true };
        (0..4).for_each(|_| window.step());
        window
    }

    fn play(&mut self, window: &mut Window) {
        // A game that has gone back may be of another version, whose writes lose to the author's.
        let cell = self.below(if window.is_ordinary { CELLS } else { AUTHORS_CELL });
        self.write(window, cell);
    }

    fn write(&mut self, window: &mut Window, cell: usize) {
        self.latest_value += 0x0101 - 0x5000 * u16::from(self.latest_value > 0x5000) + 1;
        self.outplayed.insert(window.cells()[cell]);
        order(&mut window.session, cell, self.latest_value);
        window.step();
        assert_eq!(window.cells()[cell], self.latest_value);
        window.unwritten.push(self.latest_value);
    }

    fn flush(&mut self, window: &mut Window) {
        window.game.saves().flush();
        if window.game.saves().failures().is_empty() {
            self.reached.extend(window.unwritten.drain(..));
            self.states.append(&mut window.unwritten_states);
        } else {
            assert!(!window.is_healthy());
        }
    }

    /// What the next game to start would find.
    fn stored(&self) -> Cells {
        self.open().cells()
    }

    /// Ordinary play changes its own cell and no other, whatever the other window has done.
    fn play_and_look(&mut self, window: &mut Window) {
        if window.is_healthy() {
            self.flush(window);
            let (mut expected, cell) = (self.stored(), self.below(AUTHORS_CELL));
            self.write(window, cell);
            self.flush(window);
            expected[cell] = self.latest_value;
            let stored = self.stored();
            assert!(
                stored[cell] == expected[cell] && (stored == expected || !window.is_ordinary),
                "seed {}",
                self.seed
            );
        }
    }

    fn save_slot(&mut self, window: &mut Window) {
        if self.slot_saves < MOST_SLOT_SAVES {
            self.slot_saves += 1;
            window.undo = window.game.save_slot(Slot::Numbered(self.below(2)), &window.session).or(window.undo.take());
            let state = window.session.console().save_state();
            self.shown_in.insert(state.clone(), window.cells());
            window.unwritten_states.push(state);
            self.flush(window);
        }
    }

    /// Loading writes nothing, and undoing it takes back what the game has written since.
    fn load_slot(&mut self, window: &mut Window) {
        let slot = Slot::Numbered(self.below(2));
        if window.game.view(slot).is_none() {
            return;
        }
        self.flush(window);
        let (before, shown) = (self.stored(), window.cells());
        let undo = window.game.load_slot(slot, &mut window.session).unwrap();
        window.is_ordinary = false;
        window.step();
        self.flush(window);
        assert_eq!(self.stored(), before, "seed {}", self.seed);
        window.undo = Some(undo);
        if self.below(2) == 0 && window.is_healthy() && shown[..AUTHORS_CELL] == before[..AUTHORS_CELL] {
            let cell = self.below(AUTHORS_CELL);
            self.write(window, cell);
            self.flush(window);
            let is_in_step = self.stored()[..AUTHORS_CELL] == window.cells()[..AUTHORS_CELL];
            self.undo(window);
            self.flush(window);
            assert_eq!(window.cells(), shown);
            assert!(!is_in_step || self.stored()[..AUTHORS_CELL] == before[..AUTHORS_CELL], "seed {}", self.seed);
        }
    }

    fn undo(&mut self, window: &mut Window) {
        if let Some(undo) = window.undo.take() {
            window.undo = window.game.undo(&undo, &mut window.session).ok();
            window.is_ordinary &= !undo.is_of_load();
        }
    }

    fn rewind(&mut self, window: &mut Window) {
        let step = window.session.position().saturating_sub(1 + self.below(6) as u64).max(4);
        window.session.seek(step).unwrap();
        window.is_ordinary = false;
        window.step();
    }

    fn run_ahead(&mut self, window: &mut Window) {
        let mut fork = window.session.fork().unwrap();
        order(&mut fork, self.below(CELLS), SPECULATIVE);
        fork.step(&Input::default());
        assert_eq!(fork.take_effects(), []);

        let state = window.session.save_provisional_state();
        for ahead in 1..=self.below(4) as u16 + 1 {
            order(&mut window.session, self.below(CELLS), SPECULATIVE + ahead);
            window.step();
            window.game.saves().flush();
        }
        assert!(window.session.roll_back(&state).unwrap());
        window.session.settle();
        window.step();
    }

    /// The window gets only so far with its writes, and another is opened in its place.
    fn kill(&mut self, window: &mut Window) {
        window.store.writes_left.store(self.below(4) as u32, Relaxed);
        self.flush(window);
        *window = self.open();
    }

    /// A copy that is restored is what the next game finds.
    fn restore(&mut self, window: &mut Window) {
        let is_copy_of_save = |item: &Item| item.reason.is_some() && matches!(item.subject, Subject::CartData(_));
        let copies: Vec<Item> = window.game.items().into_iter().filter(is_copy_of_save).collect();
        if !copies.is_empty() && window.is_healthy() {
            let copy = &copies[self.below(copies.len())];
            let wanted = self.values_in(copy);
            window.game.restore(copy).unwrap();
            self.flush(window);
            *window = self.open();
            assert_eq!(window.cells()[..3], wanted, "seed {}", self.seed);
        }
    }

    fn values_in(&self, item: &Item) -> Vec<u16> {
        let file = self.store.get(&item.key).unwrap().unwrap();
        match item.subject {
            Subject::CartData(_) => {
                let number = |cell: usize| u16::from_str_radix(str::from_utf8(&file[8 * cell..][..4]).unwrap(), 16);
                (0..3).map(|cell| number(cell).unwrap()).collect()
            }
            Subject::Stored(_) => {
                let rom = Cart::read_alone("", &file).unwrap().rom;
                (3..CELLS).map(|cell| u16::from_le_bytes([rom[2 * cell], rom[2 * cell + 1]])).collect()
            }
            _ => Vec::new(),
        }
    }

    /// Looks through the page of saves of a game that has just been opened.
    fn check(&self) {
        let (mut window, seed) = (self.open(), self.seed);
        let items = window.game.items();
        let values: BTreeSet<u16> = items.iter().flat_map(|item| self.values_in(item)).collect();
        assert_eq!(values.range(SPECULATIVE..).next(), None, "seed {seed}: a speculative write has landed");
        let lost: Vec<_> = self.reached.difference(&self.outplayed).filter(|value| !values.contains(value)).collect();
        assert!(lost.is_empty(), "seed {seed}: {lost:x?} cannot be restored");

        let files: Vec<Vec<u8>> = items.iter().map(|item| self.store.get(&item.key).unwrap().unwrap()).collect();
        assert!(self.states.iter().all(|state| files.contains(state)), "seed {seed}: a state is lost");
        for (item, state) in items.iter().zip(&files) {
            if let (Subject::Slot(slot), None) = (&item.subject, item.reason) {
                window
                    .game
                    .load_slot(*slot, &mut window.session)
                    .unwrap_or_else(|error| panic!("seed {seed}: {error}"));
                assert_eq!(window.cells(), self.shown_in[state], "seed {seed}");
            }
        }
    }
}
