//! Finds the objects with an `x` and a `y` that matter: the *hero*, which goes the way the buttons say, and *props* such as
//! crates, which mostly stay where they were left.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::hands::{DOWN, LEFT, RIGHT, UP};
use super::mix;
use super::route::Buttons;
use super::variables::Fact;
use crate::lua::{Kind, Table, Value, View};
use crate::spec::p8scii;

/// Limits on what a survey reads in a frame: tables within tables, the members of a list, the fields of a table, and
/// tables in all.
const DEEPEST: usize = 3;
const MOST_MEMBERS: usize = 48;
const MOST_FIELDS: usize = 128;
const MOST_TABLES: usize = 400;
/// The objects that are remembered, and those that are followed: a game may have a hero for each of its parts.
const MOST_MOVERS: usize = 2048;
const MOST_HEROES: usize = 6;
const MOST_PROPS: usize = 4;

/// The way to a pair of coordinates, from the globals and the top level's locals.
#[derive(Clone)]
struct Address {
    steps: Vec<Step<Vec<u8>>>,
    keys: [Vec<u8>; 2],
}

#[derive(Clone, Copy)]
enum Step<Text> {
    Field(Text),
    /// The members of a list that have just these fields. An index would change as others come and go.
    Member(Shape),
}

type Shape = u32;

fn shape_of(table: Table) -> Shape {
    let names = table.fields(MOST_FIELDS).filter(|(key, _)| key.kind() == Kind::String);
    names.fold(0, |shape, (key, _)| shape.wrapping_add(key.digest()))
}

fn members<'v>(list: Table<'v>) -> impl Iterator<Item = Table<'v>> {
    list.entries().take(MOST_MEMBERS).filter(|(key, _)| key.kind() != Kind::String).filter_map(|(_, it)| it.as_table())
}

/// In the raw bits of the game's numbers.
pub type Position = [i32; 2];

impl Address {
    /// Whether it is named as a camera or a speed usually is. Those answer to the buttons as well as a hero does.
    fn is_of_a_follower(&self) -> bool {
        const WORDS: [&[u8]; 8] = [b"cam", b"view", b"scroll", b"spd", b"speed", b"vel", b"acc", b"off"];
        let fields = self.steps.iter().filter_map(|step| if let Step::Field(name) = step { Some(name) } else { None });
        let mut words = fields.chain(&self.keys).flat_map(|name| name.split(|&letter| letter == b'_'));
        words.any(|word| matches!(word, b"dx" | b"vx") || WORDS.iter().any(|start| word.starts_with(start)))
    }

    /// The position of the first object that it leads to.
    fn read(&self, view: &View) -> Option<Position> {
        let mut first = None;
        let _ = self.visit(view, None, &self.steps, &mut |position| {
            first = Some(position);
            ControlFlow::Break(())
        });
        first
    }

    /// Hands over the position of each object that `steps` lead to, from a table or else from the variables.
    fn visit<'v>(
        &self,
        view: &View<'v>,
        owner: Option<Table<'v>>,
        steps: &[Step<Vec<u8>>],
        take: &mut impl FnMut(Position) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let field = |name: &[u8]| owner.map_or_else(|| view.named(name), |owner| view.field(owner, name));
        match steps {
            [Step::Field(name), rest @ ..] => {
                field(name).as_table().into_iter().try_for_each(|table| self.visit(view, Some(table), rest, take))
            }
            [Step::Member(shape), rest @ ..] => {
                let mut alike = owner.into_iter().flat_map(members).filter(|&member| shape_of(member) == *shape);
                alike.try_for_each(|member| self.visit(view, Some(member), rest, take))
            }
            [] => match self.keys.each_ref().map(|key| field(key).as_number()) {
                [Some(x), Some(y)] => take([x.0, y.0]),
                _ => ControlFlow::Continue(()),
            },
        }
    }
}

/// How an object has moved.
#[derive(Clone, Default)]
struct Habits {
    /// Those in which it was there.
    frames: u32,
    /// Across and down, which are apart since up and down may move nothing in a game that has gravity.
    axes: [Steering; 2],
    /// All its moves by the bit length of their size, and those that came right after another.
    sizes: [u32; 32],
    continued: u32,
}

/// An object's moves on one axis while a direction on that axis was held.
#[derive(Clone, Copy, Default)]
struct Steering {
    moves: i64,
    /// By how many more of them went that way than not.
    obeyed: i64,
    /// By how many more of them ended on that side of zero than not, as a speed's do.
    leaned: i64,
}

