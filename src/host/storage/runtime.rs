//! The bonk8 that an exported game is built on: this program, or the same release for another system.

use std::ffi::OsStr;
use std::hint::black_box;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};
use std::{env, fmt, fs};

use super::bundle::{self, Bundle};
use super::{files, icons};
use crate::cart::{Label, provenance};
use crate::host::report::{self, Result, cannot};
use crate::library;

/// Every bonk8 holds this text once, so its version can be read without running it.
static RELEASE: &str = concat!("bonk8 runtime, release=", env!("CARGO_PKG_VERSION"), "\0");
/// Several times a build with debugging information.
pub const LARGEST: usize = 1 << 30;
/// The sound library, cpal, calls functions that came with it.
const OLDEST_MACOS: &str = "14.2";
const APP_ICON: &str = "label.icns";

#[derive(Clone, Copy, PartialEq, Eq)]
enum System {
    Linux,
    Windows,
    MacOs,
}

impl fmt::Display for System {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Linux => "Linux",
            Self::Windows => "Windows",
            Self::MacOs => "macOS",
        })
    }
}

impl System {
    fn of_program(program: &[u8]) -> Option<Self> {
        match program {
            [0x7f, b'E', b'L', b'F', ..] => Some(Self::Linux),
            [b'M', b'Z', ..] => subsystem_offset(program).and(Some(Self::Windows)),
            // For one kind of processor, and for several.
            [0xcf, 0xfa, 0xed, 0xfe, ..] | [0xca, 0xfe, 0xba, 0xbe, ..] => Some(Self::MacOs),
            _ => None,
        }
    }

    fn of_name(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "exe" => Some(Self::Windows),
            "app" => Some(Self::MacOs),
            _ => None,
        }
    }
}

pub struct Runtime {
    program: Vec<u8>,
    system: System,
    is_own: bool,
}

/// The files of an exported game.
pub struct Package {
    pub program: (PathBuf, Vec<u8>),
    /// The rest of an app, whose folders may not be there yet.
    pub others: Vec<(PathBuf, Vec<u8>)>,
}

impl Runtime {
    /// With no path, it is this program.
    pub fn open(path: Option<&Path>) -> Result<Self> {
        let (is_own, own) = (path.is_none(), env::current_exe().unwrap_or_default());
        let path = path.unwrap_or(&own);
        let program = if is_own { fs::read(path) } else { files::read_at_most(path, LARGEST) };
        let program = program.and_then(out_of_download).map_err(cannot("read", path))?;
        let ours = env!("CARGO_PKG_VERSION");
        let refuse = |what: &str| {
            let mut error = report::failure(format!("{} {what}", path.display()));
            error.help =
                Some(format!("--runtime takes bonk8 {ours} for the game's system, or the zip file that it came in"));
            Err(error)
        };
        let Some(system) = System::of_program(&program) else {
            return refuse("is not a program for Linux, Windows or macOS");
        };
        match release_of(&program) {
            _ if is_own => {}
            None => return refuse("is not bonk8, or is an older one"),
            Some(theirs) if theirs != ours => return refuse(&format!("is bonk8 {theirs}")),
            Some(_) if Bundle::read(Cursor::new(&program)).is_ok() => return refuse("is an exported game"),
            Some(_) => {}
        }
        Ok(Self { program, system, is_own })
    }

    pub fn package(mut self, path: &Path, title: &str, label: Option<&Label>, bundle: &Bundle) -> Result<Package> {
        let path = self.fitting_name(path)?;
        if System::of_name(&path) == Some(System::MacOs) {
            return app(&path, self.program, title, label, bundle).map_err(cannot("write", &path));
        }
        #[cfg(not(target_os = "wasi"))]
        if let Some(label) = label.filter(|_| self.system == System::Windows) {
            self.program = icons::in_windows_program(&self.program, label).map_err(cannot("give an icon to", &path))?;
        }
        if let Some(at) = subsystem_offset(&self.program).filter(|_| self.system == System::Windows) {
            /// In place of the subsystem that opens a console window.
            const GRAPHICAL: u16 = 2;
            self.program[at..at + 2].copy_from_slice(&GRAPHICAL.to_le_bytes());
        }
        let program = bundle.appended_to(self.program).map_err(cannot("write", &path))?;
        Ok(Package { program: (path, program), others: Vec::new() })
    }

