use crate::convert;
use satchel_io::flag;

pub const NOTEBOOK: &str = r##"{"cells": [
 {"cell_type": "markdown", "source": ["# Title\n", "![a](attachment:a.png)"],
  "attachments": {"a.png": {"image/png": "b25l"}}},
 {"cell_type": "code", "source": "plot(x)", "execution_count": null, "outputs": [
  {"output_type": "stream", "text": ["10%\r100%\n", "\u001b[1mdone\u001b[0m\n"]},
  {"output_type": "display_data", "data": {"image/png": "dH\ndv\n", "text/plain": ["<Figure>"]}},
  {"output_type": "execute_result", "data": {"text/html": "<table><th>a<tr><td>1</table>"}},
  {"output_type": "error", "ename": "Error", "evalue": "no x", "traceback": []}]}],
 "metadata": {"language_info": {"name": "R"}}, "nbformat": 4}"##;

#[test]
fn a_notebook_reads_as_its_cells_and_outputs() {
    let converted = convert("a.ipynb", NOTEBOOK);
    let expected = "# Title\n![a](images/image-1.png)\n\n```r\nplot(x)\n```\n\n\
        ```output\n100%\ndone\n```\n\n![Output](images/image-2.png)\n\n\
        | a |\n| --- |\n| 1 |\n\n```output\nError: no x\n```\n";
    assert_eq!(converted.markdown, expected);
    assert_eq!(converted.folder.bytes("images/image-2.png").unwrap(), b"two");
}

#[test]
fn a_cut_off_notebook_keeps_its_whole_cells() {
    let converted = convert("a.ipynb", &NOTEBOOK[..200]);
    assert!(converted.outcome.has(flag::TRUNCATED) && converted.markdown.starts_with("# Title"));
}

#[test]
fn json_without_cells_is_shown_as_it_is() {
    assert_eq!(convert("a.ipynb", r#"{"a": 1}"#).markdown, "```json\n{\"a\": 1}\n```\n");
}

#[test]
fn a_guessed_encoding_is_reported() {
    let converted = convert("a.ipynb", b"{\"cells\": [{\"source\": \"caf\xe9 noir\"}]}");
    assert!(converted.markdown.contains("café noir") && converted.warns("was read as"));
}
