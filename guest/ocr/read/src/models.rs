//! Finds the models among a host's files, and the characters that they read.

use crate::dictionary::characters;
use crate::network::{Accelerator, Network};
use satchel_io::{Budget, Error, Result, Source, read_all};

const MAX_DICTIONARY_BYTES: u64 = 1 << 20;

pub struct Models<'a> {
    files: &'a [&'a dyn Source],
    chosen: Chosen,
    accelerator: &'a dyn Accelerator,
    names: &'a [String],
}

/// Indices into the files.
struct Chosen {
    detector: usize,
    recognizer: usize,
    dictionary: Option<usize>,
}

impl<'a> Models<'a> {
    pub fn new(
        names: &'a [String],
        files: &'a [&'a dyn Source],
        accelerator: &'a dyn Accelerator,
    ) -> Result<Self> {
        let names = &names[..names.len().min(files.len())];
        Ok(Self { files, chosen: choose(names)?, accelerator, names })
    }

    pub fn check(names: &[String]) -> Result<()> {
        choose(names).map(drop)
    }

    pub(crate) fn detector(&self, budget: &Budget) -> Result<Network<'a>> {
        self.load(self.chosen.detector, false, budget)
    }

    /// With the text of each class. The first stands for no character, and the last for a space.
    pub(crate) fn recognizer(&self, budget: &Budget) -> Result<(Network<'a>, Vec<char>)> {
        let network = self.load(self.chosen.recognizer, true, budget)?;
        let listed = match self.chosen.dictionary.filter(|_| network.alphabet.is_empty()) {
            Some(index) => {
                let bytes = read_all(self.files[index], MAX_DICTIONARY_BYTES, "dictionary")?;
                characters(&String::from_utf8_lossy(&bytes))
            }
            None => characters(&network.alphabet),
        };
        let alphabet = [&['\0'], &listed[..], &[' ']].concat();
        if alphabet.len() != network.classes {
            let (own, name) = (network.classes - 2, &self.names[self.chosen.recognizer]);
            let found = listed.len();
            return Err(Error::unsupported(format!(
                "The OCR model {name} reads {own} characters, but its dictionary has {found}. Put \
                 its inference.yml or dict.txt beside it."
            )));
        }
        Ok((network, alphabet))
    }

    fn load(&self, index: usize, has_classes: bool, budget: &Budget) -> Result<Network<'a>> {
        let name = &self.names[index];
        let network = Network::load(name, index, self.files[index], self.accelerator, budget)?;
        if has_classes != (network.classes > 2) {
            let message = format!("The OCR model {name} is not of the kind that its name says.");
            return Err(Error::unsupported(message));
        }
        Ok(network)
    }
}

/// By the words in their paths, as in `PP-OCRv6_small_det_onnx/inference.onnx` or `rec.onnx`.
fn choose(names: &[String]) -> Result<Chosen> {
    let paths: Vec<_> = names.iter().map(|name| name.to_lowercase()).collect();
    let has_word = |path: &str, start: &str| {
        path.split(|it: char| !it.is_alphabetic()).any(|word| word.starts_with(start))
    };
    let model = |word: &str, task: &str| {
        let is_it =
            |index: &usize| paths[*index].ends_with(".onnx") && has_word(&paths[*index], word);
        match (0..paths.len()).filter(is_it).collect::<Vec<_>>()[..] {
            [only] => Ok(only),
            [] => Err(Error::invalid_argument(format!(
                "OCR needs a {task} model: an .onnx file with \"{word}\" in its name or its folder's."
            ))),
            [one, other, ..] => Err(Error::invalid_argument(format!(
                "OCR takes one {task} model, but there are {} and {}.",
                names[one], names[other]
            ))),
        }
    };
    let (detector, recognizer) = (model("det", "detection")?, model("rec", "recognition")?);
    let folder = |index: usize| paths[index].rsplit_once('/').map(|(folder, _)| folder);
    let is_dictionary = |index: &usize| {
        let name = paths[*index].rsplit('/').next().unwrap_or_default();
        let is_list = name.ends_with(".txt") && (has_word(name, "dict") || has_word(name, "keys"));
        folder(*index) == folder(recognizer) && (is_list || name == "inference.yml")
    };
    Ok(Chosen { detector, recognizer, dictionary: (0..paths.len()).find(is_dictionary) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(names: &[&str]) -> Result<(usize, usize, Option<usize>)> {
        let names: Vec<_> = names.iter().map(ToString::to_string).collect();
        choose(&names).map(|it| (it.detector, it.recognizer, it.dictionary))
    }

    #[test]
    fn models_are_found_as_the_hub_lays_them_out_and_as_plain_files() {
        let hub = [
            "PP-OCRv6_small_det_onnx/inference.onnx",
            "PP-OCRv6_small_det_onnx/inference.yml",
            "PP-OCRv6_small_rec_onnx/inference.onnx",
            "PP-OCRv6_small_rec_onnx/inference.yml",
        ];
        assert_eq!(chosen(&hub), Ok((0, 2, Some(3))));
        assert_eq!(chosen(&["LICENSE.txt", "Recognition.ONNX", "det.onnx"]), Ok((2, 1, None)));
        assert_eq!(chosen(&["det.onnx", "rec.onnx", "latin_dict.txt"]), Ok((0, 1, Some(2))));
    }

    #[test]
    fn a_missing_or_a_second_model_is_named() {
        let message = |names| chosen(names).unwrap_err().message;
        assert!(message(&["det.onnx", "direction.onnx"]).contains("needs a recognition model"));
        assert!(message(&["a_det.onnx", "b_det.onnx"]).contains("a_det.onnx and b_det.onnx"));
    }
}
