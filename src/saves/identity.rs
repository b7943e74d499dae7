//! Tells whether a cart is a game that has saved before, perhaps in another version, in another place or under another
//! name.

use super::Store;
use super::record::Record;
use crate::cart::Cart;
use crate::library::names;
use crate::spec::p8scii;

/// The hashes in a sketch.
const SKETCH_SIZE: usize = 32;
/// With less code than this, two different games can be much alike by chance.
const LEAST_TELLING_CODE: usize = 1000;

/// Where a game was opened from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    /// The whole path of its file, or of its page.
    pub path: String,
    /// For a cart that lies in a folder. The carts of one folder share what they `cstore` under a name, as on PICO-8.
    pub folder: Option<String>,
}

/// What two versions of a game are likely to have in common.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Likeness {
    /// Of its file, without a revision or a browser's number.
    pub name: String,
    pub title: String,
    /// The characters of code that are not spaces.
    pub size: usize,
    /// Sketches: the smallest hashes of all the pieces, in order. Two share about as many as their sets do.
    pub code: Vec<u32>,
    pub data: Vec<u32>,
}

impl Likeness {
    pub fn of(name: &str, cart: &Cart) -> Self {
        const PIECE: usize = 16;
        let code: Vec<u8> = cart.code.text().iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect();
        let (name, title) = (names::bare(name), p8scii::to_unicode(&cart.title().0));
        let mut likeness = Self { name, title, size: code.len(), ..Self::default() };
        for piece in code.windows(PIECE.min(code.len()).max(1)) {
            add_to_sketch(&mut likeness.code, 0, piece);
        }
        for (place, (piece, blank)) in (0..).zip(cart.rom.chunks(PIECE).zip(Cart::default().rom.chunks(PIECE))) {
            if piece != blank {
                add_to_sketch(&mut likeness.data, place, piece);
            }
        }
        likeness
    }

    /// The letters of the title, without the number of a version.
    fn title_letters(&self) -> String {
        let words = self.title.split(' ').filter(|word| !word.contains('.') || !word.contains(char::is_numeric));
        words.flat_map(str::chars).filter(char::is_ascii_alphanumeric).map(|it| it.to_ascii_lowercase()).collect()
    }
}

/// Sketches are stored, so this hash must never change. It is FNV-1a, with its high bits folded in.
fn add_to_sketch(sketch: &mut Vec<u32>, place: u32, piece: &[u8]) {
    let hash =
        piece.iter().fold(0x811c_9dc5 ^ place << 8, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    let hash = (hash ^ hash >> 15).wrapping_mul(0x2c1b_3c6d);
    if sketch.get(SKETCH_SIZE - 1).is_none_or(|&largest| hash < largest)
        && let Err(index) = sketch.binary_search(&hash)
    {
        sketch.insert(index, hash);
        sketch.truncate(SKETCH_SIZE);
    }
}

/// The percentage of their pieces that two sketched things share, unless neither has any.
fn shared(ours: &[u32], theirs: &[u32]) -> Option<usize> {
    let limit = [ours, theirs].iter().filter_map(|sketch| sketch.get(SKETCH_SIZE - 1)).min().map_or(u32::MAX, |&it| it);
    let count = |sketch: &[u32]| sketch.iter().filter(|&&hash| hash <= limit).count();
    let common = ours.iter().filter(|&&hash| hash <= limit && theirs.contains(&hash)).count();
    (100 * common).checked_div((count(ours) + count(theirs)).saturating_sub(common))
}

/// How sure it is that a cart is a known game, from the least sure.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Match {
    No,
    /// Only the player can tell.
    Maybe,
    /// It has both changed and moved.
    Alike,
    SamePlace,
    SameVersion,
    SameVersionAndPlace,
}

/// `cart` is a record of nothing but the version in hand.
pub fn compare(cart: &Record, known: &Record, store: &dyn Store) -> Match {
    let is_same_place = cart.place.is_some() && cart.place == known.place;
    if known.versions.contains(&cart.versions[0]) {
        return if is_same_place { Match::SameVersionAndPlace } else { Match::SameVersion };
    }
    let (ours, theirs) = (&cart.likeness, &known.likeness);
    let (code, data) = (shared(&ours.code, &theirs.code).unwrap_or(100), shared(&ours.data, &theirs.data));
    let is_alike = code >= 30 || data >= Some(50);
    let is_near = code >= 60 && data.unwrap_or(100) >= 60;
    let (our_title, their_title) = (ours.title_letters(), theirs.title_letters());
    let has_titles = !our_title.is_empty() && !their_title.is_empty();
    let (is_same_title, is_other_title) =
        (has_titles && our_title == their_title, has_titles && our_title != their_title);
    if is_same_place {
        let is_same = is_alike || is_same_title || (data.is_none() && !is_other_title);
        return if is_same { Match::SamePlace } else { Match::Maybe };
    }

    let is_same_name = ours.name == theirs.name;
    let is_large = ours.size.min(theirs.size) >= LEAST_TELLING_CODE;
    let is_telling = is_large || is_same_title || (code == 100 && ours.size == theirs.size);
    if !(is_same_title && is_same_name || is_alike && is_telling) {
        return Match::No;
    }
    let is_still_there = known.place.as_ref().and_then(|place| store.has_file(&place.path));
    let has_left = is_still_there == Some(false);
    // A changed copy in another folder may as well be the start of a new game.
    let folder = |record: &Record| record.place.as_ref().and_then(|place| place.folder.clone());
    let is_successor = is_same_name && (is_still_there != Some(true) || folder(cart) == folder(known));
    if !is_other_title && (is_near && (has_left || is_successor) || is_alike && is_same_title && is_successor) {
        Match::Alike
    } else if (is_same_name || is_same_title || has_left) && (!is_other_title || is_near && is_large) {
        Match::Maybe
    } else {
        Match::No
    }
}
