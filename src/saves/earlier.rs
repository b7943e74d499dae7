//! Takes over what was stored before games had records, when a game first looks for it.
//!
//! The desktop then named `cstore` data for a game's folder and the cart's own data, and kept a note beside it. The core
//! and the web named it for the game's file, and a browser had all of a game under `games/NAME/`. What is named for a
//! file may be another game's too, so it is copied. The rest is moved.

use super::file_names::file_name;
use super::queue::{Change, Job};
use super::{GameSaves, Reason, Slot, locked};
use crate::cart::Cart;
use crate::console::{self, SaveName, Summary};
use crate::library::names;
use crate::session;

const NOTE_HEADING: &str = "bonk8 cstore note, version 1";

/// What the desktop noted of a file in `cstore/`.
struct Note {
    /// The checksum of the stored cart's own data.
    data: u32,
    /// The [`marks`] of the first cart, and then of the stored one.
    marks: Vec<u32>,
    home: String,
}

impl Note {
    fn read(file: &[u8]) -> Option<Self> {
        let mut lines = str::from_utf8(file).ok()?.lines();
        let (NOTE_HEADING, checksums, home) = (lines.next()?, lines.next()?, lines.next()?) else { return None };
        let mut checksums = checksums.split(' ').map(|word| u32::from_str_radix(word, 16).ok());
        Some(Self { data: checksums.next()??, marks: checksums.collect::<Option<_>>()?, home: home.to_owned() })
    }
}

/// The checksums of a cart's code, art and title, for those that it has.
fn marks(cart: &Cart) -> Vec<u32> {
    let art = if cart.rom == Cart::default().rom { &[][..] } else { &cart.rom[..] };
    [cart.code.text(), art, &cart.title().0].into_iter().filter(|it| !it.is_empty()).map(crc32fast::hash).collect()
}

impl GameSaves {
    pub(super) fn take_over_earlier_slots(&self) {
        let is_recorded = locked(&self.state).written.is_some();
        let version = hex::encode(&self.fingerprint[..4]);
        let folders = self.browser_folders(|_| true).into_iter().map(|folder| folder + "states/");
        for folder in folders.chain(["states/".to_owned()]) {
            for name in self.saves.store().list(&folder).iter().filter(|name| name.contains(&version)) {
                let stem = name.rsplit_once('.').map_or("", |(stem, _)| stem);
                let slot = Slot::all().find(|slot| stem.ends_with(&format!("{version}-{}", slot.word())));
                let source = format!("{folder}{name}");
                if let Some(slot) = slot.filter(|slot| !is_recorded || slot.key(&self.id()) != source) {
                    self.take_over_slot(slot, source);
                }
            }
        }
    }

    fn take_over_slot(&self, slot: Slot, source: String) -> Option<()> {
        let file = self.saves.get(&source).ok()??;
        let state = if source.ends_with(".lz4") { session::unpack(&file)? } else { file };
        let Summary { carts, .. } = Summary::of(&state).ok().filter(|it| it.carts[0].1 == self.fingerprint)?;
        self.write_record();
        for (name, version) in carts {
            if let Some(cart) = self.cart(&name).filter(|cart| console::fingerprint(cart) == version) {
                self.keep_version(&cart);
            }
        }
        let key = slot.key(&self.id());
        if key != source {
            self.saves.add(Job { source: Some(source), ..Job::new(&key, Change::Offer(state), None) });
        }
        Some(())
    }

    /// Tells whether there was anything for `key`.
    pub(super) fn take_over_earlier_save(&self, name: &SaveName, key: &str) -> bool {
        let jobs = match name {
            SaveName::CartData(id) => self.earlier_cartdata(id, key),
            SaveName::Stored(cart) => self.earlier_stored(cart, key),
        };
        let has_any = !jobs.is_empty();
        for job in jobs {
            self.saves.add(job);
        }
        has_any
    }

