//! Estimates the tokens of a text without a vocabulary.
//!
//! A tokenizer first cuts text into words, groups of three digits, and runs of marks or spaces.
//! Each of those is a token, and a word is more the longer and the stranger it is. The weights
//! below were fitted so that prose in 25 languages, code and tables come to about 1.25 times their
//! count in o200k, since other tokenizers need more.

/// In hundredths of a token.
mod weight {
    pub const WORD: u64 = 108;
    pub const UNCOMMON_PAIR: u64 = 160;
    pub const CAPITAL_IN_WORD: u64 = 17;
    pub const LATE_LETTER: u64 = 20;
    pub const NUMBER: u64 = 128;
    pub const SPACES: u64 = 100;
    pub const FIRST_MARK: u64 = 100;
    pub const OTHER_MARK: u64 = 8;
    pub const REPEATED_MARK: u64 = 4;
}

/// The letters of a word after so many cost extra.
const SHORT_WORD: u32 = 6;
/// A token holds so many digits, or so many spaces.
const DIGITS: u32 = 3;
const SPACES: u32 = 16;

/// For each letter from a to z, those that often follow it in the languages of western Europe.
const FOLLOWERS: [&str; 26] = [
    "bcdfgiklmnpqrstuvwy",
    "aeijlorsuy",
    "acehiklortuy",
    "adeiorsu",
    "abcdefghilmnpqrstuvwxyz",
    "aefilortuy",
    "aehinorstu",
    "aeilnortu",
    "abcdefglmnopqrstvxz",
    "eou",
    "aeio",
    "adeilostuy",
    "abeilmopsu",
    "acdefghilnostuvy",
    "abcdfgiklmnoprstuvw",
    "aehiloprstu",
    "u",
    "acdefgiklmnoprstuvwy",
    "acehiklmopstuwy",
    "acehilmoprstuwy",
    "abcdefgilmnprst",
    "aeio",
    "aehinow",
    "eipt",
    "eos",
    "aeu",
];

/// The 600 most frequent Chinese characters, sorted. Two often share a token; a rare one takes two.
const FREQUENT_HAN: &str = "\
    一七万三上下不与专且世业东两严个中为主举么义之乎九也书了争事二于五亚些交产京亲人\
    什仅今仍从他代令以们件价任企众会传似但位低住体何作你使例供依便保信候值做像儿元先\
    光克党入全八公六共关兴兵其具内再写军农决况准几出击分切划列则利别到制前力办功加务\
    动势包化北区医十千半华单南即却历原去参又及友双反发取受变口古另只叫可台史号司吃各\
    合同名后向吗吧听告员呢周命和品响商器四回因团围国图土在地场型城基境增士声处备复外\
    多够大天太夫失头奇女她好如始委子字存学孩它安完官定实客害家容密察对导将小少尔就尽\
    局展山工己已巴市布师希带常干平年并广应底府度建开式引张强当形影往很律得德心必志快\
    念态怎思性总息情想意感愿成我或战房所手才打批找技把投护报拉持指按据接推提支收改攻\
    放政故效敌教数整文料断斯新方施族无日早时明易星是显更曾最月有服望朝期未本术机杀权\
    李条来极构林果某查标样根格案次止正此步武死段母每比民气水求江没河治法注活派流济海\
    消深清满火点然照爱父片物特王现理生用由电界留病白百的目直相看真眼着知石研确示社神\
    离种科称程究空突立站章笑第等答算管米类精系紧红约级纪线组细织终经结给绝统续维罗美\
    群老考者而联能自至致色节花苏英营落虽行表被装西要见观规视觉解言计认让议记讲许论设\
    证识诉话该语说请调谈象责质费资走起越足跟路身车转轻较边达过运近还这进远连选通造道\
    那部都采里重量金长门问间队防阿际陈院除随难集需青非面革音项须领题风飞首马验高黄黑";

#[derive(Clone, Copy, Default, PartialEq)]
enum Class {
    Letter,
    Digit,
    #[default]
    Space,
    Mark,
    /// All beyond ASCII.
    Other,
}

