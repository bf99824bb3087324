//! The rules of uploads, on a host in memory.

mod attachment;
mod batches;
mod bounds;
mod durability;
mod erasing;
mod fixtures;
mod intake;
mod outages;
mod parts;
mod pipeline;
mod roj;
mod sessions;
mod simulation;
mod slices;
mod takeover;
