//! A third party's preprocessor: SubRip and WebVTT subtitles become a transcript.

wit_bindgen::generate!({ path: "../../wit", world: "plugin" });

use exports::satchel::files::preprocessor::{Description, Guest, GuestPreprocessor, Preprocessor};
use satchel::files::types::{Artifact, Error, Outcome, Properties};
use satchel::files::{preprocessor as behind, upload_source::Source, workspace::Folder};

/// The most that one read or write may carry, and several times the subtitles of a long film.
const MIB: u32 = 1 << 20;

enum Entry {
    Subtitles,
    Behind(behind::Preprocessor),
}

export!(Entry);

impl Guest for Entry {
    type Preprocessor = Self;

    fn preprocessors() -> Vec<Preprocessor> {
        let rest = behind::preprocessors().into_iter().map(Self::Behind);
        [Self::Subtitles].into_iter().chain(rest).map(Preprocessor::new).collect()
    }
}

impl GuestPreprocessor for Entry {
    fn describe(&self) -> Description {
        let Self::Behind(other) = self else {
            let mime_types = ["text/plain", "text/vtt", "application/x-subrip"].map(String::from);
            let name = "subtitles".into();
            return Description { name, mime_types: mime_types.into(), roles: vec![] };
        };
        let behind::Description { name, mime_types, roles } = other.describe();
        Description { name, mime_types, roles }
    }

    fn process(
        &self,
        source: &Source,
        mime_type: String,
        context: Properties,
        folder: &Folder,
    ) -> Result<Outcome, Error> {
        let hand_to =
            |other: &behind::Preprocessor| other.process(source, &mime_type, &context, folder);
        match self {
            Self::Behind(other) => hand_to(other),
            Self::Subtitles => match read(source, &context)? {
                Some(transcript) => write(folder, &transcript),
                None => hand_to(behind::preprocessors().last().expect("the built-ins come last")),
            },
        }
    }
}

/// None for other text, a huge file or an old encoding, which the built-ins read better.
fn read(source: &Source, context: &Properties) -> Result<Option<String>, Error> {
    let name = context.iter().rfind(|(key, _)| key == "filename").map(|(_, name)| name);
    let is_named = name.is_some_and(|name| name.ends_with(".srt") || name.ends_with(".vtt"));
    if !is_named || source.size() > MIB.into() {
        return Ok(None);
    }
    let text = String::from_utf8(source.read(0, MIB)?).unwrap_or_default();
    Ok(Some(transcript(&text)).filter(|transcript| !transcript.is_empty()))
}

fn transcript(subtitles: &str) -> String {
    let item = |cue: &str| {
        let mut lines = cue.lines().skip_while(|line| !line.contains("-->"));
        let start = lines.next()?.split([',', '.', ' ']).next()?;
        Some(format!("- **{}** {}\n", escape(start), escape(&lines.collect::<Vec<_>>().join(" "))))
    };
    subtitles.replace("\r\n", "\n").split("\n\n").filter_map(item).collect()
}

fn escape(text: &str) -> String {
    "\\`*_[]<&~".chars().fold(text.into(), |text, mark| text.replace(mark, &format!("\\{mark}")))
}

fn write(folder: &Folder, markdown: &str) -> Result<Outcome, Error> {
    let sink = folder.create("content.md")?;
    markdown.as_bytes().chunks(MIB as usize).try_for_each(|chunk| sink.write(chunk))?;
    sink.finish()?;
    let (path, mime_type, role) = ("content.md".into(), "text/markdown".into(), "content".into());
    let (size, page, blob_ref, description) = (markdown.len() as u64, None, None, None);
    let artifacts = vec![Artifact { path, mime_type, role, size, page, blob_ref, description }];
    let (insertions, capabilities, warnings, extra) = Default::default();
    Ok(Outcome { artifacts, insertions, capabilities, warnings, pages: None, extra })
}
