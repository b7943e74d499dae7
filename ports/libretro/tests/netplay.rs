//! Two real RetroArch processes play each other on this machine's loopback, through a relay of our own that delays and counts
//! what they send. tests/README.md says how to run it.
#![cfg(target_os = "linux")]

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream, UdpSocket};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

const LOOPBACK: &str = "127.0.0.1";
/// Each way.
const DELAY: Duration = Duration::from_millis(40);
const MOST_MEMORY_MIB: u64 = 150;

/// In RetroArch's protocol: what comes before the commands, and some of those.
const GREETING_SIZE: usize = 24;
const INPUT: u32 = 0x03;
const CHECKSUM: u32 = 0x40;
const STATE_REQUEST: u32 = 0x41;
const RESET: u32 = 0x46;

/// It has a seed and the date, reads both players' buttons, and saves for a while.
const CART: &str = "pico-8 cartridge\nversion 43\n__lua__\ncartdata('duel') n=rnd(99)
function _update60() n+=btn()+rnd(1)+stat(95) if (btnp(4,1) and dget(0)<102) dset(0,dget(0)+1)\nend function _draw() cls(n) end";
const SAVE: &str = "saves/cdata/duel.p8d.txt";

#[derive(Default)]
struct Traffic {
    checksums: AtomicU32,
    /// A guest asks for a state when one of the host's checksums is not its own.
    state_requests: AtomicU32,
    resets: AtomicU32,
    /// The frames in which the host, and the guest, held a button.
    presses: [AtomicU32; 2],
    spoils_checksums: AtomicBool,
}

/// Passes on what one side sends. `side` is 0 for the host.
fn relay(mut from: TcpStream, mut to: TcpStream, side: usize, traffic: &Traffic) -> io::Result<()> {
    to.set_nodelay(true)?;
    let (sender, delayed) = mpsc::channel::<(Instant, Vec<u8>)>();
    thread::spawn(move || {
        delayed.into_iter().try_for_each(|(sent, bytes)| {
            thread::sleep(DELAY.saturating_sub(sent.elapsed()));
            to.write_all(&bytes)
        })
    });
    let mut read = |length: usize| {
        let mut bytes = vec![0; length];
        from.read_exact(&mut bytes).map(|()| bytes)
    };
    let mut message = read(GREETING_SIZE)?;
    while sender.send((Instant::now(), message)).is_ok() {
        let head = read(8)?;
        let [command, length] = [0, 1].map(|index| u32::from_be_bytes(head.as_chunks().0[index]));
        let mut body = read(length as usize)?;
        let count = |counter: &AtomicU32| _ = counter.fetch_add(1, Relaxed);
        match command {
            CHECKSUM if traffic.spoils_checksums.load(Relaxed) => body[4] ^= 1,
            CHECKSUM => count(&traffic.checksums),
            STATE_REQUEST => count(&traffic.state_requests),
            RESET => count(&traffic.resets),
            // The frame and the sender come before the buttons.
            INPUT if body[8..].iter().any(|&byte| byte != 0) => count(&traffic.presses[side]),
            _ => {}
        }
        message = [head, body].concat();
    }
    Ok(())
}

fn free_port() -> u16 {
    TcpListener::bind((LOOPBACK, 0)).unwrap().local_addr().unwrap().port()
}

struct RetroArch {
    process: Child,
    /// For its "network RetroPad".
    pad_port: u16,
    /// The seed of its buttons.
    chance: u32,
}

impl RetroArch {
    fn start(home: &Path, cart: &Path, flags: &[&str], chance: u32) -> Self {
        let (pad_port, config) = (free_port(), home.join("retroarch.cfg"));
        let null = ["video", "audio", "input", "input_joypad", "menu"].map(|it| format!("{it}_driver = \"null\"\n"));
        let on = ["vrr_runloop_enable", "stdin_cmd_enable", "network_remote_enable", "network_remote_enable_user_p1"];
        let off =
            ["netplay_public_announce", "netplay_nat_traversal", "netplay_use_mitm_server", "config_save_on_exit"];
        let off = [&off[..], &["builtin_imageviewer_enable", "sort_savefiles_enable", "pause_nonactive"]].concat();
        let folders =
            [("savefile_directory", "saves"), ("libretro_directory", "cores"), ("libretro_info_path", "cores")];
        let settings = [
            null.concat(),
            on.map(|key| format!("{key} = true\n")).concat(),
            off.iter().map(|key| format!("{key} = false\n")).collect(),
            format!("network_remote_base_port = {pad_port}\n"),
            folders.map(|(key, name)| format!("{key} = \"{}\"\n", home.join(name).display())).concat(),
        ];
        for (_, name) in folders {
            fs::create_dir_all(home.join(name)).unwrap();
        }
        // RetroArch offers netplay only if it finds the core's info file, under the core's own name.
        let core = home.join("cores/bonk8_libretro.so");
        symlink(env::var_os("BONK8_CORE").expect("BONK8_CORE is the core's whole path"), &core).unwrap();
        fs::write(core.with_extension("info"), include_str!("../bonk8_libretro.info")).unwrap();
        fs::write(&config, settings.concat()).unwrap();
        let log = fs::File::create(home.join("log.txt")).unwrap();
        let mut command = Command::new("retroarch");
        command.env("HOME", home).env("XDG_CONFIG_HOME", home).arg("-c").arg(config).arg("-L");
        command.arg(core).args(["-v", "--check-frames=10"]);
        let process = command.args(flags).arg(cart).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(log).spawn();
        Self { process: process.unwrap(), pad_port, chance }
    }