    fn fitting_name(&self, path: &Path) -> Result<PathBuf> {
        match (System::of_name(path), self.system) {
            (Some(named), system) if named != system => {
                let name = path.display();
                let mut error =
                    report::failure(format!("{name} is a name for {named}, and the program is for {system}"));
                error.help = Some(format!("give --runtime the path of bonk8 for {named}, or choose another name"));
                Err(error)
            }
            // A name that is taken is left for the guard to judge.
            (None, System::Windows) if !(self.is_own && path.is_file()) => Ok(path.with_added_extension("exe")),
            // macOS will not start a program whose signed part has changed, so one file could not be marked as a game.
            (None, System::MacOs) => Ok(path.with_added_extension("app")),
            _ => Ok(path.to_owned()),
        }
    }
}

/// The program in a zip file that `ports/release` has made. Any other file is left as it is.
fn out_of_download(file: Vec<u8>) -> io::Result<Vec<u8>> {
    if !library::is_archive(&file) {
        return Ok(file);
    }
    let mut zip = zip::ZipArchive::new(Cursor::new(file))?;
    let name = zip.file_names().find(|path| ["bonk8", "bonk8.exe"].contains(&library::names::split(path).1));
    let name = name.ok_or_else(|| io::Error::other("the zip file has no bonk8 or bonk8.exe"))?.to_owned();
    let mut program = Vec::new();
    zip.by_name(&name)?.take(LARGEST as u64).read_to_end(&mut program)?;
    Ok(program)
}

/// The version of bonk8 that a program is, if it is one.
pub fn release_of(program: &[u8]) -> Option<String> {
    /// No version is longer.
    const LONGEST: usize = 64;
    let label = black_box(RELEASE).split_inclusive('=').next()?.as_bytes();
    let start = program.windows(label.len()).position(|bytes| bytes[0] == label[0] && bytes == label)? + label.len();
    let version = program[start..].split(|&byte| byte == 0).next().filter(|version| version.len() <= LONGEST)?;
    Some(String::from_utf8_lossy(version).into_owned())
}

/// Where a Windows program says whether it wants a console window.
fn subsystem_offset(program: &[u8]) -> Option<usize> {
    const HEADER_POINTER: usize = 0x3c;
    const IN_HEADER: usize = 92;
    let start = u32::from_le_bytes(*program.get(HEADER_POINTER..)?.first_chunk()?) as usize;
    let header = program.get(start..)?;
    (header.starts_with(b"PE\0\0") && header.len() >= IN_HEADER + 2).then(|| start + IN_HEADER)
}

/// The program goes in unchanged, so that it keeps its signature and the whole can be signed.
fn app(path: &Path, program: Vec<u8>, title: &str, label: Option<&Label>, bundle: &Bundle) -> io::Result<Package> {
    let name = path.file_stem().map(OsStr::to_string_lossy).unwrap_or_default();
    let identifier = name.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
    let entries = [
        ("CFBundleExecutable", &*name),
        ("CFBundleIdentifier", &format!("{}{identifier}", bundle::APP_IDENTIFIER)),
        ("CFBundleName", title),
        ("CFBundlePackageType", "APPL"),
        ("LSMinimumSystemVersion", OLDEST_MACOS),
    ];
    let entries = entries.into_iter().chain(label.map(|_| ("CFBundleIconFile", APP_ICON))).map(|(key, text)| {
        let text = quick_xml::escape::escape(report::harmless(text));
        format!("  <key>{key}</key><string>{text}</string>\n")
    });
    let list = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\">\n<dict>\n{}  \
         <key>NSHighResolutionCapable</key><true/>\n</dict>\n</plist>\n",
        entries.collect::<String>()
    );
    let contents = path.join("Contents");
    let mut others = vec![
        (contents.join(bundle::APP_PROPERTIES), provenance::stamp_markup(&list).into()),
        (contents.join(bundle::APP_BUNDLE), bundle.appended_to(Vec::new())?),
    ];
    others.extend(label.map(|label| (contents.join("Resources").join(APP_ICON), icons::for_macos(label))));
    Ok(Package { program: (contents.join(bundle::APP_PROGRAMS).join(&*name), program), others })
}