impl Steering {
    /// How unlikely it is that so many moves obeyed by chance, in standard deviations. It is 0 if too few did, and for a
    /// speed.
    fn obedience(self) -> f64 {
        let [moves, obeyed, leaned] = [self.moves, self.obeyed, self.leaned].map(|count| count as f64);
        if obeyed < 0.25 * moves + 10.0 || leaned > 0.75 * obeyed { 0.0 } else { obeyed / moves.sqrt() }
    }
}

impl Habits {
    fn add(&mut self, other: &Self) {
        self.frames = self.frames.saturating_add(other.frames);
        self.continued = self.continued.saturating_add(other.continued);
        self.sizes.iter_mut().zip(other.sizes).for_each(|(count, more)| *count = count.saturating_add(more));
        for (axis, more) in self.axes.iter_mut().zip(other.axes) {
            axis.moves += more.moves;
            axis.obeyed += more.obeyed;
            axis.leaned += more.leaned;
        }
    }

    fn moves(&self) -> u64 {
        self.sizes.iter().copied().map(u64::from).sum()
    }

    /// Whether it has been seen to move, but is mostly at rest.
    fn is_a_props(&self) -> bool {
        self.moves() >= 2 && self.moves() < u64::from(self.frames / 8)
    }

    fn obedience(&self) -> f64 {
        self.axes.map(Steering::obedience).iter().sum()
    }

    /// In sixteenths, the share of its moves that went the way of the buttons.
    fn share_obeyed(&self) -> i64 {
        let [across, down] = self.axes;
        16 * (across.obeyed + down.obeyed) / (across.moves + down.moves + 4)
    }
}

/// An object that is being followed.
pub struct Hero {
    id: u64,
    address: Address,
    /// Its usual move is about two to this power, in raw bits.
    pub stride: u32,
    /// It moves a whole stride at a time, and then rests, as on a board.
    pub hops: bool,
}

impl Hero {
    /// Its [`Self::stride`] in a thirtieth of a second, in which the game has `pace` frames, or in a hop.
    pub fn stride_at(&self, pace: u32) -> u32 {
        self.stride + if self.hops { 0 } else { pace - 1 }
    }

    /// Whether its steps are so small that the game must count in the map's cells, and not in pixels.
    pub fn counts_in_cells(&self, pace: u32) -> bool {
        /// The strides of a hop of one, and of a quarter.
        const ONE: u32 = 16;
        const QUARTER: u32 = 14;
        self.stride_at(pace) <= if self.hops { ONE } else { QUARTER }
    }

    /// Its two coordinates as code would name them at this moment, as in `objects[3].x`.
    #[cfg(feature = "editor")]
    pub fn variables(&self, view: &View) -> Option<[String; 2]> {
        let (mut path, mut owner) = (String::new(), None);
        for step in &self.address.steps {
            let table = match step {
                Step::Field(name) => {
                    path += &format!(".{}", p8scii::to_unicode(name));
                    owner.map_or_else(|| view.named(name), |owner| view.field(owner, name))
                }
                Step::Member(shape) => {
                    let is_alike = |(_, it): &(Value, Value)| it.as_table().is_some_and(|it| shape_of(it) == *shape);
                    let (key, member) = owner?.entries().find(is_alike)?;
                    path += &format!("[{}]", key.as_number()?.int());
                    member
                }
            };
            owner = Some(table.as_table()?);
        }
        Some(self.address.keys.each_ref().map(|key| format!("{path}.{}", p8scii::to_unicode(key))[1..].to_owned()))
    }

    /// Of its two coordinates, as in `objects[].x`.
    pub fn names(&self) -> [String; 2] {
        self.address.keys.each_ref().map(|key| self.name_of(key))
    }

    fn name_of(&self, key: &[u8]) -> String {
        let mut name = Vec::new();
        for step in self.address.steps.iter().chain([&Step::Field(key.to_vec())]) {
            match step {
                Step::Field(field) if name.is_empty() => name.extend(field),
                Step::Field(field) => name.extend([b".", &field[..]].concat()),
                Step::Member(_) => name.extend(b"[]"),
            }
        }
        p8scii::to_unicode(&name)
    }
}

#[derive(Default)]
pub struct Heroes {
    movers: BTreeMap<u64, (Address, Habits)>,
    /// The likeliest first.
    pub followed: Vec<Hero>,
    props: Vec<(u64, Address)>,
}

impl Heroes {
    /// The first that is in the game now.
    pub fn find(&self, view: &View) -> Option<(&Hero, Position)> {
        self.followed.iter().find_map(|hero| Some((hero, hero.address.read(view)?)))
    }

