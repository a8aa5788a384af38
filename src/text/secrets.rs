//! Finds credentials in text, and masks them without moving a byte.
//!
//! Masking is generous and [`Secret::certain`] is strict, so that a doubtful value is
//! hidden but raises no finding.

use std::borrow::Cow;
use std::ops::Range;

use super::is_among;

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
/// Looking no further ahead and back than this keeps the search linear.
const LOOK_AHEAD: usize = 512;
const LOOK_BACK: usize = 100;

/// Prefixes, least length of the rest, and kind. A longer prefix stands before a shorter one.
const TOKEN_FORMATS: &[(&[&str], usize, &str)] = &[
    (&["sk-ant-"], 16, "an Anthropic API key"),
    (&["sk-"], 16, "an API key"),
    (&["sk_live_", "sk_test_", "rk_live_"], 16, "a Stripe key"),
    (&["whsec_"], 20, "a webhook secret"),
    (&["github_pat_", "ghp_", "gho_", "ghu_", "ghs_", "ghr_"], 20, "a GitHub token"),
    (&["glpat-"], 16, "a GitLab token"),
    (&["xoxb-", "xoxp-", "xoxa-", "xoxs-", "xapp-"], 16, "a Slack token"),
    (&["AKIA", "ASIA"], 16, "an AWS access key"),
    (&["AIza"], 30, "a Google API key"),
    (&["GOCSPX-"], 20, "a Google client secret"),
    (&["ya29."], 30, "a Google access token"),
    (&["npm_"], 36, "an npm token"),
    (&["pypi-"], 40, "a PyPI token"),
    (&["hf_"], 30, "a Hugging Face token"),
    (&["gsk_"], 30, "a Groq API key"),
    (&["xai-"], 30, "an xAI API key"),
    (&["SG."], 40, "a SendGrid key"),
    (&["dop_v1_"], 30, "a DigitalOcean token"),
    (&["shpat_"], 30, "a Shopify token"),
    (&["sbp_"], 30, "a Supabase token"),
    (&["lin_api_"], 30, "a Linear key"),
    (&["eyJ"], 50, "a signed web token"),
];
/// Endings of a name whose value a person chose, and of one whose value a program made.
const PASSWORD_NAMES: &[&str] = &["password", "passwd", "passphrase", "pwd", "passwort", "senha"];
const TOKEN_NAMES: &[&str] = &["secret", "token", "credential", "credentials"];
const NON_ASCII_NAMES: &[&str] = &["密码", "密钥", "パスワード", "비밀번호", "пароль", "Пароль"];
/// What makes a "key" a credential.
const KEY_KINDS: &str = "api access secret private auth signing encryption master account license";
/// Words that announce a credential only if what follows looks generated.
const HINTS: &str = "key keys tokens secrets auth authorization cookie sig signature login ghp";
const PLACEHOLDER_MARKS: &str = "example your xxx placeholder changeme change-me change_me dummy \
                                 fake sample redacted here ... *** 12345 abcdef 00000";
/// What a schema or a table says of a password in its place.
const DESCRIPTIONS: &str = "string required optional hashed encrypted bcrypt argon2 varchar \
                            boolean undefined default generated hidden masked";
/// Programs, and the short flag with which each takes a password.
const PASSWORD_FLAGS: &[(&str, &str)] = &[
    ("mysql mysqldump mysqladmin mariadb sshpass login mongo mongosh mongodump", "p"),
    ("sqlcmd", "P"),
    ("redis-cli", "a"),
    ("curl", "u"),
];
const WEBHOOK_HOSTS: &[&str] = &["hooks.slack.com/services/", "discord.com/api/webhooks/"];
const MARKUP: [char; 7] = ['"', '\'', '`', '*', '\\', ' ', '\t'];

/// Where a value without a digit still counts as a credential.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Words {
    Nowhere,
    InQuotes,
    AtLineEnd,
    Anywhere,
}

