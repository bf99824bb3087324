//! Pages drawn by hand, and the Markdown that they must give.

mod accounts;
mod blocks;
mod canvas;
mod hostile;
mod margins;
mod order;
mod page_breaks;
mod side_by_side;
mod signs;
mod tables;
mod words;