    fn earlier_cartdata(&self, id: &str, key: &str) -> Vec<Job> {
        let (file, mut jobs) = (format!("{}.p8d.txt", file_name(id.as_bytes())), Vec::new());
        for folder in self.own_browser_folders().into_iter().chain([String::new()]) {
            for name in self.saves.store().list(&format!("{folder}cdata/")) {
                let (Some(ending), source) = (name.strip_prefix(&file), format!("{folder}cdata/{name}")) else {
                    continue;
                };
                let Ok(Some(bytes)) = self.saves.store().get(&source) else { continue };
                if ending.is_empty() && !folder.is_empty() {
                    jobs.push(Job::new(key, Change::Offer(bytes), None));
                } else if ending.starts_with(".before-load-") || ending.starts_with(".damaged-") {
                    let reason = if ending.starts_with(".damaged-") { Reason::Damaged } else { Reason::WentBack };
                    jobs.push(Job { source: Some(source), ..Job::new(key, Change::Shelve(bytes), Some(reason)) });
                }
            }
        }
        jobs
    }

    fn earlier_stored(&self, name: &str, key: &str) -> Vec<Job> {
        let (cart, spelled) = (self.cart(name), file_name(self.carts.usual_name(name).as_bytes()));
        let (format, mut jobs) = (self.format(&SaveName::Stored(name.to_owned())), Vec::new());
        // Written anew, a file notes the author's data, and so outlives the next version.
        let mut offer = |source: String, is_moved: bool| {
            let decoded = self.saves.store().get(&source).ok().flatten().and_then(|file| format.decode(&file).ok());
            if let Some(decoded) = decoded {
                let job = Job::new(key, Change::Offer(format.encode(&decoded.bytes)), None);
                jobs.push(Job { source: Some(source).filter(|source| is_moved && source != key), ..job });
            }
        };
        let data = cart.as_ref().map_or(0, |cart| crc32fast::hash(&cart.rom[..]));
        let home = self.place.as_ref().map_or(self.carts.name(), |it| it.folder.as_ref().unwrap_or(&it.path).clone());
        let identity = crc32fast::hash(&[home.as_bytes(), cart.as_ref().map_or(&[], |cart| &cart.rom[..])].concat());
        let on_desktop = format!("{spelled}-{identity:08x}.p8");
        offer(format!("cstore/{on_desktop}"), true);
        let in_port = |game: &str| {
            let cart = if name.is_empty() { file_name(game.to_lowercase().as_bytes()) } else { spelled.clone() };
            format!("cstore/{}-{cart}-{data:08x}.p8", file_name(game.as_bytes()))
        };
        offer(in_port(&self.carts.name()), false);
        for folder in self.own_browser_folders() {
            let game = folder.trim_start_matches("games/").trim_end_matches('/');
            offer(format!("{folder}{}", in_port(game)), false);
        }

        let ours = [marks(&self.first), cart.as_ref().map(marks).unwrap_or_default()].concat();
        let mut outdated = Vec::new();
        for note_name in self.saves.store().list("cstore-notes/") {
            let Some(file) = note_name.strip_suffix(".txt").filter(|file| *file != on_desktop) else { continue };
            let note = self.saves.store().get(&format!("cstore-notes/{note_name}")).ok().flatten();
            let Some(note) = note.and_then(|note| Note::read(&note)) else { continue };
            let is_same_name = file.rsplit_once('-').is_some_and(|(cart, _)| cart == spelled);
            let is_alike = is_same_name && note.marks.iter().any(|mark| ours.contains(mark));
            let has_left = || self.saves.store().has_file(&note.home) == Some(false);
            if note.data == data && (note.marks == ours && (is_same_name || name.is_empty()) || is_alike && has_left())
            {
                // If its folder is still there, so may be another copy of the game, which has a right to it too.
                offer(format!("cstore/{file}"), has_left());
            } else if is_alike && note.home == home {
                outdated.push(format!("cstore/{file}"));
            }
        }
        // There is no telling the game's bytes from the author's in data for another version, so the player decides.
        for source in outdated {
            if let Ok(Some(bytes)) = self.saves.store().get(&source) {
                jobs.push(Job::new(key, Change::Shelve(bytes), Some(Reason::NewVersion)));
            }
        }
        jobs
    }

    /// The browser's folders for this game's name, and then for those that differ only by a browser's number.
    fn own_browser_folders(&self) -> Vec<String> {
        let own = self.carts.name();
        let copies = self.browser_folders(|name| name != own && names::bare(name) == names::bare(&own));
        [self.browser_folders(|name| name == own), copies].concat()
    }

    fn browser_folders(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<String> {
        let names = self.saves.store().list("games/");
        names
            .iter()
            .filter(|name| name.strip_suffix('/').is_some_and(&is_wanted))
            .map(|it| format!("games/{it}"))
            .collect()
    }
}
