//! States on two platforms. Unless `BONK8_OTHER` starts another build, this one plays both parts.

mod common;

use std::fs;
use std::path::Path;

use common::*;

#[test]
fn a_state_goes_to_another_platform_and_back() {
    for (cart, input) in
        [("tests/states/everywhere.p8", "tests/play.txt"), ("carts/shooter.p8", "tests/games/shooter.txt")]
    {
        let folder = Folder::with(&[]);
        fs::copy(project(cart), folder.path("g.p8")).unwrap();
        fs::copy(project(input), folder.path("i.txt")).unwrap();
        let play = |bonk8: fn(&Path, &[&str]) -> Ran, flags: &str| {
            let line = format!("g.p8 --headless --input i.txt --hashes h --wav w --save-state s {flags}");
            let ran = bonk8(folder.0.path(), &line.split_whitespace().collect::<Vec<_>>());
            assert_eq!(ran.status, Some(0), "{}", ran.err);
            [
                ran.out.replace('\r', "").into_bytes(),
                folder.read("h").into_bytes(),
                fs::read(folder.path("w")).unwrap().split_off(44),
            ]
        };
        let (whole, last_state) = (play(this_bonk8_in, "--frames 100"), fs::read(folder.path("s")).unwrap());
        let mut joined = play(this_bonk8_in, "--frames 20");
        for bonk8 in [bonk8_in, this_bonk8_in, this_bonk8_in, bonk8_in] {
            joined.iter_mut().zip(play(bonk8, "--frames 20 --state s")).for_each(|(all, part)| all.extend(part));
        }
        assert!(joined == whole && fs::read(folder.path("s")).unwrap() == last_state, "{cart}");
    }
}
