//! References to characters. Entities that a file declares are never expanded.

use std::borrow::Cow;

/// Adds what `&name;` stands for. An unknown entity stays as it is written.
pub fn push(name: &str, text: &mut String) {
    match name {
        "amp" => text.push('&'),
        "lt" => text.push('<'),
        "gt" => text.push('>'),
        "quot" => text.push('"'),
        "apos" => text.push('\''),
        _ => match name.strip_prefix('#') {
            Some(number) => text.extend(numbered(number)),
            None => text.extend(["&", name, ";"]),
        },
    }
}

/// An attribute's value with its references resolved.
#[inline]
pub fn resolve(value: &str) -> Cow<'_, str> {
    if !value.bytes().any(|byte| byte == b'&') {
        return value.into();
    }
    let mut pieces = value.split('&');
    let mut text = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece.split_once(';') {
            Some((name, rest)) => {
                push(name, &mut text);
                text.push_str(rest);
            }
            None => text.extend(["&", piece]),
        }
    }
    text.into()
}

fn numbered(number: &str) -> Option<char> {
    let (digits, base) = number.strip_prefix('x').map_or((number, 10), |digits| (digits, 16));
    char::from_u32(u32::from_str_radix(digits, base).ok()?).filter(|character| *character != '\0')
}
