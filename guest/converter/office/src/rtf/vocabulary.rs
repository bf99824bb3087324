//! The control words that start a destination, stand for a character or name a picture's type.

use super::state::{Destination, OnClose};

pub fn destination(word: &str) -> Option<(Destination, OnClose)> {
    Some(match word {
        "fonttbl" => (Destination::Fonts, OnClose::Nothing),
        "stylesheet" => (Destination::Styles, OnClose::Nothing),
        "colortbl" => (Destination::Colours, OnClose::Nothing),
        "revtbl" => (Destination::Authors, OnClose::Nothing),
        "objdata" => (Destination::Picture, OnClose::Object),
        "formfield" => (Destination::Container, OnClose::FormControl),
        "ffl" => (Destination::Name, OnClose::ListEntry),
        "field" => (Destination::Text, OnClose::Field),
        "fldinst" => (Destination::Instruction, OnClose::Nothing),
        "fldrslt" | "nesttableprops" | "result" => (Destination::Text, OnClose::Nothing),
        "listtext" | "pntext" => (Destination::Name, OnClose::Label),
        "atnauthor" => (Destination::Name, OnClose::Author),
        "pict" => (Destination::Picture, OnClose::Picture),
        "footnote" => (Destination::Text, OnClose::Footnote),
        "annotation" => (Destination::Text, OnClose::Comment),
        "shptxt" | "dptxbxtext" => (Destination::Text, OnClose::TextBox),
        "header" | "headerl" | "headerr" | "headerf" => (Destination::Text, OnClose::Header),
        "footer" | "footerl" | "footerr" | "footerf" => (Destination::Text, OnClose::Footer),
        "shp" | "shpgrp" | "shpinst" | "shppict" | "do" | "object" => {
            (Destination::Container, OnClose::Nothing)
        }
        "info" | "listtable" | "listoverridetable" | "nonshppict" | "shprslt" | "nonesttables"
        | "pn" | "xe" | "tc" | "ftnsep" | "ftnsepc" | "aftnsep" | "aftnsepc" | "NeXTGraphic" => {
            (Destination::Skipped, OnClose::Nothing)
        }
        _ => return None,
    })
}

pub fn character(word: &str) -> Option<&'static str> {
    Some(match word {
        "line" | "column" => "\n",
        "tab" | "emspace" | "enspace" | "qmspace" => "\t",
        "~" => "\u{a0}",
        "_" => "-",
        "emdash" => "—",
        "endash" => "–",
        "bullet" => "•",
        "lquote" => "‘",
        "rquote" => "’",
        "ldblquote" => "“",
        "rdblquote" => "”",
        _ => return None,
    })
}

pub fn picture_type(word: &str) -> Option<&'static str> {
    match word {
        "pngblip" => Some(media::PNG),
        "jpegblip" => Some(media::JPEG),
        "emfblip" => Some(media::EMF),
        "wmetafile" => Some(media::WMF),
        _ => None,
    }
}
