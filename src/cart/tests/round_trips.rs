use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::RngSeed;

use super::*;
use crate::spec::hitbox::{Cells, Hitbox};
use crate::spec::memory::ROM_SIZE;

/// Words that repeat, and noise: every kind of step that the compressor has.
fn code() -> impl Strategy<Value = Vec<u8>> {
    let words = prop::sample::select(&["function ", "end\n", "x+=1 ", "\t", "--"]).prop_map(|word| word.into());
    let piece =
        prop_oneof![4 => words, 2 => vec(14..=255u8, 0..60), 1 => (0..1500usize).prop_map(|run| vec![b'0'; run])];
    vec(piece, 0..60).prop_map(|pieces| pieces.concat())
}

fn hitboxes() -> impl Strategy<Value = Hitboxes> {
    vec((any::<u8>(), -40..40, 0..40, 1..=16u8, "[a-z★]{0,3}"), 0..20).prop_map(|lines| {
        let mut hitboxes = Hitboxes::default();
        for (sprite, edge, extent, width, name) in lines {
            let hitbox = Hitbox::from_pixels(edge, -edge, edge + extent, extent - edge);
            hitboxes[sprite].size = Cells { width, height: 1 };
            match &crate::spec::p8scii::from_unicode(name.as_bytes())[..] {
                [] => hitboxes[sprite].body = Some(hitbox),
                name => hitboxes[sprite].set_named(name, hitbox),
            }
        }
        hitboxes
    })
}

fn cart() -> impl Strategy<Value = Cart> {
    (code(), vec((0..ROM_SIZE, any::<u8>()), 0..400)).prop_map(|(code, pokes)| {
        let mut cart = with_code(&code);
        pokes.into_iter().for_each(|(address, byte)| cart.rom[address] = byte);
        cart
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(8), ..ProptestConfig::default() })]

    #[test]
    fn text_keeps_everything(cart in cart(), hitboxes in hitboxes(), colours in vec(0..32u8, 200)) {
        let mut label = Label::default();
        label.0[..colours.len()].copy_from_slice(&colours);
        let other_metadata = vec![Metadata { name: "title".to_owned(), text: b"bonk \xe9\n".to_vec() }];
        let cart = Cart { hitboxes, label: Some(label), other_metadata, version: 18, ..cart };
        let again = read(cart.to_p8().unwrap());
        let again = Cart { code: Source::new("game.p8", again.code.text()), ..again };
        prop_assert!(again == cart);
    }

    #[test]
    fn pictures_and_roms_keep_code_and_data(cart in cart()) {
        prop_assert!(content(&read(to_png(&cart))) == content(&cart));
        prop_assert!(content(&Cart::read_alone("a.rom", &cart.to_rom().unwrap()).unwrap()) == content(&cart));
    }

    #[test]
    fn damaged_code_never_grows_past_its_stated_length(length: u16, stream in vec(any::<u8>(), 0..300)) {
        for signature in [b"\0pxa", b":c:\0"] {
            let area = [signature, &length.to_be_bytes()[..], &[0, 0], &stream].concat();
            prop_assert!(compression::unpack(&area).unwrap_or_default().len() <= length.into());
        }
    }

    #[test]
    fn a_damaged_file_is_read_or_refused_by_name(cart in cart(), damage in vec(any::<(Index, u8)>(), 1..9)) {
        for mut bytes in [cart.to_p8().unwrap(), cart.to_rom().unwrap()] {
            damage.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
            prop_assert!(read_with(bytes, &[]).err().is_none_or(|error| error.file == "game.p8"));
        }
    }
}

#[test]
fn code_that_does_not_fit_is_refused() {
    assert_eq!(with_code(&[b'a'; 65536]).to_rom(), Err(WriteError::Characters(65536)));
    assert!(with_code(&[b'a'; 65535]).to_rom().is_ok());
    let noise: Vec<u8> =
        (0..16000u32).map(|seed| (crc32fast::hash(seed.to_string().as_bytes()) % 255) as u8 + 1).collect();
    assert!(matches!(with_code(&noise).to_rom(), Err(WriteError::Compressed(size)) if size < 16020));
    assert_eq!(with_code(b"s=[[\n__gfx__\n]]").to_p8(), Err(WriteError::SectionInCode(2)));
}

#[test]
fn the_title_is_the_first_two_comments() {
    assert_eq!(with_code(b"-- bonk \n---by us\n--more").title(), (b"bonk".to_vec(), b"by us".to_vec()));
    assert_eq!(with_code(b"x=1\n-- bonk").title(), (vec![], vec![]));
}
