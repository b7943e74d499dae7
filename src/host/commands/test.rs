//! `bonk8 test`.

use std::fs;
use std::path::{Path, PathBuf};

use crate::cart;
use crate::console::{Options, State};
use crate::host::commands::debug::{FAILED_TEST, FailedTest};
use crate::host::commands::explore::{IfLost, Routes};
use crate::host::interruption;
use crate::host::report::{self, Result, cannot};
use crate::host::storage::guard::{Content, Guard};
use crate::host::storage::library::{Library, Origin};
use crate::host::storage::{files, output, projects};
use crate::machine::video::Picture;
use crate::player::pictures;
use crate::session::Session;
use crate::spec::p8scii;
use crate::spec::palette::RGB;
use crate::studio::export::Target;
use crate::studio::testing::{self, Bench};

#[derive(clap::Args, Debug)]
#[group(id = "test")]
pub struct Args {
    /// The game to test [default: the only cart in this folder]
    cart: Option<PathBuf>,
    /// Run only the tests whose names contain this
    filter: Option<String>,
    /// A .lua file of tests, or a folder of them [default: `tests` beside the cart]
    #[arg(long, value_name = "PATH")]
    tests: Option<PathBuf>,
    /// Store the screens as they are now, in place of comparing them
    #[arg(long)]
    update: bool,
    /// Test what `export` would write, under the limits of stock PICO-8
    #[arg(long)]
    stock: bool,
}

pub fn run(args: &Args) -> Result {
    // `bonk8 test jump` names no cart, but the tests to run.
    let is_filter = |word: &&Path| args.filter.is_none() && word.extension().is_none() && !word.is_file();
    let lone_filter = args.cart.as_deref().filter(is_filter).map(|word| word.to_string_lossy().into_owned());
    let path = projects::cart_or_only(args.cart.as_deref().filter(|_| lone_filter.is_none()))?;
    let filter = lone_filter.or(args.filter.clone());
    let library = Library::new(Origin::File(path.clone()));
    let (cart, target) = (library.first()?, Target::stock_if(args.stock));
    // One report of a mistake in the game, and not one for each test.
    target.compile(cart.clone())?.load()?;
    let read = library.take_files_read();
    let place = args.tests.clone().unwrap_or_else(|| path.with_file_name(projects::TESTS));
    let (mut passed, mut failed) = (0, 0);
    for file in test_files(&place)? {
        let tests = files::load_cart(&file)?.code;
        let mut bench = Screens { folder: file.with_file_name("screens"), update: args.update, read: &read };
        let (names, cart) = (testing::names(&tests)?, target.cart_under_test(cart.clone(), &tests)?);
        for name in names {
            let shown = p8scii::to_unicode(&name);
            if !shown.contains(filter.as_deref().unwrap_or_default()) {
                continue;
            }
            let environment = target.environment(library.carts()?.clone(), None);
            let session = testing::start(cart.clone(), &tests, &name, environment, Options::default());
            let left = file.with_file_name(format!("{shown}{FAILED_TEST}"));
            let outcome = session.and_then(|mut session| {
                let outcome =
                    testing::run(&mut session, &mut bench, &mut Routes::of(&file, &shown, IfLost::SearchAndKeep));
                outcome.map_err(|failure| leave_for_debugger(failure, &session, &left, [&path, &file], &shown))
            });
            report::print(&format!("{} {shown}\n", if outcome.is_ok() { "ok    " } else { "FAILED" }));
            *if outcome.is_ok() { &mut passed } else { &mut failed } += 1;
            match outcome {
                // It is there only if an earlier run failed.
                Ok(()) => _ = fs::remove_file(left),
                Err(failure) => report::error(&failure),
            }
            // A search catches Ctrl+C, so as to keep its route.
            interruption::pass_on();
        }
    }
    match (passed, failed, &filter) {
        (0, 0, Some(filter)) => Err(report::failure(format!("no test's name contains `{filter}`"))),
        (0, 0, None) => Err(no_tests(&place)),
        (_, 0, _) => {
            report::print(&format!("{} passed\n", report::count(passed, "test")));
            Ok(())
        }
        _ => Err(report::failure(format!("{failed} of {} failed", report::count(passed + failed, "test")))),
    }
}

