//! `bonk8 edit`: the editor's window and files.

mod trial;

use std::io;
use std::path::{Path, PathBuf};

use trial::Trial;

use crate::cart::Work;
use crate::explorer::Placement;
use crate::host::desktop::Watch;
use crate::host::desktop::window_loop::{Devices, Ending, Next};
use crate::host::platform::clipboard::Clipboard;
use crate::host::platform::window::Window;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::backups::{Backup, Backups};
use crate::host::storage::data_folder::DataFolder;
use crate::host::storage::source_cart::SourceCart;
use crate::host::storage::{files, output, projects};
use crate::player::input::{Inbox, Key, KeyPress};
use crate::studio::editor::{Clipping, Editor, Gestures, HEIGHT, WIDTH, Wish};

/// Work is backed up this often, in frames.
const KEEPING_INTERVAL: u32 = 15;
/// A running game is sent edits this often. It takes them once they have rested for a frame.
const SENDING_INTERVAL: u32 = 3;
const NEW_CART: &[u8] = include_bytes!("../../../../assets/blank.p8");

#[derive(clap::Args, Debug)]
pub struct Args {
    /// A .p8 file, which is started if there is none of that name [default: the only one in this folder]
    cart: Option<PathBuf>,
    /// Show each of the editor's pixels N times as large. A larger window then gives more room
    #[arg(long, value_name = "N", default_value_t = 3, value_parser = clap::value_parser!(u8).range(1..=16))]
    scale: u8,
    /// Keep backups of your work, and the saves and captures of the game, in this folder [default: the user's data folder]
    #[arg(long, value_name = "FOLDER")]
    data_dir: Option<PathBuf>,
}

pub fn run(args: &Args) -> Result {
    let path = projects::cart_or_only(args.cart.as_deref())?;
    let is_missing = path.symlink_metadata().is_err_and(|cause| cause.kind() == io::ErrorKind::NotFound);
    let is_new = is_missing && path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("p8"));
    let open_window = || Window::open("bonk8", (WIDTH as usize, HEIGHT as usize), args.scale.into());
    let open_cart = || OpenCart::new(&path, DataFolder::new(args.data_dir.as_deref()));
    // A bad cart gets no window, and with no window no file is left behind.
    let (window, mut open) = if is_new {
        std::fs::read_dir(files::folder_of(&path)).map_err(cannot("start", &path))?;
        let window = open_window()?;
        output::create_together(&[(&path, NEW_CART)]).map_err(|(path, cause)| cannot("start", path)(cause))?;
        let mut open = open_cart()?;
        open.editor.tell("this is a new cart: draw sprite 1, and ctrl+r lets you walk it about");
        (window, open)
    } else {
        let open = open_cart()?;
        (open_window()?, open)
    };
    let outcome = open.edit(window, args.scale);
    // Only the person's own word drops their work.
    let unsaved =
        if let Ok(Ending::Quit) = outcome { Work::none(open.editor.art()) } else { open.editor.unsaved_work() };
    if let Err(cause) = open.back_up(&unsaved, Backup::keep_now) {
        report::loss(&format!("cannot back up the work: {cause}"));
    }
    outcome.map(drop)
}

/// The editor, with the files and the game of the cart that it has open.
struct OpenCart<'a> {
    path: &'a Path,
    data: DataFolder,
    name: String,
    editor: Editor,
    watch: Watch,
    backups: Option<Backups>,
    has_complained: bool,
    /// The latest copy reached the system's clipboard, which otherwise holds something older.
    has_clipboard: bool,
    trial: Option<Trial>,
}

impl<'a> OpenCart<'a> {
    fn new(path: &'a Path, data: DataFolder) -> Result<Self> {
        let source = SourceCart::open(path)?;
        source.original.cart.warnings.iter().for_each(|warning| report::notice(warning));
        let name = path.file_name().unwrap_or_default().display().to_string();
        let (editor, watch) = (Editor::new(&name, source.art()), Watch::default());
        let mut open = Self {
            path,
            data,
            editor,
            name,
            watch,
            backups: None,
            has_complained: false,
            has_clipboard: true,
            trial: None,
        };
        open.watch.add(source.paths);
        match Backups::open(&open.data, path) {
            Ok(mut backups) => {
                open.editor.recover(recovered(&mut backups.unsaved), recovered(&mut backups.saved));
                open.backups = Some(backups);
            }
            Err(cause) => open.complain(&cause),
        }
        Ok(open)
    }

    fn edit(&mut self, window: Window, scale: u8) -> Result<Ending> {
        // On a dense display, the window has more pixels than were asked for.
        let scale = (window.size().0 / window.windowed_size().0.max(1)).max(1) * usize::from(scale);
        let (mut inbox, mut frames) = (Inbox::default(), 0_u32);
        Devices::new(window).run(|devices, signals| {
            frames = frames.wrapping_add(1);
            if frames.is_multiple_of(KEEPING_INTERVAL) {
                self.keep_work();
                self.trial.take_if(|trial| trial.has_ended());
            }
            if let Some(trial) = self.trial.as_mut().filter(|_| frames.is_multiple_of(SENDING_INTERVAL)) {
                trial.follow(self.editor.unsaved_work());
            }
            inbox.extend(signals);
            self.fit(&mut devices.window, scale);
            self.tick(devices, &mut inbox)
        })
    }

