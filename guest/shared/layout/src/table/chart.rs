//! Charts whose values are printed at their bars or points, as tables of labels and values.
//!
//! The bars themselves may be paths, pictures or gradients, so only the text is looked at. The values
//! of a series are drawn one after the other. They are evenly spaced along one axis, and along the
//! other each lies further out the larger it is, which no column of a table does. A value's label is
//! the text in line with it at the foot of the chart.

use super::Table;
use crate::geometry::{Rect, sort_by};
use crate::scene::Scene;
use crate::text::{Sheet, Span};
use satchel_io::Result;

const MIN_VALUES: usize = 3;
/// Bounds the comparison of each value with each other one.
const MAX_VALUES: usize = 60;
/// By this share, the steps from one value to the next may differ.
const UNEVENNESS: f32 = 0.12;
/// In ems: the least step, and how much further out the largest value lies than the smallest.
const MIN_STEP: f32 = 1.0;
const MIN_SPREAD: f32 = 3.0;
/// In ems: the value of a short bar may stand outside it, and so be this far out of order.
const SLACK: f32 = 2.5;
/// In ems: how near to its place on the scale a value must be to prove it.
const EXACT: f32 = 0.5;
/// In ems: how far beyond the shortest bar the labels may be, besides the spread of the values.
const LABEL_REACH: f32 = 8.0;
/// In ems: the lines of one label end within this of each other.
const LABEL_DEPTH: f32 = 2.6;

/// The way in which the bars grow.
#[derive(Clone, Copy)]
enum Bars {
    Rightwards,
    Upwards,
}

impl Bars {
    /// Where a rectangle is in the row of bars.
    fn place(self, rect: Rect) -> f32 {
        match self {
            Self::Rightwards => rect.center_y(),
            Self::Upwards => rect.center_x(),
        }
    }

    /// How far out its far edge is.
    fn reach(self, rect: Rect) -> f32 {
        match self {
            Self::Rightwards => rect.right,
            Self::Upwards => -rect.top,
        }
    }
}

struct Series<'a> {
    bars: Bars,
    values: &'a [(Span, f32)],
    /// The distance from one bar to the next.
    step: f32,
    /// How much further out the largest value lies than the smallest.
    spread: f32,
}

/// Takes the values and labels of charts out of `spans`.
pub(crate) fn take(scene: &Scene, spans: &mut Vec<Span>) -> Result<Vec<Table>> {
    let mut figures: Vec<(Span, f32)> =
        spans.iter().filter_map(|span| Some((*span, number(scene.sheet, span)?))).collect();
    figures.sort_unstable_by_key(|(span, _)| span.order);
    // For each chart, the labels of its rows, and its series.
    let mut charts: Vec<(Vec<Vec<Span>>, Vec<Series>)> = Vec::new();
    let mut rest = &figures[..];
    while rest.len() >= MIN_VALUES && !scene.is_over_work_limit() {
        scene.budget.spend(MAX_VALUES as u64)?;
        let found =
            [Bars::Rightwards, Bars::Upwards].into_iter().find_map(|bars| series(bars, rest));
        rest = &rest[found.as_ref().map_or(1, |it| it.values.len())..];
        let Some(series) = found else { continue };
        scene.budget.spend((spans.len() * series.values.len()) as u64)?;
        let label_ids =
            |labels: &[Vec<Span>]| Vec::from_iter(labels.iter().flatten().map(|it| it.order));
        let is_charted = |span: &Span| {
            let mut values = charts.iter().flat_map(|it| &it.1).flat_map(|it| it.values);
            values.any(|it| it.0.is(span))
        };
        let Some(labels) = series.labels(spans, is_charted) else { continue };
        match charts
            .iter_mut()
            .find(|(others, _)| label_ids(others).iter().any(|it| label_ids(&labels).contains(it)))
        {
            Some((others, all)) if label_ids(others) == label_ids(&labels) => all.push(series),
            Some(_) => {}
            None => charts.push((labels, vec![series])),
        }
    }
    let tables: Vec<Table> = charts.into_iter().map(|(labels, all)| table(labels, &all)).collect();
    for table in &tables {
        spans.retain(|span| table.spans().all(|taken| !taken.is(span)));
    }
    Ok(tables)
}

