use crate::fixtures::{self, archive};
use satchel_io::memory::{MemoryFolder, MemorySource};
use satchel_io::{Artifact, Code, Error, Insertion, Outcome, Result, flag, role};
use satchel_uploads::testing::{MemoryHost, answer, properties};

fn try_convert(
    host: &MemoryHost,
    bytes: &[u8],
    options: &[(&str, &str)],
) -> Result<(Outcome, String)> {
    let (source, folder) = (MemorySource::new(bytes), MemoryFolder::default());
    let outcome =
        satchel_pipeline::convert(host.host(), &source, "a.txt", &properties(options), &folder)
            .outcome?;
    let mut listed: Vec<_> = outcome.artifacts.iter().map(|one| one.path.clone()).collect();
    listed.sort();
    let mut files = folder.paths();
    files.retain(|path| !path.ends_with("content.index"));
    assert_eq!(listed, files, "the artifacts are the folder's files");
    if outcome.content().is_some() {
        let indexed = satchel_pipeline::Indexed::open(&folder, "content.md")?;
        assert!(indexed.reader()?.has_index());
    }
    for artifact in &outcome.artifacts {
        assert_eq!(artifact.size, folder.bytes(&artifact.path).unwrap().len() as u64);
    }
    Ok((outcome, folder.text("content.md").unwrap_or_default()))
}

fn convert(host: &MemoryHost, bytes: &[u8], options: &[(&str, &str)]) -> (Outcome, String) {
    try_convert(host, bytes, options).unwrap()
}

#[test]
fn a_type_that_nobody_takes_is_an_asset() {
    let (outcome, content) = convert(&fixtures::host(), b"\0\x01\x02\xff", &[]);
    assert_eq!((outcome.flags, content), (vec![flag::ASSET_ONLY.into()], String::new()));
}

#[test]
fn the_first_match_by_type_and_role_wins() {
    let host = MemoryHost::default();
    host.preprocess("images", &["image/*"], &[], |_, _, _, to| answer(to, "wrong type"));
    host.preprocess("members", &["*/*"], &["member"], |_, _, _, to| answer(to, "wrong role"));
    host.preprocess("first", &["text/plain"], &[], |_, _, _, to| answer(to, "first"));
    fixtures::add_builtins(&host);
    assert_eq!(convert(&host, b"hello", &[]).1, "first");
}

#[test]
fn a_member_that_traps_fails_alone() {
    let file = archive(&[("a.txt", b"one"), ("b.txt", b"TRAP"), ("c", b"\0\x01"), ("d", b"")]);
    let (outcome, content) = convert(&fixtures::host(), &file, &[]);
    assert_eq!(
        content,
        "- a.txt (3B): [converted](converted/members/a.txt/content.md)\n\
         - b.txt (4B): not converted (crashed). It trapped.\n\
         - c (2B): no text, [kept](members/c) (application/octet-stream)\n\
         - d (empty)\n"
    );
    assert_eq!(outcome.flags, [flag::TRUNCATED]);
    assert_eq!(outcome.warnings[0].message, "b.txt: It trapped.");
}

#[test]
fn nested_members_are_inlined_under_their_paths() {
    let file = archive(&[("in.txt", &archive(&[("x.txt", b"deep")])), ("y.txt", b"flat")]);
    let (_, content) = convert(&fixtures::host(), &file, &[("inlineMembers", "true")]);
    assert_eq!(
        content,
        "- in.txt (22B): converted, see below\n- y.txt (4B): converted, see below\n\n\
         ## in.txt\n\n- x.txt (4B): converted, see below\n\n## in.txt/x.txt\n\ndeep\n\n\
         ## y.txt\n\nflat\n"
    );
}

#[test]
fn an_inlined_member_still_links_to_its_pictures() {
    let file = archive(&[("in #1.txt", &archive(&[("x.txt", b"PICTURE")])), ("y.txt", b"PICTURE")]);
    let (outcome, content) = convert(&fixtures::host(), &file, &[("inlineMembers", "true")]);
    assert_eq!(outcome.with_role(role::IMAGE).count(), 2);
    for image in outcome.with_role(role::IMAGE) {
        assert!(
            content.contains(&format!("]({})", image.path.replace(" #", "%20%23"))),
            "{content}"
        );
    }
}

#[test]
fn only_links_to_artifacts_move_wherever_a_chunk_ends() {
    const LINKS: &str = "![](a.png) [b](b.png) \\](a.png) [c](a.png)";
    for shift in 0..LINKS.len() * 2 {
        let host = MemoryHost::default();
        let padding = "x".repeat(satchel_io::TRANSFER_BYTES - shift);
        let text = format!("{padding}{LINKS}");
        host.preprocess("member", &["*/*"], &["member"], move |_, _, _, to| {
            let mut outcome = answer(to, &text)?;
            to.write_file("a.png", b"x")?;
            outcome.artifacts.push(Artifact::new("a.png", media::PNG, role::IMAGE, 1));
            Ok(outcome)
        });
        fixtures::add_builtins(&host);
        let (_, content) = convert(&host, &archive(&[("m", b"x")]), &[("inlineMembers", "true")]);
        let moved =
            "![](converted/members/m/a.png) [b](b.png) \\](a.png) [c](converted/members/m/a.png)";
        assert!(content.ends_with(&format!("\n{padding}{moved}")), "{shift}");
    }
}

