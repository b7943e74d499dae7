//! What the samples are is held to PICO-8's in tests/sounds. These are about any data at all.

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::spec::memory::{AUDIO_EFFECTS, MUSIC, RAM_SIZE, ROM_SIZE, SFX, SFX_SIZE};

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, rng_seed: proptest::test_runner::RngSeed::Fixed(8), ..<_>::default() })]

    #[test]
    fn any_memory_plays_and_then_falls_silent_when_stopped(
        data in vec(any::<u8>(), ROM_SIZE - MUSIC),
        speed_mask in prop_oneof![Just(1u8), Just(7), Just(255)],
        registers in any::<[u8; 4]>(),
        commands in vec((0..=LAST_SOUND, any::<[i16; 2]>(), vec(any::<u8>(), 0..8)), 20),
    ) {
        let (mut ram, mut audio, mut samples) = (Box::new([0; RAM_SIZE]), Audio::default(), [0; 2000]);
        ram[MUSIC..ROM_SIZE].copy_from_slice(&data);
        ram[SFX..ROM_SIZE].chunks_mut(SFX_SIZE).for_each(|sfx| sfx[score::SPEED] &= speed_mask);
        ram[AUDIO_EFFECTS..][..4].copy_from_slice(&registers);
        for (number, [first, second], bytes) in commands {
            audio.play_music(&ram, number, first.into(), second as u8);
            audio.play(&ram, Passage { sfx: number, offset: i32::from(first) % 40, length: second.into() }, None);
            audio.play_print_code(&mut ram, &bytes);
            audio.queue_pcm(&bytes);
            audio.render(&ram, &mut samples);
            prop_assert!((16..=26).chain(46..=57).all(|index| audio.stat(index).is_some()));
        }
        audio.stop(None);
        audio.stop_music(0);
        ram[AUDIO_EFFECTS..][..4].fill(0);
        (0..2).for_each(|_| audio.render(&ram, &mut samples));
        prop_assert_eq!(samples, [0; 2000]);
    }
}
