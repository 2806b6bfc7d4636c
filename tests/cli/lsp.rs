//! `life lsp`, over its stdin and stdout.

use serde_json::{Value, json};

use crate::support::{Folder, Running};

struct Editor {
    server: Running,
    folder: Folder,
}

impl Editor {
    fn start(folder: Folder) -> Self {
        let mut editor = Self { server: folder.spawn(["lsp"]), folder };
        let greeting = editor.request("initialize", json!({ "capabilities": {} }));
        assert_eq!(greeting["result"]["serverInfo"]["name"], "life");
        editor.notify("initialized", json!({}));
        editor
    }

    fn with(text: &str) -> Self {
        let mut editor = Self::start(Folder::new());
        editor.open("a.life", text);
        editor
    }

    fn uri(&self, name: &str) -> String {
        let path = self.folder.path(name).to_string_lossy().replace('\\', "/");
        format!("file:///{}", path.trim_start_matches('/').replace(' ', "%20"))
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        self.server.send(format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    }

    /// The next message that `wanted` accepts.
    fn receive(&mut self, wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let header = self.server.await_stdout("\r\n\r\n");
            let length = header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
            let mut body = String::new();
            while body.len() < length {
                body += &self.server.await_stdout("}");
            }
            let message = serde_json::from_str(&body).unwrap();
            if wanted(&message) {
                return message;
            }
        }
    }

    fn notify(&mut self, method: &str, params: Value) {
        self.send(json!({ "method": method, "params": params }));
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "id": 1, "method": method, "params": params }));
        self.receive(|message| message["id"] == 1)
    }

    /// Asks about `a.life`.
    fn ask(&mut self, feature: &str, mut params: Value) -> Value {
        params["textDocument"] = json!({ "uri": self.uri("a.life") });
        self.request(&format!("textDocument/{feature}"), params)["result"].take()
    }

    fn ask_at(&mut self, feature: &str, line: u32, character: u32) -> Value {
        self.ask(feature, json!({ "position": { "line": line, "character": character } }))
    }

    fn open(&mut self, name: &str, text: &str) {
        let document =
            json!({ "uri": self.uri(name), "languageId": "life", "version": 1, "text": text });
        self.notify("textDocument/didOpen", json!({ "textDocument": document }));
    }

    fn change(&mut self, text: &str) {
        let document = json!({ "uri": self.uri("a.life"), "version": 2 });
        let change = json!({ "textDocument": document, "contentChanges": [{ "text": text }] });
        self.notify("textDocument/didChange", change);
    }

    /// The next diagnostics of `a.life`.
    fn diagnostics(&mut self) -> Value {
        let uri = self.uri("a.life");
        self.receive(|message| message["params"]["uri"] == uri)["params"]["diagnostics"].take()
    }
}

fn range(line: u32, start: u32, end: u32) -> Value {
    json!({ "start": { "line": line, "character": start }, "end": { "line": line, "character": end } })
}

#[test]
fn diagnostics_follow_the_typing_and_offer_their_fix() {
    let mut editor = Editor::with("let lane = 1\r\nprint \"横🙂 {lame}\"\r\n");
    let diagnostics = editor.diagnostics();
    assert_eq!(
        diagnostics[0]["message"],
        "there is no variable `lame`\nhint: did you mean `lane`?"
    );
    assert_eq!(diagnostics[0]["range"], range(1, 12, 16));

    let here = json!({ "range": range(1, 0, 0), "context": { "diagnostics": [] } });
    let edits = &editor.ask("codeAction", here)[0]["edit"]["changes"][editor.uri("a.life")];
    assert_eq!(*edits, json!([{ "range": range(1, 12, 16), "newText": "lane" }]));

    editor.change("board 0 save \"never.rle\"");
    assert_eq!(editor.diagnostics(), json!([]));
    assert!(!editor.folder.has("never.rle"));
}

