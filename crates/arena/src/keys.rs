//! The two secrets in the data folder, both made on first start.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use chacha20poly1305::aead::{Aead, KeyInit};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::{Error, Result, Role, StartError, tokens};

pub const OPERATOR_TOKEN_FILE: &str = "operator.token";
pub const KEY_FILE: &str = "secret.key";

/// An owner's address or key, encrypted: the nonce and the ciphertext in base64.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Sealed(String);

pub(crate) struct Keys {
    cipher: XChaCha20Poly1305,
    operator: String,
}

impl Keys {
    pub fn open(data: &Path, role: Role) -> Result<Keys, StartError> {
        let secret = |name| {
            let path = data.join(name);
            read_or_make(&path).map_err(|cause| StartError::unwritable(&path, cause))
        };
        let operator = match role {
            Role::Server => secret(OPERATOR_TOKEN_FILE)?,
            Role::Worker => tokens::secret(),
        };
        Ok(Keys {
            cipher: XChaCha20Poly1305::new(&Sha256::digest(secret(KEY_FILE)?)),
            operator: tokens::fingerprint(&operator),
        })
    }

    pub fn is_operator(&self, token: &str) -> bool {
        tokens::fingerprint(token) == self.operator
    }

    /// Lets another node see that it has the same secrets, and tells nobody else anything.
    pub fn proof(&self) -> Sealed {
        self.seal(&self.operator)
    }

    /// An error if the proof was made with another key.
    pub fn shares_token(&self, proof: &Sealed) -> Result<bool> {
        Ok(self.unseal(proof)? == self.operator)
    }

    pub fn seal(&self, text: &str) -> Sealed {
        let nonce: [u8; 24] = rand::random();
        let sealed =
            self.cipher.encrypt(&nonce.into(), text.as_bytes()).expect("a text fits the cipher");
        Sealed(BASE64_STANDARD.encode([&nonce[..], &sealed].concat()))
    }

    pub fn unseal(&self, Sealed(sealed): &Sealed) -> Result<String> {
        let bytes = BASE64_STANDARD.decode(sealed).map_err(Error::internal)?;
        let opened = bytes
            .split_first_chunk::<24>()
            .and_then(|(nonce, sealed)| self.cipher.decrypt(&XNonce::from(*nonce), sealed).ok());
        String::from_utf8(
            opened.ok_or_else(|| Error::internal("a secret was sealed with another key"))?,
        )
        .map_err(Error::internal)
    }
}

fn read_or_make(path: &Path) -> std::io::Result<String> {
    match fs::read_to_string(path) {
        Ok(secret) if secret.trim().len() >= 16 => Ok(secret.trim().to_owned()),
        Ok(_) => Err(std::io::Error::other("it must hold at least 16 characters")),
        Err(error) if error.kind() == ErrorKind::NotFound => {
            // Readable by its owner alone, and whole or absent after a crash.
            let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(path))?;
            let secret = tokens::secret();
            writeln!(file, "{secret}")?;
            file.as_file().sync_all()?;
            file.persist_noclobber(path)?;
            Ok(secret)
        }
        Err(error) => Err(error),
    }
}
