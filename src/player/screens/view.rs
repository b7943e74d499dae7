//! A menu as data, for a front end that shows it with controls of its own.

use crate::machine::video::Picture;

/// The page of the menu that is open. See [`crate::player::Setup::has_own_menus`].
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct MenuView {
    pub heading: String,
    /// Lines to read before choosing. They may be a cart's.
    pub note: String,
    pub rows: Vec<RowView>,
    /// The row that the keys and pads are on.
    pub chosen: usize,
    /// The next key is being given a job, so no key must work the front end's controls.
    pub waits_for_key: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RowView {
    pub label: String,
    pub value: String,
    pub kind: RowKind,
    pub picture: Option<Box<Picture>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowKind {
    Button,
    /// A button that takes [`RowAction::Decrease`] and [`RowAction::Increase`] too.
    Adjustable,
    /// A button that does nothing now.
    Disabled,
    /// Only to be read.
    Fact,
}

/// What the person does to a row of a [`MenuView`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RowAction {
    /// The keys and pads go on from here.
    Focus,
    Press,
    Decrease,
    Increase,
}

impl RowAction {
    /// The console's button that does the same.
    pub(crate) fn button(self) -> u8 {
        match self {
            Self::Focus => 0,
            Self::Press => super::presses::O,
            Self::Decrease => super::presses::LEFT,
            Self::Increase => super::presses::RIGHT,
        }
    }
}

impl RowView {
    pub(crate) fn new(kind: RowKind, label: &str, value: &str) -> Self {
        Self { label: label.to_owned(), value: value.to_owned(), kind, picture: None }
    }
}