fn table(labels: Vec<Vec<Span>>, all: &[Series]) -> Table {
    let row = |(at, label): (usize, _)| {
        [label].into_iter().chain(all.iter().map(|it| vec![it.values[at].0])).collect()
    };
    let mut rows: Vec<Vec<Vec<Span>>> = labels.into_iter().enumerate().map(row).collect();
    sort_by(&mut rows, |row| all[0].bars.place(row[1][0].rect));
    Table { is_headless: true, ..Table::new(rows) }
}

/// The value of a figure such as `12%`, `$1,200` or `-3.5`.
fn number(sheet: &Sheet, span: &Span) -> Option<f32> {
    if sheet.words(span).len() > 2 || !sheet.is_figure(span) {
        return None;
    }
    let chars = sheet.chars(span).map(|c| if c == '−' { '-' } else { c });
    chars.filter(|c| c.is_ascii_digit() || ".-".contains(*c)).collect::<String>().parse().ok()
}

/// The series that these figures start with.
fn series(bars: Bars, figures: &[(Span, f32)]) -> Option<Series<'_>> {
    let em = figures[0].0.size;
    let step_of = |pair: &[(Span, f32)]| bars.place(pair[1].0.rect) - bars.place(pair[0].0.rect);
    let step = Some(step_of(figures)).filter(|step| step.abs() >= MIN_STEP * em)?;
    let is_even = |pair: &&[(Span, f32)]| (step_of(pair) / step - 1.0).abs() < UNEVENNESS;
    let values = &figures[..=figures.windows(2).take(MAX_VALUES).take_while(is_even).count()];
    let reach = |(span, _): &(Span, f32)| bars.reach(span.rect);
    let by_value = |one: &&(Span, f32), other: &&(Span, f32)| one.1.total_cmp(&other.1);
    let (least, most) = (values.iter().min_by(by_value)?, values.iter().max_by(by_value)?);
    let spread = reach(most) - reach(least);
    let distance_from_scale = |value: &(Span, f32)| {
        let share = (value.1 - least.1) / (most.1 - least.1);
        (reach(value) - reach(least) - share * spread).abs()
    };
    // The figures of a sparse table may also lie further out the larger they are. So a value
    // between the smallest and the largest must be to scale, or there must be several.
    let is_exact = |value: &&(Span, f32)| distance_from_scale(value) < EXACT * em;
    let is_inner = |value: &&(Span, f32)| {
        (em / 2.0..spread - em / 2.0).contains(&(reach(value) - reach(least)))
    };
    let has_scale = || {
        values.iter().all(|value| distance_from_scale(value) < (SLACK * em).min(spread / 3.0))
            && (values.iter().filter(is_inner).any(|value| is_exact(&value))
                || values.iter().filter(is_inner).count() >= MIN_VALUES)
    };
    (values.len() >= MIN_VALUES && spread > MIN_SPREAD * em && has_scale()).then_some(Series {
        bars,
        values,
        step: step.abs(),
        spread,
    })
}

impl Series<'_> {
    /// The label of each value, unless one has none.
    fn labels(&self, spans: &[Span], is_value: impl Fn(&Span) -> bool) -> Option<Vec<Vec<Span>>> {
        let (bars, em) = (self.bars, self.values[0].0.size);
        let foot = self.values.iter().map(|it| bars.reach(it.0.rect)).fold(f32::MAX, f32::min);
        let label = |(value, _): &(Span, f32)| {
            let is_in_line = |span: &&Span| {
                (bars.place(span.rect) - bars.place(value.rect)).abs() < self.step / 2.0
                    && (em / 2.0..self.spread + LABEL_REACH * em)
                        .contains(&(foot - bars.reach(span.rect)))
                    && !is_value(span)
            };
            let mut near: Vec<Span> = spans.iter().filter(is_in_line).copied().collect();
            let nearest = near.iter().map(|span| bars.reach(span.rect)).reduce(f32::max)?;
            // Labels beside bars are often centred, so their lines end anywhere.
            let is_own = |span: &Span| match bars {
                Bars::Rightwards => span.rect.right > nearest - LABEL_REACH * 2.0 * em,
                Bars::Upwards => nearest - bars.reach(span.rect) < LABEL_DEPTH * em,
            };
            near.retain(is_own);
            // A row of a table has further cells where the bars would be.
            let is_followed = matches!(bars, Bars::Rightwards)
                && spans.iter().any(|span| {
                    span.baseline == value.baseline
                        && !span.is(value)
                        && span.rect.right > foot
                        && span.rect.left < foot + self.spread + em
                });
            (!is_followed).then_some(near)
        };
        self.values.iter().map(label).collect()
    }
}
