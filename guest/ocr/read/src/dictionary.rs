//! Reads the list of the characters that a recognizer tells apart.

/// One a line, or as the list `character_dict` of PaddlePaddle's `inference.yml`.
pub fn characters(dictionary: &str) -> Vec<char> {
    let first = |text: &str| text.chars().next().unwrap_or(' ');
    let Some((_, list)) = dictionary.split_once("character_dict:") else {
        return dictionary.trim_start_matches('\u{feff}').lines().map(first).collect();
    };
    let items =
        list.lines().skip(1).map_while(|line| line.trim_start_matches(' ').strip_prefix("- "));
    let unquoted = |item: &str| match item.as_bytes() {
        [b'"', b'\\', b'x' | b'u' | b'U', ..] => {
            let code = u32::from_str_radix(item[3..].trim_end_matches('"'), 16);
            code.ok().and_then(char::from_u32).unwrap_or(' ')
        }
        [b'"', b'\\', b'"' | b'\\', ..] => first(&item[2..]),
        [b'"', b'\\', ..] => ' ',
        [b'"' | b'\'', _, ..] => first(&item[1..]),
        _ => first(item),
    };
    items.map(unquoted).collect()
}

#[test]
fn a_dictionary_is_lines_or_a_list_in_yaml() {
    assert_eq!(characters("\u{feff}a\r\n\u{3000}\r\n-\r\n"), ['a', '\u{3000}', '-']);
    let yaml = "PostProcess:\n  character_dict:\n  - '!'\n  - ''''\n  - '\"'\n  - \\\n  - 中\n  \
                    - \"\\U0001F550\"\n  - \u{3000}\n  name: CTCLabelDecode\n";
    assert_eq!(characters(yaml), ['!', '\'', '"', '\\', '中', '🕐', '\u{3000}']);
}
