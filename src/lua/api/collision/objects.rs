//! Reading a cart's tables as bodies, and saying exactly what is wrong with those that are not.

use super::cost;
use crate::collision::{Art, Body, Mark, Mode, Sheet};
use crate::lua::api::binding::*;
use crate::lua::names::Name;
use crate::machine::video::sheet;
use crate::spec::area::{Area, Flip};
use crate::spec::hitbox::Hitbox;

/// Where a value came from: an argument, a rule in it, or an item of the list that is either.
#[derive(Clone, Copy)]
pub struct Origin {
    function: &'static str,
    argument: usize,
    rule: Option<Name>,
    item: Option<i32>,
}

impl Origin {
    pub const fn argument(function: &'static str, argument: usize) -> Self {
        Self { function, argument, rule: None, item: None }
    }

    pub const fn next(self) -> Self {
        Self::argument(self.function, self.argument + 1)
    }

    pub const fn rule(self, rule: Name) -> Self {
        Self { rule: Some(rule), ..self }
    }

    pub const fn item(self, item: i32) -> Self {
        Self { item: Some(item), ..self }
    }

    #[cold]
    pub fn error(self, call: &Call, reason: &str) -> Raise {
        let item = self.item.map(|item| format!("item {item}: ")).unwrap_or_default();
        let rule = self.rule.map(|rule| format!("rule '{}': ", rule.text())).unwrap_or_default();
        call.bad_argument(self.argument, self.function, &(rule + &item + reason))
    }

    /// Tells the author if this argument or a later one was given, since the function takes none of them.
    #[inline]
    pub fn notice_rest(self, call: &mut Call) {
        if let Some(argument) = (self.argument..call.count()).find(|&argument| !call.value(argument).is_nil()) {
            let is_mode = matches!(call.value(argument).as_text(), Some(b"screen" | b"pixel"));
            Self { argument, ..self }.notice_ignored(call, if is_mode { ": it takes no mode there" } else { "" });
        }
    }

    #[cold]
    pub fn notice_ignored(self, call: &mut Call, advice: &str) {
        call.outbox().say_once(format!("{} ignores its argument #{}{advice}", self.function, self.argument + 1));
    }

    #[cold]
    fn wrong_type(self, call: &Call, wanted: Kind, found: Value) -> Raise {
        let found = if self.argument < call.count() { found.kind().name() } else { "no value" };
        self.error(call, &format!("{} expected, got {found}", wanted.name()))
    }

    #[inline]
    pub fn table<'c>(self, call: &Call, value: Value<'c>) -> Result<Table<'c>, Raise> {
        value.as_table().ok_or_else(|| self.wrong_type(call, Kind::Table, value))
    }

    #[inline]
    pub fn to_number(self, call: &Call, value: Value) -> Result<Fix, Raise> {
        value.to_number().ok_or_else(|| self.wrong_type(call, Kind::Number, value))
    }

    #[cold]
    fn wrong_field(self, call: &Call, field: &str, wanted: &str, found: Value) -> Raise {
        self.error(call, &format!("field '{field}': {wanted} expected, got {}", found.kind().name()))
    }

    pub fn value<'c>(self, call: &Call<'c>) -> Value<'c> {
        call.value(self.argument)
    }

    /// The argument as a number. Unlike PICO-8's functions, these do not take anything else for 0.
    pub fn number(self, call: &Call) -> Result<Fix, Raise> {
        self.to_number(call, call.value(self.argument))
    }

    /// The argument as an object's body, if it has a box.
    #[inline(always)]
    pub fn body(self, call: &mut Call, mode: Mode) -> Result<Option<Body>, Raise> {
        body(call, call.value(self.argument), mode, self)
    }

    #[inline]
    pub fn mode(self, call: &Call) -> Result<Mode, Raise> {
        let value = call.value(self.argument);
        match value.as_text() {
            None if !value.is_true() => Ok(Mode::Plain),
            Some(b"screen") => Ok(Mode::Screen),
            Some(b"pixel") => Ok(Mode::Pixel),
            text => {
                let found = text.map_or(value.kind().name().into(), |text| format!("\"{}\"", text.escape_ascii()));
                Err(self.error(call, &format!("mode \"screen\" or \"pixel\" expected, got {found}")))
            }
        }
    }
}

#[inline(always)]
pub fn field<'c>(call: &mut Call<'c>, object: Value<'c>, name: Name) -> Result<Value<'c>, Raise> {
    let key = call.name(name);
    call.index(object, key)
}

#[inline(always)]
fn number_field<'c>(call: &mut Call<'c>, object: Value<'c>, name: Name, origin: Origin) -> Result<Fix, Raise> {
    let value = field(call, object, name)?;
    value.to_number().ok_or_else(|| origin.wrong_field(call, name.text(), "number", value))
}

