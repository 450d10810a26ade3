//! Both ends of a connection, worked by hand, so that a test sees every byte and decides when it moves.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use serde_json::Value;

/// Only so that a broken recorder fails a test and does not hang it.
const PATIENCE: Duration = Duration::from_secs(120);

pub struct Wire(BufReader<TcpStream>);

pub struct Message {
    pub first_line: String,
    /// In lower case and sorted, as neither case nor order means anything.
    pub headers: Vec<String>,
    pub body: Vec<u8>,
}

pub struct Upstream(TcpListener);

impl Upstream {
    pub fn new() -> Self {
        Upstream(TcpListener::bind("127.0.0.1:0").unwrap())
    }

    pub fn url(&self) -> String {
        format!("http://{}", self.0.local_addr().unwrap())
    }

    pub fn accept(&self) -> (Message, Wire) {
        let mut wire = Wire::new(self.0.accept().unwrap().0);
        (wire.message(), wire)
    }

    /// Takes one request, and answers it with this body.
    pub fn answer(&self, status: u16, body: impl AsRef<[u8]>) -> Message {
        let (request, mut wire) = self.accept();
        wire.respond(status, "", body);
        request
    }
}

impl Wire {
    fn new(stream: TcpStream) -> Self {
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        Wire(BufReader::new(stream))
    }

    /// Sends a request without waiting for its answer. Each of `headers` ends in CRLF.
    pub fn request(method: &str, url: &str, headers: &str, body: impl AsRef<[u8]>) -> Self {
        let (host, path) = url.strip_prefix("http://").unwrap().split_once('/').unwrap();
        let mut wire = Wire::new(TcpStream::connect(host).unwrap());
        wire.send(format!("{method} /{path} HTTP/1.1\r\nhost: {host}\r\n{headers}"));
        if method != "GET" {
            wire.send(format!("content-length: {}\r\n", body.as_ref().len()));
        }
        wire.send([b"\r\n", body.as_ref()].concat());
        wire
    }

    pub fn post(url: &str, body: &Value) -> Self {
        Wire::request("POST", url, "", body.to_string())
    }

    pub fn respond(&mut self, status: u16, headers: &str, body: impl AsRef<[u8]>) {
        let length = body.as_ref().len();
        self.send(format!(
            "HTTP/1.1 {status} \r\nconnection: close\r\n{headers}content-length: {length}\r\n\r\n"
        ));
        self.send(body);
    }

    pub fn start_stream(&mut self) {
        self.send("HTTP/1.1 200 OK\r\nconnection: close\r\ntransfer-encoding: chunked\r\n\r\n");
    }

    /// An empty one ends the stream.
    pub fn send_chunk(&mut self, text: &str) {
        self.send(format!("{:x}\r\n{text}\r\n", text.len()));
    }

    pub fn send(&mut self, bytes: impl AsRef<[u8]>) {
        self.0.get_mut().write_all(bytes.as_ref()).unwrap();
    }

    /// A stream's body is left for [`Wire::chunk`].
    pub fn message(&mut self) -> Message {
        let first_line = self.line();
        let lines = std::iter::repeat_with(|| self.line().to_lowercase());
        let mut headers: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        headers.sort();
        let length = headers.iter().find_map(|line| line.strip_prefix("content-length: "));
        let body = self.bytes(length.map_or(0, |length| length.parse().unwrap()));
        Message { first_line, headers, body }
    }

    /// Empty at the stream's proper end, and none if the connection broke.
    pub fn chunk(&mut self) -> Option<String> {
        let length = usize::from_str_radix(&self.line(), 16).ok()?;
        let text = String::from_utf8(self.bytes(length)).unwrap();
        self.line();
        Some(text)
    }

    fn line(&mut self) -> String {
        let mut line = String::new();
        self.0.read_line(&mut line).unwrap();
        line.trim_end().into()
    }

    fn bytes(&mut self, length: usize) -> Vec<u8> {
        let mut bytes = vec![0; length];
        self.0.read_exact(&mut bytes).unwrap();
        bytes
    }
}

impl Message {
    pub fn status(&self) -> u16 {
        self.first_line.split(' ').nth(1).unwrap().parse().unwrap()
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap_or_else(|_| panic!("not JSON: {}", self.text()))
    }
}
