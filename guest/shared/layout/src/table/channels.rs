//! The gaps between the columns of a table that has no rules.

use crate::text::{Line, Span};

/// In points: the narrowest gap between two columns.
const MIN_CHANNEL: f32 = 2.5;

/// The ranges of `x` that no text of a table's rows has crossed, from left to right.
pub(super) struct Channels(pub Vec<(f32, f32)>);

/// How a line goes with a table's channels.
pub(super) struct Fit {
    /// Channels that pass between two of its spans.
    pub kept: usize,
    /// Channels that one of its spans closes.
    pub blocked: usize,
}

impl Channels {
    pub fn new(spans: &[Span]) -> Self {
        let gaps = spans.windows(2).map(|pair| (pair[0].rect.right, pair[1].rect.left));
        Self(gaps.filter(|gap| gap.0 < gap.1).collect())
    }

    /// What is left of a channel beside the spans of a line.
    fn remains(channel: (f32, f32), spans: &[Span]) -> impl Iterator<Item = (f32, f32)> {
        let first = spans.partition_point(|span| span.rect.right < channel.0);
        let inside = spans[first..].iter().take_while(move |span| span.rect.left < channel.1);
        let starts = std::iter::once(channel.0).chain(inside.clone().map(|span| span.rect.right));
        let ends = inside.map(|span| span.rect.left).chain([channel.1]);
        starts.zip(ends).filter(|(left, right)| right - left > MIN_CHANNEL)
    }

    pub fn fit(&self, line: &Line) -> Fit {
        let mut fit = Fit { kept: 0, blocked: 0 };
        for channel in &self.0 {
            let is_inner = |(left, right)| line.rect.left < left && right < line.rect.right;
            fit.kept += usize::from(Self::remains(*channel, line.spans).any(is_inner));
            fit.blocked += usize::from(Self::remains(*channel, line.spans).next().is_none());
        }
        fit
    }

    pub fn narrow(&mut self, line: &Line) {
        let narrowed = |channel: &(f32, f32)| {
            let widest = Self::remains(*channel, line.spans)
                .max_by(|one, other| (one.1 - one.0).total_cmp(&(other.1 - other.0)));
            widest.unwrap_or(*channel)
        };
        self.0 = self.0.iter().map(narrowed).collect();
    }
}
