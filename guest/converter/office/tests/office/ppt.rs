use crate::file::{
    Container, File, art, assert_lines, picture_entry, picture_options, u16s, u32s, utf16,
};

pub fn text(kind: u32, text: &str) -> Vec<u8> {
    [art(3999, 0, &[u32s(&[kind])]), art(4000, 0, &[utf16(text)])].concat()
}

pub fn anchor(top: u16, left: u16) -> Vec<u8> {
    art(0xf010, 0, &[u16s(&[top, left, left + 10, top + 10])])
}

pub fn text_box(top: u16, left: u16, content: Vec<u8>) -> Vec<u8> {
    art(0xf004, 0, &[anchor(top, left), art(0xf00d, 0, &[content])])
}

pub fn drawing(shapes: &[Vec<u8>]) -> Vec<u8> {
    art(1036, 0, &[art(0xf002, 0, &[art(0xf003, 0, &[art(0xf004, 0, &[]), shapes.concat()])])])
}

/// One slide on a white master. `more` are records of the document, and `object` has the id 4.
pub fn presentation(shapes: &[Vec<u8>], more: Vec<u8>, object: Vec<u8>) -> File {
    let entry = |record_id, id| art(1011, 0, &[u32s(&[record_id, 0, 0, id])]);
    let document =
        art(1000, 0, &[more, art(4080, 0, &[entry(2, 256)]), art(4080, 1, &[entry(3, 9)])]);
    let slide = art(1006, 0, &[art(1007, 0, &[u32s(&[0, 0, 0, 9, 0, 7])]), drawing(shapes)]);
    let background = art(0xf004, 0, &[art(0xf00b, 1, &[u16s(&[0x181]), u32s(&[0xff_ffff])])]);
    let master = art(1016, 0, &[art(1036, 0, &[art(0xf002, 0, &[background])])]);
    let (mut stream, mut offsets) = (Vec::new(), vec![4 << 20 | 1]);
    for record in [document, slide, master, object] {
        offsets.push(stream.len() as u32);
        stream.extend(record);
    }
    let directory = stream.len() as u32;
    stream.extend(art(6002, 0, &[u32s(&offsets)]));
    let edit = stream.len() as u32;
    stream.extend(art(4085, 0, &[u32s(&[0, 0, 0, directory, 1])]));
    File::new(media::PPT, Container::Ole)
        .with("Current User", art(4086, 0, &[u32s(&[20, 0xe391_c05f, edit])]))
        .with("PowerPoint Document", stream)
}

/// A box without a fill. Each run is its text, its mask, and the fields that the mask names.
pub fn runs(top: u16, runs: &[(&str, u32, Vec<u8>)]) -> Vec<u8> {
    let all: String = runs.iter().map(|run| run.0).collect();
    let mut styles = vec![u32s(&[all.len() as u32 + 1]), u16s(&[0, 0, 0])];
    for (text, mask, fields) in runs {
        styles.extend([u32s(&[text.chars().count() as u32, *mask]), fields.clone()]);
    }
    let unfilled = art(0xf00b, 1, &[u16s(&[0x1bf]), u32s(&[0x10_0000])]);
    art(
        0xf004,
        0,
        &[unfilled, anchor(top, 0), art(0xf00d, 0, &[text(4, &all), art(4001, 0, &styles)])],
    )
}

pub fn sample() -> File {
    let entry = |record_id, id| art(1011, 0, &[u32s(&[record_id, 0, 0, id])]);
    let document = art(
        1000,
        0,
        &[
            art(1035, 0, &[art(0xf000, 0, &[art(0xf001, 1, &[picture_entry()])])]),
            art(4080, 0, &[entry(2, 256), text(0, "Títle")]),
            art(4080, 2, &[entry(3, 300)]),
        ],
    );
    let levels = art(4001, 0, &[u32s(&[6]), u16s(&[0, 0, 0]), u32s(&[7]), u16s(&[1, 0, 0])]);
    let table = art(
        0xf003,
        0,
        &[
            art(0xf004, 0, &[art(0xf122, 1, &[u16s(&[0x39f]), u32s(&[1])]), anchor(50, 0)]),
            text_box(10, 10, text(4, "d")),
            text_box(0, 0, text(4, "a")),
            text_box(0, 10, text(4, "b")),
        ],
    );
    let shapes = [
        table,
        art(0xf004, 0, &[picture_options(), anchor(80, 0)]),
        text_box(20, 0, [text(1, "Point\rDetail"), levels].concat()),
        text_box(0, 0, art(3998, 0, &[u32s(&[0])])),
    ];
    let slide = art(1006, 0, &[art(1007, 0, &[u32s(&[0, 0, 0, 0, 300])]), drawing(&shapes)]);
    let notes = art(1008, 0, &[drawing(&[text_box(0, 0, text(2, "Smile"))])]);

    let mut stream = Vec::new();
    let mut append = |record: Vec<u8>| {
        stream.extend(&record);
        (stream.len() - record.len()) as u32
    };
    let (document, stale, notes) = (append(document), append(art(1006, 0, &[])), append(notes));
    let directory = append(art(6002, 0, &[u32s(&[3 << 20 | 1, document, stale, notes])]));
    let first_edit = append(art(4085, 0, &[u32s(&[0, 0, 0, directory, 1])]));
    let slide = append(slide);
    let directory = append(art(6002, 0, &[u32s(&[1 << 20 | 2, slide])]));
    let last_edit = append(art(4085, 0, &[u32s(&[0, 0, first_edit, directory, 1])]));
    File::new(media::PPT, Container::Ole)
        .with("Current User", art(4086, 0, &[u32s(&[20, 0xe391_c05f, last_edit])]))
        .with("PowerPoint Document", stream)
}

#[test]
fn the_latest_version_of_a_slide_is_read() {
    assert_lines(
        &sample().markdown(),
        &[
            "<!-- slide 1 -->",
            "## Títle",
            "- Point",
            "  - Detail",
            "| a | b |",
            "| --- | --- |",
            "| | d |",
            "![](images/image-1.png)",
            "**Speaker notes:**",
            "Smile",
        ],
    );
}
