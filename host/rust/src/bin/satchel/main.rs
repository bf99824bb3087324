//! The command line. Exits with 0 on success, 1 when a file fails, and 2 for a wrong call.

mod check;
mod convert;
mod input;
mod limits;
mod mcp;
mod message;
mod progress;
mod render;
mod report;
mod serve;
mod stores;
mod terminal;
mod tool;

use clap::Parser;
use satchel::Code;
use std::process::ExitCode;

/// File handling for AI agents: files to Markdown, files to models, and durable uploads.
#[derive(Parser)]
#[command(name = "satchel", version)]
enum Command {
    Check(check::Check),
    Convert(convert::Convert),
    Mcp(mcp::Mcp),
    Message(message::Message),
    Render(render::Render),
    Serve(serve::Serve),
    Tool(tool::Tool),
}

fn main() -> ExitCode {
    let done = match Command::parse() {
        Command::Check(command) => command.run(),
        Command::Convert(command) => command.run(),
        Command::Mcp(command) => command.run(),
        Command::Message(command) => command.run(),
        Command::Render(command) => command.run(),
        Command::Serve(command) => command.run(),
        Command::Tool(command) => command.run(),
    };
    done.map_or_else(
        |error| {
            terminal::fail(&error);
            ExitCode::from(if error.code == Code::InvalidArgument { 2 } else { 1 })
        },
        |()| ExitCode::SUCCESS,
    )
}