/// Writes at `left` what opens a failed test in the debugger, and adds that and the frame to the failure.
fn leave_for_debugger(
    mut failure: report::Error,
    session: &Session,
    left: &Path,
    [cart, tests]: [&Path; 2],
    name: &str,
) -> report::Error {
    let has_error = matches!(session.console().state(), State::Failed(_));
    let frame = session.console().flips() + u64::from(has_error);
    let mut help = format!("it failed in frame {frame}");
    if output::write(left, FailedTest::text(cart, tests, name, (!has_error).then_some(frame)).as_bytes()).is_ok() {
        help += &format!(", where the debugger opens {}", left.display());
    }
    failure.help = Some(failure.help.take().map_or(help.clone(), |first| format!("{first}\n{help}")));
    failure
}

fn no_tests(place: &Path) -> report::Error {
    let mut error = report::failure(format!("there are no tests in {}", place.display()));
    error.help = Some("a test is a function such as `function test_jump(game)`, in a .lua file there".to_owned());
    error
}

pub fn test_files(place: &Path) -> Result<Vec<PathBuf>> {
    if !place.is_dir() {
        return if place.exists() { Ok(vec![place.to_owned()]) } else { Err(no_tests(place)) };
    }
    projects::lua_files_in(place).map_err(cannot("read", place))
}

/// The stored screens of one folder of tests.
struct Screens<'a> {
    folder: PathBuf,
    update: bool,
    /// The game's own files.
    read: &'a [PathBuf],
}

impl Screens<'_> {
    fn store(&self, path: &Path, screen: &Picture) -> std::result::Result<(), String> {
        Guard::new(self.read.to_vec()).allow("the test", path, Content::Screenshot).map_err(|error| error.message)?;
        let stored =
            fs::create_dir_all(&self.folder).and_then(|()| output::write(path, &pictures::png(screen, 128, 1)));
        stored.map_err(|cause| format!("cannot write {}: {cause}", path.display()))
    }
}

/// How a stored picture differs from the screen, if it does.
fn difference(path: &Path, screen: &Picture) -> Option<String> {
    let stored = files::read(path).map_err(|cause| cause.to_string());
    let pixels = match stored.and_then(|bytes| cart::decode_png(&bytes).map_err(|cause| cause.to_string())) {
        Ok(decoded) if decoded.pixels.dimensions() == (128, 128) => decoded.pixels,
        Ok(_) => return Some(format!("{} is not 128x128", path.display())),
        Err(_) if !path.exists() => return Some(format!("there is no {} yet", path.display())),
        Err(cause) => return Some(format!("cannot read {}: {cause}", path.display())),
    };
    let pairs = pixels.enumerate_pixels().zip(screen);
    let mut wrong = pairs.filter(|((_, _, pixel), colour)| pixel.0[..3] != RGB[usize::from(**colour) % RGB.len()]);
    let ((x, y, _), _) = wrong.next()?;
    Some(format!(
        "the screen differs from {} in {}, first at {x},{y}",
        path.display(),
        report::count(1 + wrong.count(), "pixel")
    ))
}

impl Bench for Screens<'_> {
    fn compare(&mut self, name: &str, screen: &Picture) -> std::result::Result<(), String> {
        let [stored, actual] = ["png", "actual.png"].map(|extension| self.folder.join(format!("{name}.{extension}")));
        match difference(&stored, screen) {
            Some(difference) if !self.update => {
                self.store(&actual, screen)?;
                return Err(format!("{difference}: look at {}, and keep it with --update", actual.display()));
            }
            Some(_) => {
                self.store(&stored, screen)?;
                self.print(&format!("stored {}", stored.display()));
            }
            None => {}
        }
        // It is there only if an earlier run failed.
        let _ = fs::remove_file(actual);
        Ok(())
    }

    fn print(&mut self, line: &str) {
        report::print(&format!("       {line}\n"));
    }
}
