use crate::file::{Container, File, assert_lines};
use satchel_io::flag;

pub fn document(body: &str) -> File {
    let head = r"{\rtf1\ansi\ansicpg1250\deff0{\fonttbl{\f0 Arial;}{\f1\fcharset128 MS Mincho;}
{\f2\fcharset2{\*\panose 05}Symbol;}}{\stylesheet{Normal;}{\s1\b heading 1;}{\*\cs2 Title;}}
{\info{\author Nobody}}{\*\generator Writer}";
    File::new(media::RTF, Container::Bare).with("", format!("{head}{body}}}\r\n\0"))
}

pub fn sample() -> File {
    document(
        r#"{\footer Secret\par}{\header Acme\par}\pard\s1 Title\par
\pard {\b Bold}{\super\chftn}{\footnote\pard{\super\chftn}A source.} {\field{\*\fldinst
{HYPERLINK "https://example.com"}}{\fldrslt site}}{\shp{\*\shpinst{\sp{\sn x}{\sv 1}}{\shptxt Boxed\par}}
{\shprslt Boxed}}\par
{\listtext 1.\tab}\pard\ls1 One\par{\listtext\f2\'b7\tab}\pard\ls1\ilvl1 Inner\par
\pard\trowd\cellx2000\cellx3000\intbl Wide\cell End\cell\row
\trowd\cellx1000\cellx2010\cellx3000\intbl a\cell b\par c\cell
\itap2 x\nestcell y\nestcell{\*\nesttableprops\trowd\cellx1\cellx2\nestrow}{\nonesttables\par}\itap1\cell
\trowd\cellx1000\cellx2010\cellx3000\row
\pard{\*\shppict{\pict\pngblip 8950
4e47}}{\nonshppict{\pict\wmetafile8\bin2 }{}}"#,
    )
}

#[test]
fn structure_notes_and_pictures_are_read() {
    let converted = sample().convert(&[]).unwrap();
    assert_lines(
        &converted.markdown,
        &[
            "Acme",
            "# Title",
            "**Bold**[^1] [site](https://example.com)",
            "Boxed",
            "1. One",
            "   - Inner",
            "| Wide | | End |",
            "| --- | --- | --- |",
            "| a | b<br>c | x; y |",
            "![](images/image-1.png)",
            "Secret",
            "[^1]: A source.",
        ],
    );
    assert_eq!(converted.folder.bytes("images/image-1.png").unwrap(), b"\x89PNG");
}

#[test]
fn text_follows_its_font_and_unicode_escapes() {
    let body = r"\'e8{\f1\'93\'fa\'96\{}{\f2 a}\u1078?{\uc2\u8364\'81\'82}\uc0\u55357\uc1\u-8704?\emdash\}";
    assert_lines(&document(body).markdown(), &["č日本αж€😀—}"]);
}

#[test]
fn no_token_is_torn_where_a_read_ends() {
    let piece = "{\\b a}\\'e8\\u1078?b\r\ncd{\\*\\x\\bin2 }{}\\par ";
    // Its length is odd, so reads end at ever different places in it.
    assert_lines(&document(&piece.repeat(20_000)).markdown(), &["**a**čжbcd"; 20_000]);
}

#[test]
fn a_cut_off_file_keeps_its_text_and_says_so() {
    let converted = document("").with("", r"{\rtf1 Kept{\b too").convert(&[]).unwrap();
    assert!(
        converted.markdown.starts_with("Kept**too**") && converted.outcome.has(flag::TRUNCATED)
    );
}
