//! Reading and decoding sounds, in each form of the files.

use proptest::prelude::*;

use super::kit::*;
use super::sound_kit::*;
use crate::formats::oni::waveform::{Encoding, Waveform};
use crate::formats::oni::write::DatForm;
use crate::scene::World;
use crate::scene::sound::SoundBank;

const SAYS_HELLO: &str = "func scene { sound_dialog_play Hello }";

fn bank(world: &World) -> &SoundBank {
    &world.oni().unwrap().sounds
}

fn waveform(encoding: Encoding, channels: u16, bytes: &[u8]) -> Waveform {
    Waveform { encoding, channels, rate: 22_050, ticks: 0, bytes: bytes.into() }
}

#[test]
fn a_group_of_each_version_is_read_in_each_form_and_in_any_case() {
    for form in [DatForm::Pc, DatForm::Mac] {
        for version in 1..=6 {
            let mut file = SoundFile::new(form);
            file.ambient("hELLO", 2, ["VOICE", "", "", ""]).ambient("unused", 2, ["other", "", "", ""]);
            file.group("voice", version, [0.5, 2.0], &["lost", "Take"]).waveform("tAKE", [1, 2, 4, 16], 77, &[0; 68]);
            file.flat("other", 1, 1);
            let world = file.load(SAYS_HELLO, &[]);
            let bank = bank(&world);
            let base = bank.ambient("hello").unwrap().bases[0].unwrap();
            let expected = [if version >= 2 { 0.5 } else { 1.0 }, if version >= 3 { 2.0 } else { 1.0 }];
            assert_eq!([base.volume, base.pitch], expected, "version {version}");
            assert_eq!((bank.line_ticks("HELLO"), bank[base.waveform].channels), (Ok(77), 2));
            assert_eq!(bank.waveforms.len(), 1, "only what can be played is read");
            assert!(world.load.warnings.is_empty() && world.load.unresolved.is_empty(), "{:?}", world.load.warnings);
        }
    }
}

#[test]
fn a_loose_waveform_has_the_form_of_its_checksum() {
    for (form, encoding) in [(DatForm::Pc, Encoding::Pcm), (DatForm::Mac, Encoding::Ima4)] {
        let mut loose = SoundFile::new(form);
        loose.waveform("take", [1, 1, 2, 16], 9, &[0x40; 34 * 52]);
        let mut file = SoundFile::new(DatForm::Pc);
        file.ambient("hello", 2, ["voice", "", "", ""]).group("voice", 6, [1.0; 2], &["take"]);
        let folder = tempfile::tempdir().unwrap();
        let package = ("10000Voice/oni/common/level0_Final/SNDDtake.oni".into(), loose.writer.finish_single().into());
        write_game(folder.path(), [file.game(SAYS_HELLO, &[]), vec![package]].concat());
        let world = open(folder.path(), None, &[]).unwrap();
        assert_eq!((bank(&world).line_ticks("hello"), bank(&world).waveforms[0].waveform.encoding), (Ok(9), encoding));
    }
}

#[test]
fn the_demos_sounds_are_told_from_the_macs() {
    let is_ima4 = |channels, ticks, bytes| Waveform::of_short_form(channels, ticks, bytes).encoding == Encoding::Ima4;
    // Silence can be read either way, and these bytes are 32,768 frames of IMA4 or 34,408 of the other.
    assert!(is_ima4(1, 89, vec![0; 34 * 512]) && !is_ima4(1, 93, vec![0; 34 * 512]));
    assert!(!is_ima4(2, 0, vec![0; 102]), "that is no whole number of packets");
    assert!(is_ima4(1, 93, [0x40, 0].repeat(17 * 512)), "0x40 is no predictor");
    assert!(!is_ima4(1, 89, [0, 0x7f].repeat(17 * 512)), "0x7f is no step");
}

#[test]
fn a_damaged_sound_costs_itself_and_a_warning() {
    type Damage = fn(&mut SoundFile) -> &mut SoundFile;
    let cases: [(Damage, &str); 6] = [
        (|file| file.record("bad.grp", b"rGSO", 6, &[0; 7]), "needs 4 bytes"),
        (|file| file.record("bad.grp", b"mISO", 6, &[0; 99]), "not a group of sounds"),
        (|file| file.group("bad", 6, [1.0, f32::NAN], &["good"]), "pitch NaN"),
        (|file| file.group("bad", 6, [1.0; 2], &["good"; 257]), "limit of 256"),
        (|file| file.group("bad", 6, [1.0; 2], &["x"]).waveform("x", [1, 9, 2, 16], 5, &[0; 8]), "channels 9"),
        (|file| file.group("bad", 6, [1.0; 2], &["x"]).waveform("x", [2, 2, 13, 4], 5, &[0; 8]), "block size 13"),
    ];
    for (damage, cause) in cases {
        let mut file = SoundFile::new(DatForm::Pc);
        damage(&mut file).flat("good", 500, 4).ambient("song", 0, ["good", "bad", "", ""]).impulse("thud", "bad");
        let world = file.load("func scene { sound_music_start song\n sound_impulse_play thud }", &[]);
        assert_mentions(&world.load.warnings.join("\n"), &["level0_Final.dat", cause]);
        assert!(world.load.unresolved.is_empty());
        let warnings = scene_at(&world, 1).play_warnings(&world);
        assert!(warnings.len() == 2 && warnings.iter().all(|warning| warning.message.contains(cause)), "{warnings:?}");
        assert_eq!(listen(&world, &Default::default(), 1)[50], [500; 2]);
    }
}