/// Every credential in `text`, in order and without overlaps.
pub fn find(text: &str) -> Vec<Secret> {
    let (mut found, mut at) = (Vec::new(), 0);
    while let Some(&byte) = text.as_bytes().get(at) {
        let name = || NON_ASCII_NAMES.iter().find(|name| text[at..].starts_with(**name));
        let length = match byte {
            _ if byte.is_ascii_alphanumeric() => run(&text[at..], is_token_byte).len(),
            0xC0.. => name().map_or(0, |name| name.len()),
            _ => 0,
        };
        if length == 0 {
            at += 1;
            continue;
        }
        let token = at..at + length;
        let secret = vendor_token(text, &token)
            .or_else(|| private_key(text, &token))
            .or_else(|| url_secret(text, &token))
            .or_else(|| flag_value(text, &token))
            .or_else(|| assigned_value(text, &token))
            .or_else(|| announced_value(text, &token));
        at = secret.as_ref().map_or(token.end, |secret| secret.span.end.max(token.end));
        found.extend(secret);
    }
    found.extend(column_values(text));
    found.sort_by_key(|secret| secret.span.start);
    found.dedup_by(|next, kept| {
        let overlaps = next.span.start < kept.span.end;
        kept.span.end = kept.span.end.max(if overlaps { next.span.end } else { 0 });
        overlaps
    });
    found
}

/// `text` with each credential masked. Length, offsets and line numbers stay as they were.
pub fn redact(text: &str) -> Cow<'_, str> {
    mask(text, &find(text))
}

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

/// The start of `text`, as far as its bytes belong. `belongs` treats all but ASCII alike.
fn run(text: &str, belongs: impl Fn(u8) -> bool) -> &str {
    &text[..text.bytes().take_while(|&byte| belongs(byte)).count()]
}

fn ahead(text: &str, at: usize) -> &str {
    &text[at..text.floor_char_boundary(at + LOOK_AHEAD)]
}

/// What stands shortly before `at` in its paragraph.
fn before(text: &str, at: usize) -> &str {
    let near = &text[text.floor_char_boundary(at.saturating_sub(LOOK_BACK))..at];
    ["\n\n", "\n\r\n"].iter().fold(near, |near, gap| near.rsplit(gap).next().unwrap_or(near))
}

fn ends_in(text: &str, ending: &str) -> bool {
    let start = text.len().saturating_sub(ending.len());
    text.as_bytes()[start..].eq_ignore_ascii_case(ending.as_bytes())
}

fn is_placeholder(value: &str) -> bool {
    let value = value.to_ascii_lowercase();
    PLACEHOLDER_MARKS.split(' ').any(|mark| value.contains(mark))
}

/// Whether `value` stands for a credential that is kept elsewhere, as `$TOKEN` or a path does.
fn is_reference(value: &str) -> bool {
    let is_variable =
        |name: &str| name.starts_with(['{', '(']) || !name.contains(char::is_lowercase);
    value.starts_with(['/', '~', '.', '%', '{', '[', '<', '*'])
        || value.strip_prefix('$').is_some_and(|name| is_variable(name) || !has_digit(name))
        || ["://", "env.", "secrets.", ".md"].iter().any(|mark| value.contains(mark))
}

/// Whether `value` has a long run with digits strewn through it, as no name or path has.
fn is_generated(value: &str) -> bool {
    value.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '+').any(|part| {
        part.len() >= 16
            && part.split(char::is_alphabetic).filter(|run| has_digit(run)).count() >= 3
    })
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
    let word = Some(text[token.clone()].trim_end_matches('.')).filter(|word| word.len() >= 19)?;
    let (rest, least, kind) = TOKEN_FORMATS.iter().find_map(|&(prefixes, least, kind)| {
        Some((prefixes.iter().find_map(|prefix| word.strip_prefix(prefix))?, least, kind))
    })?;
    let is_prose = !has_digit(rest) && rest.split(['-', '_', '.']).all(|part| part.len() < 16);
    let end = token.start + word.len();
    let certain = looks_random(rest) || (rest.len() == 16 && !is_placeholder(rest));
    (rest.len() >= least && !is_prose).then_some(Secret {
        span: end - rest.len()..end,
        kind,
        certain,
    })
}

