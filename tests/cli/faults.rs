//! A kill or a full disk in the middle of a write leaves the old file whole.
//!
//! `ulimit -f` stages both at an exact point: past the limit a write kills the process, or, if that
//! signal is ignored, fails as it would on a full disk.

use crate::support::Folder;

fn check(folder: &Folder, command: &str, file: &str) {
    let (old, entries) = (folder.read(file), || folder.root().read_dir().unwrap().count());
    let before = entries();
    folder
        .shell(&format!("trap '' XFSZ; ulimit -f 8; exec \"$LIFE\" {command}"))
        .exits(2)
        .stderr_has("cannot write");
    assert_eq!((folder.read(file), entries()), (old.clone(), before));

    let killed = folder.shell(&format!("ulimit -c 0; ulimit -f 8; exec \"$LIFE\" {command}"));
    assert_ne!(killed.status, Some(0), "{killed}");
    assert_eq!(folder.read(file), old);

    folder.shell(&format!("\"$LIFE\" {command}")).succeeds();
    assert_ne!(folder.read(file), old);
}

#[test]
fn during_a_save() {
    let script = "board 0 size 500 500\nboard 0 random\nboard 0 save \"soup.rle\"\n";
    let folder = Folder::new().with("a.life", script).with("soup.rle", "x = 1, y = 1\no!\n");
    check(&folder, "run a.life", "soup.rle");
}

#[test]
fn during_a_bless() {
    let folder =
        Folder::new().with("a.life", "board 0 size 500 500\nboard 0\n").with("a.out", "old\n");
    check(&folder, "test --bless", "a.out");
}

#[test]
fn during_formatting() {
    check(&Folder::new().with("a.life", "print   1\n".repeat(5000)), "fmt a.life", "a.life");
}