    fn tick(&mut self, devices: &mut Devices, inbox: &mut Inbox) -> Result<Next> {
        let events = inbox.take();
        if events.pointer.buttons == 0 && self.watch.has_settled_anew() {
            self.catch_up();
        }
        let asks_for_fullscreen = |press: &KeyPress| press.key == Key::F11 || press.alt && press.key == Key::Enter;
        if events.presses.iter().any(|press| !press.repeat && asks_for_fullscreen(press)) {
            devices.window.set_fullscreen(!devices.window.is_fullscreen());
        }
        let wish = self.editor.step(&Gestures::of(&events));
        match if devices.window.is_asked_to_close() { self.editor.quit() } else { wish } {
            Some(Wish::Save) => _ = self.save(),
            Some(Wish::Run(placement)) => self.play(placement),
            Some(Wish::Copy(clipping)) => self.copy(&mut devices.clipboard, &clipping),
            Some(Wish::Paste) => self.paste(&mut devices.clipboard),
            Some(Wish::SaveAndQuit) if !self.save() => {}
            Some(Wish::SaveAndQuit | Wish::Quit) => return Ok(Next::Quit),
            None => {}
        }
        let is_heard = devices.play(self.editor.samples(), 1.0);
        self.editor.set_has_speaker(is_heard);
        let mark = if self.editor.has_changes() { "*" } else { "" };
        devices.window.set_title(&format!("{}{mark} - bonk8 edit", self.name));
        devices.window.show(self.editor.picture())?;
        Ok(Next::Wait)
    }

    fn copy(&mut self, clipboard: &mut Clipboard, Clipping { text, html }: &Clipping) {
        let written = match html {
            Some(html) => clipboard.write_with_html(text, html),
            None => clipboard.write(text),
        };
        self.has_clipboard = written.is_ok();
        if let Err(cause) = written {
            self.editor.warn(&format!("copied, but only for this cart: {cause}"));
        }
    }

    fn paste(&mut self, clipboard: &mut Clipboard) {
        let text = clipboard.read().ok().filter(|_| self.has_clipboard);
        self.editor.paste(text.map(|text| Clipping { text, html: clipboard.read_html().ok() }));
    }

    /// Gives the editor all of the window: at `scale`, or at less if it would not fit.
    fn fit(&mut self, window: &mut Window, scale: usize) {
        let (width, height) = window.size();
        let scale = scale.min(width / WIDTH as usize).min(height / HEIGHT as usize).max(1);
        let (width, height) = self.editor.resize((width / scale) as i32, (height / scale) as i32);
        window.set_layout((width as usize, height as usize), true);
    }

    fn back_up(&mut self, unsaved: &Work, keep: fn(&mut Backup, &Work) -> io::Result<()>) -> io::Result<()> {
        let Some(backups) = &mut self.backups else { return Ok(()) };
        keep(&mut backups.unsaved, unsaved).and(keep(&mut backups.saved, self.editor.saved_work()))
    }

    fn keep_work(&mut self) {
        if let Err(cause) = self.back_up(&self.editor.unsaved_work(), Backup::keep) {
            self.complain(&cause);
        }
    }

    fn complain(&mut self, cause: &io::Error) {
        if !std::mem::replace(&mut self.has_complained, true) {
            let trouble = format!("unsaved work would not outlive a crash: {cause}");
            report::notice(&trouble);
            self.editor.warn(&trouble);
        }
    }

    /// Takes in changes made outside. A file that is broken for now is only a concern when it comes to saving.
    fn catch_up(&mut self) {
        let mut paths = self.watch.take_paths();
        if let Ok(source) = SourceCart::read(self.path) {
            self.editor.merge(source.art());
            paths = source.paths;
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
        let source = SourceCart::read(self.path)?;
        if !self.editor.merge(source.art()) {
            return Ok(false);
        }
        source.write(self.editor.art())?;
        self.editor.mark_saved();
        self.keep_work();
        Ok(true)
    }

    fn play(&mut self, placement: Option<Placement>) {
        self.catch_up();
        self.trial.take_if(|trial| trial.has_ended());
        let work = self.editor.unsaved_work();
        let started = match &mut self.trial {
            Some(trial) => trial.restart(work, placement),
            None => Trial::start(self.path, self.data.root(), work, placement).map(|trial| self.trial = Some(trial)),
        };
        match started {
            Ok(()) => self.editor.tell("the game is in a window of its own, and takes your edits as you make them"),
            Err(cause) => self.editor.warn(&format!("cannot start the game: {cause}")),
        }
    }
}

fn recovered(backup: &mut Backup) -> Option<&Work> {
    backup.recover().unwrap_or_else(|trouble| {
        report::notice(&trouble.to_string());
        None
    })
}
