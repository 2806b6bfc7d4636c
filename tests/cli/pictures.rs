//! The picture statements, and the pictures of `life convert`.

use crate::support::{Folder, repository, run_quietly};

/// Every frame of a GIF, whole, as a shade for each pixel.
fn frames(bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut decoder = gif::Decoder::new(bytes).unwrap();
    let width = usize::from(decoder.width());
    let mut screen = vec![0; width * usize::from(decoder.height())];
    let mut frames = Vec::new();
    while let Some(patch) = decoder.read_next_frame().unwrap() {
        for (y, row) in (usize::from(patch.top)..).zip(patch.buffer.chunks(patch.width.into())) {
            screen[y * width + usize::from(patch.left)..][..row.len()].copy_from_slice(row);
        }
        frames.push(screen.clone());
    }
    frames
}

#[test]
fn the_statements_write_what_the_board_will_do_and_leave_it_alone() {
    let script = r#"
        board b add rle "3o!"
        animate board b 2 to "b.gif" rect 0 -1 3 3 scale 1 theme green
        board t add rle "4o!"
        step board t
        plot board t 2 to "t.csv"
        print "{board b generation} {board t generation}"
    "#;
    let folder = Folder::new().with("a.life", script);
    folder.life(["run", "--quiet", "a.life"]).is(0, "0 1\n", "");
    let gif = folder.read_bytes("b.gif");
    assert_eq!(frames(&gif), [[0, 0, 0, 1, 1, 1, 0, 0, 0], [0, 1, 0, 0, 1, 0, 0, 1, 0]]);
    let palette = gif::Decoder::new(&gif[..]).unwrap().global_palette().unwrap().to_vec();
    assert_eq!(palette[..6], [0, 0, 0, 0x33, 0xff, 0x66]);
    assert_eq!(folder.read("t.csv"), "generation,population\n1,6\n2,6\n3,6\n");
}

#[test]
fn a_chart_has_labelled_axes() {
    let folder = Folder::new().with(
        "a.life",
        "board r add pattern rpentomino\nplot board r 1103 to \"r.svg\" theme light\n",
    );
    folder.life(["a.life"]).succeeds();
    assert!(folder.read("r.svg").contains(r##"height="720" fill="#ffffff""##));
    for label in ["generation", "population", "1,000", "300", "peak 319, final 116"] {
        assert!(folder.read("r.svg").contains(&format!(">{label}</text>")), "{label}");
    }
}

#[test]
fn mistakes_name_the_way_forward() {
    for (statement, advice) in [
        ("board 0 save \"a.gif\"", "animate board B FRAMES"),
        ("board 0 save \"a.rle\" scale 2", "`.png` and `.svg`"),
        ("board 0 save \"a.png\" theme pink", "dark, light, green or amber"),
        ("board 0 save \"a.png\" scale 0", "from 1 to"),
        ("board 0 save \"a.png\" scale 30000", "image size limit"),
        ("animate board 0 2 to \"a.svg\"", "`.gif`, `.png` or `.html`"),
        ("animate board 0 0 to \"a.gif\"", "1 or more"),
        ("animate board 0 2 to \"a.gif\" every 0", "1 or more"),
        ("animate board 0 10^9 to \"a.gif\"", "animation length limit"),
        ("plot board 0 10^9 to \"a.csv\"", "population table limit"),
    ] {
        run_quietly(statement).exits(2).stderr_has(advice);
    }
}

#[test]
fn convert_closes_the_loop() {
    let converted = |folder: &Folder| {
        folder.life(["convert", "a.rle", "a.gif"]).is(0, "", "");
        frames(&folder.read_bytes("a.gif"))
    };
    for (name, period) in [("block", 1), ("pulsar", 3), ("copperhead", 10), ("gospergun", 30)] {
        let folder = Folder::new();
        folder
            .life(["-e", &format!("board 0 add pattern {name}\nboard 0 save \"a.rle\"")])
            .succeeds();
        assert_eq!(converted(&folder).len(), period, "{name}");
    }
    let torus = Folder::new().with("a.rle", "x = 3, y = 3, rule = B3/S23:T6,9\nbo$2bo$3o!");
    assert_eq!(converted(&torus).len(), 4 * 18);

    // Two periods drawn by a script are the converted loop twice over.
    let glider = Folder::new().with("a.rle", "bo$2bo$3o!");
    glider
        .life(["-e", "board 0 load \"a.rle\"\nanimate board 0 8 to \"b.gif\" follow grid"])
        .succeeds();
    let once = converted(&glider);
    assert!(frames(&glider.read_bytes("b.gif")) == [&once[..], &once[..]].concat());
}

#[test]
fn the_animation_in_the_readme_is_the_one_that_its_example_makes() {
    let folder =
        Folder::new().with("a.life", std::fs::read(repository("examples/animation.life")).unwrap());
    folder.life(["a.life"]).succeeds();
    let published = std::fs::read(repository("docs/gun.gif")).unwrap();
    assert!(frames(&folder.read_bytes("gun.gif")) == frames(&published));
}
