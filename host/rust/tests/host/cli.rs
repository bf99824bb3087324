//! `satchel convert`, as a person or a script calls it.

use crate::support::{files_below, sample, zip};
use serde_json::{Value, json};
use std::process::{Command, Output, Stdio};
use std::{fs, io::Write, path::Path};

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

/// Runs in `folder`.
fn convert_in(folder: &Path, arguments: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_satchel"));
    command.arg("convert").args(arguments.split(' ')).current_dir(folder).output().unwrap()
}

fn folder_of(files: &[(&str, &str)]) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = folder.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    folder
}

/// One field of each line of JSON.
fn column(output: &Output, field: &str) -> Vec<String> {
    let lines = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<Value>();
    lines.map(|line| line.unwrap()[field].as_str().unwrap().replace('\\', "/")).collect()
}

#[test]
fn several_files_come_in_their_order_and_a_bad_one_fails_alone() {
    let long = "A long file.\n".repeat(100_000);
    let folder = folder_of(&[("z.txt", &long), ("bad.txt", ""), ("`a`.txt", "Short.")]);
    let output = convert_in(folder.path(), "z.txt bad.txt none `a`.txt --threads 4");
    let expected = format!("# `z.txt`\n\n{long}\n# `` `a`.txt ``\n\nShort.\n\n");
    assert!(output.stdout == expected.as_bytes());
    let told = String::from_utf8(output.stderr).unwrap();
    assert!(
        told.starts_with("satchel: corrupt: bad.txt: The file is empty.\nsatchel: not-found: none")
    );
    assert!(told.ends_with("2 of 4 files were not converted.\n"), "{told}");
    assert_eq!(output.status.code(), Some(1));

    let reports = convert_in(folder.path(), "z.txt bad.txt `a`.txt --json");
    assert_eq!(column(&reports, "source"), ["z.txt", "bad.txt", "`a`.txt"]);
    assert_eq!(column(&reports, "status"), ["ready", "failed", "ready"]);
    assert_eq!(convert_in(folder.path(), "z.txt bad.txt --pages 0").status.code(), Some(2));
}

#[test]
fn blocks_chunks_and_locations_name_their_file() {
    let folder = folder_of(&[("a.txt", "One word."), ("b.txt", "Another word.")]);
    for flag in ["--blocks", "--chunks", "--locate word"] {
        let output = convert_in(folder.path(), &format!("b.txt a.txt {flag}"));
        assert_eq!(column(&output, "source"), ["b.txt", "a.txt"]);
        assert!(!printed(&convert_in(folder.path(), &format!("a.txt {flag}"))).contains("source"));
    }
}

#[test]
fn each_file_has_a_folder_of_its_own() {
    let folder = folder_of(&[("x/a.txt", "X"), ("y/A.txt", "Y"), ("b.txt", "B")]);
    let output = convert_in(folder.path(), "x/a.txt y/A.txt b.txt x --out . --json");
    let outs = column(&output, "out");
    assert_eq!(outs, ["./a.txt", "./A.txt-2", "./b.txt-2", "./x-2/a.txt"]);
    let text = |out: &String| fs::read_to_string(folder.path().join(out).join("content.md"));
    assert_eq!(outs.iter().flat_map(text).collect::<String>(), "X\nY\nB\nX\n");
}

#[cfg(unix)]
#[test]
fn a_folder_is_walked_without_its_loops_its_hidden_files_and_its_output() {
    let folder = folder_of(&[("b.txt", "B"), ("a/deep/c.txt", "C"), (".git/config", "Hidden")]);
    std::os::unix::fs::symlink("..", folder.path().join("a/loop")).unwrap();
    std::os::unix::fs::symlink("b.txt", folder.path().join("link.txt")).unwrap();
    for _ in 0..2 {
        let output = convert_in(folder.path(), ". --out a/out --json");
        assert_eq!(column(&output, "source"), ["./a/deep/c.txt", "./b.txt", "./link.txt"]);
        assert_eq!(column(&output, "out"), ["a/out/a/deep/c.txt", "a/out/b.txt", "a/out/link.txt"]);
        assert_eq!(output.status.code(), Some(0));
    }
    assert_eq!(convert_in(folder.path(), "a --out a").status.code(), Some(2));
}

#[test]
fn a_deadline_ends_a_file_and_the_members_of_an_archive() {
    let rows = "a,b,c,d,e,f,g,h\n".repeat(1 << 20);
    let members = ["1.csv", "2.csv", "3.csv", "4.csv"].map(|name| (name, &*rows));
    for bytes in [rows.repeat(4).into_bytes(), zip(&members)] {
        for flags in [&[][..], &["--interruptible"]] {
            let output = convert(&[&["-", "--json", "--timeout", "0.05"], flags].concat(), &bytes);
            let report: Value = serde_json::from_slice(&output.stdout).unwrap();
            let warnings = report["warnings"].as_array().into_iter().flatten();
            assert!(
                warnings.chain([&report["error"]]).any(|it| it["code"] == "timeout"),
                "{report}"
            );
        }
    }
}
