use crate::canvas::{Canvas, convert, markdown};
use satchel_io::{Code, Options};
use satchel_layout::{
    Bookmark, Direction, Face, Field, Link, Page, Picture, Rect, Role, Shape, Value,
};

struct Random(u64);

impl Random {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.0 >> 33) as usize % bound
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Mostly on a coarse grid, so that things line up, and now and then absurd.
    fn coordinate(&mut self, step: f32) -> f32 {
        match self.below(60) {
            0 => self.pick(&[f32::NAN, f32::INFINITY, f32::MIN, f32::MAX, -1.0, 0.0, 1e-30, 1e20]),
            _ => step * self.below(12) as f32,
        }
    }

    fn rect(&mut self) -> Rect {
        let [left, right] = [self.coordinate(40.0), self.coordinate(40.0)];
        Rect { left, right, top: self.coordinate(12.0), bottom: self.coordinate(12.0) }
    }

    fn page(&mut self) -> Page {
        use Direction::{Down, Left, Right, Slanted, Up, Vertical};
        const TEXTS: [&str; 20] = [
            "word",
            "Two words",
            "1.",
            "12.5",
            "•",
            "a-",
            "´",
            "\u{5b4}",
            "שלום (1)",
            "ﻼ",
            "日本",
            "......",
            "$",
            "",
            "\u{200b}",
            "Table 1",
            "∑",
            "= (",
            "%",
            "7",
        ];
        let mut canvas = Canvas::new();
        let has_tags = self.below(2) == 0;
        for _ in 0..self.below(120) {
            if has_tags {
                let role =
                    self.pick(&[Role::Table, Role::Row, Role::Cell, Role::Heading(0), Role::Other]);
                canvas.tag(role, Some(self.below(12) as u16), self.below(4) as u32);
            }
            let size = if self.below(6) == 0 { self.coordinate(3.0) } else { 10.0 };
            canvas.font(
                size,
                Face { bold: self.below(5) == 0, mono: self.below(5) == 0, ..Face::default() },
            );
            canvas.pen.direction = if self.below(8) == 0 {
                self.pick(&[Down, Left, Up, Vertical, Slanted])
            } else {
                Right
            };
            canvas.text(self.coordinate(40.0), self.coordinate(12.0), self.pick(&TEXTS));
            let (rect, page) = (self.rect(), &mut canvas.page);
            match self.below(24) {
                0 | 1 => page.shapes.push(Shape::Rule(Rect { bottom: rect.top, ..rect })),
                2 | 3 => page.shapes.push(Shape::Rule(Rect { right: rect.left, ..rect })),
                4 => page.shapes.push(Shape::Fill(rect, 100)),
                5 => page.links.push(Link { rect, target: "https://example.com".into() }),
                6 => page.pictures.push(Picture { rect, id: 0, alt: String::new() }),
                7 => page.fields.push(Field { rect, value: Value::Text(self.pick(&TEXTS).into()) }),
                8 => page.bookmarks.push(Bookmark {
                    title: "word".into(),
                    level: 0,
                    y: Some(rect.top),
                }),
                9 => page.tilt_from(page.glyph_count().saturating_sub(5), 0.1),
                _ => {}
            }
        }
        canvas.page.straighten();
        canvas.font(10.0, Face::default()).pen.direction = Right;
        canvas.text(50.0, 400.0, "Survivor");
        canvas.page
    }
}

#[test]
fn no_page_panics_or_loses_the_text_beside_its_nonsense() {
    for seed in 0..250 {
        let mut random = Random(seed);
        let text = markdown(vec![random.page(), random.page()]);
        assert!(text.contains("Survivor"), "seed {seed}");
    }
}

#[test]
fn a_page_of_endless_crossing_rules_runs_out_of_budget() {
    let mut canvas = Canvas::new();
    let positions: Vec<f32> = (0..20_000).map(|index| 3.0 * index as f32).collect();
    canvas.grid(&positions, &positions).text(50.0, 300.0, "Text");
    let mut options = Options::default();
    options.limits.convert.max_work = 5_000_000;
    assert_eq!(convert(vec![canvas.page], options).unwrap_err().code, Code::LimitExceeded);
}

#[test]
fn a_grid_of_countless_empty_cells_is_read_as_text() {
    let mut canvas = Canvas::new();
    let edges: Vec<f32> = (0..=500).map(|index| 30.0 * index as f32).collect();
    canvas.grid(&edges, &edges);
    for edge in &edges[..500] {
        canvas.text(edge + 5.0, edge + 15.0, "x").text(5.0, edge + 15.0, "  y");
    }
    let text = canvas.markdown();
    assert!(text.matches('x').count() == 500 && text.len() < 20_000);
}

#[test]
fn a_page_with_endless_gutters_is_read_line_by_line_within_the_budget() {
    let mut canvas = Canvas::new();
    for step in 0..8000 {
        canvas.text(15.0 * step as f32, 15.0 * step as f32, "x");
    }
    let mut options = Options::default();
    options.limits.convert.max_work = 50_000_000;
    assert_eq!(convert(vec![canvas.page], options).unwrap().matches('x').count(), 8000);
}
