//! Generates the README's sample: two pages with headings, a list and a table. Its figures are
//! made up.

use crate::{components::Result, shell::root};
use std::fs;

pub const PATH: &str = "samples/report.pdf";
pub const TITLE: &str = "Harbour traffic report";

const LEFT: u32 = 72;
const COLUMN_WIDTH: u32 = 110;
const ROW_HEIGHT: u32 = 22;

pub fn write() -> Result<()> {
    fs::create_dir_all(root().join("samples"))?;
    Ok(fs::write(root().join(PATH), document(&[first_page(), second_page()]))?)
}

fn first_page() -> Page {
    let mut page = Page::new();
    page.heading(22, TITLE);
    page.paragraph(&[
        "The harbour handled more ships in each quarter than in the one before. Most of the growth",
        "came from the north quay, which opened in April and took the larger container ships that",
        "used to wait at anchor.",
    ]);
    page.heading(15, "Ships by quarter");
    page.table(&[
        ["Quarter", "Ships", "Containers", "Mean wait"],
        ["First", "412", "38,200", "9.5 h"],
        ["Second", "468", "44,900", "6.1 h"],
        ["Third", "503", "51,300", "4.8 h"],
        ["Fourth", "547", "56,750", "4.2 h"],
    ]);
    page
}

fn second_page() -> Page {
    let mut page = Page::new();
    page.heading(15, "Plans for next year");
    page.paragraph(&["Three pieces of work should bring the mean wait under three hours:"]);
    page.paragraph(&[
        r"\225  Dredge the channel to sixteen metres.",
        r"\225  Add a second crane to the north quay.",
        r"\225  Take bookings for berths online.",
    ]);
    page
}

/// A content stream, written from the top down.
struct Page {
    content: String,
    y: u32,
}

impl Page {
    fn new() -> Self {
        Self { content: String::new(), y: 770 }
    }

    fn text(&mut self, font: &str, size: u32, (x, y): (u32, u32), text: &str) {
        self.content += &format!("BT /{font} {size} Tf {x} {y} Td ({text}) Tj ET\n");
    }

    fn heading(&mut self, size: u32, text: &str) {
        self.y -= size;
        self.text("Bold", size, (LEFT, self.y), text);
        self.y -= 14;
    }

    fn paragraph(&mut self, lines: &[&str]) {
        for line in lines {
            self.y -= 15;
            self.text("Plain", 11, (LEFT, self.y), line);
        }
        self.y -= 18;
    }

    fn table(&mut self, rows: &[[&str; 4]]) {
        for (index, row) in rows.iter().enumerate() {
            self.y -= ROW_HEIGHT;
            let font = if index == 0 { "Bold" } else { "Plain" };
            for (x, cell) in (LEFT..).step_by(COLUMN_WIDTH as usize).zip(row) {
                self.content += &format!("{x} {} {COLUMN_WIDTH} {ROW_HEIGHT} re S\n", self.y);
                self.text(font, 11, (x + 6, self.y + 7), cell);
            }
        }
    }
}

fn document(pages: &[Page]) -> String {
    let font =
        |name| format!("<</Type/Font/Subtype/Type1/BaseFont/{name}/Encoding/WinAnsiEncoding>>");
    let kids: Vec<_> = (0..pages.len()).map(|index| format!("{} 0 R", 5 + 2 * index)).collect();
    let mut objects = vec![
        "<</Type/Catalog/Pages 2 0 R>>".into(),
        format!("<</Type/Pages/Count {}/Kids[{}]>>", pages.len(), kids.join(" ")),
        font("Helvetica"),
        font("Helvetica-Bold"),
    ];
    for Page { content, .. } in pages {
        objects.push(format!(
            "<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {} 0 R\
             /Resources<</Font<</Plain 3 0 R/Bold 4 0 R>>>>>>",
            objects.len() + 2
        ));
        objects.push(format!("<</Length {}>>\nstream\n{content}\nendstream", content.len()));
    }
    let size = objects.len() + 1;
    let mut file = String::from("%PDF-1.4\n");
    let mut table = format!("xref\n0 {size}\n0000000000 65535 f \n");
    for (number, object) in (1..).zip(&objects) {
        table += &format!("{:010} 00000 n \n", file.len());
        file += &format!("{number} 0 obj\n{object}\nendobj\n");
    }
    format!("{file}{table}trailer\n<</Size {size}/Root 1 0 R>>\nstartxref\n{}\n%%EOF\n", file.len())
}

#[test]
fn the_committed_sample_is_the_generated_one() {
    let committed = fs::read_to_string(root().join(PATH)).unwrap();
    assert_eq!(committed, document(&[first_page(), second_page()]));
}
