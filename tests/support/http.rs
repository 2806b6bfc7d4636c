use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpStream};
use std::time::Duration;

use serde_json::Value;

use super::{Folder, Running};

/// A `life serve` that is listening.
pub struct Server {
    _process: Running,
    pub address: String,
    pub port: u16,
    /// The path of the page, token included.
    pub page: String,
}

pub struct Reply {
    pub status: u16,
    /// The header lines, in lower case.
    pub head: String,
    pub body: String,
}

impl Server {
    pub fn start(folder: &Folder, arguments: &[&str]) -> Self {
        let mut process = folder.spawn(["serve"].iter().chain(arguments));
        let address = process.await_stdout("\n").trim().to_owned();
        let (port, token) =
            address.strip_prefix("http://127.0.0.1:").unwrap().split_once('/').unwrap();
        Self { _process: process, port: port.parse().unwrap(), page: format!("/{token}"), address }
    }

    /// Asks as the page does.
    #[track_caller]
    pub fn ask(&self, route: &str, body: Value) -> Value {
        let reply =
            request(self.port, &format!("POST {}{route}", self.page), &[], &body.to_string());
        assert_eq!(reply.status, 200, "{}", reply.body);
        serde_json::from_str(&reply.body).unwrap()
    }
}

/// One exchange with a server that the test has started. `Host` is added unless it is given.
pub fn request(port: u16, method_and_path: &str, headers: &[&str], body: &str) -> Reply {
    let mut text = format!("{method_and_path} HTTP/1.1\r\nContent-Length: {}\r\n", body.len());
    if !headers.iter().any(|header| header.starts_with("Host:")) {
        text += &format!("Host: 127.0.0.1:{port}\r\n");
    }
    text.extend(headers.iter().flat_map(|header| [header, "\r\n"]).chain(["\r\n", body]));
    let mut stream = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
    stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    // A server may rightly refuse a request before it has all arrived.
    stream.write_all(text.as_bytes()).ok();

    let (mut stream, mut head) = (BufReader::new(stream), String::new());
    while !head.ends_with("\r\n\r\n") {
        assert_ne!(stream.read_line(&mut head).unwrap(), 0, "the reply stops after {head:?}");
    }
    let head = head.to_lowercase();
    let length = head.lines().find_map(|line| line.strip_prefix("content-length:"));
    let mut body = vec![0; length.map_or(0, |length| length.trim().parse().unwrap())];
    stream.read_exact(&mut body).unwrap();
    Reply { status: head[9..12].parse().unwrap(), head, body: String::from_utf8(body).unwrap() }
}
