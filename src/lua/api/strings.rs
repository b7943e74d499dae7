//! Strings, and conversion to and from them. Costs are from cpu/math_and_string_calls.

use super::binding::*;
use crate::lua::names::Name;

#[rustfmt::skip]
pub const SECTION: Section = Section { title: "Strings", functions: &[
    Function::new("sub(text,first,[last])", native!(sub),
        "Gives the characters from `first` to `last`. Negative positions count from the end.").local(),
    Function::new("chr(code,...)", native!(chr), "Gives the string of these character codes.").local(),
    Function::new("ord(text,[index],[count])", native!(ord),
        "Gives the codes of `count` characters from `index` on: the first one if both are left out.").local(),
    Function::new("split(text,[separator],[convert])", native!(split),
        "Gives a list of the parts between commas, or between `separator`s. A number as `separator` cuts parts of \
         that length. Parts that spell numbers become numbers, unless `convert` is false."),
    Function::new("tostr(value,[format])", native!(tostr),
        "Gives the value as text. In `format`, 1 is for hexadecimal and 2 for all 32 bits as an integer.").local(),
    Function::new("tostring(value)", native!(tostring), "Gives the value as text, as plain Lua does."),
    Function::new("tonum(text,[format])", native!(tonum),
        "Gives the number that `text` spells, or nothing. In `format`, 1 is for hexadecimal, 2 for a 32-bit integer \
         and 4 for 0 in place of nothing.").local(),
]};

/// [strings/sub]
fn sub(call: &mut Call) -> Outcome {
    let Some(text) = call.text(0) else { return NOTHING };
    let length = text.len() as i32;
    let from_start = |position: i32| if position < 0 { length + 1 + position } else { position };
    let first = from_start(call.int(1)).max(1);
    let last = call.value(2).as_number().map_or(length, |last| from_start(last.int())).clamp(0, length);
    let part = text.get(first as usize - 1..last as usize).unwrap_or_default();
    call.charge_system((part.len() as i64 & !1).max(2));
    call.give_text(part)
}

fn chr(call: &mut Call) -> Outcome {
    call.charge_system(2 * (call.count() as i64).max(1));
    if call.count() == 1 {
        return call.give_text(&[call.int(0) as u8]);
    }
    call.give_text(&(0..call.count()).map(|index| call.int(index) as u8).collect::<Vec<_>>())
}

/// [strings/chr_ord]
fn ord(call: &mut Call) -> Outcome {
    let text = call.text(0).unwrap_or_default();
    let (first, count) = (call.int_or(1, 1), call.int_or(2, 1).max(0));
    call.charge_system(2 * i64::from(count.max(1)));
    call.give_many(count as usize, |_, offset| text.get((first - 1 + offset as i32) as usize).copied().into())
}

/// [strings/split]
fn split(call: &mut Call) -> Outcome {
    let Some(text) = call.text(0) else { return NOTHING };
    call.charge_system(2 * (text.len() as i64).max(1));
    let converts = call.count() < 3 || call.value(2).is_true();
    let separator = call.value(1);
    let parts: Vec<&[u8]> = match (separator.as_number(), separator.as_text().unwrap_or(b",").first()) {
        (Some(width), _) => text.chunks(width.int().max(1) as usize).collect(),
        (None, None) => text.chunks(1).collect(),
        (None, Some(separator)) => text.split(|byte| byte == separator).collect(),
    };
    let list = call.new_table(0, 0);
    for (part, index) in parts.into_iter().zip(1..) {
        let value = converts.then(|| Fix::parse(part)).flatten().map_or_else(|| call.string(part), Value::from);
        call.set_item(list, index, value);
    }
    call.give(list)
}

/// The value as `tostr` and `print` show it. [strings/tostr_types]
pub fn to_text<'c>(call: &mut Call<'c>, value: Value<'c>) -> Result<&'c [u8], Raise> {
    Ok(spell(call, value, false)?.as_text().unwrap_or_default())
}

pub fn spell<'c>(call: &mut Call<'c>, value: Value<'c>, with_address: bool) -> Result<Value<'c>, Raise> {
    let value = call.ask_metamethod(value, Name::ToString)?.map_or(value, |[text]| text);
    Ok(match value.kind() {
        Kind::String => value,
        Kind::Number => call.string(value.as_number().unwrap_or_default().spell().as_bytes()),
        Kind::Boolean => call.string(if value.is_true() { b"true" } else { b"false" }),
        kind if with_address && kind != Kind::Nil => {
            let address = 0x10_0000 + 16 * u64::from(call.serial(value));
            call.string(format!("{}: {address:#x}", kind.name()).as_bytes())
        }
        kind => call.string(format!("[{}]", kind.name()).as_bytes()),
    })
}

/// [strings/tostr_flags]
fn tostr(call: &mut Call) -> Outcome {
    let (value, format) = (call.value(0), call.value(1));
    call.charge(match value.kind() {
        Kind::Table => 45,
        Kind::Function | Kind::Thread => 38,
        _ => 36,
    });
    call.charge_system(4);
    if call.count() == 0 {
        return call.give_text(b"");
    }
    let flags = format.as_boolean().map_or(call.int(1), i32::from);
    let text = match (value.as_number(), flags & 3) {
        (Some(Fix(bits)), 1) => call.string(format!("0x{:04x}.{:04x}", bits as u32 >> 16, bits & 0xffff).as_bytes()),
        (Some(Fix(bits)), 2) => call.string(bits.to_string().as_bytes()),
        (Some(Fix(bits)), 3) => call.string(format!("0x{bits:08x}").as_bytes()),
        _ => spell(call, value, format.is_true())?,
    };
    call.give(text)
}

fn tostring(call: &mut Call) -> Outcome {
    super::language::require(call, 1, "tostring")?;
    let text = if call.value(0).is_nil() { call.kind_name(Kind::Nil) } else { spell(call, call.value(0), true)? };
    call.give(text)
}

/// [strings/tonum_flags]
fn tonum(call: &mut Call) -> Outcome {
    let (value, flags) = (call.value(0), call.int(1));
    let number = match value.as_text() {
        Some(text) => {
            call.charge_system(4);
            call.add_host_work(text.len());
            read_number(text, flags)
        }
        None => value.as_number().or(value.as_boolean().map(|truth| Fix::from_int(truth.into()))),
    };
    number.map_or(NOTHING, |number| call.give(number))
}

fn read_number(text: &[u8], flags: i32) -> Option<Fix> {
    let (is_hex, is_integer, zero_on_failure) = (flags & 1 != 0, flags & 2 != 0, flags & 4 != 0);
    let bits = if is_hex {
        text.iter()
            .take_while(|&&digit| digit != 0)
            .fold(0, |bits: u32, &digit| bits << 4 | char::from(digit).to_digit(16).unwrap_or(0))
    } else if is_integer {
        let text = text.trim_ascii_start();
        let digits = text.strip_prefix(b"-").unwrap_or(text).iter().map_while(|&digit| char::from(digit).to_digit(10));
        let size = digits.fold(0, |size: u32, digit| size.wrapping_mul(10).wrapping_add(digit));
        if text.starts_with(b"-") { size.wrapping_neg() } else { size }
    } else {
        return Fix::parse(text).or(zero_on_failure.then_some(Fix::ZERO));
    };
    Some(if is_integer { Fix(bits as i32) } else { Fix::from_int(bits as i32) })
}
