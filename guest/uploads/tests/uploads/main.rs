//! The rules of uploads, on a host in memory.

mod attachment;
mod durability;
mod erasing;
mod fixtures;
mod intake;
mod parts;
mod pipeline;
mod roj;
mod sessions;
mod simulation;
