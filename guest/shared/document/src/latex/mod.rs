//! The blocks of LaTeX that equations are built from.

mod mathml;

pub use mathml::{is_mathml_token, mathml};

/// Each character, followed by the name of its command.
const COMMANDS: &str = "αalpha βbeta γgamma δdelta εvarepsilon ϵepsilon ζzeta ηeta θtheta \
    ϑvartheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho σsigma ςvarsigma τtau υupsilon φvarphi \
    ϕphi χchi ψpsi ωomega ΓGamma ΔDelta ∆Delta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega \
    ±pm ∓mp ×times ÷div ⋅cdot ·cdot ∙cdot ∘circ ≤leq ≥geq ≠neq ≈approx ≡equiv ∼sim ≃simeq ≅cong \
    ∝propto ≪ll ≫gg ∞infty ∂partial ∇nabla ∀forall ∃exists ¬neg ∧wedge ∨vee ∈in ∉notin ⊂subset \
    ⊃supset ⊆subseteq ⊇supseteq ∪cup ∩cap ∅emptyset ∖setminus →rightarrow ←leftarrow \
    ↔leftrightarrow ⇒Rightarrow ⇐Leftarrow ⇔Leftrightarrow ↦mapsto …ldots ⋯cdots ⋮vdots ⋱ddots \
    ∑sum ∏prod ∐coprod ∫int ∬iint ∭iiint ∮oint ⋃bigcup ⋂bigcap ⋁bigvee ⋀bigwedge ⊕oplus ⊗otimes \
    ⊥perp ∥parallel ∠angle ℏhbar ℓell ⟨langle ⟩rangle 〈langle 〉rangle ⌊lfloor ⌋rfloor ⌈lceil \
    ⌉rceil ‖Vert ∣mid \\backslash ~sim";
const FUNCTIONS: &str = "sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth log ln \
    lg exp lim max min sup inf det gcd";

/// Characters in an equation.
pub fn symbols(text: &str) -> String {
    if is_function(text.trim()) {
        return format!("\\{}", text.trim());
    }
    let mut out = String::new();
    for character in text.chars().map(without_math_italic) {
        let command = || COMMANDS.split(' ').find_map(|entry| entry.strip_prefix(character));
        match character {
            '{' | '}' | '%' | '#' | '&' | '$' | '_' => out.extend(['\\', character]),
            '^' => out.push_str("\\hat{}"),
            '−' => out.push('-'),
            '∗' => out.push('*'),
            '′' => out.push('\''),
            '\u{200b}' | '\u{2061}'..='\u{2064}' => {}
            _ if character.is_whitespace() => out.push(' '),
            _ => match (!character.is_ascii_alphanumeric()).then(command).flatten() {
                Some(name) => out.extend(["\\", name]),
                None => append(&mut out, character.encode_utf8(&mut [0; 4])),
            },
        }
    }
    out
}

/// Ordinary words in an equation.
pub fn text(words: &str) -> String {
    let mut out = String::from("\\text{");
    for character in words.chars() {
        match character {
            '{' | '}' | '%' | '#' | '&' | '$' | '_' => out.extend(['\\', character]),
            '\\' => out.push_str("\\textbackslash "),
            _ => out.push(character),
        }
    }
    out + "}"
}

/// Adds `piece`, so that it does not run into a command's name.
pub fn append(out: &mut String, piece: &str) {
    const LONGEST_COMMAND: usize = 20;
    let mut tail = out.bytes().rev().take(LONGEST_COMMAND);
    let is_in_command = tail.find(|byte| !byte.is_ascii_alphabetic()) == Some(b'\\');
    if is_in_command && piece.starts_with(char::is_alphabetic) {
        out.push(' ');
    }
    out.push_str(piece);
}

/// `latex` as one unit, for a script to attach to.
pub fn group(latex: &str) -> String {
    let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphabetic());
    let is_unit = latex.chars().count() == 1 || latex.strip_prefix('\\').is_some_and(is_name);
    if is_unit { latex.into() } else { format!("{{{latex}}}") }
}

pub fn scripts(below: &str, above: &str) -> String {
    let given = [('_', below), ('^', above)].into_iter().filter(|(_, script)| !script.is_empty());
    given.map(|(sign, script)| format!("{sign}{{{script}}}")).collect()
}

pub fn root(base: &str, degree: &str) -> String {
    match degree {
        "" => format!("\\sqrt{{{base}}}"),
        _ => format!("\\sqrt[{degree}]{{{base}}}"),
    }
}

pub fn fenced(open: &str, inside: &str, close: &str) -> String {
    let sign = |sign: &str| if sign.is_empty() { ".".into() } else { symbols(sign) };
    let mut out = format!("\\left{}", sign(open));
    append(&mut out, inside);
    out + "\\right" + &sign(close)
}

pub fn environment(name: &str, body: &str) -> String {
    format!("\\begin{{{name}}} {body} \\end{{{name}}}")
}

/// `mark`, an accent's character or any LaTeX, above `base`.
pub fn over(base: &str, mark: &str) -> String {
    let command = match mark {
        "^" | "\u{302}" | "\\hat{}" => "hat",
        "\u{303}" | "˜" | "\\sim" => "tilde",
        "\u{304}" | "\u{305}" | "¯" | "‾" => "bar",
        "\u{307}" | "˙" => "dot",
        "\u{308}" | "¨" => "ddot",
        "\u{301}" => "acute",
        "\u{300}" => "grave",
        "\u{306}" => "breve",
        "\u{30c}" => "check",
        "\u{20d7}" | "\u{20d1}" => "vec",
        "⏞" => "overbrace",
        _ => return format!("\\overset{{{mark}}}{{{base}}}"),
    };
    format!("\\{command}{{{base}}}")
}

pub fn under(base: &str, mark: &str) -> String {
    match base.strip_prefix('\\') {
        _ if mark == "⏟" => format!("\\underbrace{{{base}}}"),
        Some(name) if is_function(name) => format!("{base}_{{{mark}}}"),
        _ => format!("\\underset{{{mark}}}{{{base}}}"),
    }
}

pub fn is_function(name: &str) -> bool {
    name.len() > 1 && FUNCTIONS.split(' ').any(|known| known == name)
}

/// PowerPoint stores variables as the italic letters of Unicode's mathematical alphabets.
fn without_math_italic(character: char) -> char {
    let (from, to) = match u32::from(character) {
        0x210e => return 'h',
        0x1d434..=0x1d44d => (0x1d434, 'A'),
        0x1d44e..=0x1d467 => (0x1d44e, 'a'),
        0x1d6fc..=0x1d714 => (0x1d6fc, 'α'),
        _ => return character,
    };
    char::from_u32(u32::from(character) - from + u32::from(to)).unwrap_or(character)
}
