//! The hitbox table of a sprite sheet, as plain data.
