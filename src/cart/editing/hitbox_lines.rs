//! Brings `__meta:hitbox__` up to date line by line, so that its author's order and comments last.

use crate::cart::hitbox_text::{read_line, write};
use crate::cart::sections::{self, Line};
use crate::spec::hitbox::{Cells, Hitboxes};

/// The lines that said `old`, changed to say `new`. There are none if that takes more than a change to each.
pub fn revised<'a>(lines: impl Iterator<Item = Line<'a>>, old: &Hitboxes, new: &Hitboxes) -> Option<Vec<u8>> {
    let mut text = Vec::new();
    for Line { text: line, .. } in lines {
        let (was, is) = (subject_of(&read(line)?, old), subject_of(&read(line)?, new));
        if was == is {
            text.extend([line, b"\n"].concat());
        } else if let Some((first, rest)) = write(&is).split_once('\n') {
            let dashes = line.windows(2).position(|pair| pair == b"--");
            let comment = dashes.map_or(&[][..], |start| &line[line[..start].trim_ascii_end().len()..]);
            text.extend([first.as_bytes(), comment, b"\n", rest.as_bytes()].concat());
        }
    }
    text.extend(write(&missing_from(&read(&text)?, new)).bytes());
    (read(&text)? == *new).then_some(text)
}

fn read(text: &[u8]) -> Option<Hitboxes> {
    let mut hitboxes = Hitboxes::default();
    sections::lines(text).try_for_each(|line| read_line(line.text, &mut hitboxes)).ok().and(Some(hitboxes))
}

/// Of `all`, just the boxes, sizes and masks that a line speaks of.
fn subject_of(line: &Hitboxes, all: &Hitboxes) -> Hitboxes {
    let mut subject = Hitboxes::default();
    for (sprite, said) in line.described() {
        let (boxes, kept) = (&all[sprite], &mut subject[sprite]);
        kept.body = said.body.and(boxes.body);
        kept.mask = said.mask.and(boxes.mask);
        kept.size = if said.size == Cells::default() { said.size } else { boxes.size };
        for (name, hitbox) in boxes.all_named().filter(|(name, _)| said.named(name).is_some()) {
            kept.set_named(name, hitbox);
        }
    }
    subject
}

fn missing_from(said: &Hitboxes, all: &Hitboxes) -> Hitboxes {
    let mut missing = all.clone();
    for (sprite, said) in said.described() {
        let boxes = &mut missing[sprite];
        boxes.body.take_if(|body| said.body == Some(*body));
        boxes.mask.take_if(|mask| said.mask == Some(*mask));
        boxes.size = if said.size == boxes.size { Cells::default() } else { boxes.size };
        for (name, _) in said.all_named().filter(|&(name, hitbox)| all[sprite].named(name) == Some(hitbox)) {
            boxes.remove_named(name);
        }
    }
    missing
}
