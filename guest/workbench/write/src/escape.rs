//! Text in XML and HTML.

use std::fmt;

/// Shows as the text, in an element or an attribute. What XML cannot hold is left out.
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let is_special =
            |c: char| matches!(c, '&' | '<' | '>' | '"' | ..' ' | '\u{fffe}' | '\u{ffff}');
        let mut rest = self.0;
        while let Some((at, special)) = rest.char_indices().find(|(_, c)| is_special(*c)) {
            f.write_str(&rest[..at])?;
            f.write_str(match special {
                '&' => "&amp;",
                '<' => "&lt;",
                '>' => "&gt;",
                '"' => "&quot;",
                '\n' => "\n",
                '\t' => "\t",
                _ => "",
            })?;
            rest = &rest[at + special.len_utf8()..];
        }
        f.write_str(rest)
    }
}
