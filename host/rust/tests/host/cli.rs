//! `satchel convert`, as a person or a script calls it.

use crate::support::{files_below, sample, zip};
use serde_json::{Value, json};
use std::io::Write;
use std::process::{Command, Output, Stdio};

fn convert(arguments: &[&str], stdin: &[u8]) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_satchel"));
    command.arg("convert").args(arguments);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(stdin).unwrap();
    child.wait_with_output().unwrap()
}

fn convert_sample(arguments: &[&str]) -> Output {
    convert(&[&[sample().to_str().unwrap()], arguments].concat(), b"")
}

fn printed(output: &Output) -> &str {
    assert_eq!(output.status.code(), Some(0), "{}", String::from_utf8_lossy(&output.stderr));
    str::from_utf8(&output.stdout).unwrap()
}

fn report(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn prints_the_samples_markdown_and_nothing_else() {
    let output = convert_sample(&[]);
    assert_eq!(printed(&output), include_str!("../../../../samples/report.md"));
    assert!(output.stderr.is_empty());
}

#[test]
fn converts_only_the_chosen_pages() {
    let output = convert_sample(&["--pages", "2"]);
    assert!(printed(&output).starts_with("<!-- page 2 -->"));
}

#[test]
fn writes_the_content_and_reports_on_it() {
    let out = tempfile::tempdir().unwrap();
    let report = report(&convert_sample(&["--json", "--out", out.path().to_str().unwrap()]));
    let content = out.path().join("content.md");
    let size = content.metadata().unwrap().len();
    assert_eq!(files_below(out.path()), [out.path().join("content.index"), content]);
    assert_eq!((&report["status"], &report["pages"]), (&json!("ready"), &json!(2)));
    assert_eq!(report["mimeType"], "application/pdf");
    assert_eq!(
        report["artifacts"],
        json!([{ "path": "content.md", "mimeType": "text/markdown", "role": "content", "size": size }])
    );
    for figure in ["peakMemoryBytes", "bytesRead", "reads", "hostCalls"] {
        assert!(report["stats"][figure].as_u64().unwrap() > 0, "{figure}");
    }
}

#[test]
fn reads_standard_input_and_prints_an_archives_members() {
    let output = convert(&["-"], &zip(&[("docs/a.txt", "Inside the archive.")]));
    assert!(printed(&output).contains("Inside the archive."));
    let output = convert(&["-", "--type", "text/csv"], b"name\nvalue\n");
    assert!(printed(&output).contains("| value |"));
}

#[test]
fn an_unknown_type_is_no_failure() {
    let output = convert(&["-", "--json"], &[0, 1, 2, 3, 250, 0, 0, 9]);
    assert_eq!(report(&output)["capabilities"], json!({ "assetOnly": true }));
    assert_eq!(output.status.code(), Some(0));
}

#[test]
fn a_file_that_fails_exits_with_1_and_is_reported() {
    let failures = [
        (convert(&["-", "--json"], b""), "corrupt"),
        (convert(&["-", "--json"], b"%PDF-1.7\n1 0 obj"), "corrupt"),
        (convert(&["no-such-file", "--json"], b""), "not-found"),
        (convert_sample(&["--json", "--max-memory", "1"]), "limit-exceeded"),
    ];
    for (output, code) in failures {
        assert_eq!(output.status.code(), Some(1));
        assert_eq!(report(&output)["status"], "failed");
        assert_eq!(report(&output)["error"]["code"], code);
    }
}

#[test]
fn a_reader_who_has_left_does_not_change_the_exit_code() {
    for (file, code) in [(sample(), 0), ("no-such-file".into(), 1)] {
        let (_, pipe) = std::io::pipe().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_satchel"));
        command.arg("convert").arg(file).stdout(pipe.try_clone().unwrap()).stderr(pipe);
        assert_eq!(command.status().unwrap().code(), Some(code));
    }
}

#[test]
fn a_wrong_call_exits_with_2() {
    let calls =
        [["--pages", "0"], ["--timeout", "soon"], ["--set", "limits.nothing=1"], ["--x", "y"]];
    for arguments in calls {
        let output = convert_sample(&arguments);
        assert_eq!(output.status.code(), Some(2), "{arguments:?}");
        assert!(output.stdout.is_empty() && !output.stderr.is_empty());
    }
}
