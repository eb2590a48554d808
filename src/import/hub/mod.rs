//! Where a model lives on the Hugging Face Hub, and what the Hub's replies mean.

mod listing;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use super::text::excerpt;
use super::{Refusal, Result, names};

const ORIGIN: &str = "https://huggingface.co";
const HOSTS: [&str; 4] = ["huggingface.co", "www.huggingface.co", "hf.co", "www.hf.co"];
const MAX_LINK_BYTES: usize = 2048;
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~');

/// A repository, and perhaps a folder, a file or a quant in it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Location {
    owner: String,
    repo: String,
    revision: String,
    /// Empty, or ending in a slash.
    folder: String,
    file: Option<String>,
    tag: Option<String>,
}

/// What to fetch first.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Target {
    Config(String),
    Gguf(String),
    /// The list of files, for [`Location::pick_gguf`].
    Listing,
}

impl Location {
    /// Reads `owner/repo`, `owner/repo:TAG`, or a link to a repository, a folder or a file.
    pub fn parse(text: &str) -> Result<Self> {
        if text.len() > MAX_LINK_BYTES {
            return Err(Refusal::NotALocation("it is too long"));
        }
        let link = the_link_in(text).split('#').next().unwrap_or_default();
        let (address, query) = link.split_once('?').unwrap_or((link, ""));
        let parts = without_host(address)?.split('/').filter(|part| !part.is_empty());
        let parts: Vec<String> =
            parts.map(|part| percent_decode_str(part).decode_utf8_lossy().into()).collect();
        let mut location = Self::from_parts(&parts.iter().map(String::as_str).collect::<Vec<_>>())?;
        let shown = form_urlencoded::parse(query.as_bytes())
            .find(|(key, _)| key == "show_file_info" || key == "show_tensors");
        if let Some((_, path)) = shown {
            location.point_at(&path);
        }
        let steps = [&location.revision, &location.folder].into_iter().chain(&location.file);
        if steps.flat_map(|path| path.split('/')).any(|step| step == "." || step == "..") {
            return Err(Refusal::NotALocation("its path leads out of the repository"));
        }
        Ok(location)
    }

    fn from_parts(parts: &[&str]) -> Result<Self> {
        let (owner, repo, inside) = match parts {
            ["datasets" | "spaces" | "collections" | "papers" | "docs" | "blog", _, ..] => {
                return Err(Refusal::NotALocation("the link leads to another part of the site"));
            }
            ["api", "models", owner, repo, inside @ ..] | [owner, repo, inside @ ..] => {
                (*owner, *repo, inside)
            }
            _ => return Err(Refusal::NotALocation("it needs both an owner and a name")),
        };
        let (repo, tag) = repo.split_once(':').unwrap_or((repo, ""));
        let repo = repo.trim_end_matches(".git");
        if !is_name(owner) || !is_name(repo) {
            return Err(Refusal::NotALocation("names have only letters, digits, -, _ and points"));
        }
        let mut location = Self {
            owner: owner.into(),
            repo: repo.into(),
            revision: "main".into(),
            folder: String::new(),
            file: None,
            tag: (!tag.is_empty()).then(|| tag.into()),
        };
        location.enter(inside);
        Ok(location)
    }

    /// Follows what comes after the repository's name.
    fn enter(&mut self, inside: &[&str]) {
        match inside {
            [view @ ("tree" | "blob" | "resolve" | "raw"), rest @ ..] if !rest.is_empty() => {
                let revision_parts = if matches!(rest, ["refs", _, _, ..]) { 3 } else { 1 };
                let (revision, path) = rest.split_at(revision_parts);
                self.revision = revision.join("/");
                let slash = if *view == "tree" && !path.is_empty() { "/" } else { "" };
                self.point_at(&(path.join("/") + slash));
            }
            [.., file] if names::is_gguf(file) => self.point_at(&inside.join("/")),
            _ => {}
        }
    }

    /// Any file but a GGUF stands for the config beside it.
    fn point_at(&mut self, path: &str) {
        self.folder = path[..path.rfind('/').map_or(0, |slash| slash + 1)].into();
        let is_config = path[self.folder.len()..] == *"config.json";
        self.file = (is_config || names::is_gguf(path)).then(|| path.into());
    }

