use super::super::tests::{game_of, key, no_saves, pad, tap};
use super::*;
use crate::cart::Cart;
use crate::player::input::Signal;
use crate::player::{Player, Setup};

/// Carts, by path and title, that print their own paths.
#[derive(Default)]
struct Carts {
    carts: Vec<(String, String)>,
    /// The code that every cart has instead, and its saves.
    game: Option<(&'static str, Saves)>,
}

impl Folders for Carts {
    fn home(&self) -> String {
        "/carts/".to_owned()
    }

    fn has(&self, _: &str) -> bool {
        true
    }

    fn list(&mut self, folder: &str) -> io::Result<Vec<String>> {
        let inside = self.carts.iter().filter_map(|(path, _)| path.strip_prefix(folder)?.split_inclusive('/').next());
        let mut names: Vec<String> = inside.map(str::to_owned).collect();
        names.dedup();
        Ok(names)
    }

    fn take_titles(&mut self) -> (Vec<Title>, bool) {
        let title = |(path, title): &(String, String)| Title {
            path: path.clone(),
            title: title.clone().into(),
            byline: vec![],
        };
        (self.carts.iter().map(title).collect(), false)
    }

    fn peek(&mut self, _: &str) -> Option<Cart> {
        Some(Cart::default())
    }

    fn open(&mut self, path: &str) -> Box<dyn Source> {
        match &self.game {
            Some((code, saves)) => game_of(code, saves),
            None => game_of(&format!("printh'{path}' extcmd'shutdown'"), &no_saves()),
        }
    }
}

fn library() -> Box<Carts> {
    let carts = [
        ("b.p8", "zebra"),
        ("z.p8.png", "~Apple~"),
        ("v10.p8", "jelpi"),
        ("v9.p8", "jelpi"),
        ("m.png", "-----"),
        ("more/c.p8", "celeste"),
    ];
    Box::new(Carts { carts: carts.map(|(path, title)| (path.into(), title.into())).into(), ..Carts::default() })
}

fn player_with(carts: Box<Carts>) -> Player {
    let mut player = Player::new(Setup::default(), <_>::default(), no_saves());
    player.shelve(carts).unwrap();
    player
}

fn played(path: &str) -> String {
    format!("Print({path:?})")
}

#[test]
fn it_is_sorted_by_what_it_shows_and_a_title_that_repeats_gives_way_to_the_files_name() {
    let shown: Vec<_> =
        Shelf::open(library(), no_saves()).unwrap().entries.into_iter().map(|entry| entry.shown).collect();
    assert_eq!(shown, ["more/", "~Apple~", "m.png", "v9.p8", "v10.p8", "zebra"].map(str::as_bytes));
}

#[test]
fn typing_finds_titles_and_files_in_any_folder_below() {
    let mut player = player_with(library());
    "LEST".chars().for_each(|letter| player.send(Signal::Text(letter)));
    assert_eq!(tap(&mut player, [Key::Enter, Key::Escape].map(key)), [played("more/c.p8")]);
    "10 jel".chars().for_each(|letter| player.send(Signal::Text(letter)));
    assert_eq!(tap(&mut player, [Key::Enter].map(key)), [played("v10.p8")]);
}

#[test]
fn a_pad_alone_reaches_folders_favourites_recent_games_the_search_and_the_way_out() {
    use PadButton::*;
    let mut player = player_with(library());
    let mut press = |buttons: &[PadButton]| tap(&mut player, buttons.iter().copied().map(pad));
    assert_eq!(press(&[South, Right, South, East, Right, South]), [played("more/c.p8"), played("z.p8.png")]);
    // Makes the last cart a favourite, and plays it from that list.
    assert_eq!(press(&[Down, Right, Start, Down, Down, Down, South, Select, South]), [played("b.p8")]);
    assert_eq!(press(&[Select, Right, South, East]), [played("z.p8.png")]);
    // Spells `c`.
    assert_eq!(press(&[Start, Down, South, Right, Right, South, Start, South]), [played("more/c.p8")]);
    assert_eq!(press(&[East, East, Up, South]), ["Quit"]);
}

#[test]
fn the_wheel_the_page_keys_and_a_click_find_their_cart_among_ten_thousand() {
    let carts = (0..10_000).map(|number| (format!("{number}.p8"), String::new())).collect();
    let mut player = player_with(Box::new(Carts { carts, ..Carts::default() }));
    assert_eq!(tap(&mut player, [Key::PageDown, Key::PageDown, Key::Enter].map(key)), [played("18.p8")]);
    player.send(Signal::Wheel(-2));
    player.tick();
    player.send(Signal::PointerAt(256, 256));
    let click = [true, false].map(|is_down| Signal::Click(MouseButton::Left, is_down));
    assert_eq!(tap(&mut player, [click]), [played("28.p8")]);
    assert_eq!(tap(&mut player, [Key::End, Key::Enter].map(key)), [played("9999.p8")]);
}

#[test]
fn a_game_goes_on_from_where_it_was_left_or_starts_anew() {
    use PadButton::*;
    let game = Some(("n=0 function _update60() if (btnp(4)) n+=1 printh(n)\nend", no_saves()));
    let open = || {
        let mut player = Player::new(Setup { has_states: true, ..Setup::default() }, <_>::default(), no_saves());
        player.shelve(Box::new(Carts { game: game.clone(), ..*library() })).unwrap();
        player
    };
    let mut player = open();
    assert_eq!(tap(&mut player, [Right, South, South, South].map(pad)), ["1", "2"].map(played));
    player.close();
    let mut player = open();
    // Looks at the offer and goes back, then takes it.
    assert_eq!(tap(&mut player, [Right, South, Up, South, South, South, South].map(pad)), [played("3")]);
    assert_eq!(tap(&mut player, [Start, Up, Up, South, South, Down, South, South].map(pad)), [played("1")]);
}

#[test]
fn it_is_drawn_in_a_window_of_any_size() {
    let mut player = player_with(library());
    tap(&mut player, [key(Key::Escape)]);
    for (room, size) in [((0, 0), (192, 192)), ((1920, 1080), (960, 540)), ((200, 900), (200, 900))] {
        player.resize(room);
        let frame = player.tick();
        assert_eq!((frame.size, frame.picture.len()), (size, size.0 * size.1));
    }
}
