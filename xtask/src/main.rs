//! The project's tasks: `cargo xtask help` lists them.

#[path = "../../host/rust/build/components.rs"]
mod components;

fn main() -> components::Result<()> {
    let a: Vec<String> = std::env::args().collect();
    let p = |i: usize| std::path::Path::new(&a[i]);
    let _ = components::MISSING_TARGET;
    components::Toolchain::find(p(1)).unwrap().build(p(2), p(3), p(4), &components::NAMES)
}
