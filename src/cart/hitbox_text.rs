//! The lines of `__meta:hitbox__`: a sprite or a range, a box, and options.

use std::ops::RangeInclusive;

use crate::spec::hitbox::{Cells, Hitbox, Hitboxes, MAX_NAME_LENGTH, MAX_NAMES_PER_SPRITE, SpriteBoxes};
use crate::spec::p8scii;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum HitboxError {
    #[error("`{0}` is not a sprite from 0 to 255, or a range such as 4-7")]
    Sprite(String),
    #[error("the range `{0}` runs backwards")]
    BackwardRange(String),
    #[error("`{0}` is not a whole number of pixels from -32768 to 32767")]
    Edge(String),
    #[error("a box is four numbers after the sprite, x1 y1 x2 y2, and this line has {0}")]
    EdgeCount(usize),
    #[error("{0}2 is less than {0}1; a box is x1 y1 x2 y2 with its edges included, not a width and a height")]
    InsideOut(char),
    #[error("`{0}` is not an option; there are name=NAME, size=WxH, mask and mask=SPRITE")]
    Option(String),
    #[error("`mask={0}` does not name a sprite from 0 to 255")]
    Mask(String),
    #[error("`{0}` is not a size in cells, from 1x1 to 16x16")]
    Size(String),
    #[error("a name has 1 to {MAX_NAME_LENGTH} characters")]
    NameLength,
    #[error("a sprite is over the limit of {MAX_NAMES_PER_SPRITE} named boxes")]
    TooManyNames,
}

/// Whose pixels a line gives its sprites as a mask.
#[derive(Clone, Copy)]
enum Mask {
    Own,
    Of(u8),
}

/// Adds what one line says to `hitboxes`.
pub fn read_line(line: &[u8], hitboxes: &mut Hitboxes) -> Result<(), HitboxError> {
    let line = p8scii::to_unicode(&p8scii::from_unicode(line));
    let words = words(line.split("--").next().unwrap_or_default());
    let Some((sprites, rest)) = words.split_first() else { return Ok(()) };
    let sprites = sprite_range(sprites)?;

    let (mut edges, mut name, mut size, mut mask) = (Vec::new(), None, None, None);
    for word in rest {
        match word.split_once('=') {
            Some((option, value)) if option.eq_ignore_ascii_case("name") => name = Some(box_name(value)?),
            Some((option, value)) if option.eq_ignore_ascii_case("size") => size = Some(cells(value)?),
            Some((option, value)) if option.eq_ignore_ascii_case("mask") => {
                mask = Some(Mask::Of(value.parse().map_err(|_| HitboxError::Mask(value.to_owned()))?));
            }
            None if word.eq_ignore_ascii_case("mask") => mask = Some(Mask::Own),
            Some(_) => return Err(HitboxError::Option(word.clone())),
            None if word.starts_with(char::is_alphabetic) => return Err(HitboxError::Option(word.clone())),
            None => edges.push(word.parse::<i16>().map_err(|_| HitboxError::Edge(word.clone()))?.into()),
        }
    }
    let hitbox = match edges[..] {
        [] if (size.is_some() || mask.is_some()) && name.is_none() => None,
        [x1, _, x2, _] if x2 < x1 => return Err(HitboxError::InsideOut('x')),
        [_, y1, _, y2] if y2 < y1 => return Err(HitboxError::InsideOut('y')),
        [x1, y1, x2, y2] => Some(Hitbox::from_pixels(x1, y1, x2, y2)),
        _ => return Err(HitboxError::EdgeCount(edges.len())),
    };

    for sprite in sprites {
        let boxes = &mut hitboxes[sprite];
        boxes.size = size.unwrap_or(boxes.size);
        boxes.mask = match mask {
            Some(Mask::Own) => Some(sprite),
            Some(Mask::Of(other)) => Some(other),
            None => boxes.mask,
        };
        match (&name, hitbox) {
            (Some(name), Some(hitbox)) => boxes.set_named(name, hitbox),
            _ => boxes.body = hitbox.or(boxes.body),
        }
        if boxes.all_named().len() > MAX_NAMES_PER_SPRITE {
            return Err(HitboxError::TooManyNames);
        }
    }
    Ok(())
}

/// The lines that say what `hitboxes` holds, with runs of like sprites as ranges.
pub fn write(hitboxes: &Hitboxes) -> String {
    let described: Vec<_> = hitboxes.described().collect();
    let mut text = String::new();
    let is_run = |&(sprite, boxes): &(u8, &SpriteBoxes), &(next, next_boxes): &(u8, &SpriteBoxes)| {
        next - sprite == 1
            && (boxes.body, boxes.size) == (next_boxes.body, next_boxes.size)
            && boxes.all_named().eq(next_boxes.all_named())
            && mask_option(sprite, boxes) == mask_option(next, next_boxes)
    };
    for run in described.chunk_by(is_run) {
        let ((first, boxes), (last, _)) = (run[0], run[run.len() - 1]);
        let sprites = if first == last { first.to_string() } else { format!("{first}-{last}") };
        let Cells { width, height } = boxes.size;
        let size = if boxes.size == Cells::default() { String::new() } else { format!(" size={width}x{height}") };
        let edges = |Hitbox { x1, y1, x2, y2 }| format!(" {} {} {} {}", x1.int(), y1.int(), x2.int(), y2.int());
        let body = boxes.body.map(edges).unwrap_or_default() + &size + &mask_option(first, boxes);
        if !body.is_empty() {
            text += &format!("{sprites}{body}\n");
        }
        for (name, hitbox) in boxes.all_named() {
            text += &format!("{sprites}{} name={}\n", edges(hitbox), p8scii::to_unicode(name));
        }
    }
    text
}

fn mask_option(sprite: u8, boxes: &SpriteBoxes) -> String {
    match boxes.mask {
        None => String::new(),
        Some(mask) if mask == sprite => " mask".to_owned(),
        Some(mask) => format!(" mask={mask}"),
    }
}

/// Splits at spaces and commas, but keeps `name = sword` and `4 - 7` whole.
fn words(line: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for word in line.split([' ', '\t', ',']).filter(|word| !word.is_empty()) {
        let in_range = matches!(&words[..], [sprite] if word == "-" || sprite.ends_with('-'));
        match words.last_mut() {
            Some(last) if in_range || last.ends_with('=') || word.starts_with('=') => last.push_str(word),
            _ => words.push(word.to_owned()),
        }
    }
    words
}

pub fn sprite_range(word: &str) -> Result<RangeInclusive<u8>, HitboxError> {
    let (first, last) = word.split_once('-').unwrap_or((word, word));
    match (first.parse(), last.parse()) {
        (Ok(first), Ok(last)) if first <= last => Ok(first..=last),
        (Ok(_), Ok(_)) => Err(HitboxError::BackwardRange(word.to_owned())),
        _ => Err(HitboxError::Sprite(word.to_owned())),
    }
}

fn box_name(value: &str) -> Result<Vec<u8>, HitboxError> {
    let name = p8scii::from_unicode(value.trim_matches(['"', '\'']).as_bytes());
    if (1..=MAX_NAME_LENGTH).contains(&name.len()) { Ok(name) } else { Err(HitboxError::NameLength) }
}

fn cells(value: &str) -> Result<Cells, HitboxError> {
    let side = |text: &str| text.parse().ok().filter(|side| (1..=Cells::MAX_SIDE).contains(side));
    let size = value.split_once(['x', 'X']).and_then(|(width, height)| side(width).zip(side(height)));
    size.map(|(width, height)| Cells { width, height }).ok_or_else(|| HitboxError::Size(value.to_owned()))
}
