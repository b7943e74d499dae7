//! Strings that built-in functions need on every call, each made once.

macro_rules! names {
    ($($variant:ident $text:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Name { $($variant),* }

        impl Name {
            pub const TEXTS: &[&str] = &[$($text),*];

            pub fn text(self) -> &'static str {
                Self::TEXTS[self as usize]
            }
        }
    };
}

names! {
    Count "n" Index "__index" Eq "__eq" Metatable "__metatable" ToString "__tostring" Pairs "__pairs" Ipairs "__ipairs"
    X "x" Y "y" Hitbox "hb" Sprite "spr" FlipX "flip_x" FlipY "flip_y" OneWay "oneway" X1 "x1" Y1 "y1" X2 "x2" Y2 "y2"
    Length "__len" NewIndex "__newindex"
    Owner "hbof" Solid "solid" List "list" Step "step" Nudge "nudge" NudgeUp "nudge_up"
    NormalX "nx" NormalY "ny" Push "push"
}

impl Name {
    /// So many names are in every heap. The rest are made on first use, so that a new one never changes the memory of
    /// a cart that does without it.
    pub const FROM_THE_START: usize = Self::NewIndex as usize + 1;
}
