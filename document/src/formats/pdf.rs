//! Reads a PDF with Poppler's `pdftotext`. As that is a process of its own, no file can crash or hang a build.

use super::contents::Contents;
use super::text::html_start;
use super::{EncodedHtml, Input};
use crate::size::read_within_limit;
use crate::skip::Skip;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, Output, Stdio};
use std::sync::mpsc;
use std::time::Duration;

const MAX_TIME: Duration = Duration::from_secs(120);

struct Pdf {
    /// `None` also for one that says nothing about the document.
    title: Option<String>,
    /// With a form feed after each page.
    text: String,
}

/// Each page becomes a section, whose anchor makes a PDF viewer open that page.
pub fn to_html(input: Input) -> Result<EncodedHtml, Skip> {
    let Pdf { title, text } = read(input.bytes)?;
    let mut html = html_start(input.url, title.as_deref(), &text);
    let pages: Vec<&str> = text.split('\u{C}').collect();
    let contents = Contents::find(&pages);
    for (index, page) in pages.iter().enumerate() {
        let number = index + 1;
        html += &format!("<section id=\"page={number}\" data-findling-section=\"Page {number}\">");
        html.extend([&contents.page_to_html(index, page), "</section>"]);
    }
    Ok(html.into())
}

fn read(bytes: &[u8]) -> Result<Pdf, Skip> {
    let fault = |reason: &str| Err(Skip::Unreadable(reason.into()));
    let Output { status, stdout, stderr } = match run(bytes) {
        Ok(ran) => ran,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(Skip::NoPdfTool),
        Err(error) => return fault(&error.to_string()),
    };
    let (output, messages) = (String::from_utf8_lossy(&stdout), String::from_utf8_lossy(&stderr));
    let Some((head, text)) = output.split_once("<pre>").filter(|_| status.success()) else {
        let is_locked = messages.contains("Incorrect password") || status.code() == Some(3);
        let cause = messages.lines().last().unwrap_or("pdftotext failed");
        return if is_locked { fault("an encrypted PDF") } else { fault(&format!("a damaged PDF ({cause})")) };
    };
    let text = text.rsplit_once("</pre>").map_or(text, |(text, _)| text);
    if !text.contains(char::is_alphanumeric) {
        return fault(if messages.contains("Missing language pack") {
            "a PDF whose fonts need the package poppler-data"
        } else {
            "a PDF without text: scanned pages need OCR first"
        });
    }
    let title = head.split_once("<title>").and_then(|(_, rest)| rest.split_once("</title>"));
    let title = title.map(|(title, _)| htmlize::unescape(title).into_owned());
    Ok(Pdf { title: title.filter(|title| is_meaningful(title)), text: text.into() })
}

/// Many programs put the name of the file that they printed there.
fn is_meaningful(title: &str) -> bool {
    let title = title.trim().to_lowercase();
    let is_file = [".doc", ".docx", ".dvi", ".indd", ".odt", ".pdf", ".tex"].iter().any(|end| title.ends_with(end));
    !(is_file || title.is_empty() || title == "untitled" || title.starts_with("microsoft word - "))
}

fn run(bytes: &[u8]) -> io::Result<Output> {
    let (mut input, mut log) = (tempfile::tempfile()?, tempfile::tempfile()?);
    input.write_all(bytes).and_then(|()| input.rewind())?;
    let mut command = Command::new("pdftotext");
    command.args(["-htmlmeta", "-enc", "UTF-8", "-", "-"]);
    let mut child = command.stdin(input).stdout(Stdio::piped()).stderr(log.try_clone()?).spawn()?;
    let stdout = child.stdout.take().expect("it is piped");
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || sender.send(read_within_limit(stdout)));
    let limit = match receiver.recv_timeout(MAX_TIME) {
        Ok(Ok(stdout)) => {
            let (status, mut stderr) = (child.wait()?, Vec::new());
            log.rewind().and_then(|()| log.take(1 << 16).read_to_end(&mut stderr))?;
            return Ok(Output { status, stdout, stderr });
        }
        Ok(Err(error)) => format!("cannot read its text: {error}"),
        Err(_) => format!("a PDF that takes longer to read than the limit of {} s", MAX_TIME.as_secs()),
    };
    child.kill().and_then(|()| child.wait())?;
    Err(io::Error::other(limit))
}