fn private_key(text: &str, token: &Range<usize>) -> Option<Secret> {
    let is_header =
        text[token.start..].starts_with("KEY") && text[..token.start].ends_with("PRIVATE ");
    if !is_header || !before(text, token.start).contains("-----BEGIN") {
        return None;
    }
    let rest = &text[token.end..];
    let body = &rest[..rest.floor_char_boundary(16_384)];
    let length = body.find("-----END").unwrap_or_else(|| {
        run(body, |byte| byte.is_ascii_alphanumeric() || b"+/=\r\n".contains(&byte)).len()
    });
    let encoded = body[..length].split(|c: char| !c.is_ascii_alphanumeric() && !"+/".contains(c));
    let longest = encoded.map(str::len).max()?;
    (longest >= 20).then_some(Secret {
        span: token.end..token.end + length,
        kind: "a private key",
        certain: longest >= 40,
    })
}

/// The password or token in `scheme://user:password@host`, or the path of a chat webhook.
fn url_secret(text: &str, token: &Range<usize>) -> Option<Secret> {
    let start = text[token.end..].starts_with("://").then_some(token.end + 3)?;
    let rest = run(ahead(text, start), |byte| byte > b' ' && !b"\"'`<>".contains(&byte));
    if let Some(host) = WEBHOOK_HOSTS.iter().find(|host| rest.starts_with(**host)) {
        let path = run(&rest[host.len()..], |byte| is_token_byte(byte) || byte == b'/');
        let span = start + host.len()..start + host.len() + path.len();
        let secret = Secret { span, kind: "a webhook address", certain: looks_random(path) };
        return (path.len() >= 24).then_some(secret);
    }
    // People leave slashes and at signs in a password as they are.
    let host_end = rest.find('@').map(|at| at + run(&rest[at..], |byte| byte != b'/').len())?;
    let (login, host) = rest[..host_end].rsplit_once('@')?;
    let (user, password) = login.split_once(':').unwrap_or((login, ""));
    let is_port = |part: &str| part.parse::<u16>().is_ok() || part.eq_ignore_ascii_case("port");
    if user.contains(['/', '?', '[']) || password.split_once('/').is_some_and(|(a, _)| is_port(a)) {
        return None;
    }
    let is_token = user.len() >= 16 && looks_random(user) && !is_generated(password);
    let (secret, end) = (if is_token { login } else { password }, start + login.len());
    let is_local = !host.contains('.') || host.starts_with("127.") || is_placeholder(host);
    let is_default = password == user || password.to_ascii_lowercase().starts_with("pass");
    let is_own = !secret.is_empty() && (!is_reference(secret) || is_generated(secret));
    vendor_token(text, &(start..start + user.len())).filter(|_| password.is_empty()).or(is_own
        .then(|| Secret {
            span: end - secret.len()..end,
            kind: "a password in a URL",
            // A lone key, as that of an error tracker, is often public.
            certain: !is_local && !is_default && password.len() >= 8 && !is_placeholder(password),
        }))
}

/// The password in `mysql -pPASSWORD`, `docker login -p PASSWORD` or `curl -u user:PASSWORD`.
fn flag_value(text: &str, token: &Range<usize>) -> Option<Secret> {
    let word = &text[token.clone()];
    let is_user = word == "user" && text[..token.start].ends_with(" --");
    let command =
        (is_user || text[..token.start].ends_with(" -")).then(|| before(text, token.start))?;
    let &(_, flag) = PASSWORD_FLAGS.iter().find(|(programs, flag)| {
        word.starts_with(flag)
            && command.split([' ', '`', '\n']).any(|word| is_among(word, programs))
    })?;
    let at = token.start + if is_user { word.len() } else { flag.len() };
    // What follows a lone `mysql -p` is a database.
    let asks = flag == "p" && text[at..].starts_with(' ') && command.contains("mysql");
    let login = ahead(text, at).trim_start_matches(MARKUP).split(' ').next()?;
    let skipped = if flag == "u" { login.find(':').and(text[at..].find(':'))? + 1 } else { 0 };
    value_at(text, at + skipped, Words::Anywhere).filter(|_| !asks)
}

