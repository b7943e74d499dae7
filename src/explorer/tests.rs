//! The search is only worth anything if its quick way of playing goes just as a real run does.

use std::fs;
use std::path::{Path, PathBuf};

use super::hands::Hands;
use super::runner::Runner;
use super::senses::{Eye, Senses};
use super::*;
use crate::cart::Cart;
use crate::console::{Environment, Options};
use crate::spec::memory::{SCREEN, SCREEN_SIZE};

fn carts_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let carts = paths.flat_map(|path| if path.is_dir() { carts_in(&path) } else { vec![path] });
    carts.filter(|path| path.extension().is_some_and(|extension| extension == "p8")).collect()
}

fn plan(hints: &[&str]) -> Plan {
    Plan {
        goal: None,
        hints: hints.iter().map(ToString::to_string).collect(),
        buttons: BOTH_PLAYERS,
        is_guided: true,
        seed: 1,
        budget: None,
        shortening_budget: None,
        threads: NonZero::<usize>::MIN,
    }
}

/// All that a cart can know, but for its screen. The heap and the sound show in what it makes of them.
fn knowable(runner: &mut Runner) -> impl PartialEq + use<> {
    let console = runner.console();
    let (ram, machine) = (console.ram(), &console.system().machine);
    let sound: Vec<_> = (16..110).map(|index| machine.audio.stat(index)).collect();
    let counts = (console.ticks(), console.flips(), console.system().cpu_load, machine.clock.system_cycles);
    ([&ram[..SCREEN], &ram[SCREEN + SCREEN_SIZE..]].concat(), sound, counts, console.state().clone())
}

#[test]
fn a_blind_run_from_bookmarks_goes_as_a_real_one_until_the_cart_looks_at_its_screen() {
    let project = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folders = ["carts", "tests/probes", "tests/sounds", "tests/display"];
    let (mut blind_throughout, mut looked) = (0, 0);
    for path in folders.into_iter().flat_map(|folder| carts_in(&project.join(folder))) {
        let Ok(cart) = Cart::read_alone("cart.p8", &fs::read(&path).unwrap()) else { continue };
        let Ok(session) = Session::new(cart, Environment::default(), Options::default()) else { continue };
        let mut real = Runner::new(&session, &Unhurried, false).unwrap();
        let mut blind = Runner::new(&session, &Unhurried, true).unwrap().with_coverage();
        let (mut hands, mut bookmark) = (Hands::new(1, BOTH_PLAYERS, 0, 1), blind.bookmark(None));
        for _ in 0..if path.starts_with(project.join("carts")) { 400 } else { 12 } {
            let buttons = hands.next_frame();
            blind.return_to(&bookmark).unwrap();
            let is_last = [&mut real, &mut blind].map(|runner| runner.play(buttons).is_last);
            if blind.console().exploration().has_looked {
                break;
            }
            assert!(is_last[0] == is_last[1] && knowable(&mut real) == knowable(&mut blind), "{}", path.display());
            if is_last[0] {
                break;
            }
            bookmark = blind.bookmark(Some(&bookmark));
        }
        *if blind.console().exploration().has_looked { &mut looked } else { &mut blind_throughout } += 1;
    }
    assert!(blind_throughout > 100 && looked > 20, "{blind_throughout} and {looked}");
}

#[test]
fn hints_leave_no_trace_that_a_cart_could_see() {
    let code = b"keys,n={},0
        function count_of(list) local copy={} for key in pairs(list) do copy[{}]=key end return #keys..'!' end
        function _update()
         n+=1 keys[{n}]=n
         for i=1,200 do local junk={i,'junk'..i} end
         local order=0 for key,value in pairs(keys) do order=(order*3+value)%1000 end
         poke2(0x4300,order)
        end";
    let session = Session::load("game.lua", code, Options::default()).unwrap();
    let senses = Senses::new(session.console().game(), &plan(&["count_of(keys)", "keys.none.x+flr(n)"])).unwrap();
    let [mut plain, mut watched] = [(); 2].map(|()| Runner::new(&session, &Unhurried, true).unwrap());
    let mut eye = Eye::new(&senses, true);
    for frame in 1..200 {
        plain.play(0);
        watched.play(0);
        eye.look(&mut watched);
        assert!(knowable(&mut plain) == knowable(&mut watched), "frame {frame}");
    }
    assert_eq!(senses.hints[0].show(&mut watched), "count_of(keys) is \"0!\"");
}

#[test]
fn a_point_knows_its_way_through_any_number_of_legs() {
    let fork = Point::start().extended(1, &[1, 2, 3]).at(2).extended(2, &[4, 5]);
    assert_eq!((fork.route().0, fork.buttons_since(1), fork.at(2).leg.id), (vec![1, 2, 4, 5], vec![2, 4, 5], 1));
    let far = (3..300_000).fold(fork, |point, id| point.extended(id, &[7]));
    assert_eq!((far.held(), far.at(3).held(), far.at(0).held()), (7, 4, 0));
}
