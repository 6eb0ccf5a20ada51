//! Reading and checking scene files.

use emberpond::{
    scene::{self, Scene},
    sim::{bodies::Ball, cells::Cell},
};

use crate::support::*;

#[test]
fn a_bad_scene_gets_its_file_its_line_and_the_cause() {
    let ball = "[[ball]]\nposition = [0, 0]\n";
    for (text, line, cause) in [
        ("[world]\ngravty = [0, -1]".into(), 2, "did you mean `gravity`?"),
        ("[world]\n\nimpacts = 'averge'".into(), 3, "did you mean `average`?"),
        ("[world]\nrestitution = 0,5".into(), 2, "decimals take a point"),
        ("[world]\nrestitution = 1.5".into(), 2, "from 0 to 1, not 1.5"),
        ("[world]\nsize = [1,5, 2]".into(), 2, "expected two numbers"),
        ("seed = 1\nversion = 2\nnew = 1".into(), 2, "not version 2"),
        ("[[ball]]\nradius = 1".into(), 1, "missing key `position`"),
        (format!("{ball}radius = 0"), 3, "a length must be from 0.001"),
        (format!("{ball}mass = nan"), 3, "not NaN"),
        (format!("{ball}radius = 'big'"), 3, "expected a number"),
        (format!("{ball}radius = 10"), 1, "outside the 32 by 18 arena"),
        (
            format!("{ball}name = 'a'\n[[cell]]\nname = 'b'\nposition = [1.9, 0]"),
            4,
            r#"cell "b" on line 4 overlaps the ball "a" on line 1"#,
        ),
        (format!("{ball}name = 'a'\n[[ball]]\nname = 'a'\nposition = [5, 0]"), 4, "same name"),
        (format!("{ball}{}", wall([0.5, -1.0], [0.5, 1.0])), 1, "overlaps the wall on line 3"),
        (wall([1.0, 1.0], [1.0, 1.0]), 1, "the same point"),
        ("\n[[crowd]]\ncount = 200\nradius = 1".into(), 2, "does not fit"),
        ("[[crowd]]\ncount = 170\nradius = 1".into(), 1, "does not fit"),
        ("[[crowd]]\ncount = 9999999999".into(), 1, "at most 500000 bodies"),
        ("[look]\nkernel = 'star'\n[[crowd]]\ncount = 300".into(), 3, "star kernel"),
        ("[[firework]]\nshell = 'dud'".into(), 2, "the shells are chrysanthemum, classic"),
        ("[[firework]]\nshell = 'wilow'".into(), 2, "did you mean `willow`?"),
        ("[[firework]]\n\ntext = ' '".into(), 3, "nothing to see"),
        ("\n[shell.a]\ninner = 'a'\n[[shell.a.stars]]".into(), 2, "without end"),
        ("[[shell.a.stars]]\n[[shell.a.stars.split]]".into(), 1, "more than 20000 sparks"),
        ("[[shell.a.stars]]\ncolours = [['red']]".into(), 2, "expected a colour"),
        ("[shell.a]\nflash = 1".into(), 1, "has no stars"),
        ("[[firework]]\nposition = [0, 99]".into(), 1, "outside the arena"),
        ("[world\n".into(), 1, "expected `]`"),
        ("[ball]\nposition = [0, 0]".into(), 1, "write its header in [[ ]]"),
        ("[[world]]\nsize = [9, 9]".into(), 1, "write its header in [ ]"),
        ("[[fireworks]]\ntime = 1".into(), 1, "[[firework]] for a launch"),
        ("[firework]\nshow = 'gentle'".into(), 1, "[fireworks] for the settings"),
        ("[[shell.a.stars.split]]".into(), 1, "a layer of stars before it"),
        ("[[shell.a.stars]]\ncolours = ['#fff']".into(), 2, "a list of schemes"),
        ("[[shell.a.stars]]\ncolours = [[#fff]]".into(), 2, "needs quotes"),
        ("caption = “hi”".into(), 1, "quotes must be straight"),
        ("[[firework]]\npicture = \"C:\\Users\"".into(), 2, "single quotes"),
        ("[[firework]]\ntime = 1.5s".into(), 2, "no unit"),
        ("[[ball]]\nposition = (0,0)".into(), 2, "square brackets"),
        ("[[ball]]\nposition = [−1,0]".into(), 2, "a plain -"),
        ("[[ball]]\nposition = [1 0]".into(), 2, "need commas"),
        ("[[ball]]\nposition = [1, 0\nradius = 1".into(), 2, "no closing ]"),
        (format!("{ball}radius = .5"), 3, "as in 0.5"),
        (format!("{ball}seed = 1"), 3, "belongs at the top"),
        ("restitution = 1".into(), 1, "belongs under [world]"),
        ("[world]\ngravity = -9.8".into(), 2, "two numbers, as in"),
        ("[[crowd]]\ncount = 2.5".into(), 2, "expected a whole number"),
    ] {
        let message = Scene::parse("my.toml", &text, None).unwrap_err().to_string();
        assert!(
            message.starts_with(&format!("my.toml:{line}: ")) && message.contains(cause),
            "{text}\ngave {message}"
        );
    }
}

