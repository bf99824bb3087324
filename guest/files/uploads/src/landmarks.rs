//! Finds the page markers and the headings in converted Markdown, line by line.

const FENCE_MARKS: [char; 2] = ['`', '~'];
const SHORTEST_FENCE: usize = 3;

/// `("page", 7)` out of `<!-- page 7 -->`, and the same for a slide.
pub fn marker(line: &str) -> Option<(&str, u32)> {
    let place = line.strip_prefix("<!-- ")?.trim_end().strip_suffix(" -->")?;
    let (unit, number) = place.split_once(' ')?;
    Some((unit, number.parse().ok()?)).filter(|_| matches!(unit, "page" | "slide"))
}

/// Tells headings from lines of code that start with `#`.
#[derive(Default)]
pub struct Headings {
    fence: Option<String>,
}

impl Headings {
    /// The level and the title, if the line is a heading. Must see the start of every line.
    pub fn read<'a>(&mut self, line: &'a str) -> Option<(usize, &'a str)> {
        let line = line.trim_end();
        let mark = line.chars().next()?;
        let (run, rest) = line.split_at(line.len() - line.trim_start_matches(mark).len());
        if let Some(fence) = &self.fence {
            if run.starts_with(fence) && rest.is_empty() {
                self.fence = None;
            }
            return None;
        }
        if FENCE_MARKS.contains(&mark) && run.len() >= SHORTEST_FENCE && !rest.contains('`') {
            self.fence = Some(run.into());
        }
        let title = rest.strip_prefix(' ').filter(|_| mark == '#' && run.len() <= 6)?;
        Some((run.len(), title.trim_start()))
    }

    /// The line that would close the code block that is open.
    pub fn open_fence(&self) -> Option<&str> {
        self.fence.as_deref()
    }
}

#[cfg(test)]
mod tests {
    use super::Headings;

    #[test]
    fn only_a_bare_fence_of_its_own_kind_ends_code() {
        let text =
            "```a``` b\n# One\n````\n```\n````rust\n~~~~\n# code\n````\n## Two\n~~~sh\n# code";
        let mut headings = Headings::default();
        let found: Vec<_> = text.lines().filter_map(|line| headings.read(line)).collect();
        assert_eq!((found, headings.open_fence()), (vec![(1, "One"), (2, "Two")], Some("~~~")));
    }
}