    /// The repository's name, without its owner.
    pub fn name(&self) -> String {
        excerpt(&self.repo)
    }

    pub fn target(&self) -> Target {
        match &self.file {
            Some(path) if names::is_gguf(path) => Target::Gguf(path.clone()),
            Some(path) => Target::Config(path.clone()),
            None if self.tag.is_some() || self.repo.to_lowercase().contains("gguf") => {
                Target::Listing
            }
            None => Target::Config(format!("{}config.json", self.folder)),
        }
    }

    pub fn file_url(&self, path: &str) -> String {
        let Self { owner, repo, revision, .. } = self;
        let path: Vec<String> = path.split('/').map(escape).collect();
        format!("{ORIGIN}/{owner}/{repo}/resolve/{}/{}", escape(revision), path.join("/"))
    }

    pub fn listing_url(&self) -> String {
        let Self { owner, repo, revision, .. } = self;
        format!("{ORIGIN}/api/models/{owner}/{repo}/tree/{}?recursive=true", escape(revision))
    }

    /// The path of the GGUF file that the tag names, or else of the usual quant. Of a split model,
    /// the first shard.
    pub fn pick_gguf(&self, listing_pages: &[Vec<u8>]) -> Result<String> {
        let tag = self.tag.as_deref().filter(|tag| *tag != "latest");
        listing::pick(listing_pages, &self.folder, tag)
    }
}

/// The listing's next page, from a `Link` header, provided that it is on the Hub.
pub fn next_page(link_header: &str) -> Option<String> {
    link_header.split('<').find_map(|link| {
        let (url, relation) = link.split_once('>')?;
        let is_next = relation.replace(['"', ' '], "").split([';', ',']).any(|it| it == "rel=next");
        (is_next && url.strip_prefix(ORIGIN)?.starts_with('/')).then(|| url.to_owned())
    })
}

/// The meaning of a failed reply, given its status and its `X-Error-Code` header.
pub fn refusal(status: u16, error_code: Option<&str>) -> Refusal {
    match (error_code, status) {
        (Some("GatedRepo"), _) => Refusal::Gated,
        (Some("RevisionNotFound"), _) => Refusal::NoSuchRevision,
        (Some("EntryNotFound"), _) => Refusal::NoSuchFile,
        (Some("RepoNotFound"), _) | (_, 401 | 404) => Refusal::MissingOrPrivate,
        (_, 403) => Refusal::Forbidden,
        (_, 429) => Refusal::RateLimited,
        _ => Refusal::HubStatus(status),
    }
}

pub fn offline() -> Refusal {
    Refusal::Offline
}

pub fn range_ignored() -> Refusal {
    Refusal::RangeIgnored
}

/// Finds the link in a pasted command such as `ollama run hf.co/owner/repo`.
fn the_link_in(text: &str) -> &str {
    let is_link = |word: &&str| word.contains('/') && !word.starts_with(['.', '/', '~']);
    let word = text.split_whitespace().find(is_link).unwrap_or(text.trim());
    word.trim_matches(['"', '\'', '`', '<', '>', '(', ')', ',']).trim_end_matches('.')
}

fn without_host(address: &str) -> Result<&str> {
    let (scheme, address) = address.split_once("://").unwrap_or(("", address));
    let (first, rest) = address.split_once('/').unwrap_or((address, ""));
    if HOSTS.iter().any(|host| host.eq_ignore_ascii_case(first)) {
        Ok(rest)
    } else if scheme == "hf" || (scheme.is_empty() && !(first.contains('.') && rest.contains('/')))
    {
        Ok(address)
    } else {
        Err(Refusal::NotALocation("the link leads to another site"))
    }
}

fn is_name(name: &str) -> bool {
    let allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte);
    (1..=96).contains(&name.len()) && name.bytes().all(allowed) && !name.starts_with('.')
}

fn escape(part: &str) -> String {
    utf8_percent_encode(part, ESCAPED).to_string()
}
