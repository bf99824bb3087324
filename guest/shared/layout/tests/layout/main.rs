//! Pages drawn by hand, and the Markdown that they must give.

mod blocks;
mod canvas;
mod hostile;
mod margins;
mod order;
mod page_breaks;
mod tables;
mod words;
