//! Counts each thread's allocations.

use crate::file::convert;
use crate::xlsx::workbook;
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local!(static COUNT: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: every call is passed on to the system's allocator unchanged.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        COUNT.set(COUNT.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn a_sheet_allocates_nothing_for_a_cell_or_a_row() {
    let row = r#"<row><c t="s"><v>0</v></c><c s="1"><v>45351</v></c><c s="2"><v>1234.5</v></c>
        <c><f>1/3</f><v>0.3333333333333333</v></c><c t="inlineStr"><is><t>a, "b"</t></is></c></row>"#;
    let allocations = |rows| {
        let (bytes, before) = (workbook(&row.repeat(rows)).bytes(), COUNT.get());
        assert!(convert(&bytes, media::XLSX, &[]).unwrap().markdown.lines().count() > rows);
        COUNT.get() - before
    };
    let (few, many) = (allocations(2000), allocations(6000));
    assert!(many < few + 50, "{few} allocations grew to {many}");
}