/// An object's body. It has none, and so hits nothing, if its sprite is empty or lacks the box that it names.
#[inline(always)]
pub fn body<'c>(call: &mut Call<'c>, object: Value<'c>, mode: Mode, origin: Origin) -> Result<Option<Body>, Raise> {
    match object.as_table().filter(|_| mode != Mode::Pixel).and_then(|object| simple_body(call, object)) {
        Some(body) => Ok(Some(body)),
        None => any_body(call, object, mode, origin),
    }
}

/// The usual object, whose position and box are plain numbers in its own fields. Nothing here can fail or run Lua.
#[inline(always)]
pub fn simple_body<'c>(call: &mut Call<'c>, object: Table<'c>) -> Option<Body> {
    let hb = object.get(call.name(Name::Hitbox)).as_table().filter(|_| !call.is_rerun())?;
    let (x, y) = (own_number(call, object, Name::X)?, own_number(call, object, Name::Y)?);
    let hitbox = Hitbox {
        x1: own_edge(call, hb, Name::X1, 1)?,
        y1: own_edge(call, hb, Name::Y1, 2)?,
        x2: own_edge(call, hb, Name::X2, 3)?,
        y2: own_edge(call, hb, Name::Y2, 4)?,
    };
    Some(Body { x, y, hitbox, art: None })
}

#[inline(always)]
fn own_number<'c>(call: &mut Call<'c>, table: Table<'c>, name: Name) -> Option<Fix> {
    table.get(call.name(name)).as_number()
}

#[inline(always)]
fn own_edge<'c>(call: &mut Call<'c>, hb: Table<'c>, name: Name, index: i32) -> Option<Fix> {
    let named = hb.get(call.name(name));
    if named.is_nil() && hb.metatable().is_none() { hb.item(index).as_number() } else { named.as_number() }
}

#[inline(never)]
fn any_body<'c>(call: &mut Call<'c>, object: Value<'c>, mode: Mode, origin: Origin) -> Result<Option<Body>, Raise> {
    if object.as_table().is_none() {
        return Err(origin.error(call, &format!("table expected, got {}", object.kind().name())));
    }
    let (x, y) = (number_field(call, object, Name::X, origin)?, number_field(call, object, Name::Y, origin)?);
    let hb = field(call, object, Name::Hitbox)?;
    if hb.as_table().is_some() {
        let mut body = Body { x, y, hitbox: own_box(call, hb, origin)?, art: None };
        if mode == Mode::Pixel && field(call, object, Name::Sprite)?.is_true() {
            let Some(art) = art(call, object, origin)? else { return Ok(None) };
            body.art = Some(art);
        }
        return Ok(Some(body));
    }
    if hb.is_true() && hb.as_text().is_none() {
        return Err(origin.wrong_field(call, "hb", "a box {x1,y1,x2,y2} or the name of one", hb));
    }
    let Some(art) = art(call, object, origin)? else { return Ok(None) };
    let boxes = &call.system().boxes;
    let hitbox = boxes.get(art.sprite, hb.as_text()).map(|hitbox| boxes.flipped(art.sprite, hitbox, art.flip));
    Ok(hitbox.map(|hitbox| Body { x, y, hitbox, art: Some(art) }))
}

/// None for a sprite number that `spr` would draw nothing for.
#[inline]
fn art<'c>(call: &mut Call<'c>, object: Value<'c>, origin: Origin) -> Result<Option<Art>, Raise> {
    let value = field(call, object, Name::Sprite)?;
    let Some(number) = value.to_number() else {
        return Err(match value.kind() {
            Kind::Nil => origin.error(call, "field 'spr' or 'hb' expected: a sprite, or a box {x1,y1,x2,y2}"),
            _ => origin.wrong_field(call, "spr", "number", value),
        });
    };
    let Ok(sprite) = u8::try_from(number.int()) else { return Ok(None) };
    let flip = Flip { x: field(call, object, Name::FlipX)?.is_true(), y: field(call, object, Name::FlipY)?.is_true() };
    Ok(Some(Art { sprite, size: call.system().boxes.size(sprite), flip }))
}

/// `{x1=1,y1=0,x2=6,y2=7}` or `{1,0,6,7}`.
#[inline]
fn own_box<'c>(call: &mut Call<'c>, hb: Value<'c>, origin: Origin) -> Result<Hitbox, Raise> {
    let mut edges = [Fix::ZERO; 4];
    for ((edge, name), index) in edges.iter_mut().zip([Name::X1, Name::Y1, Name::X2, Name::Y2]).zip(1..) {
        let mut value = field(call, hb, name)?;
        if value.is_nil() {
            value = item(call, hb, index)?;
        }
        *edge = value.to_number().ok_or_else(|| wrong_edge(call, hb, name, value, origin))?;
    }
    let [x1, y1, x2, y2] = edges;
    Ok(Hitbox { x1, y1, x2, y2 })
}

