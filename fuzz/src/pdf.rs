//! Changes one object of a PDF, and then mends its length and the cross-reference table.

use crate::mutate::{self, Random};
use memchr::memmem::{find, rfind};
use std::io::Write;

struct Object {
    number: u32,
    /// The whole object, or the dictionary of a stream.
    value: Vec<u8>,
    stream: Option<Vec<u8>>,
}

pub fn mutate_dictionary(file: &[u8], random: &mut Random) -> Option<Vec<u8>> {
    mutate_object(file, random, |object| Some(&mut object.value))
}

pub fn mutate_content(file: &[u8], random: &mut Random) -> Option<Vec<u8>> {
    mutate_object(file, random, |object| object.stream.as_mut().filter(|it| is_content(it)))
}

/// A font's dictionary, or a stream that is no content: a program, a CMap or a picture.
pub fn mutate_font(file: &[u8], random: &mut Random) -> Option<Vec<u8>> {
    mutate_object(file, random, |object| match &mut object.stream {
        Some(stream) => (!is_content(stream)).then_some(stream),
        None => find(&object.value, b"Font").is_some().then_some(&mut object.value),
    })
}

fn is_content(stream: &[u8]) -> bool {
    ["BT", " re", " cm", " Do"].iter().any(|operator| find(stream, operator.as_bytes()).is_some())
}

fn mutate_object(
    file: &[u8],
    random: &mut Random,
    part: fn(&mut Object) -> Option<&mut Vec<u8>>,
) -> Option<Vec<u8>> {
    let (mut objects, mut rest) = (Vec::new(), file);
    while let Some((object, after)) = Object::read(rest) {
        objects.push(object);
        rest = after;
    }
    let trailer = rest.get(find(rest, b"trailer")?..find(rest, b"startxref")?)?;
    let bytes = random.pick(objects.iter_mut().filter_map(part))?;
    *bytes = mutate::bytes(bytes, random);

    let (mut file, mut table) = (b"%PDF-1.7\n".to_vec(), String::new());
    for object in objects {
        table += &format!("{} 1\n{:010} 00000 n \n", object.number, file.len());
        object.write(&mut file);
    }
    let end = format!("startxref\n{}\n%%EOF\n", file.len());
    Some([&file, &b"xref\n"[..], table.as_bytes(), trailer, end.as_bytes()].concat())
}

impl Object {
    /// The next object and what follows it, as the tests lay them out.
    fn read(bytes: &[u8]) -> Option<(Self, &[u8])> {
        let (before, rest) = split(bytes, " 0 obj\n")?;
        let (body, rest) = split(rest, "\nendobj")?;
        let line = before.rsplit(|byte| *byte == b'\n').next()?;
        let (value, stream) = match split(body, "\nstream\n") {
            Some((value, data)) => (value, Some(data[..rfind(data, b"\nendstream")?].into())),
            None => (body, None),
        };
        let number = str::from_utf8(line).ok()?.parse().ok()?;
        Some((Self { number, value: value.into(), stream }, rest))
    }

    fn write(self, file: &mut Vec<u8>) {
        writeln!(file, "{} 0 obj", self.number).unwrap();
        match self.stream.as_ref().zip(split(&self.value, "/Length ")) {
            Some((stream, (before, after))) => {
                file.extend(before);
                write!(file, "/Length {}", stream.len()).unwrap();
                file.extend(after.iter().skip_while(|byte| byte.is_ascii_digit()));
            }
            None => file.extend(self.value),
        }
        if let Some(stream) = self.stream {
            file.extend([b"\nstream\n", &stream[..], b"\nendstream"].concat());
        }
        file.extend(b"\nendobj\n");
    }
}

fn split<'a>(bytes: &'a [u8], separator: &str) -> Option<(&'a [u8], &'a [u8])> {
    let at = find(bytes, separator.as_bytes())?;
    Some((&bytes[..at], &bytes[at + separator.len()..]))
}
