//! `life init`

use crate::support::Folder;

#[test]
fn a_new_project_passes_its_tests_and_is_formatted() {
    let folder = Folder::new();
    folder.life(["init", "my/project"]).succeeds();
    folder.life(["test", "my/project"]).succeeds().stdout_has("2 passed").stderr_is("");
    folder.life(["fmt", "--check", "my/project"]).succeeds();
}

#[test]
fn nothing_is_written_if_anything_would_be_overwritten() {
    let folder = Folder::new().with("glider.out", "mine");
    folder.life(["init", "."]).exits(2).stderr_has("glider.out` already exists");
    assert_eq!(folder.read("glider.out"), "mine");
    assert_eq!(folder.root().read_dir().unwrap().count(), 1);
}
