//! What an element's name means for the text.

use satchel_document::Style;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Inline(Style),
    Link,
    Block,
    Paragraph,
    Heading(u8),
    Title,
    Quote,
    Code,
    List,
    Item,
    Table,
    /// Its start and end only end the row spans above.
    RowGroup,
    Row,
    Cell,
    Math,
    /// A choice in a form, which must not run into the next.
    Spaced,
    /// Nothing inside it is text.
    NoText,
    /// Has no content and no end tag.
    Void,
    /// Its start and end change nothing.
    Ignored,
}

impl Kind {
    pub fn of(name: &[u8]) -> Self {
        match name {
            b"a" => Self::Link,
            b"b" | b"strong" => Self::Inline(Style::BOLD),
            b"i" | b"em" | b"cite" | b"dfn" | b"var" => Self::Inline(Style::ITALIC),
            b"s" | b"del" | b"strike" => Self::Inline(Style::STRIKE),
            b"code" | b"kbd" | b"samp" | b"tt" => Self::Inline(Style::CODE),
            b"sup" => Self::Inline(Style::SUPERSCRIPT),
            b"sub" => Self::Inline(Style::SUBSCRIPT),
            b"p" => Self::Paragraph,
            [b'h', level @ b'1'..=b'6'] => Self::Heading(level - b'0'),
            b"title" => Self::Title,
            b"blockquote" => Self::Quote,
            b"pre" | b"xmp" | b"listing" | b"plaintext" | b"textarea" => Self::Code,
            b"ul" | b"ol" | b"menu" | b"dir" => Self::List,
            b"li" => Self::Item,
            b"table" => Self::Table,
            b"thead" | b"tbody" | b"tfoot" => Self::RowGroup,
            b"tr" => Self::Row,
            b"td" | b"th" => Self::Cell,
            b"math" | b"m:math" | b"mml:math" => Self::Math,
            b"option" | b"select" | b"button" | b"label" => Self::Spaced,
            b"script" | b"style" | b"template" | b"svg" | b"iframe" | b"noembed" | b"datalist"
            | b"annotation" | b"annotation-xml" | b"rt" | b"rp" | b"xml" | b"audio" | b"video" => {
                Self::NoText
            }
            b"br" | b"hr" | b"img" | b"input" | b"meta" | b"link" | b"area" | b"base" | b"col"
            | b"embed" | b"source" | b"track" | b"wbr" | b"param" | b"frame" => Self::Void,
            b"html" | b"head" | b"body" | b"colgroup" => Self::Ignored,
            b"div" | b"section" | b"article" | b"main" | b"header" | b"footer" | b"nav"
            | b"aside" | b"address" | b"figure" | b"figcaption" | b"caption" | b"dl" | b"dt"
            | b"dd" | b"details" | b"summary" | b"form" | b"fieldset" | b"legend" | b"center"
            | b"dialog" | b"hgroup" => Self::Block,
            _ => Self::Inline(Style::PLAIN),
        }
    }

    /// Whether text before, inside and after it stands in separate blocks.
    pub fn is_block(self) -> bool {
        use Kind::*;
        !matches!(self, Inline(_) | Link | Math | Spaced | NoText | Void | Ignored)
    }
}

/// Whether the start of the element `next` ends `open`, a sibling whose end tag may be left out.
pub(super) fn ends_sibling(next: &[u8], open: &[u8]) -> bool {
    matches!(
        (open, next),
        (b"option", b"option" | b"optgroup")
            | (b"dt" | b"dd", b"dt" | b"dd")
            | (b"rb" | b"rt" | b"rp", b"rb" | b"rt" | b"rp")
    )
}