/// Takes a text in pieces.
#[derive(Default)]
pub struct TokenCounter {
    hundredths: u64,
    previous: char,
    class: Class,
    /// How many characters the present word, number or run has.
    length: u32,
}

impl TokenCounter {
    pub fn of(text: &str) -> u64 {
        let mut counter = Self::default();
        counter.feed(text);
        counter.tokens()
    }

    pub fn feed(&mut self, text: &str) {
        for character in text.chars() {
            let class = match character {
                'a'..='z' | 'A'..='Z' => Class::Letter,
                '0'..='9' => Class::Digit,
                ' ' | '\t' | '\r' | '\n' => Class::Space,
                _ if character.is_ascii() => Class::Mark,
                _ => Class::Other,
            };
            let starts_camel_hump =
                self.previous.is_ascii_lowercase() && character.is_ascii_uppercase();
            self.length = if class == self.class && !starts_camel_hump {
                self.length.wrapping_add(1)
            } else {
                1
            };
            self.hundredths += self.weigh(character, class);
            (self.previous, self.class) = (character, class);
        }
    }

    pub fn tokens(&self) -> u64 {
        self.hundredths.div_ceil(100)
    }

    /// What a character adds, in hundredths of a token. `self.class` is still that of the one
    /// before.
    fn weigh(&self, character: char, class: Class) -> u64 {
        let when = |holds: bool, weight: u64| if holds { weight } else { 0 };
        let Self { previous, length, .. } = *self;
        match class {
            // After an accented letter the word goes on.
            Class::Letter if length == 1 => {
                let is_accented =
                    ('\u{80}'..'\u{2000}').contains(&previous) && previous.is_alphabetic();
                when(!is_accented, weight::WORD)
            }
            Class::Letter => {
                let followers = FOLLOWERS[usize::from(previous.to_ascii_lowercase() as u8 - b'a')];
                when(!followers.contains(character.to_ascii_lowercase()), weight::UNCOMMON_PAIR)
                    + when(character.is_ascii_uppercase(), weight::CAPITAL_IN_WORD)
                    + when(length > SHORT_WORD, weight::LATE_LETTER)
            }
            // A space joins the word after it, but not a number.
            Class::Digit => {
                when(length % DIGITS == 1, weight::NUMBER) + when(previous == ' ', weight::NUMBER)
            }
            Class::Space => {
                // A line break joins the mark before it.
                let is_lone_break = length == 1 && character != ' ' && self.class != Class::Mark;
                when(is_lone_break || length == 2 || length % SPACES == 0, weight::SPACES)
            }
            Class::Mark if length == 1 => weight::FIRST_MARK,
            Class::Mark if character == previous => weight::REPEATED_MARK,
            Class::Mark => weight::OTHER_MARK,
            Class::Other => weigh_by_script(character),
        }
    }
}

/// In hundredths of a token, for a character beyond ASCII.
fn weigh_by_script(character: char) -> u64 {
    match character {
        // Accented Latin, Cyrillic, and the other alphabets from Greek to Georgian.
        '\u{80}'..'\u{250}' => 50,
        '\u{400}'..'\u{530}' => 37,
        '\u{250}'..'\u{1100}' => 46,
        // Vietnamese letters cost little, since each of its short words has counted as one already.
        '\u{1e00}'..'\u{1f00}' => 20,
        // Kana, Chinese characters, Hangul.
        '\u{3040}'..'\u{3100}' => 72,
        '\u{4e00}'..'\u{a000}' if is_frequent_han(character) => 52,
        '\u{4e00}'..'\u{a000}' => 215,
        '\u{ac00}'..'\u{d7b0}' => 84,
        // Punctuation and symbols; then emoji, and scripts that tokenizers hardly know.
        '\u{2000}'..'\u{3040}' | '\u{fe00}'..'\u{10000}' => 100,
        _ => 190,
    }
}

fn is_frequent_han(character: char) -> bool {
    let mut bytes = [0; 3];
    character.encode_utf8(&mut bytes);
    FREQUENT_HAN.as_bytes().as_chunks().0.binary_search(&bytes).is_ok()
}
