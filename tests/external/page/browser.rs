//! Headless Chromium, driven through the `chromedriver` on the path.

use std::thread;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::support::{Folder, Running, request};

/// The key under which WebDriver names an element.
const ELEMENT: &str = "element-6066-11e4-a52e-4f735466cecf";

pub struct Browser {
    _driver: Running,
    _profile: Folder,
    port: u16,
    session: String,
}

impl Browser {
    pub fn open(address: &str) -> Self {
        let profile = Folder::new();
        let mut driver = Running::start(profile.program("chromedriver").arg("--port=0"));
        driver.await_stdout("started successfully on port ");
        let port = driver.await_stdout(".").trim_end_matches('.').parse().unwrap();
        let data = format!("--user-data-dir={}", profile.root().display());
        let mut flags = vec![
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-sync",
            "--disable-background-networking",
            "--disable-component-update",
            "--window-size=1280,800",
            &data,
        ];
        // Chromium will not start as root otherwise.
        #[cfg(unix)]
        flags.extend(rustix::process::geteuid().is_root().then_some("--no-sandbox"));

        let options = json!({ "goog:chromeOptions": { "args": flags } });
        let mut browser =
            Self { _driver: driver, _profile: profile, port, session: "/session".into() };
        let created = browser.command("", json!({ "capabilities": { "alwaysMatch": options } }));
        browser.session = format!("/session/{}", created["sessionId"].as_str().unwrap());
        browser.command("/url", json!({ "url": address }));
        browser
    }

    pub fn reload(&self) {
        self.command("/refresh", json!({}));
    }

    pub fn click(&self, selector: &str) {
        self.command(&format!("{}/click", self.element(selector)), json!({}));
    }

    /// Replaces the text of a box.
    pub fn type_in(&self, selector: &str, keys: &str) {
        self.command(&format!("{}/clear", self.element(selector)), json!({}));
        self.command(&format!("{}/value", self.element(selector)), json!({ "text": keys }));
    }

    /// Drags from an element's middle.
    pub fn drag(&self, selector: &str, x: i32, y: i32) {
        let origin =
            self.command("/element", json!({ "using": "css selector", "value": selector }));
        let actions = json!([
            { "type": "pointerMove", "origin": origin, "x": 0, "y": 0 },
            { "type": "pointerDown", "button": 0 },
            { "type": "pointerMove", "origin": "pointer", "x": x, "y": y },
            { "type": "pointerUp", "button": 0 },
        ]);
        self.command(
            "/actions",
            json!({ "actions": [{ "type": "pointer", "id": "mouse", "actions": actions }] }),
        );
    }

    /// The value of an expression, in which `$` finds an element.
    pub fn evaluate(&self, expression: &str) -> Value {
        let script = format!("const $ = (it) => document.querySelector(it); return {expression}");
        self.command("/execute/sync", json!({ "script": script, "args": [] }))
    }

    #[track_caller]
    pub fn until(&self, condition: &str) {
        let deadline = Instant::now() + Duration::from_secs(60);
        while self.evaluate(condition) != true {
            assert!(
                Instant::now() < deadline,
                "never true: {condition}\n{}",
                self.evaluate("document.body.innerText")
            );
            thread::sleep(Duration::from_millis(25));
        }
    }

    /// Waits for an element to have this text in it.
    #[track_caller]
    pub fn shows(&self, selector: &str, text: &str) {
        self.until(&format!("$({})?.textContent.includes({})", json!(selector), json!(text)));
    }

    /// Fails if a script threw, or if anything was blocked or failed to load.
    #[track_caller]
    pub fn assert_clean_console(&self) {
        let log = self.command("/se/log", json!({ "type": "browser" }));
        assert!(log.as_array().unwrap().iter().all(|entry| entry["level"] != "SEVERE"), "{log}");
    }

    fn element(&self, selector: &str) -> String {
        let found = self.command("/element", json!({ "using": "css selector", "value": selector }));
        format!("/element/{}", found[ELEMENT].as_str().unwrap())
    }

    fn command(&self, path: &str, body: Value) -> Value {
        let reply =
            request(self.port, &format!("POST {}{path}", self.session), &[], &body.to_string());
        assert_eq!(reply.status, 200, "{path} {body}: {}", reply.body);
        serde_json::from_str::<Value>(&reply.body).unwrap()["value"].take()
    }
}

impl Drop for Browser {
    fn drop(&mut self) {
        request(self.port, &format!("DELETE {}", self.session), &[], "");
    }
}
