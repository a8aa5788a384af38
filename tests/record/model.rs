//! The stand-in for a model: it plays a case's reads as tool calls, and keeps what it is sent.

use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;
use tiny_http::{Header, Response, Server};

use crate::Result;
use crate::case::Case;
use crate::clients::Client;

const LONGEST_RUN_IN_SECONDS: &str = "90";
const SYSTEM_KEYS: [&str; 3] = ["system", "instructions", "systemInstruction"];

/// Runs the case's agent in the tree at `root`, and returns the body of each request.
pub fn converse(case: &Case, root: &Path) -> Result<Vec<Value>> {
    let client = Client::named(&case.agent)?;
    let server = Server::http("127.0.0.1:0").map_err(|error| error.to_string())?;
    let mut command = Command::new("timeout");
    command
        .arg(LONGEST_RUN_IN_SECONDS)
        .current_dir(root.join(&case.cwd))
        .stdin(Stdio::null())
        .env_clear();
    command
        .env("PATH", "/opt/node/bin:/usr/bin:/bin")
        .env("HOME", root.join("home"))
        .env("LANG", "C.UTF-8");
    command.envs(case.variables(root));
    client.launch(&mut command, &format!("http://{}", server.server_addr()), root)?;

    let (requests, done) = std::thread::scope(|scope| {
        let serving = scope.spawn(|| serve(&server, client, case, root));
        let done = command.output();
        server.unblock();
        (serving.join().unwrap_or_default(), done)
    });
    let done = done?;
    if requests.len() <= case.reads.len() {
        let output = String::from_utf8_lossy(&[done.stdout, done.stderr].concat()).into_owned();
        return Err(format!("the agent stopped after {} requests: {output}", requests.len()).into());
    }
    Ok(requests)
}

fn serve(server: &Server, client: Client, case: &Case, root: &Path) -> Vec<Value> {
    let mut requests = Vec::new();
    for mut request in server.incoming_requests() {
        let body: Value = serde_json::from_reader(request.as_reader()).unwrap_or_default();
        // A side request, as for a title or a count of tokens, has neither.
        let is_turn = body["tools"].as_array().is_some_and(|tools| !tools.is_empty())
            || body.get("input").is_some();
        let read = case.reads.get(requests.len()).filter(|_| is_turn).map(|path| root.join(path));
        let events = client.reply(requests.len(), read.as_deref()).into_iter().map(|event| {
            match event["type"].as_str() {
                Some(name) => format!("event: {name}\ndata: {event}\n\n"),
                None => format!("data: {event}\n\n"),
            }
        });
        let kind = Header::from_bytes("content-type", "text/event-stream").expect("a valid header");
        // A client that has hung up shows in the count of requests.
        let _ = request.respond(Response::from_data(events.collect::<String>()).with_header(kind));
        requests.extend(is_turn.then_some(body));
    }
    requests
}

/// A request's text in the order that the model reads it: the system prompt first.
pub fn prompt(request: &Value) -> String {
    let mut parts: Vec<_> = request.as_object().into_iter().flatten().collect();
    parts.sort_by_key(|(key, _)| !SYSTEM_KEYS.contains(&key.as_str()));
    parts.into_iter().map(|(_, part)| strings(part)).collect()
}

fn strings(value: &Value) -> String {
    match value {
        Value::String(text) => format!("{text}\n"),
        Value::Array(items) => items.iter().map(strings).collect(),
        Value::Object(entries) => entries.values().map(strings).collect(),
        _ => String::new(),
    }
}
