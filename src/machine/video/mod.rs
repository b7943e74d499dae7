//! Drawing, text and the displayed picture.
