//! Collision: what bonk8 adds to PICO-8.

mod boxes;
mod moving;
mod objects;
mod pairs;
mod pushing;
mod queries;
mod rules;
mod world;

use super::binding::*;

pub const UNNAMED: &[Unnamed] = &[pairs::STEP];

const fn ours(function: Function) -> Function {
    function.available(Availability::IfMentioned)
}

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "Collision", functions: &[
    ours(Function::new("collided(a,b,[mode])", native!(queries::collided),
        "Tells whether two objects' boxes overlap. An object has `x`, `y`, and either `spr` or a box `hb={x1,y1,x2,y2}`. \
         The mode `\"screen\"` floors positions first, and `\"pixel\"` also compares the sprites' pixels.")),
    ours(Function::new("hbfirst(a,list,[mode])", native!(|call| call.overdrawing(queries::hbfirst)),
        "Gives the first object in `list` that `a` hits, and its index, or nil. Skips `a` itself.")),
    ours(Function::new("hball(a,list,[mode])", native!(|call| call.overdrawing(queries::hball)),
        "Gives a table of all the objects in `list` that `a` hits, in the list's order.")),
    ours(Function::new("hbpairs(as,[bs],[mode])", native!(|call| call.overdrawing(pairs::hbpairs)),
        "For a `for` loop over each `a,b` that collide, in the lists' order. With no `bs`, each pair within `as` once. \
         An object that is deleted from its list during the loop gives no more pairs.")),
    ours(Function::new("hbmap(a,flags)", native!(world::hbmap),
        "Gives the cell `x,y` of the first map tile that touches `a` and has any of the bits in `flags`, or nil.")),
    ours(Function::new("hbmove(a,dx,dy,[solid],[oneway],[list])", native!(moving::hbmove),
        "Moves `a`, sliding along the objects in `list` and the tiles with a bit of `solid` (by default 1). Tiles with \
         a bit of `oneway`, and objects whose `oneway` field is true, only stop a move down. Gives the contact normals \
         `nx,ny`, where `ny==-1` is standing on something, and the object that blocked. \
         `hbmove(a,dx,dy,rules)` takes a table of `solid`, `oneway` and `list`, with `step` for slopes, `nudge` for \
         doorways and `nudge_up` for jumps, in pixels. The objects of `push` block too, but give way if they \
         can. It also gives a list of the cells that blocked, or nil.")),
    ours(Function::new("hbpush(a,dx,dy,list,[rules])", native!(moving::hbpush),
        "Moves the solid `a` by exactly `dx,dy`. It carries the objects of `list` that stand on it and pushes those \
         in its way, each by `rules` as in `hbmove`. Gives a table of those that it crushed.")),
    ours(Function::new("hbsep(a,b)", native!(queries::hbsep),
        "Gives `dx,dy`, the least move along one axis that takes `a` out of `b`, or nil if they do not touch.")),
    ours(Function::new("hbof(a,name)", native!(boxes::hbof),
        "Gives `a` with its box of that name, for any function that takes an object. It follows `a` as that changes, \
         and lists skip `a` for it.")),
    ours(Function::new("hbray(x0,y0,x1,y1,[flags],[list])", native!(world::hbray),
        "Gives the first pixel `x,y` on a line that is inside a tile with a bit of `flags` (by default 1) or an object \
         in `list`, and that object, or nil.")),
    ours(Function::new("hbget(n,[name])", native!(boxes::hbget),
        "Gives `x1,y1,x2,y2` of a sprite's box, or nil. `hbget(a)` gives an object's, in world coordinates.")),
    ours(Function::new("hbset(n,x1,y1,x2,y2,[name])", native!(boxes::hbset), "Sets a sprite's box for this run.")),
    ours(Function::new("hbdraw(a,[colour])", native!(boxes::hbdraw), 
        "Outlines an object's box, as `rect` does. `hbdraw(rules,[colour])` outlines the objects of their `list`, and \
         with a cross those of `push`.")),
]};

/// System cycles. `docs/collision-reference.md` lists them.
mod cost {
    pub const CALL: i64 = 8;
    pub const OBJECT: i64 = 4;
    pub const PAIR: i64 = 8;
    pub const CELL: i64 = 1;
    /// A cell in the list that `hbmove` gives.
    pub const CONTACT: i64 = 4;
    /// A pixel by which `hbpush` or `hbmove` pushes an object.
    pub const PUSH: i64 = 8;
    /// In pixel mode, this many pixels of the overlap cost one.
    pub const PIXELS_PER_CYCLE: i64 = 4;
}