    /// For each prop, where all the objects of its kind are, in squares that are two to the power of `shift` wide.
    pub fn props(&self, view: &View, shift: u32) -> impl Iterator<Item = Fact> {
        self.props.iter().map(move |(id, address)| {
            let mut value = 0_u32;
            let _ = address.visit(view, None, &address.steps, &mut |position| {
                let [x, y] = position.map(|bits| (i64::from(bits) >> shift) as u64);
                value = value.wrapping_add(mix(x, y) as u32);
                ControlFlow::Continue(())
            });
            Fact { name: *id, value, is_count: false }
        })
    }

    pub fn has_prop(&self, id: u64) -> bool {
        self.props.iter().any(|&(prop, _)| prop == id)
    }

    pub fn learn(&mut self, survey: Survey) {
        let mut seen: Vec<_> = survey.movers.into_iter().collect();
        seen.sort_unstable_by_key(|&(id, _)| id);
        for (id, Mover { address, habits, .. }) in seen {
            if self.movers.len() < MOST_MOVERS || self.movers.contains_key(&id) {
                self.movers.entry(id).or_insert((address, Habits::default())).1.add(&habits);
            }
        }
    }

    /// Follows the likeliest. One that is being followed keeps its place unless another is clearly likelier.
    pub fn choose(&mut self) {
        let rank = |id: u64| self.followed.iter().position(|hero| hero.id == id);
        let bonus = |id: u64| rank(id).map_or(1.0, |rank| 1.5 - 0.08 * rank as f64);
        let scored = self.movers.iter().map(|(&id, (address, habits))| {
            // One object may have several addresses.
            let directness = 1.0 - 0.02 * address.steps.len() as f64;
            (habits.obedience() * bonus(id) * directness, id)
        });
        let mut scored: Vec<_> = scored.filter(|&(score, _)| score > 0.0).collect();
        let is_follower = |&(_, id): &(f64, u64)| self.movers[&id].0.is_of_a_follower();
        if !scored.iter().all(is_follower) {
            scored.retain(|candidate| !is_follower(candidate));
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let hero = |&(_, id): &(f64, u64)| {
            let (address, habits @ Habits { sizes, continued, .. }) = &self.movers[&id];
            let usual = (0..32).max_by_key(|&size| sizes[size as usize]).unwrap_or_default();
            let previous = rank(id).map(|rank| self.followed[rank].stride);
            let stride = previous.filter(|&it| sizes[it as usize] > sizes[usual as usize] / 2).unwrap_or(usual);
            Hero { id, address: address.clone(), stride, hops: u64::from(*continued) < habits.moves() / 3 }
        };
        self.followed = scored.iter().take(MOST_HEROES).map(hero).collect();

        // What the hero pushes goes the way of the buttons too. One object may have several addresses, and then the same
        // habits under each.
        let hero = self.followed.first().map(|hero| self.movers[&hero.id].1.moves());
        let props = self.movers.iter().filter(|(_, (address, habits))| {
            habits.is_a_props() && !address.is_of_a_follower() && Some(habits.moves()) != hero
        });
        let mut props: Vec<_> = props.map(|(&id, (address, habits))| (id, address, habits)).collect();
        let rank = |habits: &Habits| (Reverse(habits.share_obeyed()), habits.moves());
        props.sort_by_key(|&(_, address, habits)| (rank(habits), address.steps.len()));
        props.dedup_by_key(|&mut (_, _, habits)| (habits.frames, habits.moves()));
        self.props = props.into_iter().take(MOST_PROPS).map(|(id, address, _)| (id, address.clone())).collect();
    }
}

/// Watches every object through one try.
#[derive(Default)]
pub struct Survey {
    movers: FxHashMap<u64, Mover>,
    frames: u32,
    buttons: Buttons,
    tables_left: usize,
}

struct Mover {
    address: Address,
    habits: Habits,
    position: Position,
    /// The latest frame in which it was seen, and whether it moved then.
    frame: u32,
    has_moved: bool,
}

impl Survey {
    /// After a frame in which `buttons` were held.
    pub fn look(&mut self, view: &View, buttons: Buttons) {
        (self.frames, self.buttons, self.tables_left) = (self.frames + 1, buttons | buttons >> 8, MOST_TABLES);
        let locals = view.top_level().map(|frame| frame.locals()).unwrap_or_default();
        let globals = view.globals().as_table().into_iter().flat_map(Table::entries);
        let globals = globals.filter_map(|(key, value)| Some((key.as_text()?, value)));
        let variables = locals.iter().map(|(name, value)| (&name[..], *value)).chain(globals);
        // Lists come last, since a hero that has a name of its own is easier to follow by that.
        let (lists, others): (Vec<_>, Vec<_>) =
            variables.partition(|(_, value)| value.as_table().is_some_and(|table| table.length() > 0));
        for (name, value) in others.into_iter().chain(lists) {
            self.visit_field(view, &mut Vec::new(), None, name, value);
        }
    }

