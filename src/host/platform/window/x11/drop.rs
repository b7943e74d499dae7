//! The receiving end of XDND, by which files are dropped on a window.

use std::ffi::OsString;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

use x11rb::protocol::xproto::{Atom, AtomEnum, ClientMessageEvent, ConnectionExt as _, EventMask, PropMode};
use x11rb::wrapper::ConnectionExt as _;

use super::{Result, System};

const VERSION: u32 = 5;
const ACCEPTED: u32 = 1;

impl System {
    /// Messages to the window itself would go to minifb, so its cover stands in for it.
    pub(super) fn accept_drops(&self) -> Result {
        for window in [self.window, self.cover] {
            let set =
                |name, kind, value| self.server.change_property32(PropMode::REPLACE, window, name, kind, &[value]);
            set(self.atoms.XdndAware, AtomEnum::ATOM, VERSION)?;
            set(self.atoms.XdndProxy, AtomEnum::WINDOW, self.cover)?;
        }
        Ok(())
    }

    pub(super) fn answer_drag(&mut self, message: &ClientMessageEvent) -> Result {
        let ([source, _, time, ..], atoms) = (message.data.as_data32(), self.atoms);
        self.drop_source = source;
        if message.type_ == atoms.XdndPosition {
            self.tell_source(atoms.XdndStatus, [self.window, ACCEPTED, 0, 0, atoms.XdndActionCopy])?;
        } else if message.type_ == atoms.XdndDrop {
            self.server.convert_selection(
                self.cover,
                atoms.XdndSelection,
                atoms.URI_LIST,
                atoms.XdndSelection,
                time,
            )?;
        }
        Ok(())
    }

    pub(super) fn finish_drop(&self) -> Result<Vec<PathBuf>> {
        let list = self.server.get_property(true, self.cover, self.atoms.XdndSelection, AtomEnum::ANY, 0, 1 << 16)?;
        let paths = paths(&list.reply()?.value);
        self.tell_source(self.atoms.XdndFinished, [self.window, ACCEPTED, self.atoms.XdndActionCopy, 0, 0])?;
        Ok(paths)
    }

    fn tell_source(&self, kind: Atom, words: [u32; 5]) -> Result {
        let message = ClientMessageEvent::new(32, self.drop_source, kind, words);
        self.server.send_event(false, self.drop_source, EventMask::NO_EVENT, message)?;
        Ok(())
    }
}

/// The files in a `text/uri-list`.
fn paths(list: &[u8]) -> Vec<PathBuf> {
    let path = |line: &[u8]| {
        let address = line.trim_ascii().strip_prefix(b"file:")?;
        let host_and_path = address.strip_prefix(b"//").unwrap_or(address);
        let mut parts = host_and_path[host_and_path.iter().position(|&byte| byte == b'/')?..].split(|&it| it == b'%');
        let mut bytes = parts.next()?.to_vec();
        for part in parts {
            let (digits, rest) = part.split_at_checked(2)?;
            bytes.push(u8::from_str_radix(str::from_utf8(digits).ok()?, 16).ok()?);
            bytes.extend(rest);
        }
        Some(OsString::from_vec(bytes).into())
    };
    list.split(|&byte| byte == b'\n').filter_map(path).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_files_are_taken_from_a_list() {
        let list = b"# two\r\nfile:///a%20b/%C3%A9.png\r\nmailto:someone\r\nfile://localhost/c\r\n";
        assert_eq!(paths(list), ["/a b/é.png", "/c"].map(PathBuf::from));
    }
}
