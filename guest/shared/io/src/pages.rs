//! A set of page numbers, written `1-5,9,12-`.

use crate::{Error, Result};
use std::{fmt, str::FromStr};

/// Pages counted from 1, held as sorted inclusive ranges that do not touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PageSet(Vec<(u32, u32)>);

impl PageSet {
    pub fn range(first: u32, last: u32) -> Self {
        Self::of_ranges(vec![(first, last)])
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether any of these pages is in the set.
    pub fn meets(&self, pages: &std::ops::RangeInclusive<u32>) -> bool {
        !self.intersection(&Self::of_ranges(vec![(*pages.start(), *pages.end())])).is_empty()
    }

    pub fn contains(&self, page: u32) -> bool {
        self.0.iter().any(|&(first, last)| (first..=last).contains(&page))
    }

    /// The pages that a document of `count` pages has, in order.
    pub fn within(&self, count: u32) -> impl Iterator<Item = u32> + '_ {
        self.0.iter().flat_map(move |&(first, last)| first..=last.min(count))
    }

    /// Fails unless a document of `count` pages has one of these.
    pub fn require_any_of(&self, count: u32) -> Result<()> {
        let message = || format!("None of the chosen pages exists: the last is {count}.");
        self.within(count).next().map(drop).ok_or_else(|| Error::invalid_argument(message()))
    }

    /// Fails unless it has each that is named. A range such as `5-` names only its first.
    pub fn require_all_of(&self, count: u32) -> Result<()> {
        let named = |&(first, last): &(u32, u32)| if last == u32::MAX { first } else { last };
        match self.0.last().map(named).filter(|page| *page > count) {
            Some(page) => {
                Err(Error::not_found(format!("There is no page {page}: the last is {count}.")))
            }
            None => Ok(()),
        }
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let overlaps = |&(first, last): &(u32, u32)| {
            other.0.iter().map(move |&(start, end)| (first.max(start), last.min(end)))
        };
        Self::of_ranges(
            self.0.iter().flat_map(overlaps).filter(|(first, last)| first <= last).collect(),
        )
    }

    /// For a sentence: `Page 4` or `Pages 4-5,9`.
    pub fn label(&self) -> String {
        format!("{} {self}", if self.is_single() { "Page" } else { "Pages" })
    }

    pub fn is_single(&self) -> bool {
        matches!(self.0[..], [(first, last)] if first == last)
    }

    /// Each is inclusive. They may overlap, and one that ends before it starts is empty.
    pub fn of_ranges(mut ranges: Vec<(u32, u32)>) -> Self {
        ranges.retain(|(first, last)| first <= last);
        ranges.sort_unstable();
        ranges.dedup_by(|next, kept| {
            let touches = next.0 <= kept.1.saturating_add(1);
            if touches {
                kept.1 = kept.1.max(next.1);
            }
            touches
        });
        Self(ranges)
    }
}

impl FromIterator<u32> for PageSet {
    fn from_iter<I: IntoIterator<Item = u32>>(pages: I) -> Self {
        Self::of_ranges(pages.into_iter().map(|page| (page, page)).collect())
    }
}

impl FromStr for PageSet {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let number = |text: &str| text.trim().parse::<u32>().ok().filter(|&page| page > 0);
        let range = |part: &str| match part.split_once('-') {
            None => number(part).map(|page| (page, page)),
            Some((first, last)) if last.trim().is_empty() => Some((number(first)?, u32::MAX)),
            Some((first, last)) => number(first).zip(number(last)).filter(|(a, b)| a <= b),
        };
        let ranges = text.split(',').map(range).collect::<Option<_>>();
        ranges.map(Self::of_ranges).ok_or_else(|| {
            Error::invalid_argument(format!("{text:?} is not a list of pages such as 1-5,9."))
        })
    }
}

impl fmt::Display for PageSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, &(first, last)) in self.0.iter().enumerate() {
            write!(f, "{}{first}", if index == 0 { "" } else { "," })?;
            match last {
                _ if last == first => {}
                u32::MAX => f.write_str("-")?,
                _ => write!(f, "-{last}")?,
            }
        }
        Ok(())
    }
}
