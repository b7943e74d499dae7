//! The system's clipboard, through arboard.

/// Opened when it is first needed, and then kept: on X11, what was copied lasts only as long as its owner.
#[derive(Default)]
pub struct Clipboard(Option<arboard::Clipboard>);

impl Clipboard {
    pub fn read(&mut self) -> Result<String, arboard::Error> {
        self.open()?.get_text()
    }

    pub fn write(&mut self, text: &str) -> Result<(), arboard::Error> {
        self.open()?.set_text(text)
    }

    pub fn read_html(&mut self) -> Result<String, arboard::Error> {
        self.open()?.get().html()
    }

    /// A program that pastes takes whichever of the two it likes.
    pub fn write_with_html(&mut self, text: &str, html: &str) -> Result<(), arboard::Error> {
        self.open()?.set_html(html, Some(text))
    }

    fn open(&mut self) -> Result<&mut arboard::Clipboard, arboard::Error> {
        let clipboard = self.0.take().map_or_else(arboard::Clipboard::new, Ok)?;
        Ok(self.0.insert(clipboard))
    }
}
