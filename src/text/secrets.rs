//! Finds credentials in text, and masks them without moving a byte.
//!
//! Masking is generous and [`Secret::certain`] is strict, so that a doubtful value is
//! hidden but raises no finding.

use std::borrow::Cow;
use std::ops::Range;

/// A credential found in a text.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Secret {
    /// The bytes to hide. A vendor's prefix is left out of them.
    pub span: Range<usize>,
    /// What it is, with its article: "a GitHub token".
    pub kind: &'static str,
    /// Whether it looks real, and not like an example or a local default.
    pub certain: bool,
}

/// The kind of a secret that only its name gives away.
pub const UNKNOWN_KIND: &str = "a credential";
/// Looking no further ahead than this keeps the search linear.
const LONGEST_SECRET: usize = 4_096;

/// Prefix, least length of the rest, and kind. A longer prefix stands before a shorter one.
const TOKEN_FORMATS: &[(&str, usize, &str)] = &[
    ("sk-ant-", 16, "an Anthropic API key"),
    ("sk-", 16, "an API key"),
    ("sk_live_", 16, "a Stripe key"),
    ("sk_test_", 16, "a Stripe key"),
    ("rk_live_", 16, "a Stripe key"),
    ("whsec_", 20, "a webhook secret"),
    ("github_pat_", 20, "a GitHub token"),
    ("ghp_", 20, "a GitHub token"),
    ("gho_", 20, "a GitHub token"),
    ("ghu_", 20, "a GitHub token"),
    ("ghs_", 20, "a GitHub token"),
    ("ghr_", 20, "a GitHub token"),
    ("glpat-", 16, "a GitLab token"),
    ("xoxb-", 16, "a Slack token"),
    ("xoxp-", 16, "a Slack token"),
    ("xoxa-", 16, "a Slack token"),
    ("xoxs-", 16, "a Slack token"),
    ("xapp-", 16, "a Slack token"),
    ("AKIA", 16, "an AWS access key"),
    ("ASIA", 16, "an AWS access key"),
    ("AIza", 30, "a Google API key"),
    ("GOCSPX-", 20, "a Google client secret"),
    ("ya29.", 30, "a Google access token"),
    ("npm_", 36, "an npm token"),
    ("pypi-", 40, "a PyPI token"),
    ("hf_", 30, "a Hugging Face token"),
    ("gsk_", 30, "a Groq API key"),
    ("xai-", 30, "an xAI API key"),
    ("SG.", 40, "a SendGrid key"),
    ("dop_v1_", 30, "a DigitalOcean token"),
    ("shpat_", 30, "a Shopify token"),
    ("sbp_", 30, "a Supabase token"),
    ("lin_api_", 30, "a Linear key"),
    ("eyJ", 50, "a signed web token"),
];

/// Endings of a name whose value is a credential, in lower case and without separators.
const CREDENTIAL_NAMES: &[&str] = &[
    "password",
    "passwd",
    "passphrase",
    "pwd",
    "secret",
    "token",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "authkey",
    "signingkey",
    "encryptionkey",
    "masterkey",
    "credential",
    "credentials",
];
const PLACEHOLDER_MARKS: &[&str] = &[
    "example",
    "your",
    "xxx",
    "placeholder",
    "changeme",
    "change-me",
    "change_me",
    "dummy",
    "fake",
    "sample",
    "redacted",
    "here",
    "...",
    "***",
    "12345",
    "abcdef",
    "00000",
];
const WEBHOOK_HOSTS: &[&str] = &["hooks.slack.com/services/", "discord.com/api/webhooks/"];

/// Every credential in `text`, in order and without overlaps.
pub fn find(text: &str) -> Vec<Secret> {
    let bytes = text.as_bytes();
    let mut found = Vec::new();
    let mut at = 0;
    while at < bytes.len() {
        if !bytes[at].is_ascii_alphanumeric() {
            at += 1;
            continue;
        }
        let token = at..at + run_length(&text[at..], is_token_byte);
        let secret = vendor_token(text, &token)
            .or_else(|| private_key(text, &token))
            .or_else(|| url_secret(text, &token))
            .or_else(|| assigned_value(text, &token));
        at = secret.as_ref().map_or(token.end, |secret| secret.span.end.max(token.end));
        found.extend(secret);
    }
    found
}

/// `text` with each credential masked. Length, offsets and line numbers stay as they were.
pub fn redact(text: &str) -> Cow<'_, str> {
    mask(text, &find(text))
}

