//! Fetching the model from the Hugging Face hub. A file gets its name only once its digest is right.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use indicatif::ProgressBar;
use sha2::{Digest, Sha256};
use ureq::Agent;
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

use super::places::{self, CONFIG, TOKENIZER, WEIGHTS};
use crate::model::{Code, Error, Result};
use crate::store::path_from;

const HUB: &str = "https://huggingface.co";
const REPOSITORY: &str = "sentence-transformers/all-MiniLM-L6-v2";
/// For any one step, not for the whole download.
const PATIENCE: Duration = Duration::from_secs(120);

struct Wanted {
    name: &'static str,
    bytes: u64,
    sha256: &'static str,
}

const FILES: [Wanted; 3] = [
    Wanted {
        name: CONFIG,
        bytes: 612,
        sha256: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
    },
    Wanted {
        name: TOKENIZER,
        bytes: 466_247,
        sha256: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    },
    Wanted {
        name: WEIGHTS,
        bytes: 90_868_376,
        sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
];

/// Fetches each file that is missing or damaged, and returns the model's folder.
pub fn download(bar: &ProgressBar) -> Result<PathBuf> {
    let folder = places::downloaded_model()?;
    let _lock = lock(&folder).map_err(|cause| Error::io("write to", folder.display(), &cause))?;
    let is_there = |file: &&Wanted| {
        let found = File::open(folder.join(file.name));
        found
            .and_then(|it| file.is_copied(it, &mut io::sink()))
            .unwrap_or(false)
    };
    let missing = Vec::from_iter(FILES.iter().filter(|file| !is_there(file)));
    bar.set_length(missing.iter().map(|file| file.bytes).sum());
    let hub = std::env::var("HF_ENDPOINT")
        .ok()
        .filter(|it| !it.is_empty());
    let hub = hub.as_deref().unwrap_or(HUB).trim_end_matches('/');
    for file in missing {
        let address = format!("{hub}/{REPOSITORY}/resolve/main/{}", file.name);
        let partial = folder.join("download.part");
        let fetched = file.fetch(&address, &partial, bar);
        fetched.and_then(|()| fs::rename(&partial, folder.join(file.name))).map_err(|cause| {
            let _ = fs::remove_file(&partial);
            let message = format!(
                "Could not download {} of {REPOSITORY}: {cause}. Try again, set HF_ENDPOINT to a \
                 mirror, or set AGI_MCP_MODEL to a folder that holds the model.",
                file.name
            );
            Error::new(Code::Upstream, message)
        })?;
    }
    Ok(folder)
}

/// A second download waits for the first, and then finds its files.
fn lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join("download.lock"))?;
    fs2::FileExt::lock_exclusive(&file).map(|()| file)
}

impl Wanted {
    fn fetch(&self, address: &str, place: &Path, bar: &ProgressBar) -> io::Result<()> {
        let response = agent()?.get(address).call().map_err(ureq::Error::into_io)?;
        let mut file = File::create(place)?;
        match self.is_copied(bar.wrap_read(response.into_body().into_reader()), &mut file)? {
            true => file.sync_all(),
            false => Err(io::Error::other("what came has the wrong SHA-256 digest")),
        }
    }

    /// Copies little more than this file's size, and says whether it was this file.
    fn is_copied(&self, from: impl Read, to: &mut impl Write) -> io::Result<bool> {
        let (mut from, mut digest) = (from.take(self.bytes + 1), Sha256::new());
        let mut chunk = vec![0; 1 << 16];
        loop {
            let length = from.read(&mut chunk)?;
            if length == 0 {
                return Ok(hex::encode(digest.finalize()) == self.sha256);
            }
            digest.update(&chunk[..length]);
            to.write_all(&chunk[..length])?;
        }
    }
}

/// It takes its proxy from the environment.
fn agent() -> io::Result<Agent> {
    #[allow(deprecated, reason = "the provider that the AgentAPI client uses")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(crypto)
        .root_certs(roots()?);
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .timeout_connect(Some(PATIENCE))
        .timeout_per_read(Some(PATIENCE));
    Ok(config.build().into())
}

fn roots() -> io::Result<RootCerts> {
    let Some(bundle) = path_from("SSL_CERT_FILE") else {
        return Ok(RootCerts::WebPki);
    };
    let pem = fs::read(bundle).map_err(|it| io::Error::other(format!("SSL_CERT_FILE: {it}")))?;
    let certificates = parse_pem(&pem).filter_map(|item| match item {
        Ok(PemItem::Certificate(certificate)) => Some(certificate),
        _ => None,
    });
    Ok(RootCerts::new_with_certs(&Vec::from_iter(certificates)))
}
