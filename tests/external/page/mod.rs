//! The page of `life serve` and the HTML player, in a real browser.

mod browser;

use std::io::{Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

use self::browser::Browser;
use crate::support::{Folder, Server};

const CONTROL_ENTER: &str = "\u{e009}\u{e007}";

/// The index of the canvas's first green pixel.
const FIRST_LIT: &str = "$('canvas').getContext('2d')\
    .getImageData(0, 0, $('canvas').width, $('canvas').height).data\
    .findIndex((value, index) => index % 4 == 1 && value == 255) >> 2";

#[test]
fn the_page_runs_scripts_and_plays_boards() {
    let folder = Folder::new();
    let server = Server::start(&folder, &[]);
    let browser = Browser::open(&server.address);
    browser.shows("#about", "20 × 20 torus");
    browser.shows("#speed", "100 ms");
    browser.until("Number($('#generation').textContent) > 2");
    browser.click("#play");

    browser.type_in("#script", "board g add pattern glider\nboard g");
    browser.click("#execute");
    browser.shows("#output", "|.x.|\n|..x|\n|xxx|");
    browser.until("$('#board').value == 'g' && $('#generation').textContent == '0'");
    let lit = browser.evaluate(FIRST_LIT).as_i64().unwrap();
    assert!(lit > 0);
    browser.drag("canvas", 50, 0);
    browser.until(&format!("({FIRST_LIT}) == {}", lit + 50));
    browser.click("[data-action=step]");
    browser.until("$('#generation').textContent == '1'");
    browser.click("[data-action=out]");
    browser.shows("#zoom", "24:1");
    browser.click("[data-action=faster]");
    browser.shows("#speed", "50 ms");

    let markup = "<img src=x onerror=alert(1)>";
    browser
        .type_in("#script", &format!("print \"{markup} {{board g population}}\"{CONTROL_ENTER}"));
    browser.shows("#output", &format!("{markup} 5"));
    browser.type_in("#script", &format!("print 1\nbord g # {markup}{CONTROL_ENTER}"));
    browser.shows("#diagnostics", "did you mean `board`");
    browser.shows("#lines .error:nth-child(2) u", "bord");
    assert_eq!(browser.evaluate("$('main img') === null"), true);

    browser.type_in("#script", &format!("repeat 10^15 {{ }}{CONTROL_ENTER}"));
    browser.until("!$('#stop').hidden");
    browser.click("#stop");
    browser.shows("#diagnostics", "stopped");

    browser.type_in("#script", &format!("board c game chess{CONTROL_ENTER}"));
    browser.shows("#about", "white to move");
    browser.until("!$('#play').checkVisibility() && $('#position').checkVisibility()");
    browser.reload();
    browser.until("$('#script').value == 'board c game chess'");

    browser.click("#reset");
    browser.until("$('#board').value == 'soup' && $('#board').length == 1");
    browser.assert_clean_console();
}

#[test]
fn the_page_follows_its_file() {
    let folder = Folder::new().with("a.life", "board a add pattern glider\nboard a population\n");
    let server = Server::start(&folder, &["--quiet", "a.life"]);
    let browser = Browser::open(&server.address);
    browser.shows("#output", "5");
    folder.write("a.life", "board a add pattern block\nboard a population\n");
    browser.shows("#diff", "- 5\n+ 4");
    browser.shows("#population", "4");
    browser.assert_clean_console();
}

#[test]
fn the_html_player_plays_by_itself() {
    let folder = Folder::new().with("a.rle", "#N </script><b>ship\nbo$2bo$3o!");
    folder.life(["convert", "a.rle", "a.html"]).succeeds();
    let browser = Browser::open(&format!("file://{}", folder.path("a.html").display()));
    browser.shows("h1", "</script><b>ship");
    browser.until("$('#generation').textContent > 0 && $('#picture').naturalWidth > 0");
    browser.click("#step");
    let frame = browser.evaluate("$('#position').valueAsNumber").as_i64().unwrap();
    browser.click("#back");
    browser.until(&format!("$('#generation').textContent == {}", (frame + 3) % 4));
    browser.assert_clean_console();
}

/// This waits out the server's patience, which is too long for the quick tests.
#[test]
fn the_server_hangs_up_on_a_request_that_never_finishes() {
    let folder = Folder::new();
    let server = Server::start(&folder, &[]);
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, server.port)).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    stream.write_all(b"GET / HTTP/1.1\r\nHo").unwrap();
    stream.read_to_end(&mut Vec::new()).unwrap();
}