#[test]
fn nesting_and_members_share_one_budget() {
    let inner = archive(&[("x.txt", b"x"), ("y.txt", b"y")]);
    let file = archive(&[("a.txt", &inner), ("b.txt", &inner)]);
    let limited = |name, value| convert(&fixtures::host(), &file, &[(name, value)]).0;
    let says = |outcome: &Outcome, word| outcome.warnings.iter().any(|w| w.message.contains(word));

    let outcome = limited("limits.maxMembers", "5");
    assert_eq!(outcome.with_role(role::MEMBER).count(), 5);
    assert!(outcome.has(flag::TRUNCATED) && says(&outcome, "maxMembers"));

    let outcome = limited("limits.maxNesting", "1");
    assert_eq!(outcome.with_role(role::MEMBER_CONTENT).count(), 2);
    assert!(outcome.has(flag::TRUNCATED) && says(&outcome, "maxNesting"));
}

#[test]
fn scans_that_nobody_reads_need_ocr() {
    let (outcome, content) = convert(&fixtures::host(), b"SCAN 2", &[]);
    assert_eq!(content.matches("*[A scan.]*").count(), 2);
    assert_eq!(outcome.flags, [flag::NEEDS_OCR]);
    assert_eq!(outcome.warnings[0].message, "Pages 1-2 are scans and hold no text.");
}

#[test]
fn ocr_text_takes_the_place_of_the_notice() {
    let host = fixtures::host();
    host.preprocess("ocr", &["image/*"], &["scan"], |_, _, context, to| match context.page {
        Some(2) => Err(Error::crashed("The model refused.")),
        page => answer(to, &format!("Text {}", page.unwrap())),
    });
    let (outcome, content) = convert(&host, b"SCAN 3", &[("images", "false")]);
    assert_eq!(
        content,
        "<!-- page 1 -->\n\nText 1\n\n<!-- page 2 -->\n\n*[A scan.]*\n\n<!-- page 3 -->\n\nText 3\n"
    );
    assert_eq!(outcome.flags, [flag::OCR, flag::NEEDS_OCR]);
}

#[test]
fn a_blank_scan_has_been_read_and_a_declined_one_has_not() {
    let host = fixtures::host();
    host.preprocess("ocr", &["image/*"], &["scan"], |_, _, context, to| match context.page {
        Some(1) => answer(to, " "),
        _ => Ok(Outcome { flags: vec![flag::ASSET_ONLY.into()], ..Outcome::default() }),
    });
    let (outcome, _) = convert(&host, b"SCAN 2", &[]);
    assert_eq!(outcome.warnings[0].message, "Page 2 is a scan and holds no text.");
}

#[test]
fn members_past_the_output_budget_are_listed_but_not_converted() {
    let long = "word ".repeat(100);
    let file = archive(&[("a.txt", long.as_bytes()), ("b.txt", b"b")]);
    let (outcome, content) = convert(&fixtures::host(), &file, &[("limits.maxOutputBytes", "300")]);
    assert!(outcome.has(flag::TRUNCATED));
    assert!(content.contains("b.txt (1B): not converted (limit-exceeded)"), "{content}");
}

#[test]
fn a_description_follows_its_picture_inside_a_member_too() {
    let host = fixtures::host();
    host.preprocess("describe", &["image/*"], &["image"], |_, _, _, to| answer(to, "A\ncat"));
    let file = archive(&[("p.txt", b"PICTURE")]);
    let (outcome, content) = convert(&host, &file, &[("inlineMembers", "true")]);
    assert!(
        content.ends_with("(converted/members/p.txt/images/image-1.png)\n\n> A\n> cat\n\nAfter\n"),
        "{content}"
    );
    let image = outcome.with_role(role::IMAGE).next().unwrap();
    assert_eq!(image.description.as_deref(), Some("A cat"));
}

#[test]
fn a_long_answer_for_a_picture_is_cut_and_says_so() {
    let host = fixtures::host();
    host.preprocess("ocr", &["image/*"], &[], |_, _, _, to| answer(to, "0123456789"));
    let (_, content) = convert(&host, b"SCAN 1", &[("limits.maxAnswerBytes", "4")]);
    assert!(content.ends_with("0123\n\n*[The rest is missing (maxAnswerBytes).]*\n"));
}

#[test]
fn a_timeout_among_the_artifacts_leaves_a_partial_result() {
    let host = fixtures::host();
    let clock = host.clock.clone();
    host.preprocess("ocr", &["image/*"], &[], move |_, _, _, to| {
        clock.set(clock.get() + 600);
        answer(to, "Read")
    });
    let (outcome, content) = convert(&host, b"SCAN 5", &[("processingTimeoutMs", "1000")]);
    assert_eq!((content.matches("Read").count(), content.matches("A scan.").count()), (2, 3));
    assert!([flag::TRUNCATED, flag::OCR, flag::NEEDS_OCR].iter().all(|name| outcome.has(name)));
    assert!(outcome.warnings.iter().any(|warning| warning.code == "timeout"));
}

#[test]
fn an_answer_that_breaks_the_contract_fails_the_file() {
    let failure = |change: Box<dyn Fn(&mut Outcome)>| {
        let host = MemoryHost::default();
        host.preprocess("odd", &["*/*"], &[], move |_, _, _, to| {
            answer(to, "text").map(|mut outcome| {
                change(&mut outcome);
                outcome
            })
        });
        try_convert(&host, b"hello", &[]).unwrap_err().code
    };
    let listing = |path: &'static str| {
        let artifact = Artifact::new(path, media::PNG, role::IMAGE, 1);
        failure(Box::new(move |outcome| outcome.artifacts.push(artifact.clone())))
    };
    for path in ["", "/etc/hosts", "../x", "a/../../x", "a\\..\\x", "a\0"] {
        assert_eq!(listing(path), Code::Forbidden, "{path:?}");
    }
    assert_eq!(listing("unwritten.png"), Code::Crashed);
    let past_the_end = Insertion { offset: 3, placeholder: 2, artifact: 0 };
    assert_eq!(failure(Box::new(move |it| it.insertions.push(past_the_end))), Code::Crashed);
}