/// `text` with the given credentials masked.
pub fn mask<'a>(text: &'a str, secrets: &[Secret]) -> Cow<'a, str> {
    let mut masked = Cow::Borrowed(text);
    for Secret { span, .. } in secrets {
        let stars = text[span.clone()].bytes().map(|byte| match byte {
            b'\n' | b'\r' | b' ' | b'\t' => char::from(byte),
            _ => '*',
        });
        masked.to_mut().replace_range(span.clone(), &stars.collect::<String>());
    }
    masked
}

fn is_token_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-' | b'.')
}

fn run_length(text: &str, belongs: impl Fn(u8) -> bool) -> usize {
    text.bytes().take(LONGEST_SECRET).take_while(|&byte| belongs(byte)).count()
}

fn is_placeholder(value: &str) -> bool {
    let value = value.to_ascii_lowercase();
    PLACEHOLDER_MARKS.iter().any(|mark| value.contains(mark))
}

/// Whether `value` switches between digits, capitals and small letters as only generated text does.
fn looks_random(value: &str) -> bool {
    switches_often(value, 5)
}

/// Whether `value` has such a switch for every `stride` of its letters and digits.
fn switches_often(value: &str, stride: usize) -> bool {
    let classes = value.bytes().filter(u8::is_ascii_alphanumeric);
    let classes: Vec<_> = classes.map(|b| (b.is_ascii_digit(), b.is_ascii_uppercase())).collect();
    let switches = classes.windows(2).filter(|pair| pair[0] != pair[1]).count();
    switches >= 4
        && switches * stride >= classes.len()
        && has_digit(value)
        && !is_placeholder(value)
}

fn has_digit(value: &str) -> bool {
    value.bytes().any(|byte| byte.is_ascii_digit())
}

fn vendor_token(text: &str, token: &Range<usize>) -> Option<Secret> {
    if token.len() < 19 {
        return None;
    }
    let word = text[token.clone()].trim_end_matches('.');
    let (prefix, least, kind) =
        TOKEN_FORMATS.iter().find(|(prefix, ..)| word.starts_with(prefix))?;
    let rest = &word[prefix.len()..];
    let is_prose = !has_digit(rest) && rest.split(['-', '_', '.']).all(|part| part.len() < 16);
    (rest.len() >= *least && !is_prose).then(|| Secret {
        span: token.start + prefix.len()..token.start + word.len(),
        kind,
        certain: looks_random(rest) || (rest.len() == 16 && !is_placeholder(rest)),
    })
}

fn private_key(text: &str, token: &Range<usize>) -> Option<Secret> {
    let is_header =
        text[token.start..].starts_with("KEY") && text[..token.start].ends_with("PRIVATE ");
    let before = &text[text.floor_char_boundary(token.start.saturating_sub(40))..token.start];
    if !is_header || !before.contains("-----BEGIN") {
        return None;
    }
    let rest = &text[token.end..];
    let body = &rest[..rest.floor_char_boundary(16_384)];
    let length = body.find("-----END").unwrap_or_else(|| {
        run_length(body, |byte| byte.is_ascii_alphanumeric() || b"+/=\r\n".contains(&byte))
    });
    let encoded = body[..length].split(|c: char| !c.is_ascii_alphanumeric() && !"+/".contains(c));
    let longest = encoded.map(str::len).max()?;
    (longest >= 20).then_some(Secret {
        span: token.end..token.end + length,
        kind: "a private key",
        certain: longest >= 40,
    })
}

/// The password in `scheme://user:password@host`, or the path of a chat webhook.
fn url_secret(text: &str, token: &Range<usize>) -> Option<Secret> {
    let rest = text[token.end..].strip_prefix("://")?;
    let start = token.end + 3;
    if let Some(host) = WEBHOOK_HOSTS.iter().find(|host| rest.starts_with(**host)) {
        let path = &rest[host.len()..];
        let path = &path[..run_length(path, |byte| is_token_byte(byte) || byte == b'/')];
        let span = start + host.len()..start + host.len() + path.len();
        let secret = Secret { span, kind: "a webhook address", certain: looks_random(path) };
        return (path.len() >= 24).then_some(secret);
    }
    let length = run_length(rest, |byte| byte.is_ascii_graphic() && !b"/\"'`<>\\".contains(&byte));
    let (login, host) = rest[..length].rsplit_once('@')?;
    let (user, password) = login.split_once(':')?;
    let is_local = !host.contains('.') || host.starts_with("127.") || is_placeholder(host);
    let is_default = password == user || password.to_ascii_lowercase().starts_with("pass");
    (!password.is_empty() && !password.starts_with(['$', '{', '[', '*'])).then(|| Secret {
        span: start + user.len() + 1..start + login.len(),
        kind: "a password in a URL",
        certain: !is_local && !is_default && password.len() >= 8 && !is_placeholder(password),
    })
}

