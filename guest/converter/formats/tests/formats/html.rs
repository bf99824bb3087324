use crate::{convert, utf16};
use satchel_io::{flag, role};

pub const PAGE: &str = r##"<!doctype html><title>Report</title><style>p{color:red}</style>
<script>document.write("<p>script</p>")</script><h1>Report</h1>
<p>One <b>bold</b> <a href="https://example.com">link</a>,
   <a href="#top">here</a> &amp; H<sub>2</sub>O<br>&lt;b&gt;<p hidden>hidden<div style="display: none">none</div>
<ol start=3><li>three<ul><li><input type=checkbox checked>done</ul><li>four</ol>
<blockquote>quoted</blockquote><pre><code class="language-rs">fn a() {
    <b>b</b>();
}</code></pre><img alt=dot src="data:image/png;base64,cG5n">
<table><caption>Sums</caption><tr><th>a<th><th colspan=2>b
<tr><td rowspan=2>1<td><td>2<td>3<tr><td><td><p>4<p>5<td>6|7</table>"##;

pub const LEFT_OUT: &str = "\n*[Text that nobody can see is left out.]*\n";

pub fn markdown(html: &str) -> String {
    convert("a.html", html).markdown
}

#[test]
fn a_page_keeps_its_structure_and_loses_what_is_not_shown() {
    let converted = convert("a.html", PAGE);
    let expected = "# Report\n\n\
        One **bold** [link](https://example.com), here & H<sub>2</sub>O  \n\\<b>\n\n\
        3. three\n   - [x] done\n4. four\n\n> quoted\n\n```rs\nfn a() {\n    b();\n}\n```\n\n\
        ![dot](images/image-1.png)\n\nSums\n\n\
        | a | b | |\n| --- | --- | --- |\n| 1 | 2 | 3 |\n| | 4<br>5 | 6\\|7 |\n\n*[Text that nobody can see is left out.]*\n";
    assert_eq!(converted.markdown, expected);
    assert_eq!(converted.paths(role::IMAGE), ["images/image-1.png"]);
    assert_eq!(converted.folder.bytes("images/image-1.png").unwrap(), b"png");
}

#[test]
fn the_bytes_overrule_a_stale_charset() {
    assert_eq!(convert("a.html", b"<meta charset=koi8-r><p>\xc4\xc1").markdown, "да\n");
    assert_eq!(markdown("<meta charset=iso-8859-1><p>café"), "café\n");
    assert_eq!(convert("a.html", b"<meta charset=utf-8><p>caf\xe9 noir").markdown, "café noir\n");
    assert_eq!(convert("a.html", utf16("\u{feff}<meta charset=utf-8><p>café")).markdown, "café\n");
}

#[test]
fn tables_that_lay_out_a_page_give_way_to_the_data_inside() {
    let data = "<table><tr><td>a<td>b<tr><td>1<td>2</table>";
    assert_eq!(markdown(&format!("<table><th>{data}<th><tr><td></table>")), markdown(data));
    let page = format!("<table><tr><td>Menu<td><h2>News</h2>{data}</table>");
    assert_eq!(markdown(&page), "Menu\n\n## News\n\n| a | b |\n| --- | --- |\n| 1 | 2 |\n");
}

#[test]
fn a_table_too_long_to_hold_is_still_one_table() {
    let rows = "<tr><td>1<td>2".repeat(20_000);
    let markdown =
        markdown(&format!("<table><td>Top<table><tr><td>a<td>b{rows}</table>End</table>"));
    let expected =
        format!("Top\n\n| a | b |\n| --- | --- |\n{}\nEnd\n", "| 1 | 2 |\n".repeat(20_000));
    assert!(markdown == expected);
}

#[test]
fn careless_markup_loses_no_text() {
    assert_eq!(
        markdown("<b><p>one</b> two</p></div>three<td>four"),
        "**one** two\n\nthree\n\nfour\n"
    );
    assert_eq!(markdown("<title/><script src='a'/><p>xhtml</p>"), "xhtml\n");
    assert_eq!(markdown(&format!("{}deep", "<div><font>".repeat(3000))), "deep\n");
    assert_eq!(
        markdown("<ul><li hidden>a<li>b</ul><svg><title>icon</title></svg>"),
        format!("- b\n{LEFT_OUT}")
    );
}

#[test]
fn a_page_that_is_cut_off_or_all_script_says_so() {
    assert!(convert("a.html", "<p>text</p><a hre").outcome.has(flag::TRUNCATED));
    assert!(convert("a.html", "<div id=app></div><script>run()</script>").warns("no text"));
}

#[test]
fn an_unseen_element_without_its_end_tag_hides_no_sibling() {
    assert_eq!(markdown("<dl><dt hidden>a<dd>b</dl>"), format!("b\n{LEFT_OUT}"));
    assert_eq!(markdown("<ruby>漢<rt>kan<rb>字<rt>ji</ruby>"), "漢字\n");
}

#[test]
fn a_row_span_ends_with_its_group_of_rows() {
    for between in ["<tbody>", "</thead>"] {
        let table =
            format!("<table><thead><tr><th rowspan=2>a<th>b{between}<tr><td>1<td>2</table>");
        assert_eq!(markdown(&table), "| a | b |\n| --- | --- |\n| 1 | 2 |\n");
    }
}

#[test]
fn a_lazy_picture_has_whichever_address_is_filled_in() {
    for sources in ["data-src=//a/b src=blank.gif", "data-src='' src=//a/b"] {
        assert_eq!(markdown(&format!("<img alt=c {sources}>")), "![c](//a/b)\n");
    }
}
