//! The 32 colours of the display.