#[test]
fn a_long_file_reads_as_a_short_one_does_wherever_its_tables_stand() {
    let place = |number: u32| format!("position = [{}, {}]", number % 100 * 3, number / 100 * 3);
    let world = "[world]\nsize = [999, 999]\n";
    let caption = "caption = '''\n[[ball]]\n'''\n";
    let inline = (0..5000).map(|number| format!("{{ {} }},\n", place(number)));
    let inline = format!("{caption}ball = [\n{}]\n{world}", String::from_iter(inline));
    let mut tables = Vec::from_iter((0..5000).map(|n| format!(" [[ ball ]]\n{}\n", place(n))));
    tables.insert(3000, world.into());
    let tables = caption.to_owned() + &tables.concat();
    assert_eq!(Pond::new(&tables).digest(), Pond::new(&inline).digest());

    for slip in ["radius = 0", "radis = 1", "[world]", "="] {
        let message = Scene::parse("a", &(tables.clone() + slip), None).unwrap_err().to_string();
        assert!(message.starts_with("a:10006: "), "{message}");
    }
}

#[test]
fn an_empty_file_is_an_empty_pond() {
    assert_eq!(Pond::new("").run(1.0).count::<emberpond::sim::ids::Id>(), 0);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let clean =
        "[world]\nimpacts = \"shift-time\"\n[[ball]]\nname = \"Zoë\"\nposition = [1.0, 2.0]\n";
    let expected = Folder::with_scene(clean).succeeds("sim scene.toml --seconds 1");
    assert!(expected.contains("Zoë"));
    let marked = format!("\u{feff}{clean}");
    for bytes in [
        marked.clone().into_bytes(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace(".0", "").replace("shift-time", "Shift-Time").into_bytes(),
    ] {
        let (folder, name) = (Folder::new(), "Zoë's first pond.toml");
        std::fs::write(folder.path(name), bytes).unwrap();
        let output = folder.command("sim --seconds 1").arg(name).output().unwrap();
        assert_eq!(String::from_utf8(output.stdout).unwrap(), expected);
    }
}

#[test]
fn a_crowd_is_placed_without_overlaps_up_to_dense_cover() {
    for count in [1, 300, 800, 1500] {
        let mut pond = Pond::new(&format!(
            "[[crowd]]\nkind = 'ball'\ncount = {count}\nradius = 0.3\nspeed = 2"
        ));
        assert_eq!((pond.count::<Ball>(), pond.count::<Cell>()), (count, 0));
        assert!(pond.worst_overlap() <= 0.0);
        assert_close(pond.energy(), 2.0 * count as f64, 1e-9);
    }
}

#[test]
fn every_built_in_scene_has_a_caption_and_runs() {
    for (name, caption) in scene::built_in() {
        assert!(!caption.is_empty(), "{name}");
        let mut pond = Pond::built_in(name);
        assert!(pond.run(1.5).top_speed() > 0.0, "{name}");
    }
    assert_eq!(Pond::built_in("pi").run(20.0).impacts(), 314);
}

#[test]
fn the_scenes_in_the_docs_load() {
    let page = std::fs::read_to_string(repository("docs/scenes.md")).unwrap();
    let examples: Vec<_> =
        page.split("```toml").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert!(!examples.is_empty());
    examples.into_iter().for_each(|example| _ = Pond::new(example).run(2.0));
}
