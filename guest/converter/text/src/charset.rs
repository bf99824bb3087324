//! Which encoding some bytes are in.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{EUC_JP, Encoding, GBK, UTF_8, WINDOWS_1250, WINDOWS_1252};
use memchr::memmem;

/// The detector is slow, and has made up its mind long before this.
const EVIDENCE_BYTES: usize = 32 << 10;
/// What is shown to the detector on each side of a byte that is not ASCII.
const CONTEXT_BYTES: usize = 64;

/// The encoding that an XML declaration or an HTML `meta` tag in `head` names.
pub fn declared(head: &[u8]) -> Option<&'static Encoding> {
    let head = head[..head.len().min(16 << 10)].to_ascii_lowercase();
    let label_in = |(opener, key): (&str, &str)| {
        memmem::find_iter(&head, opener).find_map(|start| {
            let tag = head[start..].split(|byte| *byte == b'>').next()?;
            let rest = &tag[memmem::find(tag, key.as_bytes())? + key.len()..];
            let mut words = rest.split(|byte| b"= \t\r\n\"';/?".contains(byte));
            Encoding::for_label_no_replacement(words.find(|word| !word.is_empty())?)
        })
    };
    [("<?xml", "encoding"), ("<meta", "charset")].into_iter().find_map(label_in)
}

/// Whether `sample` is UTF-8, but for a few stray bytes or a last character that was cut.
pub fn is_utf8(sample: &[u8], is_whole: bool) -> bool {
    if Encoding::utf8_valid_up_to(sample) == sample.len() {
        return true;
    }
    let (mut sound, mut broken) = (0, 0);
    let mut chunks = sample.utf8_chunks().peekable();
    while let Some(chunk) = chunks.next() {
        sound += chunk.valid().bytes().filter(|byte| *byte >= 0xc0).count();
        let is_cut = chunks.peek().is_none() && (!is_whole || sound > 0);
        broken += usize::from(!chunk.invalid().is_empty() && !is_cut);
    }
    // Chinese and Japanese in older encodings pass for UTF-8 in about one place out of three.
    sound >= broken * 3
}

/// The likeliest encoding of bytes that are not UTF-8.
pub fn guess(sample: &[u8]) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    let telling = sample.split_inclusive(|byte| b"\n\r<".contains(byte)).filter_map(|line| {
        let first = line.iter().position(|byte| !byte.is_ascii())?;
        Some(&line[first.saturating_sub(CONTEXT_BYTES)..])
    });
    let evidence: Vec<u8> = telling.flatten().copied().take(EVIDENCE_BYTES).collect();
    detector.feed(&evidence, false);
    let guessed = detector.guess(None, Utf8Detection::Deny);
    let read_as = |encoding: &'static Encoding| encoding.decode_without_bom_handling(&evidence).0;
    match guessed {
        // A few Chinese words can be read as EUC-JP too, but Japanese has kana.
        _ if guessed == EUC_JP && !read_as(EUC_JP).contains(|c| matches!(c, 'ぁ'..='ヺ')) => GBK,
        _ if !guessed.is_single_byte() => guessed,
        _ if guessed == WINDOWS_1252 && is_hungarian(&read_as(WINDOWS_1252)) => WINDOWS_1250,
        _ if is_western(&read_as(WINDOWS_1252)) => WINDOWS_1252,
        _ => guessed,
    }
}

/// Read as Western, Hungarian's `ő` is an `õ`, which in Portuguese stands before an `e`.
fn is_hungarian(text: &str) -> bool {
    text.matches('õ').count() > text.matches("õe").count() * 2
        && text.contains(['á', 'é'])
        && !text.contains(['ä', 'ã', 'ç'])
}

/// Whether every word reads as a Western European language would write it. The detector takes
/// a few names and currency signs for Baltic or Central European text.
fn is_western(text: &str) -> bool {
    let is_sign = |c: char| "€£¥°§©®™µ±×·«»‘’“”„–—…•½¼²³¿¡\u{a0}".contains(c);
    let is_common = |c: char| "äöüßéèêëàâçîïôáíóúñãõÄÖÜÉÅÇÁÓ".contains(c);
    let is_western_word = |word: &str| {
        let letters = word.chars().filter(char::is_ascii).count();
        let accents = word.chars().filter(|c| is_common(*c)).count();
        // Read as Western, a Polish or Czech letter becomes a sign inside a word, or a lone `è`.
        let core = word.trim_start_matches(|c| is_sign(c) && !"£¥³¿¼".contains(c));
        let core = core.trim_end_matches(|c| is_sign(c) && !"³¿".contains(c));
        let is_spelled = core.chars().all(|c| c.is_ascii() || is_common(c) || c == '’');
        let is_odd = core.starts_with(['è', 'ï']) || core.ends_with(['ê', 'ñ']);
        word.chars().all(is_sign) || (is_spelled && !is_odd && accents <= letters.max(1))
    };
    let mut words = text.split(|c: char| c.is_ascii() && !c.is_ascii_alphabetic());
    !is_hungarian(text) && words.all(is_western_word)
}

/// Whether a label can be believed of bytes that are not Unicode.
pub fn is_legacy(encoding: &&'static Encoding) -> bool {
    encoding.is_ascii_compatible() && *encoding != UTF_8
}

/// Text of a known encoding or, failing that, of the likeliest.
pub fn decode(bytes: &[u8], known: Option<&'static Encoding>) -> String {
    let fallback = || known.filter(is_legacy).unwrap_or_else(|| guess(bytes));
    let encoding = if is_utf8(bytes, true) { UTF_8 } else { fallback() };
    encoding.decode(bytes).0.into_owned()
}
