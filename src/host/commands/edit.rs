//! `bonk8 edit`: the editor's window and files.

use std::path::{Path, PathBuf};

use crate::cart::{self, Art, Original};
use crate::host::desktop::{self, Watch};
use crate::host::launch::Launch;
use crate::host::platform::window::{Pacer, Window};
use crate::host::report::{self, Result, cannot};
use crate::host::storage::files::{self, Disk};
use crate::host::storage::library::Origin;
use crate::host::storage::output;
use crate::player::input::{Activity, Inbox, Key, KeyPress};
use crate::spec::area::Point;
use crate::studio::editor::{self, Editor, Gestures, Wish};

#[derive(clap::Args, Debug)]
pub struct Args {
    /// A .p8 file
    cart: PathBuf,
    /// Show each of the editor's pixels N times as large
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=16))]
    scale: u8,
}

pub fn run(args: &Args) -> Result {
    let mut session = Session::open(&args.cart)?;
    loop {
        // The game has a window of its own, as its picture is another size.
        match session.edit(args.scale)? {
            Wish::Run => session.play(args.scale),
            _ => return Ok(()),
        }
    }
}

struct Session<'a> {
    path: &'a Path,
    name: String,
    editor: Editor,
    watch: Watch,
}

/// A cart as it is on disk now, and the files that it came from: its own first, and any sheet last.
fn read(path: &Path) -> Result<(Original, Vec<PathBuf>)> {
    let mut disk = Disk { asked_for: vec![path.to_owned()] };
    let text = files::read(path).map_err(cannot("open", path))?;
    Ok((Original::read(&path.to_string_lossy(), text, &mut disk)?, disk.asked_for))
}

impl<'a> Session<'a> {
    fn open(path: &'a Path) -> Result<Self> {
        let (original, paths) = read(path)?;
        original.check_editable().map_err(|cause| {
            let mut error = cannot("edit", path)(cause);
            let stem = cart::stem(&path.to_string_lossy()).trim_end_matches(".lua").to_owned();
            let mut names =
                std::iter::once(format!("{stem}.p8")).chain((2..).map(|number| format!("{stem}-{number}.p8")));
            let free = names.find(|name| Path::new(name).symlink_metadata().is_err()).unwrap_or_default();
            error.help = Some(format!("`bonk8 export {} {free}` makes one", path.display()));
            error
        })?;
        original.cart.warnings.iter().for_each(|warning| report::notice(warning));
        let name = path.file_name().unwrap_or_default().display().to_string();
        let mut session =
            Self { path, editor: Editor::new(&name, Art::of(&original.cart)), name, watch: Watch::default() };
        session.watch.add(paths);
        Ok(session)
    }

    /// Runs the window until it is time to play or to quit.
    fn edit(&mut self, scale: u8) -> Result<Wish> {
        let mut window = Window::open("bonk8", (editor::WIDTH as usize, editor::HEIGHT as usize), scale.into())?;
        let mut pacer = Pacer::start();
        let mut inbox = Inbox::default();
        loop {
            inbox.extend(window.poll());
            let events = inbox.take();
            if events.pointer.buttons == 0 && self.watch.has_settled_anew() {
                self.catch_up();
            }
            let request =
                if window.is_asked_to_close() { self.editor.quit() } else { self.editor.step(&input(&events)) };
            match request {
                Some(Wish::Save) => _ = self.save(),
                Some(Wish::SaveAndQuit) if !self.save() => {}
                Some(request) => return Ok(request),
                None if window.is_asked_to_close() => window.reopen()?,
                None => {}
            }
            window.set_title(&format!(
                "{}{} - bonk8 edit",
                self.name,
                if self.editor.has_changes() { "*" } else { "" }
            ));
            window.show(self.editor.picture())?;
            pacer.wait();
        }
    }

    /// Takes in changes made outside. A file that is broken for now is only a concern when it comes to saving.
    fn catch_up(&mut self) {
        let mut paths = self.watch.take_paths();
        if let Ok((original, current)) = read(self.path) {
            self.editor.merge(Art::of(&original.cart));
            paths = current;
        }
        self.watch.add(paths);
    }

    fn save(&mut self) -> bool {
        self.write().unwrap_or_else(|error| {
            report::error(&error);
            self.editor.warn(&format!("not saved: {}", error.message));
            false
        })
    }

    /// Starts from the files as they are at this moment, so that nothing that was changed outside is lost.
    fn write(&mut self) -> Result<bool> {
        let (original, paths) = read(self.path)?;
        if !self.editor.merge(Art::of(&original.cart)) {
            return Ok(false);
        }
        let rewritten = original.rewritten(self.editor.art()).map_err(cannot("write", self.path))?;
        let changed = [(paths.last(), &rewritten.sheet), (paths.first(), &rewritten.text)];
        let changed: Vec<_> =
            changed.iter().filter_map(|(path, bytes)| Some(((*path)?.as_path(), bytes.as_deref()?))).collect();
        output::write_together(&changed).map_err(|(path, cause)| cannot("write", path)(cause))?;
        self.editor.mark_saved();
        Ok(true)
    }

    fn play(&mut self, scale: u8) {
        self.catch_up();
        let launch = Launch { is_live: true, art: Some(self.editor.art().clone()), ..Launch::default() };
        let args = desktop::Args::at_scale(scale + scale / 3);
        if let Err(error) = desktop::play(Origin::File(self.path.to_owned()), launch, &args, None) {
            report::error(&error);
            self.editor.tell("the game stopped on an error, which is in the terminal");
        }
    }
}

fn input(events: &Activity) -> Gestures {
    let mouse = events.pointer;
    Gestures {
        pointer: Point::new(mouse.x, mouse.y),
        left: mouse.buttons & 1 != 0,
        right: mouse.buttons & 2 != 0,
        middle: mouse.buttons & 4 != 0,
        wheel: mouse.wheel,
        shift: events.held.shift(),
        space: events.held.contains(Key::Space),
        chords: events.presses.iter().filter(|press| !press.alt).map(chord).collect(),
        text: events.text.clone(),
    }
}

fn chord(press: &KeyPress) -> String {
    let held = |is_held, name| if is_held { name } else { "" };
    [held(press.ctrl, "ctrl+"), held(press.shift, "shift+"), &press.key.name().to_lowercase()].concat()
}