#[cold]
fn wrong_edge<'c>(call: &mut Call<'c>, hb: Value<'c>, name: Name, value: Value<'c>, origin: Origin) -> Raise {
    let has = |key: &[u8]| hb.as_table().is_some_and(|hb| !hb.get(call.string(key)).is_nil());
    if has(b"w") || has(b"width") {
        origin.error(call, "field 'hb' has a width, but a box is its four edges: write {x,y,x+w-1,y+h-1}")
    } else {
        origin.wrong_field(call, &format!("hb.{}", name.text()), "number", value)
    }
}

/// The object that `hbof` made this one from, or else this one. Such a view is its own metatable.
#[inline(always)]
pub fn owner<'c>(call: &mut Call<'c>, object: Value<'c>) -> Value<'c> {
    let view = object.as_table().filter(|&table| table.metatable() == Some(table));
    view.map(|view| view.get(call.name(Name::Owner))).filter(|owner| owner.is_true()).unwrap_or(object)
}

/// Whether these are one object, though perhaps with different boxes.
#[inline(always)]
pub fn is_one_object<'c>(call: &mut Call<'c>, a: Value<'c>, b: Value<'c>) -> bool {
    owner(call, a).is_same(owner(call, b))
}

/// `list[index]`.
#[inline]
pub fn item<'c>(call: &mut Call<'c>, list: Value<'c>, index: i32) -> Result<Value<'c>, Raise> {
    match list.as_table().map(|table| table.item(index)) {
        Some(value) if !value.is_nil() && !call.is_rerun() => Ok(value),
        _ => call.index(list, index.into()),
    }
}

/// An argument that is a list of objects.
#[derive(Clone, Copy)]
pub struct List<'c> {
    pub table: Table<'c>,
    pub length: i32,
    origin: Origin,
}

impl<'c> List<'c> {
    pub fn new(call: &mut Call<'c>, origin: Origin) -> Result<Self, Raise> {
        Self::of(call, origin.value(call), origin)
    }

    fn of(call: &mut Call<'c>, value: Value<'c>, origin: Origin) -> Result<Self, Raise> {
        let table = origin.table(call, value)?;
        let length = call.length(table.into())?.max(0);
        if length == 0 && !table.get(call.name(Name::X)).is_nil() {
            return Err(origin.error(call, "a list of objects expected, got one object: put it in braces"));
        }
        Ok(Self { table, length, origin })
    }

    /// None if the value is nil.
    #[inline]
    pub fn optional(call: &mut Call<'c>, value: Value<'c>, origin: Origin) -> Result<Option<Self>, Raise> {
        value.is_true().then(|| Self::of(call, value, origin)).transpose()
    }

    /// The objects of a list that touch `area`, each with the pixels of its box.
    #[inline]
    pub fn within(
        call: &mut Call<'c>,
        list: Option<Self>,
        skip: Value<'c>,
        area: Area,
    ) -> Result<Vec<(Value<'c>, Area)>, Raise> {
        let Some(list) = list else { return Ok(Vec::new()) };
        let mut found = Vec::new();
        for index in 1..list.length + 1 {
            let object = list.get(call, index, Mode::Screen, skip)?.map(|(object, body)| (object, body.pixels()));
            found.extend(object.filter(|(_, pixels)| pixels.overlaps(area)));
        }
        Ok(found)
    }

    /// The object at `index` and its body, unless that is a hole, or `skip`, or has no box.
    #[inline(always)]
    pub fn get(
        self,
        call: &mut Call<'c>,
        index: i32,
        mode: Mode,
        skip: Value<'c>,
    ) -> Result<Option<(Value<'c>, Body)>, Raise> {
        call.charge_system(cost::OBJECT);
        let object = item(call, self.table.into(), index)?;
        if !object.is_true() || is_one_object(call, object, skip) {
            return Ok(None);
        }
        let body = body(call, object, mode, self.origin.item(index))?;
        note_tested(call, body.as_ref());
        Ok(body.map(|body| (object, body)))
    }
}

/// Applies the rule, pays for any pixels, and shows a hit on the overlay.
#[inline(always)]
pub fn hit(call: &mut Call, a: &Body, b: &Body, mode: Mode) -> bool {
    if mode == Mode::Pixel && (a.art.is_some() || b.art.is_some()) {
        call.charge_system(i64::from(a.common_pixels(b).pixels()) / cost::PIXELS_PER_CYCLE);
    }
    let hit = a.hits(b, mode, Sheet(sheet::bytes(&call.machine().ram)));
    if hit {
        mark(call, Mark::Hit(a.pixels()));
        mark(call, Mark::Hit(b.pixels()));
    }
    hit
}

#[inline(always)]
pub fn note_tested(call: &mut Call, body: Option<&Body>) {
    if let Some((trace, body)) = call.outbox().trace.as_mut().zip(body) {
        trace.note_object(body.position());
        trace.mark(Mark::Tested(body.pixels()));
    }
}

#[inline]
pub fn mark(call: &mut Call, mark: Mark) {
    if let Some(trace) = &mut call.outbox().trace {
        trace.mark(mark);
    }
}