#[test]
fn includes_are_followed_into_unsaved_buffers() {
    let mut editor = Editor::start(Folder::new().with("my lib/_b.life", "define f() { stpe }"));
    let library = editor.uri("my lib/_b.life");
    editor.open("a.life", "\ninclude \"my lib/_b.life\"\nf()");
    let mistake = &editor.diagnostics()[0];
    assert_eq!(mistake["range"], range(1, 8, 24));
    assert_eq!(mistake["relatedInformation"][0]["location"]["uri"], library);

    editor.open("my lib/_b.life", "# Does nothing.\ndefine f() {}");
    assert_eq!(editor.diagnostics(), json!([]));
    assert_eq!(
        editor.ask_at("definition", 2, 0),
        json!({ "uri": library, "range": range(1, 7, 8) })
    );
    assert_eq!(editor.ask_at("definition", 1, 12)["uri"], library);
    let hover = editor.ask_at("hover", 2, 0);
    assert_eq!(hover["contents"]["value"], "```life\n# Does nothing.\ndefine f() {}\n```");
}

#[test]
fn completion_offers_what_fits_at_the_cursor() {
    let mut editor = Editor::start(Folder::new().with("sub/gun.rle", "").with("_b.life", ""));
    editor.open("a.life", "");
    let mut offers = |line: &str| {
        let earlier = "let top_n = 1\nboard main clear\ndefine g(hidden) {}\ndefine f(p) {";
        editor.change(&format!("{earlier}\n{line}\n}}"));
        let items = editor.ask_at("completion", 4, line.len() as u32);
        let labels = items.as_array().unwrap().iter().map(|item| item["label"].as_str().unwrap());
        labels.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(offers("board main edges "), "dead wrap");
    assert_eq!(offers("step board ma"), "main p");
    assert_eq!(offers("step board main "), "p top_n until");
    assert_eq!(offers("board main load \"sub/g"), "gun.rle");
    assert_eq!(offers("include \""), "_b.life sub/");
    assert_eq!(offers("print 1 # st"), "");
    assert!(offers("board main add pattern ").contains("glider"));
    assert!(offers("").contains("expect f for g identify"));
}

#[test]
fn hover_explains_a_keyword_and_draws_a_pattern() {
    let mut editor = Editor::with("board 横 erase pattern glider");
    let mut hover = |at| editor.ask_at("hover", 0, at)["contents"]["value"].to_string();
    assert!(hover(9).contains("Kills the cells"));
    assert!(hover(23).contains(r"|.x.|\n|..x|\n|xxx|"));
}

#[test]
fn highlighting_splits_a_literal_into_lines() {
    let mut editor = Editor::with("f(\"🙂\", 12) # c\nboard a \"\"\"\n.x\n\"\"\"");
    let [keyword, comment, number, string, function, board] = [0, 1, 2, 3, 6, 7];
    let tokens = [
        (0, 0, 1, function),
        (0, 2, 1, string),
        (0, 1, 2, string),
        (0, 2, 1, string),
        (0, 3, 2, number),
        (0, 4, 3, comment),
        (1, 0, 5, keyword),
        (0, 6, 1, board),
        (0, 2, 3, string),
        (1, 0, 2, string),
        (1, 0, 3, string),
    ];
    let data = tokens.map(|(line, start, length, kind)| [line, start, length, kind, 0]).concat();
    assert_eq!(editor.ask("semanticTokens/full", json!({}))["data"], json!(data));
}

#[test]
fn only_a_well_formed_script_is_formatted() {
    let options = json!({ "options": { "tabSize": 8, "insertSpaces": false } });
    let mut editor = Editor::with("PRINT  1");
    let edits = json!([{ "range": range(0, 0, 8), "newText": "print 1\n" }]);
    assert_eq!(editor.ask("formatting", options.clone()), edits);
    for text in ["PRINT  (", "#Life 1.06\n0  0"] {
        editor.change(text);
        assert_eq!(editor.ask("formatting", options.clone()), Value::Null);
    }
}

#[test]
fn bad_requests_are_refused_and_the_end_is_orderly() {
    let mut editor = Editor::with("print 1");
    assert_eq!(editor.request("life/run", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!({}))["error"]["code"], -32602);
    assert_eq!(editor.ask_at("hover", 99, 99), Value::Null);
    editor.request("shutdown", Value::Null);
    editor.notify("exit", Value::Null);
    editor.server.finish().exits(0).stderr_is("");
}