/// The value in `API_KEY=…`, `"password": "…"`, `the token is …` or `Bearer …`.
fn assigned_value(text: &str, token: &Range<usize>) -> Option<Secret> {
    let name = &text[token.clone()];
    let is_scheme = matches!(name, "Bearer" | "Basic");
    let after_name = text[token.end..].trim_start_matches(['"', '\'', '`', '*', ' ']);
    let separated =
        [":=", "=>", "=", ":", "is "].iter().find_map(|mark| after_name.strip_prefix(mark));
    let is_flag = text[..token.start].ends_with("--");
    let rest = separated.or((is_scheme || is_flag).then_some(after_name))?;
    if !is_scheme && !names_credential(name) {
        return None;
    }
    let rest = rest.trim_start_matches(['"', '\'', '`', '*', ' ']);
    let start = text.len() - rest.len();
    let length =
        run_length(rest, |byte| byte.is_ascii_graphic() && !b"\"'`,;()<>[]{}|\\".contains(&byte));
    let value = rest[..length].trim_end_matches(['.', ':', '*']);
    // Masking an endless value costs less than judging it again from each name inside it.
    if length == LONGEST_SECRET {
        return Some(Secret { span: start..start + length, kind: UNKNOWN_KIND, certain: false });
    }

    let is_code = rest[length..].starts_with(['(', '<', '[', '{'])
        || value.starts_with(['$', '@', '/', '~', '.', '%', '-', '&'])
        || value.contains("://")
        || value.contains("env.")
        || vendor_token(text, &(start..start + run_length(value, is_token_byte))).is_some();
    let is_shell_variable = text[token.end..].starts_with('=') && name == name.to_ascii_uppercase();
    let is_mixed = has_digit(value) && value.bytes().any(|byte| byte.is_ascii_alphabetic());
    let is_plausible = (is_mixed && value.len() >= 7) || (is_shell_variable && value.len() >= 6);
    let is_wordy_placeholder = !has_digit(value) && is_placeholder(value);
    (is_plausible && !is_code && !is_wordy_placeholder).then(|| Secret {
        span: start..start + value.len(),
        kind: UNKNOWN_KIND,
        // A short value must switch more often than `TestPass123!` does.
        certain: value.len() >= 12
            && if value.len() < 16 { switches_often(value, 2) } else { looks_random(value) },
    })
}

fn names_credential(name: &str) -> bool {
    let letters =
        || name.bytes().rev().filter(u8::is_ascii_alphanumeric).map(|b| b.to_ascii_lowercase());
    name.ends_with("_KEY")
        || name.ends_with("_PASS")
        || CREDENTIAL_NAMES
            .iter()
            .any(|ending| letters().take(ending.len()).eq(ending.bytes().rev()))
}

#[cfg(test)]
mod tests {
    use super::*;

    const RANDOM: &str = "q7Lm2Zx9Rt4Vb8Nc1Kd5Hf3Js6Pw0Ya2Ue7G";

    #[test]
    fn credentials_are_masked_in_place() {
        for form in [
            "Use ghp_{} to push.",
            "export API_KEY={}",
            "\"password\": \"{}\",",
            "the token is `{}`",
            "TOKEN=sk-ant-{}",
            "Authorization: Bearer {}",
            "cli --token {} run",
            "postgres://app:{}@db.internal.io/main",
            "-----BEGIN RSA PRIVATE KEY-----\n{}{}\n-----END RSA PRIVATE KEY-----",
        ] {
            let text = form.replace("{}", RANDOM);
            let masked = redact(&text);
            assert!(!masked.contains(&RANDOM[4..12]), "{masked}");
            assert_eq!(masked.len(), text.len());
            assert!(find(&text)[0].certain, "{text}");
        }
    }

    #[test]
    fn code_and_placeholders_stay() {
        for text in [
            "password: string",
            "const token = readToken2(request)",
            "API_KEY=your-key-here",
            "SECRET=${SECRET}",
            "token: process.env.GH_TOKEN2",
            "sk-learn-compatible-estimators",
            "git@github.com:org/repo and https://host:8080/a@b",
            "Basic authentication",
        ] {
            assert_eq!(redact(text), text);
        }
    }

    #[test]
    fn a_doubtful_value_is_masked_but_not_certain() {
        for text in ["postgres://postgres:postgres@localhost/db", "sk-test-FAKE0000000000000000"] {
            assert_ne!(redact(text), text);
            assert!(!find(text)[0].certain);
        }
    }
}
