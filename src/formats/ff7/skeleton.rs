//! The two text formats of a field model: its skeleton (.hrc) and a part of a bone (.rsd).

use crate::formats::{Cause, Error, Result, Within, fail, limits, require};

#[derive(Clone, Debug, PartialEq)]
pub struct Skeleton {
    pub name: String,
    /// At least one, and parents come first.
    pub bones: Vec<Bone>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Bone {
    pub name: String,
    pub parent: Option<usize>,
    pub length: f32,
    /// The stems of .rsd files.
    pub parts: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    /// The stems of a .p file and of .tex files.
    pub mesh: String,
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

/// Those that are neither blank nor comments.
fn lines(text: &str) -> impl Iterator<Item = Line<'_>> {
    let all = text.lines().zip(1..).map(|(text, number)| Line { number, text: text.trim() });
    all.filter(|line| !line.text.is_empty() && !line.text.starts_with('#'))
}

impl<'a> Line<'a> {
    fn after(self, keyword: &str) -> Option<Self> {
        let (start, rest) = self.text.split_at_checked(keyword.len())?;
        start.eq_ignore_ascii_case(keyword).then(|| Self { text: rest.trim(), ..self })
    }

    fn fault<T>(self, what: &'static str) -> Result<T> {
        let shown: String = self.text.chars().take(40).collect();
        Err(Error::new(Cause::unusable(what, format_args!("'{shown}'")))).within(format_args!("line {}", self.number))
    }

    fn parse<T: std::str::FromStr>(self, what: &'static str) -> Result<T> {
        self.text.parse().or_else(|_| self.fault(what))
    }
}

/// `AAAC.PLY` as `AAAC`. Only the last extension goes.
pub fn stem(name: &str) -> &str {
    name.rsplit_once('.').map_or(name, |(stem, _)| stem).trim()
}

/// A skeleton names its parts without their extension, but a hand may have added it.
fn part_name(word: &str) -> &str {
    if word.to_ascii_lowercase().ends_with(".rsd") { stem(word) } else { word }
}

impl Skeleton {
    pub fn starts(bytes: &[u8]) -> bool {
        decode(bytes).is_ok_and(|text| lines(&text).next().and_then(|line| line.after(":HEADER_BLOCK")).is_some())
    }

    pub fn parse(bytes: &[u8]) -> Result<Self> {
        let text = decode(bytes)?;
        require!(Self::starts(bytes), Cause::OtherFormat { format: "a .hrc skeleton", length: bytes.len() });
        let mut lines = lines(&text).skip(1);
        let mut next = || lines.next().ok_or_else(|| Error::new(Cause::Lacks("ends before its last bone")));
        let [name, count] = [":SKELETON", ":BONES"]
            .map(|keyword| next().and_then(|line| line.after(keyword).map_or_else(|| line.fault("heading"), Ok)));
        let name = name?.text.to_owned();
        let count = count?.parse::<usize>("number of bones")?;
        limits::check("bones", count, limits::FIELD_BONES)?;

        let mut bones: Vec<Bone> = Vec::new();
        // A prop says 0, and has one.
        for _ in 0..count.max(1) {
            let [name, parent, length, parts] = [next()?, next()?, next()?, next()?];
            let parent = match bones.iter().rposition(|bone| bone.name.eq_ignore_ascii_case(parent.text)) {
                _ if parent.text.eq_ignore_ascii_case("root") => None,
                None => return parent.fault("parent"),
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
