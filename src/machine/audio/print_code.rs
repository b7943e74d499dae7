pub fn play(_: &mut super::Audio, _: &mut crate::spec::memory::Ram, _: &[u8]) {}
