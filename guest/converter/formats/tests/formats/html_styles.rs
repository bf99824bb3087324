//! What CSS, forms and equations make of a page's text.

use crate::convert_with;
use crate::html::{LEFT_OUT, markdown};
use satchel_io::{HiddenText, Options};

#[test]
fn text_that_nobody_can_see_is_left_out() {
    for style in [
        "display:none",
        "visibility:hidden",
        "opacity:0",
        "font-size:0",
        "color:#FFF",
        "color:transparent",
        "background:black",
        "color:navy;background-color:rgb(0,0,128)",
        "max-height:0;overflow:hidden",
        "position:absolute;left:-9999px",
        "position:absolute;clip:rect(0,0,0,0)",
    ] {
        for page in [
            format!("<p>Seen <span style='{style}'>secret</span>"),
            format!(
                "<style>/* a */ main > p .a, #b {{{style}}}</style><main><p>Seen <span class='c a'>secret</span>"
            ),
        ] {
            assert_eq!(markdown(&page), format!("Seen\n{LEFT_OUT}"), "{page}");
            let options = Options { hidden_text: HiddenText::Keep, ..Options::default() };
            let kept = convert_with("a.html", page.as_bytes(), options).unwrap().markdown;
            assert!(kept.starts_with("Seen <hidden>secret</hidden>\n"), "{kept}");
        }
    }
    assert_eq!(
        markdown("<body bgcolor=black text=white>Seen <font color=000000>secret"),
        format!("Seen\n{LEFT_OUT}")
    );
}

#[test]
fn text_stays_that_is_seen_or_may_be() {
    for page in [
        "<div style=background:#036><p style=color:white>Seen",
        "<style>html{background:#111} p{color:#fff}</style><p>Seen",
        "<div style='background:url(a.png)'><p style=color:white>Seen",
        "<div><img style=position:absolute><p style=color:white>Seen",
        "<table><thead bgcolor=navy><tr><td style=color:white>Seen",
        "<link rel=stylesheet href=a.css><div class=hero><p style=color:white>Seen",
        "<style>p::before{background:#000}</style><p style=color:white>Seen",
        "<style>.a{display:none} @media (min-width:768px){.b{display:block}}</style><p class='a b'>Seen",
        "<style>@media print{p{display:none}} @media (max-width:600px){p{display:none}}</style><p>Seen",
        "<style>p{display:none} div:hover p{display:block}</style><div><p>Seen",
        "<style>p:not(.a){display:none} div > p{display:none}</style><div><main><p class=a>Seen",
        "<style>p{display:block!important}</style><p style=display:none>Seen",
        "<style>section{display:none}</style><section>Seen</section><SCRIPT>show()</SCRIPT>",
        "<meta name=color-scheme content=dark><p style=color:white>Seen",
        "<p style='flex:1;height:0;max-width:0;overflow:hidden'>Seen",
        "<style>body{display:none}</style><body><p>Seen",
        "<div style=font-size:0><p style=font-size:12px>Seen",
        "<div style=visibility:hidden><p style=visibility:visible>Seen",
        "<p style='opacity:0;transform:translateY(9px)'>Seen",
    ] {
        assert_eq!(markdown(page), "Seen\n", "{page}");
    }
}

#[test]
fn boxes_side_by_side_do_not_join_their_figures() {
    for page in [
        "<div style=display:flex><span>4</span><span>18.00</span></div>",
        "<style>.row{display:grid}</style><div class=row><span>4</span>18.00</div>",
        "<div class='flex gap-2'><span>4</span><span>18.00</span></div>",
        "<span style=display:inline-block>4</span><span>18.00</span>",
        "4<span style=float:right>18.00</span>",
        "<span style=margin-right:1em>4</span>18.00",
        "<link rel=stylesheet href=a.css><span class=count>4</span><span class=price>18.00</span>",
    ] {
        assert_eq!(markdown(page), "4 18.00\n", "{page}");
    }
    assert_eq!(markdown("<p><span>4</span><span>18.00</span>"), "418.00\n");
    assert_eq!(
        markdown("<p style=display:flex><span>$</span><span>12</span><span>.99</span>"),
        "$12.99\n"
    );
}

#[test]
fn strikes_raised_digits_and_symbol_fonts_come_from_css_too() {
    let sheet = "<style>.old{text-decoration:line-through} .up{vertical-align:super}</style>";
    let table = format!("{sheet}<table><tr><th>a<th>b<tr class=old><td>Hoe<td>42</table>");
    assert!(markdown(&table).ends_with("| ~~Hoe~~ | ~~42~~ |\n"));
    assert_eq!(
        markdown(&format!("{sheet}10<span class=up>5</span> <font face=Symbol>m</font>g")),
        "10<sup>5</sup> μg\n"
    );
    assert_eq!(markdown("<b>a</b><s>$9</s>5"), "**a**<del>$9</del>5\n");
}

#[test]
fn a_drop_down_gives_its_chosen_option() {
    for (select, shown) in [
        (
            "<select><option>1<optgroup><option selected>2</option></optgroup><option>3</select>",
            "2",
        ),
        ("<select><option>1<option>2</select>", "1"),
        ("<select multiple><option selected>1<option>2<option selected>3</select>", "1, 3"),
        ("<select><option>1<option selected>2</p>", "2"),
    ] {
        assert_eq!(markdown(&format!("<p>Boxes{select}")), format!("Boxes {shown}\n"));
    }
}

#[test]
fn a_list_keeps_its_letters_and_its_direction() {
    assert_eq!(markdown("<ol type=a start=2><li>x<li>y</ol>"), "- b. x\n- c. y\n");
    assert_eq!(
        markdown("<style>ol{list-style:upper-roman}</style><ol><li value=4>x</ol>"),
        "- IV. x\n"
    );
    assert_eq!(markdown("<ol reversed start=3><li>x<li>y</ol>"), "3. x\n2. y\n");
}

#[test]
fn mathml_becomes_latex() {
    let fraction = "<mfrac><mn>3</mn><msqrt><mi>x</mi></msqrt></mfrac>";
    assert_eq!(
        markdown(&format!("<p>A <math>{fraction}</math> b")),
        "A $\\frac{3}{\\sqrt{x}}$ b\n"
    );
    assert_eq!(markdown(&format!("<p><math>{fraction}<p>b")), "$\\frac{3}{\\sqrt{x}}$\n\nb\n");
    let katex = "<span class=katex-mathml style='clip:rect(1px,1px,1px,1px)'><math><semantics><mn>1</mn>\
        <annotation encoding=application/x-tex>x^2</annotation></semantics></math></span><span class=katex-html>x2</span>";
    assert_eq!(markdown(katex), "$x^2$\n");
}
