use crate::canvas::{BOLD, Canvas, ITALIC, MONO, PLAIN};
use satchel_layout::{Direction, Link, Rect};

#[test]
fn gaps_are_spaces_and_kerning_is_not() {
    let mut canvas = Canvas::new();
    canvas.text(50.0, 300.0, "Wa").text(60.8, 300.0, "ter").text(78.0, 300.0, "falls");
    assert_eq!(canvas.markdown(), "Water falls");
}

#[test]
fn letters_drawn_in_any_order_make_their_word() {
    let mut canvas = Canvas::new();
    canvas.text(60.0, 300.0, "rd").text(50.0, 300.0, "w").text(55.0, 300.0, "o");
    assert_eq!(canvas.markdown(), "word");
}

#[test]
fn spaced_out_letters_stay_one_word() {
    let mut canvas = Canvas::new();
    for (index, letter) in "ANNUAL REPORT".chars().enumerate() {
        canvas.text(50.0 + 7.5 * index as f32, 300.0, &letter.to_string());
    }
    assert_eq!(canvas.markdown(), "ANNUAL REPORT");
}

#[test]
fn ligatures_are_spelled_out() {
    assert_eq!(Canvas::new().text(50.0, 300.0, "oﬃce ﬂoor").markdown(), "office floor");
}

#[test]
fn accents_join_their_letters_whichever_is_drawn_first() {
    let mut canvas = Canvas::new();
    canvas.text(50.0, 300.0, "caf´").text(65.0, 300.0, "e garc").text(90.0, 300.0, "¸on x^2");
    assert_eq!(canvas.markdown(), "café garçon x^2");
}

#[test]
fn fake_bold_is_read_once() {
    let mut canvas = Canvas::new();
    canvas.text(50.0, 300.0, "All").text(50.3, 300.2, "All");
    for (index, letter) in ["b", "o", "o", "k"].iter().enumerate() {
        let x = 70.0 + 5.0 * index as f32;
        canvas.text(x, 300.0, letter).text(x + 0.3, 300.0, letter);
    }
    canvas.text(50.0, 400.0, "Twice").text(50.0, 500.0, "Once").text(50.4, 400.0, "Twice");
    assert_eq!(canvas.markdown(), "All book\n\nTwice\n\nOnce");
}

#[test]
fn a_hyphen_at_the_end_of_a_line_goes_unless_it_belongs_to_the_word() {
    let text = "a well-known man was asked about the infor-\nmation that he gave to another very well-\nknown man on the subject of the Anglo-\nSaxon kings.";
    assert_eq!(
        Canvas::new().text(50.0, 300.0, text).markdown(),
        "a well-known man was asked about the information that he gave to another very well-known man on the subject of the Anglo-Saxon kings."
    );
}

#[test]
fn styles_and_links_are_kept() {
    let mut canvas = Canvas::new();
    canvas
        .text(50.0, 300.0, "See ")
        .font(10.0, BOLD)
        .more("this one ")
        .font(10.0, ITALIC)
        .more("or ");
    canvas.font(10.0, MONO).more("f(x) ").font(10.0, PLAIN).more("here in 3 m");
    canvas.font(7.0, PLAIN).text(210.0, 296.0, "2");
    let rect = Rect::new(154.0, 290.0, 176.0, 303.0);
    canvas.page.links.push(Link { rect, target: "https://example.com".into() });
    assert_eq!(
        canvas.markdown(),
        "See **this one** *or* `f(x)` [here](https://example.com) in 3 m<sup>2</sup>"
    );
}

#[test]
fn hebrew_comes_in_logical_order_around_numbers_and_latin() {
    assert_eq!(
        Canvas::new().text(50.0, 300.0, "םלוע PDF 2024 םולש").markdown(),
        "שלום PDF 2024 עולם"
    );
    let text = "He said םלוע םולש to everybody";
    assert_eq!(Canvas::new().text(50.0, 300.0, text).markdown(), "He said שלום עולם to everybody");
}

#[test]
fn an_arabic_ligature_is_not_reversed() {
    for ligature in ["ﻼ", "لا"] {
        assert_eq!(
            Canvas::new().text(50.0, 300.0, "ﻡ").glyph(ligature).more("ﺳ").markdown(),
            "سلام"
        );
    }
}