    fn visit_field<'a, 'v: 'a>(
        &mut self,
        view: &View<'v>,
        steps: &mut Vec<Step<&'a [u8]>>,
        owner: Option<Table<'v>>,
        name: &'a [u8],
        value: Value<'v>,
    ) {
        if let Some(table) = value.as_table() {
            self.visit_table(view, steps, Step::Field(name), table);
        } else if let Some((x, partner)) = value.as_number().and_then(|x| Some((x, partner_of(name)?)))
            && let Some(y) = owner.map_or_else(|| view.named(&partner), |it| view.field(it, &partner)).as_number()
        {
            self.note(steps, [name, &partner], [x.0, y.0]);
        }
    }

    fn visit_table<'a, 'v: 'a>(
        &mut self,
        view: &View<'v>,
        steps: &mut Vec<Step<&'a [u8]>>,
        step: Step<&'a [u8]>,
        table: Table<'v>,
    ) {
        if steps.len() == DEEPEST || self.tables_left == 0 {
            return;
        }
        self.tables_left -= 1;
        steps.push(step);
        for (key, value) in table.fields(MOST_FIELDS) {
            if let Some(name) = key.as_text() {
                self.visit_field(view, steps, Some(table), name, value);
            }
        }
        let mut shapes = Vec::new();
        for (member, shape) in members(table).map(|member| (member, shape_of(member))) {
            if !shapes.contains(&shape) {
                shapes.push(shape);
                self.visit_table(view, steps, Step::Member(shape), member);
            }
        }
        steps.pop();
    }

    fn note(&mut self, steps: &[Step<&[u8]>], keys: [&[u8]; 2], position: Position) {
        let of_text = |text: &[u8]| text.iter().fold(0, |hash: u64, &byte| hash.rotate_left(7) ^ u64::from(byte));
        let id = steps.iter().fold(of_text(keys[0]), |id, step| match *step {
            Step::Field(name) => mix(id, of_text(name)),
            Step::Member(shape) => mix(id, shape.into()),
        });
        let mover = self.movers.entry(id).or_insert_with(|| {
            let owned = |step: &Step<&[u8]>| match *step {
                Step::Field(name) => Step::Field(name.to_vec()),
                Step::Member(shape) => Step::Member(shape),
            };
            let address = Address { steps: steps.iter().map(owned).collect(), keys: keys.map(<[u8]>::to_vec) };
            Mover { address, habits: Habits::default(), position, frame: 0, has_moved: false }
        });
        let before = std::mem::replace(&mut mover.position, position);
        if std::mem::replace(&mut mover.frame, self.frames) + 1 == self.frames && self.frames > 1 {
            mover.note_move([0, 1].map(|axis| position[axis].wrapping_sub(before[axis])), self.buttons);
        }
    }
}

impl Mover {
    fn note_move(&mut self, movement: [i32; 2], buttons: Buttons) {
        let habits = &mut self.habits;
        habits.frames += 1;
        for (axis, [back, on]) in [[LEFT, RIGHT], [UP, DOWN]].into_iter().enumerate() {
            let push = i64::from(buttons & on != 0) - i64::from(buttons & back != 0);
            if movement[axis] != 0 && push != 0 {
                let steering = &mut habits.axes[axis];
                steering.moves += 1;
                steering.obeyed += push * i64::from(movement[axis].signum());
                steering.leaned += push * i64::from(self.position[axis].signum());
            }
        }
        let size = movement[0].unsigned_abs().max(movement[1].unsigned_abs()).checked_ilog2();
        if let Some(size) = size {
            habits.sizes[size as usize] += 1;
            habits.continued += u32::from(self.has_moved);
        }
        self.has_moved = size.is_some();
    }
}

/// The name of the `y` that goes with a name such as `x`, `px` or `xpos`.
fn partner_of(name: &[u8]) -> Option<Vec<u8>> {
    let place = [name.len().checked_sub(1)?, 0].into_iter().find(|&place| name[place] == b'x')?;
    let mut partner = name.to_vec();
    partner[place] = b'y';
    Some(partner)
}
