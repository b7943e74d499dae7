//! The optional parts of the Lua library. A game goes without one only if it certainly cannot use it.

use super::inference::{Inference, Value};
use super::writes::Writes;
use crate::cart::Cart;
use crate::machine::video::registers::OUTSIDE_MAP;
use crate::spec::hitbox::{Cells, SpriteBoxes};
use crate::spec::memory::FLAGS;

/// Which parts a game needs. The library's conditions go by these names.
pub struct Parts {
    needs: Vec<(&'static str, bool)>,
    /// The sprites that may come to be solid tiles.
    may_be_tile: [bool; 256],
}

impl Parts {
    /// `functions` are those of ours that the game gets.
    pub fn of(cart: &Cart, inference: &Inference, functions: &[&str]) -> Self {
        let uses = |names: &[&str]| names.iter().any(|name| functions.contains(name));
        let argument = |function, position| inference.use_of(function).arguments.get(position);
        let has_field = |name: &str| inference.field(name.as_bytes()).may_be_true();
        let is_numeric = |value: Value| value.may_be(Value::NUMBER | Value::STRING);

        let own_boxes = inference.field(b"hb").may_be(Value::TABLE);
        let names = (inference.field(b"hb") | argument("hbget", 1)).may_be(Value::STRING);
        let sprites = names || !own_boxes || has_field("spr") || is_numeric(argument("hbget", 0));
        let modes = [("collided", 2), ("hbfirst", 2), ("hball", 2), ("hbpairs", 1), ("hbpairs", 2)];
        let mode =
            modes.into_iter().fold(Value::NOTHING, |all, (function, position)| all | argument(function, position));
        let pixel = inference.may_spell(mode, b"pixel");
        let (flip_x, flip_y) = (sprites && has_field("flip_x"), sprites && has_field("flip_y"));

        let has_rules = argument("hbmove", 3).may_be(Value::TABLE);
        let rules = has_rules || uses(&["hbpush"]);
        let has_rule = |name: &str| rules && is_numeric(inference.field(name.as_bytes()));
        let has_list = |name: &str| inference.field(name.as_bytes()).may_be(Value::TABLE);
        let has_lists = has_list("list") || has_list("push");

        let (uses_map, writes) = (uses(&["hbmap", "hbmove", "hbpush", "hbray"]), Writes::of(inference));
        let may_have_flags = |sprite: usize| cart.rom[FLAGS + sprite] != 0 || writes.may_change(FLAGS + sprite);
        let may_be_tile = std::array::from_fn(|sprite| uses_map && may_have_flags(sprite));
        let any_tile = |holds: fn(&SpriteBoxes) -> bool| {
            cart.hitboxes.described().any(|(sprite, boxes)| may_be_tile[usize::from(sprite)] && holds(boxes))
        };
        let masks = any_tile(|boxes| boxes.mask.is_some());
        let has_sizes = cart.hitboxes.described().any(|(_, boxes)| boxes.size != Cells::default());

        let needs = vec![
            // Where an object's box comes from: a table in `hb`, perhaps with `x1` and so on; a name in `hb`; or `spr`.
            ("own_boxes", own_boxes),
            ("named_edges", ["x1", "y1", "x2", "y2"].into_iter().any(has_field)),
            ("names", names),
            ("sprites", sprites),
            ("flip_x", flip_x),
            ("flip_y", flip_y),
            ("sizes", has_sizes && (flip_x || flip_y || pixel)),
            ("hbset", uses(&["hbset"])),
            ("views", has_field("hbof")),
            // Whether positions are used as they are, floored, and with the sprites' pixels.
            ("plain", uses(&["collided", "hbfirst", "hball", "hbpairs", "hbget"])),
            ("screen", uses_map || uses(&["hbsep", "hbdraw"]) || mode.may_be(Value::STRING)),
            ("pixel", pixel),
            // Tiles that do not fill their cells, and whether what `mget` gives outside the map may be flagged.
            ("tile_boxes", masks || any_tile(|boxes| boxes.body.is_some()) || uses_map && uses(&["hbset"])),
            ("masks", masks),
            ("outside", may_be_tile[0] || writes.may_change(OUTSIDE_MAP)),
            // What a move may be given, and whether its fourth result may be read.
            ("rules", rules),
            ("oneway", argument("hbmove", 4).may_be_true() || has_field("oneway")),
            ("list", argument("hbmove", 5).may_be_true() || rules && has_lists),
            ("push", rules && has_list("push")),
            ("step", has_rule("step")),
            ("nudge", has_rule("nudge") || has_rule("nudge_up")),
            ("cells", has_rules && inference.use_of("hbmove").taken >= 4),
            ("numerals", (argument("hbmove", 1) | argument("hbmove", 2)).may_be(Value::STRING)),
            ("ray_list", argument("hbray", 5).may_be_true()),
            ("drawn_rules", has_lists),
        ];
        Self { needs, may_be_tile }
    }

    pub fn has(&self, part: &str) -> bool {
        let found = self.needs.iter().find(|(name, _)| *name == part);
        found.unwrap_or_else(|| panic!("the library has no part called {part}")).1
    }

    pub fn may_be_tile(&self, sprite: u8) -> bool {
        self.may_be_tile[usize::from(sprite)]
    }
}
