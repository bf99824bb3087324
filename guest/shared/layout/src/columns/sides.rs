//! Tells a gutter from the gap between the columns of a table: by whether the text beside it
//! flows, and whether it was drawn side after side or row after row.

use super::{Item, partition};
use crate::flow::MID_SENTENCE_SHARE;
use crate::flow::{LARGE, marker};
use crate::geometry::Rect;
use crate::scene::Scene;
use crate::statistics::{quantile, share};
use crate::text::{Line, Span, lines, script};
use satchel_document::Style;

/// Up to this share of a side's lines are few, and from `MOST` on they are most.
const FEW: f32 = 0.35;
const MOST: f32 = 0.6;
/// Fewer lines show neither running text nor a table.
const MIN_LINES: usize = 3;
/// In ems: a line of running text is longer, even in a newspaper.
const LONG_LINE: f32 = 8.0;
/// A line is full from this share of the usual width on.
const FULL_LINE: f32 = 0.75;
/// In ems: baselines this near each other are level.
const LEVEL: f32 = 0.2;
/// An address has no more lines.
const MAX_BLOCK_LINES: usize = 10;
/// The lines of running text that a side needs to be a column and no cell, if the sides were drawn
/// one after the other.
const PROSE_LINES: usize = 5;
/// The same if they were drawn line by line, across the gutter.
const PROSE_LINES_DRAWN_ACROSS: usize = 4;
/// The same if they were drawn a few lines at a time, as cells are. It takes more to outweigh that.
const PROSE_LINES_DRAWN_AS_CELLS: usize = 12;
/// So many lines of running text are a column, whatever is beside them.
const TALL_PROSE: usize = 10;
/// Two sides that both have so many lines, of any kind, are columns.
const TALL: usize = 25;
/// In ems: the pieces of a formula are nearer to each other.
const MIN_GAP: f32 = 1.5;
/// As the `rows` of [`are_columns`]: the items are known to be a part of a table.
pub(super) const SURELY_A_TABLE: usize = usize::MAX;

/// What the text on one side of a gutter is like. Each figure is a share of its lines.
struct Side<'a> {
    lines: Vec<Line<'a>>,
    /// Long enough for running text.
    long: f32,
    /// With a figure on its own.
    figures: f32,
    /// Starting with a figure, whose label may be on the other side.
    values: f32,
    /// Starting with a label and its colon.
    labels: f32,
    /// Starting with the marker of a list.
    items: f32,
    /// Holding both a label with its colon and a value.
    fields: f32,
    is_prose: bool,
    /// Whether its first line is set off from the second, as the title of an address or a card is.
    has_title: bool,
}

impl<'a> Side<'a> {
    fn new(scene: &Scene, spans: &'a mut [Span]) -> Self {
        let (sheet, lines) = (scene.sheet, lines(spans));
        let usual = quantile(lines.iter().map(|line| line.main.rect.width()), 0.75).unwrap_or(0.0);
        let is_long = |line: &Line| line.main.rect.width() > LONG_LINE * line.size();
        let full =
            share(&lines, |line| is_long(line) && line.main.rect.width() > FULL_LINE * usual);
        let runs_on = share(&lines, |line| {
            sheet.first_char(line.main).is_some_and(|c| c.is_lowercase() || script::is_caseless(c))
        });
        let figures = share(&lines, |line| line.spans.iter().any(|span| sheet.is_figure(span)));
        let is_bold = |line: &Line| sheet.is_mostly(line.spans, Style::BOLD);
        let is_title = |first: &Line, second: &Line| {
            let size_ratio = (first.size() / second.size()).max(second.size() / first.size());
            (is_bold(first) && !is_bold(second)) || size_ratio > LARGE
        };
        let has_title = matches!(&lines[..], [first, second, ..] if is_title(first, second));
        let is_field = |line: &Line| {
            let words = sheet.words(line.first());
            words[..words.len() - 1].iter().any(|word| sheet.last_byte(word) == b':')
        };
        Self {
            has_title,
            fields: share(&lines, is_field),
            long: share(&lines, is_long),
            figures,
            values: share(&lines, |line| sheet.is_figure(line.first())),
            labels: share(&lines, |line| sheet.last_char(line.first()) == Some(':')),
            items: share(&lines, |line| marker::opening(sheet, line).is_some()),
            is_prose: lines.len() >= MIN_LINES
                && full >= 0.5
                && runs_on >= MID_SENTENCE_SHARE
                && figures < 0.5,
            lines,
        }
    }

    fn len(&self) -> usize {
        self.lines.len()
    }

    fn rect(&self) -> Rect {
        Rect::around(self.lines.iter().map(|line| line.rect))
    }

    /// The share of its lines that stand level with one of `other`.
    fn level_with(&self, other: &Self) -> f32 {
        share(&self.lines, |line| {
            let slack = LEVEL * line.size();
            let at =
                other.lines.partition_point(|other| other.baseline() < line.baseline() - slack);
            other.lines.get(at).is_some_and(|other| other.baseline() <= line.baseline() + slack)
        })
    }

    /// Whether it is a few lines close together, as an address is.
    fn is_block(&self) -> bool {
        self.len() <= MAX_BLOCK_LINES
            && self.labels < 0.5
            && self
                .lines
                .windows(2)
                .all(|pair| pair[1].rect.top - pair[0].rect.bottom < pair[1].size())
    }
}

