//! Ranks passages for a question, in one pass over the text and with no index.
//!
//! A passage's score is the BM25 of its section (a page, or what stands under a heading) and of
//! itself, for the question's words and for each two of them that stand side by side. How rare a
//! word is comes out only at the end, so the best passages so far are kept with their counts.

mod rank;
mod terms;
mod words;

pub use rank::Ranking;
