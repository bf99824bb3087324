//! Cuts a text into words, in a form that ignores case, accents and the grouping of digits.

use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

/// Scripts that put no spaces between words. Each two of their characters count as one.
fn is_unspaced(c: char) -> bool {
    matches!(c, '\u{e00}'..='\u{eff}' | '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}')
        || matches!(c, '\u{ac00}'..='\u{d7af}' | '\u{f900}'..='\u{faff}' | '\u{20000}'..='\u{3134f}')
}

/// `FY2021` is two words, and `1,577.50` is one.
pub fn each_word(text: &str, mut visit: impl FnMut(&str)) {
    let (mut word, mut rest) = (String::new(), text);
    while let Some(start) = rest.find(char::is_alphanumeric) {
        rest = &rest[start..];
        word.clear();
        let length = match rest.chars().next().unwrap_or_default() {
            '0'..='9' => take_number(rest, &mut word),
            first if is_unspaced(first) => {
                let run = &rest[..rest.find(|c| !is_unspaced(c)).unwrap_or(rest.len())];
                each_pair(run, &mut visit);
                run.len()
            }
            _ => take_letters(rest, &mut word),
        };
        if !word.is_empty() {
            visit(&word);
        }
        rest = &rest[length..];
    }
}

fn each_pair(run: &str, visit: &mut impl FnMut(&str)) {
    let starts = || run.char_indices().map(|(at, _)| at);
    starts()
        .zip(starts().skip(2).chain([run.len()]))
        .for_each(|(start, end)| visit(&run[start..end]));
}

fn take_letters(text: &str, word: &mut String) -> usize {
    let is_letter = |c: char| match c.is_ascii() {
        true => c.is_ascii_alphabetic(),
        false => (c.is_alphanumeric() || is_combining_mark(c)) && !is_unspaced(c),
    };
    let letters = &text[..text.find(|c| !is_letter(c)).unwrap_or(text.len())];
    if letters.is_ascii() {
        word.push_str(letters);
        word.make_ascii_lowercase();
    } else {
        let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
        word.extend(letters.nfkd().filter(|c| !is_accent(c)).flat_map(char::to_lowercase));
    }
    letters.len()
}

/// A mark before just three digits groups them, and any other before a digit is a decimal point.
fn take_number(text: &str, word: &mut String) -> usize {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    let mut end = digits(text);
    let can_group = end <= 3 && !text.starts_with('0');
    word.push_str(&text[..end]);
    while let Some(mark) = text[end..].chars().next() {
        let start = end + mark.len_utf8();
        match (mark, digits(&text[start..])) {
            (',' | '.' | '\'' | '’' | '\u{a0}' | '\u{202f}', 3) if can_group => {}
            (',' | '.', 1..) => word.push('.'),
            _ => break,
        }
        end = start + digits(&text[start..]);
        word.push_str(&text[start..end]);
    }
    end
}

#[cfg(test)]
mod tests {
    #[test]
    fn words_lose_what_a_searcher_would_not_type() {
        let mut words = Vec::new();
        super::each_word("Café's FY2021: $1,577, 1.234,50 or 0.125 ﬁne 東京都 円", |it| {
            words.push(it.to_owned())
        });
        assert_eq!(words.join(" "), "cafe s fy 2021 1577 1234.50 or 0.125 fine 東京 京都 円");
    }
}