/// Whether the items on the two sides of `x` are to be read one side after the other. `rows` is how
/// many bands line up along the gutter with this one, or [`SURELY_A_TABLE`].
///
/// The main evidence is how often the drawing order crosses the gutter: once for columns, and once
/// or twice a row for a table. Layouts that are plainly side by side (forms, indexes, cards) are
/// recognised first. Where the order or the rows speak for a table, only running text on both sides
/// outweighs them.
pub(super) fn are_columns(scene: &Scene, items: &[Item], x: f32, rows: usize) -> bool {
    let mut spans = Item::spans(items);
    spans.sort_unstable_by_key(|span| span.order);
    let is_left = |span: &Span| span.rect.center_x() < x;
    let crossings = spans.windows(2).filter(|pair| is_left(&pair[0]) != is_left(&pair[1])).count();
    let (mut left, mut right) = partition(&spans, is_left);
    let (left, right) = (Side::new(scene, &mut left), Side::new(scene, &mut right));
    let (shorter, longer) =
        if left.len() < right.len() { (&left, &right) } else { (&right, &left) };
    let are_prose = left.is_prose && right.is_prose;
    let is_form =
        |side: &Side| side.labels > 0.5 && share(&side.lines, |line| line.spans.len() > 1) > 0.5;
    let is_index = |side: &Side| {
        share(&side.lines, |line| line.spans.len() > 1 && line.first().has_leader) > 0.5
    };
    if shorter.len() > 1
        && ((is_form(&left) && is_form(&right)) || (is_index(&left) && is_index(&right)))
    {
        return true;
    }
    if crossings == 1 && shorter.len() > 1 && are_cards(&left, &right) {
        return true;
    }
    if crossings == 1
        && rows != SURELY_A_TABLE
        && (is_beside_table(&left, &right) || is_beside_table(&right, &left))
    {
        return true;
    }
    if rows > 2 {
        return are_prose && shorter.len() >= PROSE_LINES;
    }
    if items.iter().any(|item| matches!(item, Item::Table(..))) {
        return true;
    }
    if crossings > 1 + shorter.len() / 4 {
        // Some programs draw columns line by line; a table of long cells is drawn cell by cell.
        let is_drawn_across = crossings >= shorter.len();
        let min_lines =
            if is_drawn_across { PROSE_LINES_DRAWN_ACROSS } else { PROSE_LINES_DRAWN_AS_CELLS };
        return are_prose && shorter.len() >= min_lines;
    }
    // The pieces of a formula are short and near each other.
    let is_cramped = longer.long < 0.5
        && -left.rect().overlap_x(right.rect())
            < MIN_GAP * longer.lines.first().map_or(0.0, Line::size);
    are_prose
        || (!is_cramped
            && (stand_apart(shorter, longer)
                || (rows == 1 && crossings == 1 && are_blocks(shorter, longer))))
}

/// Whether two sides that were drawn one after the other have no rows in common.
fn stand_apart(shorter: &Side, longer: &Side) -> bool {
    let is_sidebar = (longer.is_prose
        && longer.len() >= PROSE_LINES
        && 2 * shorter.len() < longer.len()
        && shorter.long > 0.0)
        || [shorter, longer].iter().any(|side| side.is_prose && side.len() >= TALL_PROSE);
    if shorter.figures.max(longer.figures) >= 0.5 {
        return is_sidebar || (shorter.level_with(longer) < FEW && longer.len() >= MIN_LINES);
    }
    is_sidebar
        || (shorter.level_with(longer) < MOST && longer.len() >= 2)
        || (shorter.len() >= 2
            && (shorter.long.min(longer.long) >= MOST || shorter.items.min(longer.items) >= 0.5))
        || (shorter.len() >= MIN_LINES && longer.is_prose)
        || shorter.len() >= TALL
}

/// Whether two sides are addresses or the like, whose lines are level only by chance.
fn are_blocks(shorter: &Side, longer: &Side) -> bool {
    let is_label = shorter.len() == 1
        && (shorter.lines[0].size() - longer.lines[0].size()).abs()
            < LEVEL * longer.lines[0].size();
    shorter.len() < longer.len()
        && !is_label
        && shorter.is_block()
        && longer.is_block()
        && shorter.values.max(longer.values) < 0.5
}

/// Whether two sides that were drawn one after the other are alike, and each whole in itself.
fn are_cards(left: &Side, right: &Side) -> bool {
    /// More lines than this under a title may be a column of a table.
    const MAX_LINES: usize = 7;
    let is_card = |side: &Side| {
        side.has_title && side.len() <= MAX_LINES && (side.figures < 0.5 || side.len() <= MIN_LINES)
    };
    (is_card(left) && is_card(right)) || left.fields.min(right.fields) > 0.5
}

/// Whether one side is a table with a column of names, and the other a text with no part in its rows.
fn is_beside_table(text: &Side, table: &Side) -> bool {
    let has_cells = |side: &Side| share(&side.lines, |line| line.spans.len() > 1);
    table.len() >= MIN_LINES
        && has_cells(table) > MOST
        && table.values < FEW
        && text.len() > 1
        && has_cells(text) - text.items < FEW
        && text.figures < FEW
        && (text.level_with(table) < MOST || table.level_with(text) < FEW)
}
