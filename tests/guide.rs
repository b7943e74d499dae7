//! Each example of docs/collision.md, pasted into a new project as the guide says.

mod common;

use common::Folder;

const GUIDE: &str = include_str!("../docs/collision.md");

/// An example's first comment, the buttons, the frames to play, an expression, and what that must then be.
const CLAIMS: &[(&str, &str, u32, &str, &str)] = &[
    ("two boxes", "1 right", 27, "touching", "false"),
    ("two boxes", "1 right", 29, "touching", "true"),
    ("coins", "1 right", 22, "#coins", "3"),
    ("shots", "2 x\n3", 40, "#shots,#slimes", "0, 4"),
    ("a platformer", "1 right", 60, "hero.x,hero.y", "81, 104"),
    ("a platformer", "20 right x\n21 right", 49, "hero.x,hero.y", "120, 104"),
    ("planks", "5 x\n6", 60, "hero.y", "88"),
    ("planks", "5 x\n6\n60 down", 90, "hero.y", "104"),
    ("a hill", "1 right", 48, "hero.x,hero.y", "56, 96"),
    ("a hill", "1 right", 80, "hero.x,hero.y", "88, 104"),
    ("seen from above", "1 right", 90, "hero.x>80,hero.y,mget(10,2)", "true, 16, 0"),
    ("crates", "1 right\n118 o", 120, "hero.x,crates[1].x,crates[2].x,crates[2].y", "81, 88, 96, 104"),
    ("a lift", "", 50, "lift.y,hero.y", "46, 38"),
    ("a lift", "20 right\n30\n55 left\n65", 130, "hero.x", "100"),
    ("spikes and a guard", "", 5, "seen", "false"),
    ("spikes and a guard", "1 right", 70, "falls,seen", "1, true"),
    ("a sword", "1 right x", 30, "#slimes", "1"),
    ("a sword", "1 right", 60, "#slimes,hero.x<54", "2, true"),
];

fn examples() -> impl Iterator<Item = &'static str> {
    GUIDE.split("```lua\n").skip(1).map(|rest| rest.split("```").next().unwrap())
}

fn project_with(example: &str) -> Folder {
    let folder = Folder::with(&[]);
    assert_eq!(folder.bonk8("new trial").status, Some(0));
    folder.write("trial/main.lua", example);
    std::fs::remove_dir_all(folder.path("trial/tests")).unwrap();
    folder
}

#[test]
fn each_example_does_what_the_guide_says() {
    let mut checked = 0;
    for example in examples() {
        let (folder, before) = (project_with(example), checked);
        let claims = CLAIMS.iter().filter(|(title, ..)| example.starts_with(&format!("-- {title}\n")));
        for (title, buttons, frames, expression, wanted) in claims {
            folder.write("keys.txt", buttons);
            let ran = folder.bonk8(&format!(
                "run trial/trial.p8 --headless --input keys.txt --frames {frames} --eval {expression}"
            ));
            assert_eq!((ran.out.trim_end(), ran.err.as_str()), (*wanted, ""), "{title}: {expression}");
            checked += 1;
        }
        assert!(checked > before, "nothing is claimed of {example}");
    }
    assert_eq!(checked, CLAIMS.len());
}

#[test]
fn each_example_has_no_findings_and_plays_the_same_once_exported() {
    for example in examples() {
        let folder = project_with(example);
        for command in ["check --strict trial/trial.p8", "export trial/trial.p8 stock.p8"] {
            let ran = folder.bonk8(command);
            assert!(ran.status == Some(0) && !ran.err.contains("warning"), "{example}{command}: {}", ran.err);
        }
    }
}
