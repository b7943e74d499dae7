//! The part of the command line that is about the window.

use crate::player::Reloading;

#[derive(clap::Args, Debug, Default)]
#[command(next_help_heading = "Window")]
#[group(id = "window")]
pub struct Args {
    /// Open the window at N times 128 pixels [default: as it was left, and at first 4]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=32))]
    pub scale: Option<u8>,
    /// Fill the screen, as Alt+Enter does
    #[arg(long)]
    pub fullscreen: bool,
    /// Restart whenever the cart, an included file or the sheet is saved
    #[arg(long, conflicts_with = "headless")]
    watch: bool,
    /// Watch, and after each restart replay the input so far, to come back to the same moment
    #[arg(long, conflicts_with = "headless")]
    resume: bool,
}

impl Args {
    pub fn reloading(&self) -> Reloading {
        match (self.resume, self.watch) {
            (true, _) => Reloading::Resume,
            (_, true) => Reloading::Restart,
            _ => Reloading::Never,
        }
    }
}
