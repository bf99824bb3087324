//! Tells the labels of a chart from a table, by the drawings among them.

use crate::geometry::Rect;
use crate::scene::Scene;
use satchel_io::Result;

/// In ems: a thinner drawing is a rule.
const MIN_FIGURE_BREADTH: f32 = 0.3;
/// In ems: a shorter one is an icon.
const MIN_FIGURE_LENGTH: f32 = 3.0;
/// A drawing with this share of a table's width is a frame around it.
const FULL_WIDTH: f32 = 0.97;
/// Drawings that cover this share of an area make it a chart.
const CHART_COVER: f32 = 0.08;

/// Whether curves or slopes run through an area, as they do through a chart.
pub(super) fn is_chart(scene: &Scene, area: Rect, em: f32) -> Result<bool> {
    scene.budget.spend(scene.drawings.len() as u64)?;
    let is_figure = |drawing: &&Rect| {
        area.holds_center_of(**drawing)
            && drawing.width().min(drawing.height()) > MIN_FIGURE_BREADTH * em
            && drawing.width().max(drawing.height()) > MIN_FIGURE_LENGTH * em
            // Not a box with round corners around the table or one of its rows.
            && drawing.width() < FULL_WIDTH * area.width()
    };
    let covered: f32 =
        scene.drawings.iter().filter(is_figure).map(|at| at.width() * at.height()).sum();
    Ok(covered > CHART_COVER * area.width() * area.height())
}