#[test]
fn vertical_text_is_read_from_the_right() {
    let mut canvas = Canvas::new();
    canvas.pen.direction = Direction::Vertical;
    canvas.text(200.0, 100.0, "かきくけこ").text(300.0, 100.0, "あいうえお");
    assert_eq!(canvas.markdown(), "あいうえお\n\nかきくけこ");
}

#[test]
fn turned_text_is_read_in_its_own_direction() {
    for (direction, second) in [
        (Direction::Up, (350.0, 400.0)),
        (Direction::Down, (250.0, 400.0)),
        (Direction::Left, (300.0, 350.0)),
    ] {
        let mut canvas = Canvas::new();
        canvas.pen.direction = direction;
        canvas.text(second.0, second.1, "Second line").text(300.0, 400.0, "First line");
        assert_eq!(canvas.markdown(), "First line\n\nSecond line");
    }
}

#[test]
fn a_rule_through_a_word_strikes_it_out_and_one_under_it_does_not() {
    let mut canvas = Canvas::new();
    canvas
        .text(50.0, 300.0, "Price 100 now 80")
        .rule(80.0, 297.0, 95.0, 297.0)
        .rule(120.0, 301.0, 130.0, 301.0);
    assert_eq!(canvas.markdown(), "Price ~~100~~ now 80");
}

#[test]
fn a_link_that_is_spelled_out_is_not_written_twice() {
    let mut canvas = Canvas::new();
    canvas.text(50.0, 300.0, "See www.example.com.");
    let rect = Rect::new(70.0, 290.0, 150.0, 303.0);
    canvas.page.links.push(Link { rect, target: "https://www.example.com/".into() });
    assert_eq!(canvas.markdown(), "See www.example.com.");
}

#[test]
fn code_that_wraps_within_a_sentence_stays_one_piece() {
    for (head, tail, whole) in [("sum(a,", "b)", "sum(a, b)"), ("sum_", "all", "sum_all")] {
        let mut canvas = Canvas::new();
        canvas.text(50.0, 300.0, "The sum of all the counts is given by ").font(10.0, MONO);
        canvas.more(head).text(50.0, 312.0, tail).font(10.0, PLAIN).more(" in the usual way.");
        assert_eq!(
            canvas.markdown(),
            format!("The sum of all the counts is given by `{whole}` in the usual way.")
        );
    }
}

#[test]
fn letters_that_are_spaced_out_are_words() {
    for tracking in [2.0, 3.0, 6.0] {
        let mut canvas = Canvas::new();
        canvas.at(50.0, 100.0);
        for letter in "THE QUIET SEA".chars() {
            canvas.more(&letter.to_string()).pen.x += tracking;
        }
        assert_eq!(canvas.markdown(), "THE QUIET SEA", "{tracking}");
    }
    assert_eq!(
        Canvas::new().text(50.0, 100.0, "columns a b c d e f g follow").markdown(),
        "columns a b c d e f g follow"
    );
}

#[test]
fn a_line_of_any_length_and_alphabet_keeps_its_words() {
    let words = ["plain", "déjà", "λόγος", "слово", "a_b", "“quoted”", "𝑥", "ﬁne"];
    for count in 1..60 {
        let line = words.iter().cycle().take(count).copied().collect::<Vec<_>>().join(" ");
        let markdown = Canvas::new().font(3.0, PLAIN).text(10.0, 300.0, &line).markdown();
        assert_eq!(markdown, line.replace('ﬁ', "fi"));
    }
}

#[test]
fn a_large_vocabulary_takes_no_hyphen_from_a_compound() {
    let word = |number: u32| -> String {
        (0..4 + number % 3)
            .map(|at| char::from(b'a' + (number / 26_u32.pow(at) % 26) as u8))
            .collect()
    };
    let line = |number: u32| {
        let words: Vec<_> = (0..100).map(|at| word(1000 + 100 * number + at)).collect();
        format!("qq{} {} well-\n", word(number), words.join(" "))
    };
    let text: String = (0..300).map(line).chain(["qqend".into()]).collect();
    let markdown = Canvas::new().font(1.5, PLAIN).text(20.0, 150.0, &text).markdown();
    assert_eq!(markdown.matches("well-qq").count(), 300);
}
