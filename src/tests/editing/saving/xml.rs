//! The XML has the forms that OniSplit reads back to the same records.

use super::*;
use crate::formats::oni::instance_file::Tag;
use crate::formats::oni::placed::{Collection, Record, xml};
use crate::formats::reader::Append;
use crate::tests::editing::records::stored;

/// The document without its indentation.
fn document(collection: &Collection) -> Result<String, String> {
    let bytes = xml::document(collection).map_err(|why| why.0)?;
    Ok(String::from_utf8(bytes).unwrap().lines().map(str::trim).collect())
}

fn of_record(record: Record) -> Result<String, String> {
    let mut collection = Collection::empty("Any");
    collection.records.push(record);
    document(&collection)
}

/// The XML of a thing that is added with these fields.
fn of_new(kind: &str, set: &str) -> Result<String, String> {
    let entries = with_edits(&format!("[[edit]]\nadd = '{kind}'\nset = {{ {set} }}")).edits.entries;
    let records = crate::edit::replay(&stored(), &entries).records;
    of_record(records.oni().unwrap().records().max_by_key(|record| record.id() & 0xff_ffff).unwrap().clone())
}

#[test]
fn a_flag_is_written_whole_with_its_text_escaped() {
    let set = "Position = [0.1, -2, 3e-7], Color = [1, 2, 3, 4], FlagId = 65535, Notes = '<a & b>', Flags = 0x11";
    let expected = "<?xml version=\"1.0\" encoding=\"utf-8\"?><Oni><Objects><FLAG Id=\"75\"><Header><Flags>17</Flags>\
        <Position>0.1 -2 0.0000003</Position><Rotation>0 0 0</Rotation></Header><OSD><Color>1 2 3 4</Color>\
        <Prefix>0</Prefix><FlagId>-1</FlagId><Notes>&lt;a &amp; b&gt;</Notes></OSD></FLAG></Objects></Oni>";
    assert_eq!(of_new("flag", set).unwrap(), expected);
}

#[test]
fn groups_nest_and_a_sound_has_the_element_of_its_shape() {
    let character = of_new("character", "Inventory.Ammo.Drop = 2, Flags = 'Boss Unkillable'").unwrap();
    let inventory = "<Inventory><Ammo><Use>0</Use><Drop>2</Drop></Ammo><EnergyCell>";
    assert_mentions(&character, &[inventory, "<OSD><Flags>Unkillable Boss</Flags><Class/>"]);
    let sound = of_new("sound", "Box.Min = [1, 2, 3], Box.Max = [4, 5, 6]").unwrap();
    assert_mentions(&sound, &["<Class/><Box><Min>1 2 3</Min><Max>4 5 6</Max></Box><Volume>"]);
    assert_mentions(&of_new("volume", "Teams = 'TCTF Konoko'").unwrap(), &["<Teams>3</Teams>"]);
}

#[test]
fn a_loop_holds_the_steps_that_repeat_and_a_facing_is_a_number() {
    let path = |last: &str| {
        of_new("path", &format!("Points = [{{ step = 'LockFacing', Facing = 'Left' }}, {{ step = 'Stop' }}, {last}]"))
    };
    let facing = "<LockFacing Facing=\"2\"/>";
    let whole = format!("<Points><Loop>{facing}<Stop/></Loop></Points>");
    assert_mentions(&path("{ step = 'Loop' }").unwrap(), &[&whole]);
    let part = format!("<Points>{facing}<Loop><Stop/></Loop></Points>");
    assert_mentions(&path("{ step = 'LoopFrom', Index = 1 }").unwrap(), &[&part]);
    assert_mentions(&path("{ step = 'Loop' }, { step = 'Stop' }").unwrap_err(), &["PATR 75", "step 3 is a loop"]);
}

#[test]
fn a_melee_profile_keeps_its_techniques() {
    let mut bytes = Record::blank(Tag::new(b"MELE"), 1).bytes().to_vec();
    bytes.put([0u32, 0, 1, 1]);
    bytes.put_text("Taunt", 64);
    bytes.put([4u32, 10, 20, 30, 1, 0, 0x2000_0007]);
    bytes.put([1.5f32, 0.0, 0.0]);
    let techniques = "<Attacks></Attacks><Evades></Evades><Maneuvers><Technique><Name>Taunt</Name><Flags>Fearless</Flags>\
        <Weight>10</Weight><Importance>20</Importance><RepeatDelay>30</RepeatDelay>\
        <Moves><Maneuver Type=\"7\" Duration=\"1.5\"/></Moves></Technique></Maneuvers></OSD>";
    assert_mentions(&of_record(Record::from_bytes(&bytes)).unwrap(), &[techniques]);
    assert!(of_record(Record::from_bytes(&bytes[..bytes.len() - 4])).is_err());
}

#[test]
fn what_would_be_built_differently_is_refused() {
    assert_mentions(&of_new("flag", "Notes = 'café'").unwrap_err(), &["FLAG 75", "Notes", "café"]);
    assert_mentions(&of_record(Record::blank(Tag::new(b"ODDS"), 1)).unwrap_err(), &["no such kind"]);
    let bytes = stored().oni().unwrap().collections[0].to_bytes();
    let cut = Collection::parse("CJBOCharacter".into(), &bytes[..bytes.len() - 100]).unwrap();
    assert_mentions(&document(&cut).unwrap_err(), &["ends within a record"]);
}
