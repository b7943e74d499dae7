//! True full screen, which minifb lacks, where an X11 window manager offers it.

/// Whether there was a window manager to ask.
#[cfg(target_os = "linux")]
pub fn toggle_through_window_manager(window: &minifb::Window) -> bool {
    ask(window.get_window_handle() as u32).unwrap_or(false)
}

#[cfg(not(target_os = "linux"))]
pub fn toggle_through_window_manager(_: &minifb::Window) -> bool {
    false
}

/// Sends the `_NET_WM_STATE` message of the Extended Window Manager Hints.
#[cfg(target_os = "linux")]
fn ask(window: u32) -> Result<bool, Box<dyn std::error::Error>> {
    use x11rb::connection::Connection;
    use x11rb::protocol::xproto::{AtomEnum, ClientMessageEvent, ConnectionExt, EventMask};
    const TOGGLE: u32 = 2;
    const FROM_APPLICATION: u32 = 1;

    let (server, screen) = x11rb::connect(None)?;
    let root = server.setup().roots[screen].root;
    let atom = |name: &[u8]| Ok::<_, x11rb::errors::ReplyError>(server.intern_atom(false, name)?.reply()?.atom);
    let fullscreen = atom(b"_NET_WM_STATE_FULLSCREEN")?;
    let supported = server.get_property(false, root, atom(b"_NET_SUPPORTED")?, AtomEnum::ATOM, 0, 4096)?.reply()?;
    if !supported.value32().is_some_and(|mut hints| hints.any(|hint| hint == fullscreen)) {
        return Ok(false);
    }
    let message =
        ClientMessageEvent::new(32, window, atom(b"_NET_WM_STATE")?, [TOGGLE, fullscreen, 0, FROM_APPLICATION, 0]);
    server
        .send_event(false, root, EventMask::SUBSTRUCTURE_REDIRECT | EventMask::SUBSTRUCTURE_NOTIFY, message)?
        .check()?;
    Ok(true)
}
