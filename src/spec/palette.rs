//! The 32 colours of the display.

/// The 16 usual colours, then the secret ones, which carts know as 128 to 143.
pub const RGB: [[u8; 3]; 32] = {
    #[rustfmt::skip]
    const HEX: [u32; 32] = [
        0x000000, 0x1d2b53, 0x7e2553, 0x008751, 0xab5236, 0x5f574f, 0xc2c3c7, 0xfff1e8,
        0xff004d, 0xffa300, 0xffec27, 0x00e436, 0x29adff, 0x83769c, 0xff77a8, 0xffccaa,
        0x291814, 0x111d35, 0x422136, 0x125359, 0x742f29, 0x49333b, 0xa28879, 0xf3ef7d,
        0xbe1250, 0xff6c24, 0xa8e72e, 0x00b543, 0x065ab5, 0x754665, 0xff6e59, 0xff9d81,
    ];
    let mut colours = [[0; 3]; 32];
    let mut index = 0;
    while index < HEX.len() {
        let [_, red, green, blue] = HEX[index].to_be_bytes();
        colours[index] = [red, green, blue];
        index += 1;
    }
    colours
};

/// The place in [`RGB`] of a display palette's byte. [display/palette_values]
pub const fn index_of(colour: u8) -> u8 {
    colour & 0x0f | (colour & 0x80) >> 3
}
