//! Playing, for every front end. Nothing here touches a window, a clock or a file.

pub mod film;
pub mod frame_hash;
pub mod overlay;
pub mod pictures;
pub mod playthrough;
pub mod replay;
pub mod screens;
