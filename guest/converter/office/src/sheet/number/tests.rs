use super::{Epoch, NumberFormat, date_serial};

fn shown(number: f64, code: &str, epoch: Epoch) -> String {
    let mut out = String::new();
    NumberFormat::parse(code).write(number, epoch, &mut out);
    out
}

fn check(cases: &[(f64, &str, &str)]) {
    for (number, code, expected) in cases {
        assert_eq!(shown(*number, code, Epoch::default()).trim(), *expected, "{number} as {code}");
    }
}

#[test]
fn general_numbers_have_no_binary_noise() {
    check(&[
        (0.1 + 0.2, "General", "0.3"),
        (-1234.5, "", "-1234.5"),
        (0.0, "General", "0"),
        (1.0 / 3.0, "General", "0.333333333333333"),
        (4_006_381_333_931.0, "General", "4006381333931"),
        (0.000_012, "General", "0.000012"),
        (6.02e23, "General", "6.02E+23"),
        (1.5e-12, "General", "1.5E-12"),
        (42.5, "@", "42.5"),
        (-2.5, "General\" kg\"", "-2.5 kg"),
    ]);
}

#[test]
fn fixed_numbers_round_group_and_scale() {
    check(&[
        (1.005, "0.00", "1.01"),
        (-1599.99, "#,##0.00", "-1,599.99"),
        (-0.001, "0.00", "0.00"),
        (0.5, "#.##", ".5"),
        (12.5, ".00", "12.50"),
        (0.025, "0.00%", "2.50%"),
        (501.0, "00000", "00501"),
        (1_234_567.0, "0.0,,\"M\"", "1.2M"),
        (123_456_789_012_345_680.0, "#,##0", "123,456,789,012,346,000"),
        (5_551_234_567.0, "[<=9999999]###-####;(###) ###-####", "(555) 123-4567"),
        (5_551_234.0, "[<=9999999]###-####;(###) ###-####", "555-1234"),
    ]);
}

#[test]
fn currencies_follow_their_sections() {
    let accounting = r#"_("$"* #,##0.00_);_("$"* \(#,##0.00\);_("$"* "-"??_);_(@_)"#;
    check(&[
        (1234.5, accounting, "$1,234.50"),
        (-1234.5, accounting, "$(1,234.50)"),
        (0.0, accounting, "$-"),
        (-5.0, "\"$\"#,##0", "-$5"),
        (-5.0, "0;[Red]-0", "-5"),
        (-5.0, "0.0;@", "-5.0"),
        (9.5, "#,##0.00\\ [$€-407]", "9.50 €"),
        (9.5, "0.00 USD", "9.50 USD"),
        (7.0, ";;;", ""),
    ]);
}

#[test]
fn exponents_and_fractions() {
    check(&[
        (12_345.0, "0.00E+00", "1.23E+04"),
        (0.000_999_9, "0.0E+00", "1.0E-03"),
        (12_345.0, "##0.0E+0", "12.3E+3"),
        (0.0, "0.00E+00", "0.00E+00"),
        (2.75, "# ?/?", "2 3/4"),
        (0.333, "# ??/??", "1/3"),
        (1.5, "?/?", "3/2"),
        (0.3, "# ?/10", "3/10"),
        (3.0, "# ?/?", "3"),
    ]);
}

#[test]
fn dates_and_times() {
    check(&[
        (45_351.0, "yyyy\\-mm\\-dd", "2024-02-29"),
        (45_351.75, "dddd, mmmm d, yyyy h:mm AM/PM", "Thursday, February 29, 2024 6:00 PM"),
        (39_219.0, "[$-409]d-mmm-yy;@", "17-May-07"),
        (45_292.0, "DD.MM.YYYY", "01.01.2024"),
        (59.0, "m/d/yyyy", "2/28/1900"),
        (61.0, "m/d/yyyy", "3/1/1900"),
        (45_291.999_999_9, "yyyy-mm-dd hh:mm:ss", "2024-01-01 00:00:00"),
        (1.5, "[h]:mm", "36:00"),
        (61.25 / 86_400.0, "mm:ss.00", "01:01.25"),
        (45_292.0, "yyyy\"年\"m\"月\"d\"日\"", "2024年1月1日"),
        (-1.0, "yyyy-mm-dd", "-1"),
    ]);
    assert_eq!(shown(0.0, "yyyy-mm-dd", Epoch::new(true)), "1904-01-01");
    assert_eq!(date_serial("2024-02-29T18:00:00Z", Epoch::default()), Some(45_351.75));
    assert_eq!(date_serial("1904-01-02", Epoch::new(true)), Some(1.0));
    assert_eq!(date_serial("12:00:00", Epoch::default()), Some(0.5));
}

#[test]
fn odd_codes_and_numbers_give_bounded_text() {
    let pieces = ["0", "#", "?", ".", ",", "%", "/", "E+", "8", "[h]", "s", "m", ";", "\"", "[<1]"];
    let numbers = [0.0, -0.7, 1e308, 5e-324, 123_456.789, f64::NAN];
    for seed in 0..pieces.len().pow(4) {
        let pick = |place| pieces[seed / pieces.len().pow(place) % pieces.len()];
        let code: String = (0..4).map(pick).collect();
        for number in numbers {
            assert!(shown(number, &code, Epoch::default()).len() < 500, "{number} as {code}");
        }
    }
}

#[test]
fn a_negative_number_never_looks_positive() {
    check(&[
        (-4200.0, "#,##0;[Red]#,##0", "-4,200"),
        (-4200.0, "$#,##0_);[Red]$#,##0_)", "-$4,200"),
        (-0.25, "[Red][<0]0%;0%", "-25%"),
        (-4200.0, "#,##0;[Red](#,##0)", "(4,200)"),
        (-5.0, "0\" Dr\";0\" Cr\"", "5 Cr"),
        (-5.0, "0;;0", ""),
    ]);
}
