//! Pages drawn by hand, and the Markdown that they must give.

mod blocks;
mod canvas;
mod hostile;
mod order;
mod tables;
mod words;