/// The value in `API_KEY=…`, `"password": "…"`, `| token | … |`, `--token …` or `Bearer …`.
fn assigned_value(text: &str, token: &Range<usize>) -> Option<Secret> {
    let name = &text[token.clone()];
    let is_scheme = ["bearer", "basic"].iter().any(|scheme| name.eq_ignore_ascii_case(scheme));
    let words = if is_scheme { Words::Nowhere } else { credential_name(&text[..token.end])? };
    let rest = ahead(text, token.end);
    let after_name = rest.trim_start_matches(|letter| letter == ']' || MARKUP.contains(&letter));
    let marks = [":=", "=>", "->", "=", ":", "：", "|", ">", "is ", "- ", "— ", "– "];
    let mark = marks.into_iter().find(|mark| after_name.starts_with(mark));
    let at = token.end + mark.map_or(0, |mark| rest.len() - after_name.len() + mark.len());
    let is_header = || before(text, token.start).to_lowercase().contains("authorization:");
    let is_flag = text[..token.start].ends_with('-');
    let is_variable = name.contains('_') && name == name.to_ascii_uppercase();
    let words = match mark {
        Some("=") if rest.starts_with('=') && name == name.to_ascii_uppercase() => Words::Anywhere,
        Some("=" | ":" | "：") => words,
        Some(_) if words == Words::AtLineEnd => Words::InQuotes,
        Some(_) => words,
        None if !rest.starts_with([' ', '\t']) => return None,
        None if is_scheme && is_header() => Words::Anywhere,
        None if is_flag => words,
        None if is_scheme || is_variable || words == Words::AtLineEnd => Words::Nowhere,
        None => return None,
    };
    value_at(text, at, words)
}

/// Whether `text` ends in the name of a credential, and where plain words can be its value.
fn credential_name(text: &str) -> Option<Words> {
    let is_named = |names: &[&str]| names.iter().any(|name| ends_in(text, name));
    let is_key = || {
        let kind = text[..text.len() - "key".len()].trim_end_matches(['_', '-', '.', '\\', ' ']);
        text.ends_with("_KEY") || KEY_KINDS.split(' ').any(|one| ends_in(kind, one))
    };
    if is_named(PASSWORD_NAMES)
        || is_named(NON_ASCII_NAMES)
        || is_named(&["_pass", "--pass", "_pw"])
    {
        return Some(Words::AtLineEnd);
    }
    let is_token = is_named(TOKEN_NAMES) || is_named(&["_auth", "_pat"]);
    (is_token || (ends_in(text, "key") && is_key())).then_some(Words::Nowhere)
}

