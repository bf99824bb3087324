//! Reads the lines of a page, in slices of work between which its progress is stored.

use crate::Grey;
use crate::geometry::Point;
use crate::ink::{self, Ink};
use crate::line::{Line, STRIP_HEIGHT};
use crate::recognize::{Recognizer, WORK_PER_PIXEL};
use crate::words::{Text, UNREAD};
use satchel_io::{Budget, Code, Folder, Result, read_all};
use serde::{Deserialize, Serialize};

/// Lies in the scan's folder between slices.
const PROGRESS: &str = ".reading.json";
const MAX_PROGRESS_BYTES: u64 = 8 << 20;
/// So many lines are read in both directions, to find which way is up.
const SAMPLES: usize = 3;
/// Only the start of each is read: so many times its height.
const SAMPLE_LENGTH: f32 = 8.0;
/// The cosine of the widest angle between lines that run the same way.
const PARALLEL: f32 = 0.8;

#[derive(Serialize, Deserialize)]
pub struct Reading {
    /// The next one last.
    unread: Vec<Line>,
    read: Vec<Text>,
    /// The way in which most text runs, once that is known.
    direction: Option<Point>,
}

impl Reading {
    pub fn new(mut lines: Vec<Line>) -> Self {
        lines.sort_by(|a, b| a.length().total_cmp(&b.length()));
        Self { unread: lines, read: Vec::new(), direction: None }
    }

    /// The progress that an earlier slice has kept. If that cannot be read, the page is begun
    /// again.
    pub fn resume(folder: &dyn Folder) -> Result<Option<Self>> {
        match folder.open(PROGRESS).and_then(|it| read_all(&*it, MAX_PROGRESS_BYTES, "reading")) {
            Ok(json) => Ok(serde_json::from_slice(&json).ok()),
            Err(error) if error.code == Code::Storage => Err(error),
            Err(_) => Ok(None),
        }
    }

    pub fn keep(&self, folder: &dyn Folder) -> Result<()> {
        folder.write_file(PROGRESS, &serde_json::to_vec(self).unwrap_or_default())
    }

    pub fn forget(folder: &dyn Folder) -> Result<()> {
        folder.remove(PROGRESS)
    }

    pub fn is_done(&self) -> bool {
        self.unread.is_empty()
    }

    /// Reads lines until all are read, or until the work of a `slice` is spent. It does not stop if
    /// less than half a slice is left to do.
    pub fn read_more(
        &mut self,
        picture: &Grey,
        recognizer: &Recognizer,
        slice: Option<u64>,
        budget: &Budget,
    ) -> Result<()> {
        let read = |lines: Vec<Line>| read_lines(lines, picture, recognizer, budget);
        let direction = match self.direction {
            Some(known) => known,
            None => *self.direction.insert(self.find_direction(read)?),
        };
        while !self.is_done() {
            budget.reach(self.read.len() as u64, (self.read.len() + self.unread.len()) as u64);
            let batch = self.unread.split_off(self.unread.len().saturating_sub(recognizer.batch()));
            let (along, across): (Vec<_>, Vec<_>) =
                batch.into_iter().partition(|it| it.direction().dot(direction).abs() >= PARALLEL);
            let forwards =
                |it: Line| if it.direction().dot(direction) < 0.0 { it.reversed() } else { it };
            self.read.extend(read(along.into_iter().map(forwards).collect())?);
            for line in across {
                let both = read(vec![line.reversed(), line])?;
                self.read
                    .extend(both.into_iter().max_by(|a, b| evidence(a).total_cmp(&evidence(b))));
            }
            let should_pause =
                |slice: u64| budget.spent().work > slice && self.work_left() > slice / 2;
            if slice.is_some_and(should_pause) {
                break;
            }
        }
        Ok(())
    }

    fn work_left(&self) -> u64 {
        self.unread.iter().map(|it| (it.strip_width() * STRIP_HEIGHT) as u64 * WORK_PER_PIXEL).sum()
    }

    /// Takes the axis along which most of the lines lie, and reads a few of them both ways.
    fn find_direction(&self, read: impl Fn(Vec<Line>) -> Result<Vec<Text>>) -> Result<Point> {
        let parallel = |axis: Point| {
            self.unread.iter().rev().filter(move |it| it.direction().dot(axis).abs() >= PARALLEL)
        };
        let amount = |axis: &Point| parallel(*axis).map(Line::length).sum::<f32>();
        let axes = self.unread.iter().rev().take(4 * SAMPLES).map(Line::direction);
        let axis = axes.max_by(|a, b| amount(a).total_cmp(&amount(b))).unwrap_or(Point::RIGHT);
        // In doubt a page is upright.
        let axis = if axis.x < 0.0 { -axis } else { axis };
        let sample = |line: &Line| {
            let share = (SAMPLE_LENGTH * line.height / line.length()).min(1.0);
            let line = Line { spine: vec![line.at(0.0), line.at(share)], ..*line };
            if line.direction().dot(axis) < 0.0 { line.reversed() } else { line }
        };
        let samples: Vec<_> = parallel(axis).take(SAMPLES).map(sample).collect();
        let backwards: f32 =
            read(samples.iter().map(Line::reversed).collect())?.iter().map(evidence).sum();
        let forwards: f32 = read(samples)?.iter().map(evidence).sum();
        Ok(if backwards > forwards { -axis } else { axis })
    }

    pub fn into_lines(self) -> Vec<Text> {
        self.read
    }
}

/// Grows with the letters that are read, and far more with their confidence.
fn evidence(text: &Text) -> f32 {
    text.letters().filter(|it| *it != UNREAD).count() as f32 * text.confidence.powi(8)
}

fn read_lines(
    lines: Vec<Line>,
    picture: &Grey,
    recognizer: &Recognizer,
    budget: &Budget,
) -> Result<Vec<Text>> {
    let mut strips: Vec<_> = lines.iter().map(|line| line.strip(picture)).collect();
    let thresholds: Vec<_> = strips.iter_mut().map(ink::normalize).collect();
    let letters = recognizer.read(&strips, budget)?;
    let text = |(index, line): (usize, Line)| {
        let letters = &letters[index];
        let characters: Vec<_> = letters.iter().map(|it| it.character).collect();
        Text::new(line, letters, &Ink::measure(&strips[index], thresholds[index], &characters))
    };
    Ok(lines.into_iter().enumerate().map(text).collect())
}
