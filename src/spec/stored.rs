//! What snapshots need of the types that they hold, beyond `borsh`. The order of such a type's fields is its format.

/// Reads straight into the heap. `borsh` would go by the stack, which a build with no optimisation then overflows.
pub fn read_boxed<const SIZE: usize>(input: &mut impl std::io::Read) -> std::io::Result<Box<[u8; SIZE]>> {
    let mut bytes = vec![0; SIZE];
    input.read_exact(&mut bytes)?;
    Ok(bytes.try_into().expect("it has that size"))
}

/// A snapshot may come from a stranger, so nothing in it is used before it has passed this.
pub trait Possible {
    /// Whether this is near enough to what a run can give that nothing will panic or hang on it.
    fn is_possible(&self) -> bool;
}

impl<T: Possible> Possible for Option<T> {
    fn is_possible(&self) -> bool {
        self.as_ref().is_none_or(T::is_possible)
    }
}

impl<T: Possible, const N: usize> Possible for [T; N] {
    fn is_possible(&self) -> bool {
        self.iter().all(T::is_possible)
    }
}

/// Implements [`Possible`] from a list of fields: each with its range, or with none if it is `Possible` itself.
macro_rules! possible {
    ($type:ty { $($field:tt $(: $range:expr)?),* $(,)? }) => {
        impl $crate::spec::stored::Possible for $type {
            fn is_possible(&self) -> bool {
                $($crate::spec::stored::possible!(@check self.$field $(, $range)?))&&*
            }
        }
    };
    (@check $value:expr) => { $crate::spec::stored::Possible::is_possible(&$value) };
    (@check $value:expr, $range:expr) => { ($range).contains(&$value) };
}
pub(crate) use possible;

/// Makes a module with `write` and `read` for one of the library's own types, on which a derive would make `borsh`
/// part of the library's promise. A field that is such a type too names its module.
macro_rules! stored_apart {
    (mod $module:ident for $type:ident { $($field:ident $(in $inner:ident)?),* $(,)? }) => {
        pub(crate) mod $module {
            pub fn write(value: &super::$type, out: &mut impl std::io::Write) -> std::io::Result<()> {
                let super::$type { $($field),* } = value;
                $($crate::spec::stored::stored_apart!(@write $field out $($inner)?)?;)*
                Ok(())
            }

            pub fn read(input: &mut impl std::io::Read) -> std::io::Result<super::$type> {
                Ok(super::$type { $($field: $crate::spec::stored::stored_apart!(@read input $($inner)?)?),* })
            }
        }
    };
    (@write $field:ident $out:ident) => { borsh::BorshSerialize::serialize($field, $out) };
    (@write $field:ident $out:ident $inner:ident) => { super::$inner::write($field, $out) };
    (@read $input:ident) => { borsh::BorshDeserialize::deserialize_reader($input) };
    (@read $input:ident $inner:ident) => { super::$inner::read($input) };
}
pub(crate) use stored_apart;
