//! The rules of uploads, on a host in memory.

mod fixtures;
mod pipeline;