/// The value that starts at `at`, past any markup, unless it is code, a placeholder or prose.
fn value_at(text: &str, at: usize, words: Words) -> Option<Secret> {
    let start = at + ahead(text, at).len() - ahead(text, at).trim_start_matches(MARKUP).len();
    let line = ahead(text, start).lines().next()?;
    let ends_word = |c: char| c.is_whitespace() || c >= '\u{2000}' || "\"'`|<\\".contains(c);
    let word = line.split(ends_word).next()?;
    // Masking an endless value costs less than judging it again from each name inside it.
    if word.len() == LOOK_AHEAD {
        let span = start..start + text[start..].split(ends_word).next()?.len();
        return Some(Secret { span, kind: UNKNOWN_KIND, certain: false });
    }
    let quote = text[at..start].chars().next_back().filter(|&quote| "\"'`".contains(quote));
    let is_string = quote.is_some_and(|quote| quote != '`');
    let quoted = quote.and_then(|quote| Some(line.split_once(quote)?.0.trim_end_matches('\\')));
    let quoted =
        quoted.filter(|value| !value.contains(' ') || (is_string && words > Words::Nowhere));
    let value =
        quoted.unwrap_or(word.trim_end_matches(['.', ':', '*', ',', ';', ')', ']', '}', '>']));
    let head = if is_string { value } else { value.split([',', ';', '&', ')']).next()? };

    let needed = match quoted {
        Some(_) => Words::InQuotes,
        None if value == line.trim_end_matches([' ', '|']) => Words::AtLineEnd,
        None => Words::Anywhere,
    };
    let can_be_name =
        head.contains(char::is_uppercase) || (quoted.is_none() && words < Words::Anywhere);
    let is_name = can_be_name && head.split([' ', '.']).any(|part| credential_name(part).is_some());
    let is_wordy = is_name || is_placeholder(head) || is_among(&head.to_lowercase(), DESCRIPTIONS);
    let is_plausible = head.contains(char::is_alphabetic)
        && ((has_digit(head) && head.len() >= 7)
            || (words >= needed && head.len() >= 6 && !is_wordy));
    let is_generic =
        line[word.len()..].strip_prefix('<').is_some_and(|rest| !rest.starts_with('/'));
    let is_call = !is_string && (is_generic || head.contains(['(', '[', '{']));
    let is_code = is_call || is_reference(head) || head.starts_with("--");
    let vendor = vendor_token(text, &(start..start + run(value, is_token_byte).len()));
    vendor.or(((is_plausible && !is_code) || is_generated(value)).then(|| Secret {
        span: start..start + value.len(),
        kind: UNKNOWN_KIND,
        // A short value must switch more often than `TestPass123!` does.
        certain: !is_code
            && !word.contains("...")
            && head.len() >= 12
            && if head.len() < 16 { switches_often(head, 2) } else { looks_random(head) },
    }))
}

/// A generated value that follows the name of a credential in any other way.
fn announced_value(text: &str, token: &Range<usize>) -> Option<Secret> {
    let near = (token.len() >= 16 && is_generated(&text[token.clone()]))
        .then(|| before(text, token.start))?;
    let mut words = near.split(|letter: char| !letter.is_alphanumeric());
    let is_announced =
        words.any(|word| credential_name(word).is_some() || is_among(&word.to_lowercase(), HINTS));
    let is_commit = near.ends_with(['@', '#']) || ends_in(near.trim_end_matches(MARKUP), "commit");
    let is_value_byte = |byte| is_token_byte(byte) || b"+/=".contains(&byte);
    (is_announced && !is_commit).then(|| {
        let value = run(&text[token.start..], is_value_byte).trim_end_matches('.');
        Secret { span: token.start..token.start + value.len(), kind: UNKNOWN_KIND, certain: false }
    })
}

/// The values in the columns of Markdown tables that are headed by the name of a credential.
fn column_values(text: &str) -> Vec<Secret> {
    let (mut found, mut columns, mut above, mut at) = (Vec::new(), Vec::new(), "", 0);
    for line in text.split_inclusive('\n') {
        if !line.contains('|') {
            columns.clear();
        } else if line.bytes().all(|byte| b"|-: \t\r\n".contains(&byte)) {
            columns = above
                .split('|')
                .map(|cell| credential_name(cell.trim().trim_matches(MARKUP)))
                .collect();
        }
        let mut start = at;
        for (words, cell) in columns.iter().zip(line.split('|')) {
            // A column of tokens may as well list those of a design or a parser.
            let is_value = *words == Some(Words::AtLineEnd) || is_generated(cell);
            let is_value = is_value && words.is_some() && !cell.trim().contains(' ');
            found.extend(is_value.then(|| value_at(text, start, Words::Anywhere)).flatten());
            start += cell.len() + 1;
        }
        (above, at) = (line, at + line.len());
    }
    found
}
