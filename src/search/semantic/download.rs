//! Fetching the model from the Hugging Face hub. A file gets its name once its digest is right.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use indicatif::ProgressBar;
use sha2::{Digest, Sha256};
use ureq::Agent;
use ureq::tls::{PemItem, RootCerts, TlsConfig, parse_pem};

use super::paths::{CONFIG, TOKENIZER, WEIGHTS, download_folder};
use crate::model::{Code, Error, Result};
use crate::store::path_from;

const HUB: &str = "https://huggingface.co";
const REPOSITORY: &str = "sentence-transformers/all-MiniLM-L6-v2";
/// For any one step, not for the whole download.
const STEP_TIMEOUT: Duration = Duration::from_secs(120);

struct ModelFile {
    name: &'static str,
    size: u64,
    sha256: &'static str,
}

const FILES: [ModelFile; 3] = [
    ModelFile {
        name: CONFIG,
        size: 612,
        sha256: "953f9c0d463486b10a6871cc2fd59f223b2c70184f49815e7efbcab5d8908b41",
    },
    ModelFile {
        name: TOKENIZER,
        size: 466_247,
        sha256: "be50c3628f2bf5bb5e3a7f17b1f74611b2561a3a27eeab05e5aa30f411572037",
    },
    ModelFile {
        name: WEIGHTS,
        size: 90_868_376,
        sha256: "53aa51172d142c89d9012cce15ae4d6cc0ca6895895114379cacb4fab128d9db",
    },
];

/// Fetches each file that is missing or damaged, and returns the model's folder.
pub fn download(bar: &ProgressBar) -> Result<PathBuf> {
    let folder = download_folder()?;
    let _lock = lock(&folder).map_err(|cause| Error::io("write to", folder.display(), &cause))?;
    let missing: Vec<&ModelFile> = FILES.iter().filter(|file| !file.is_in(&folder)).collect();
    bar.set_length(missing.iter().map(|file| file.size).sum());
    let temp_file = folder.join("download.part");
    for file in missing {
        if let Err(cause) = file.fetch(&temp_file, &folder, bar) {
            // The download's own failure is the one to report.
            let _ = fs::remove_file(&temp_file);
            let message = format!(
                "Could not download {} of {REPOSITORY}: {cause}. Try again, set HF_ENDPOINT to a \
                 mirror, or set AGI_MCP_MODEL to a folder that holds the model.",
                file.name
            );
            return Err(Error::new(Code::Upstream, message));
        }
    }
    Ok(folder)
}

/// Locks the folder, so that a second download waits for the first and then finds its files.
fn lock(folder: &Path) -> io::Result<File> {
    fs::create_dir_all(folder)?;
    let file = File::create(folder.join("download.lock"))?;
    fs2::FileExt::lock_exclusive(&file)?;
    Ok(file)
}

impl ModelFile {
    /// Returns whether `folder` holds this file, undamaged.
    fn is_in(&self, folder: &Path) -> bool {
        let Ok(file) = File::open(folder.join(self.name)) else {
            return false;
        };
        self.copy_and_verify(file, &mut io::sink()).is_ok()
    }

    /// Downloads this file to `temp_file`, and moves it into `folder` if it is right.
    fn fetch(&self, temp_file: &Path, folder: &Path, bar: &ProgressBar) -> io::Result<()> {
        let request = agent()?.get(self.url());
        let response = request.call().map_err(ureq::Error::into_io)?;
        let body = bar.wrap_read(response.into_body().into_reader());
        let mut file = File::create(temp_file)?;
        self.copy_and_verify(body, &mut file)?;
        file.sync_all()?;
        drop(file);
        fs::rename(temp_file, folder.join(self.name))
    }

    fn url(&self) -> String {
        let mirror = std::env::var("HF_ENDPOINT").unwrap_or_default();
        let hub = if mirror.is_empty() {
            HUB
        } else {
            mirror.trim_end_matches('/')
        };
        format!("{hub}/{REPOSITORY}/resolve/main/{}", self.name)
    }

    /// Copies at most one byte more than this file's size, and fails unless it was this file.
    fn copy_and_verify(&self, from: impl Read, to: &mut impl Write) -> io::Result<()> {
        let mut from = from.take(self.size + 1);
        let mut digest = Sha256::new();
        let mut chunk = vec![0; 1 << 16];
        loop {
            let length = from.read(&mut chunk)?;
            if length == 0 {
                break;
            }
            digest.update(&chunk[..length]);
            to.write_all(&chunk[..length])?;
        }
        if hex::encode(digest.finalize()) != self.sha256 {
            return Err(io::Error::other("what came has the wrong SHA-256 digest"));
        }
        Ok(())
    }
}

/// Returns an HTTP client, which takes its proxy from the environment.
fn agent() -> io::Result<Agent> {
    #[allow(deprecated, reason = "the provider that the AgentAPI client uses")]
    let crypto = Arc::new(rustls::crypto::ring::default_provider());
    let tls = TlsConfig::builder()
        .unversioned_rustls_crypto_provider(crypto)
        .root_certs(root_certificates()?);
    let config = Agent::config_builder()
        .tls_config(tls.build())
        .timeout_connect(Some(STEP_TIMEOUT))
        .timeout_per_read(Some(STEP_TIMEOUT));
    Ok(config.build().into())
}

/// Returns the certificates in `SSL_CERT_FILE` if it is set, and else the built-in ones.
fn root_certificates() -> io::Result<RootCerts> {
    let Some(bundle) = path_from("SSL_CERT_FILE") else {
        return Ok(RootCerts::WebPki);
    };
    let pem =
        fs::read(bundle).map_err(|cause| io::Error::other(format!("SSL_CERT_FILE: {cause}")))?;
    let mut certificates = Vec::new();
    for item in parse_pem(&pem) {
        if let Ok(PemItem::Certificate(certificate)) = item {
            certificates.push(certificate);
        }
    }
    Ok(RootCerts::new_with_certs(&certificates))
}