    /// Presses or lets go of a direction, O or X.
    fn fidget(&mut self, socket: &UdpSocket) {
        self.chance = self.chance.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        let (button, is_down) = ([0, 4, 5, 6, 7, 8][(self.chance >> 16) as usize % 6], self.chance >> 31);
        // The port, the device, the stick, the button and its state.
        let message = [0, 1, 0, button, is_down].map(u32::to_ne_bytes);
        socket.send_to(message.as_flattened(), (LOOPBACK, self.pad_port)).unwrap();
    }

    fn order(&mut self, command: &str) {
        writeln!(self.process.stdin.as_ref().unwrap(), "{command}").unwrap();
    }

    fn peak_memory_mib(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id())).unwrap();
        let kib = status.split("VmHWM:").nth(1).expect("RetroArch is running").split_whitespace().next().unwrap();
        kib.parse::<u64>().unwrap() >> 10
    }
}

impl Drop for RetroArch {
    fn drop(&mut self) {
        let _ = (self.process.kill(), self.process.wait());
    }
}

/// The guest joins after `wait`, and the host resets the game half way through `length`.
fn play(folder: &Path, cart: &Path, wait: Duration, length: Duration) {
    let (port, socket) = (free_port(), UdpSocket::bind((LOOPBACK, 0)).unwrap());
    let (listener, traffic) = (TcpListener::bind((LOOPBACK, 0)).unwrap(), Arc::new(Traffic::default()));
    let fidget = |sides: &mut [&mut RetroArch], is_over: &dyn Fn(Duration) -> bool| {
        let began = Instant::now();
        while !is_over(began.elapsed()) {
            sides.iter_mut().for_each(|side| side.fidget(&socket));
            thread::sleep(Duration::from_millis(50));
        }
    };
    let mut host = RetroArch::start(&folder.join("host"), cart, &["--host", &format!("--port={port}")], 1);
    fidget(&mut [&mut host], &|time| time > wait);
    let flags = [format!("--connect={LOOPBACK}"), format!("--port={}", listener.local_addr().unwrap().port())];
    let mut guest = RetroArch::start(&folder.join("guest"), cart, &[&flags[0], &flags[1]], 2);
    let seen = traffic.clone();
    thread::spawn(move || {
        let (guest, host) = (listener.accept()?.0, TcpStream::connect((LOOPBACK, port))?);
        let (back, seen_back) = ((guest.try_clone()?, host.try_clone()?), seen.clone());
        thread::spawn(move || relay(back.0, back.1, 1, &seen_back));
        relay(host, guest, 0, &seen)
    });

    fidget(&mut [&mut host, &mut guest], &|time| time > length / 2);
    // RetroArch drops an order that comes while it waits for the other side.
    let is_reset = || traffic.resets.load(Relaxed) > 0;
    for _ in (0..10).take_while(|_| !is_reset()) {
        host.order("RESET");
        fidget(&mut [&mut host, &mut guest], &|time| is_reset() || time > Duration::from_secs(2));
    }
    fidget(&mut [&mut host, &mut guest], &|time| time > length / 2);
    let [checksums, desyncs, resets] =
        [&traffic.checksums, &traffic.state_requests, &traffic.resets].map(|it| it.load(Relaxed));
    let (presses, memory) =
        (traffic.presses.each_ref().map(|it| it.load(Relaxed)), [&host, &guest].map(RetroArch::peak_memory_mib));
    // A guest whose very first checksum differs stops checking, in silence. So it must be seen to object to a wrong one.
    traffic.spoils_checksums.store(true, Relaxed);
    let objects = || traffic.state_requests.load(Relaxed) > desyncs;
    fidget(&mut [&mut host, &mut guest], &|time| objects() || time > Duration::from_secs(10));
    for side in [&mut guest, &mut host] {
        // On this signal it unloads the game, which writes the saves.
        Command::new("kill").arg(side.process.id().to_string()).status().unwrap();
        side.process.wait().unwrap();
    }
    let name = cart.file_name().unwrap().display();
    println!(
        "{name}: {checksums} checks, {desyncs} desyncs, {resets} resets, {presses:?} frames of buttons, {memory:?} MiB"
    );
    let log = fs::read_to_string(folder.join("guest/log.txt")).unwrap();
    assert!(objects() && checksums > 0 && presses.iter().all(|&frames| frames > 0), "{name} was not checked: {log}");
    assert!(desyncs == 0 && resets == 1 && memory.iter().all(|&mib| mib < MOST_MEMORY_MIB), "{name}");
}

#[test]
#[ignore = "needs RetroArch"]
fn two_retroarchs_stay_in_step_and_the_guests_save_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let at = |path: &str| folder.path().join(path);
    let save = |first: &str| format!("{first:0<512}");
    fs::write(at("duel.p8"), CART).unwrap();
    for (side, first) in [("host", "0064"), ("guest", "0007")] {
        fs::create_dir_all(at(side).join(SAVE).parent().unwrap()).unwrap();
        fs::write(at(side).join(SAVE), save(first)).unwrap();
    }
    play(folder.path(), &at("duel.p8"), Duration::from_secs(3), Duration::from_secs(14));
    let saved = |side: &str| fs::read_to_string(at(side).join(SAVE)).unwrap();
    assert!(saved("guest") == save("0007") && saved("host")[..4] > *"0064", "{}", saved("host"));

    let list = env::var_os("BONK8_CARTS").map(|path| fs::read_to_string(path).unwrap()).unwrap_or_default();
    for (index, cart) in list.lines().map(PathBuf::from).enumerate() {
        let wait = Duration::from_secs(if index == 0 { 20 } else { 2 });
        play(tempfile::tempdir().unwrap().path(), &cart, wait, Duration::from_secs(62));
    }
}
