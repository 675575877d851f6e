//! A small HTTP server that logs its requests and can misbehave.

use std::collections::HashMap;
use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Instant;

#[derive(Clone)]
pub struct Request {
    pub path: String,
    /// By their names in lower case.
    pub headers: HashMap<String, String>,
    pub time: Instant,
    /// Numbers the connection.
    pub connection: usize,
}

#[derive(Clone)]
pub struct Reply {
    status: u16,
    headers: String,
    body: Vec<u8>,
    ending: Ending,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Ending {
    Proper,
    Endless,
    Stalled,
    CutOff,
}

pub fn reply(media_type: &str, body: impl Into<Vec<u8>>) -> Reply {
    Reply { body: body.into(), ..status(200).header("Content-Type", media_type) }
}

pub fn status(status: u16) -> Reply {
    Reply { status, headers: String::new(), body: Vec::new(), ending: Ending::Proper }
}

pub fn redirect(code: u16, target: &str) -> Reply {
    status(code).header("Location", target)
}

/// `links` has spaces between them.
pub fn page(text: &str, links: &str) -> Reply {
    let links: String = links.split_whitespace().map(|href| format!("<a href=\"{href}\">more</a> ")).collect();
    reply("text/html", format!("<!doctype html><p>{text}</p>{links}"))
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

impl Reply {
    pub fn header(self, name: &str, value: &str) -> Self {
        Self { headers: format!("{}{name}: {value}\r\n", self.headers), ..self }
    }

    pub fn ending(self, ending: Ending) -> Self {
        Self { ending, ..self }
    }
}

type Handler = dyn Fn(&Request) -> Reply + Send + Sync;

pub struct Server {
    origin: String,
    handler: Box<Handler>,
    fixed: Mutex<HashMap<String, Reply>>,
    log: Mutex<Vec<Request>>,
}

impl Server {
    /// `handler` answers the paths for which no reply is set. robots.txt and sitemaps are missing until then.
    pub fn new(handler: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Arc<Self> {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let server =
            Arc::new(Self { origin, handler: Box::new(handler), fixed: Mutex::default(), log: Mutex::default() });
        let shared = server.clone();
        std::thread::spawn(move || {
            for (connection, stream) in listener.incoming().flatten().enumerate() {
                let server = shared.clone();
                std::thread::spawn(move || server.talk(stream, connection));
            }
        });
        server
    }

    /// A site whose home page has `links`, and at whose every other path is a page without any.
    pub fn linking(links: &str) -> Arc<Self> {
        let server = Self::new(|request| page(&format!("This is {}", request.path), ""));
        server.set("/", page("Home", links));
        server
    }

    pub fn set(&self, path: &str, reply: Reply) {
        self.fixed.lock().unwrap().insert(path.into(), reply);
    }

    pub fn url(&self, path: &str) -> String {
        format!("{}{path}", self.origin)
    }

    pub fn requests(&self) -> Vec<Request> {
        self.log.lock().unwrap().clone()
    }

    /// The paths asked for since the last call, without robots.txt and the usual sitemap.
    pub fn take_paths(&self) -> Vec<String> {
        self.log.lock().unwrap().drain(..).map(|request| request.path).filter(|path| !is_routine(path)).collect()
    }

    fn talk(&self, mut stream: TcpStream, connection: usize) -> io::Result<()> {
        stream.set_nodelay(true)?;
        let mut lines = BufReader::new(stream.try_clone()?).lines().map_while(Result::ok);
        while let Some(first) = lines.next() {
            let headers =
                lines.by_ref().map_while(|line| line.split_once(": ").map(|(a, b)| (a.to_lowercase(), b.into())));
            let path = first.split(' ').nth(1).unwrap_or_default().into();
            let request = Request { path, headers: headers.collect(), time: Instant::now(), connection };
            self.log.lock().unwrap().push(request.clone());
            let fixed = self.fixed.lock().unwrap().get(&request.path).cloned();
            let Reply { status, headers, body, ending } =
                fixed.unwrap_or_else(|| if is_routine(&request.path) { status(404) } else { (self.handler)(&request) });
            let length = match ending {
                Ending::Endless => String::new(),
                _ => format!("Content-Length: {}\r\n", body.len() + usize::from(ending != Ending::Proper)),
            };
            stream.write_all(&[format!("HTTP/1.1 {status} X\r\n{headers}{length}\r\n").as_bytes(), &body].concat())?;
            match ending {
                _ if request.headers.get("connection").is_some_and(|wish| wish == "close") => break,
                Ending::Proper | Ending::Stalled => {}
                Ending::CutOff => break,
                Ending::Endless => loop {
                    stream.write_all(&[b' '; 1 << 16])?;
                },
            }
        }
        Ok(())
    }
}

fn is_routine(path: &str) -> bool {
    path == "/robots.txt" || path.ends_with("/sitemap.xml")
}
