//! PDF's tokens and objects. Nothing here does I/O.

mod lexer;
mod object;
mod parser;
mod string;

pub use lexer::{Lexer, Token, is_regular, is_space};
pub use object::{Dict, Entry, Id, Object, Stream};
pub use parser::Parser;
pub use string::{decode_text, unescape_name, utf16_units};
