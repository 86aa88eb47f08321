//! The two text formats of a field model: its skeleton (.hrc) and a part of a bone (.rsd).

use crate::formats::{Cause, Error, Result, Within, fail, limits, require};

#[derive(Clone, Debug, PartialEq)]
pub struct Skeleton {
    pub name: String,
    /// There is at least one bone, and a parent comes before its children.
    pub bones: Vec<Bone>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    pub length: f32,
    /// The names of the bone's .rsd files, without their extension.
    pub parts: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// The name of the .p file, without its extension.
    pub mesh: String,
    /// The names of the .tex files, without their extension.
    pub textures: Vec<String>,
}

#[derive(Clone, Copy)]
struct Line<'a> {
    number: usize,
    text: &'a str,
}

fn decode(bytes: &[u8]) -> Result<String> {
    limits::check("bytes", bytes.len(), limits::MODEL_TEXT_BYTES)?;
    Ok(encoding_rs::WINDOWS_1252.decode(bytes).0.into_owned())
}

/// The lines that are neither blank nor comments.
fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let all = text.lines().zip(1..).map(|(text, number)| Line { number, text: text.trim() });
    all.filter(|line| !line.text.is_empty() && !line.text.starts_with('#'))
}

impl<'a> Line<'a> {
    /// The rest of the line, if it starts with `keyword` in any letter case.
    fn after(self, keyword: &str) -> Option<Self> {
        let (start, rest) = self.text.split_at_checked(keyword.len())?;
        start.eq_ignore_ascii_case(keyword).then(|| Self { text: rest.trim(), ..self })
    }

    fn refuse<T>(self, what: &'static str) -> Result<T> {
        let shown: String = self.text.chars().take(40).collect();
        Err(Error::new(Cause::unusable(what, format_args!("'{shown}'")))).within(format_args!("line {}", self.number))
    }

    fn parse<T: std::str::FromStr>(self, what: &'static str) -> Result<T> {
        self.text.parse().or_else(|_| self.refuse(what))
    }
}

/// Removes the last extension, so that `AAAC.PLY` becomes `AAAC`.
pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).trim()
}

/// A skeleton names its parts without their extension, but someone who edits it may add one.
fn part_name(word: &str) -> &str {
    if word.to_ascii_lowercase().ends_with(".rsd") { stem(word) } else { word }
}

impl Skeleton {
    /// Whether these could be the first bytes of a skeleton.
    pub fn starts(bytes: &[u8]) -> bool {
        decode(bytes).is_ok_and(|text| lines(&text).next().and_then(|line| line.after(":HEADER_BLOCK")).is_some())
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = decode(bytes)?;
        require!(Self::starts(bytes), Cause::OtherFormat { format: "a .hrc skeleton", length: bytes.len() });
        let mut lines = lines(&text).skip(1);
        let mut next = || lines.next().ok_or_else(|| Error::new(Cause::Lacks("ends before its last bone")));
        let mut heading = |keyword| {
            let line = next()?;
            line.after(keyword).map_or_else(|| line.refuse("heading"), Ok)
        };
        let name = heading(":SKELETON")?.text.to_owned();
        let count = heading(":BONES")?.parse::<usize>("number of bones")?;
        limits::check("bones", count, limits::FIELD_BONES)?;

        let mut bones: Vec<Bone> = Vec::new();
        // The skeleton of a prop gives a count of 0, and has one bone all the same.
        for _ in 0..count.max(1) {
            let name = next()?;
            let parent = next()?;
            let length = next()?;
            let parts = next()?;
            let parent = match bones.iter().rposition(|bone| bone.name.eq_ignore_ascii_case(parent.text)) {
                _ if parent.text.eq_ignore_ascii_case("root") => None,
                None => return parent.refuse("parent"),
                found => found,
            };
            let mut words = parts.text.split_whitespace();
            let count: usize = Line { text: words.next().unwrap_or_default(), ..parts }.parse("number of parts")?;
            limits::check("parts", count, limits::FIELD_PARTS)?;
            let length = limits::check_number("length", length.parse("length")?)?;
            bones.push(Bone {
                name: name.text.into(),
                parent,
                length,
                parts: words.take(count).map(|word| part_name(word).into()).collect(),
            });
        }
        Ok(Self { name, bones })
    }
}

impl Part {
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = decode(bytes)?;
        let values = |key: &'static str| {
            lines(&text).filter_map(move |line| Some(stem(line.after(key)?.text.split_once('=')?.1).to_owned()))
        };
        let Some(mesh) = values("PLY").next() else { fail!(Cause::Lacks("has no PLY line")) };
        let textures: Vec<String> = values("TEX[").collect();
        limits::check("textures", textures.len(), limits::FIELD_PARTS)?;
        Ok(Self { mesh, textures })
    }
}