#[test]
fn a_missing_sound_is_warned_of_only_when_it_is_played() {
    let mut file = SoundFile::new(DatForm::Pc);
    // These are the fields as OniSplit misplaces them, with nothing where the format's tag belongs.
    file.waveform("late", [0, 0, 0, 0], 30, &[1; 64]).group("late", 6, [1.0; 2], &["late"]).flat("empty", 0, 0);
    file.ambient("a", 2, ["late", "", "", ""]).ambient("b", 2, ["empty", "", "", ""]).ambient(
        "c",
        2,
        ["no", "", "", ""],
    );
    let lines = ["a", "b", "c", "d"].map(|name| format!("sound_dialog_play_block {name}\n")).concat();
    let world = file.load(&format!("func scene {{ {lines} sound_impulse_play a\n sound_music_stop e }}"), &[]);
    assert_eq!(world.load.warnings, [""; 0]);
    let warnings = Vec::from_iter(scene_at(&world, 360).play_warnings(&world).into_iter().map(|own| own.message));
    assert_eq!(warnings.len(), 5);
    let causes = ["no usable SNDD", "length of 0", "no sound group no", "no sound d", "no impulse sound a"];
    for (warning, cause) in warnings.iter().zip(causes) {
        assert_mentions(warning, &[cause]);
    }
}

#[test]
fn microsoft_adpcm_is_decoded_through_a_short_last_block() {
    // The first block guesses the last sample again, with a step of 100. The second continues a straight line.
    let bytes = [0, 100, 0, 10, 0, 5, 0, 0x1f, 0x70, 1, 16, 0, 30, 0, 20, 0, 0x00];
    let mono = waveform(Encoding::MsAdpcm { block_bytes: 9 }, 1, &bytes);
    assert_eq!(mono.decode().unwrap(), [5, 10, 110, 21, 574, 574, 20, 30, 40, 50]);

    let bytes = [0, 2, 20, 0, 50, 0, 1, 0, 2, 0, 3, 0, 4, 0, 0x2e];
    let stereo = waveform(Encoding::MsAdpcm { block_bytes: 1024 }, 2, &bytes);
    assert_eq!(stereo.decode().unwrap(), [3, 4, 1, 2, 41, -100]);
}

#[test]
fn ima4_has_a_packet_for_each_channel() {
    let mut bytes = [0; 68];
    bytes[..3].copy_from_slice(&[0x01, 0x08, 0xc7]);
    bytes[34] = 0xff;
    let samples = waveform(Encoding::Ima4, 2, &bytes).decode().unwrap();
    // The left starts from 256 with a step of 16, which the first code takes to 34.
    assert_eq!((samples.len(), &samples[..4]), (128, &[286, -256, 248, -256][..]));
    bytes[35] = 89;
    assert_mentions(&waveform(Encoding::Ima4, 2, &bytes).decode().unwrap_err().to_string(), &["block 0", "step 89"]);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn any_codes_decode_to_the_stated_length_and_a_cut_only_shortens(
        mut bytes in prop::collection::vec(prop_oneof![any::<u8>(), Just(0x88)], 0..600),
        channels in 1..=2u16,
        block_bytes in 14..300u16,
        kept in 0..600usize,
    ) {
        for encoding in [Encoding::Pcm, Encoding::Ima4, Encoding::MsAdpcm { block_bytes }] {
            let (stride, modulus) = if encoding == Encoding::Ima4 { (34, 89) } else { (block_bytes.into(), 7) };
            for head in bytes.chunks_mut(stride).flat_map(|block| block.iter_mut().take(2)) {
                *head %= modulus;
            }
            let whole = waveform(encoding, channels, &bytes);
            let samples = whole.decode().unwrap();
            prop_assert_eq!(samples.len(), whole.frames() * usize::from(channels));
            let cut = waveform(encoding, channels, &bytes[..kept.min(bytes.len())]);
            prop_assert!(samples.starts_with(&cut.decode().unwrap()));
        }
    }
}

#[test]
fn mutated_sounds_load_and_mix_without_a_panic() {
    let mut file = SoundFile::new(DatForm::Pc);
    file.flat("pcm", 99, 1).ambient("hum", 0, ["pcm", "adpcm", "pcm", "adpcm"]).impulse("hum", "adpcm");
    file.waveform("adpcm", [2, 2, 32, 4], 1, &[3; 80]).group("adpcm", 3, [0.5, 1.5], &["lost", "adpcm"]);
    let files = file.game("", &[(glam::Vec3::ZERO, placed_sphere("hum", 10.0, 900.0))]);
    let [dat, raw, level_dat, level_raw] = [0, 1, 2, 3].map(|index| &files[index].1[..]);
    let packed = packed_for_fuzzing([dat, raw, level_dat, level_raw]);
    assert!(mutate("oni", &packed, 400, crate::fuzzing::oni) > 100);
}
