//! Events in conversations with an agent.

use std::path::Path;

use super::anchors::Edits;
use super::cues::{event_id, joined};
use super::prose::sentences;
use super::user::Around;
use super::{model, passwords, user};
use crate::conversations::{Conversation, Entry};
use crate::history::edits::Written;
use crate::model::{Event, EventKind, Speaker};
use crate::text::shorten;

const LONGEST_QUOTE: usize = 240;
/// "Yes, go ahead" asks for nothing by itself.
const FEWEST_WORDS_OF_REQUEST: usize = 6;
/// A request from more turns or messages back was probably for something else.
const OLDEST_REQUEST: usize = 2;
const FARTHEST_REQUEST: usize = 12;

/// What is kept of one conversation.
#[derive(Debug, Default)]
pub struct Kept {
    pub events: Vec<Event>,
    pub written: Vec<Written>,
}

/// The opening of `message`, redacted.
fn quote(message: &str) -> Option<String> {
    let opening = passwords::redact(&message[..message.floor_char_boundary(8000)]);
    Some(shorten(&joined(&sentences(&opening)), LONGEST_QUOTE)).filter(|text| !text.is_empty())
}

fn said(entry: &Entry) -> Option<(Speaker, &str, i64)> {
    let Entry::Said { speaker, text, time } = entry else { return None };
    Some((*speaker, text, *time))
}

/// What `conversation` tells about the repository at `root`. A turn starts with each message of the user's.
pub fn of_conversation(conversation: &Conversation, root: &Path) -> Kept {
    let turns = conversation.entries.iter().scan(0, |turn, entry| {
        *turn += usize::from(matches!(entry, Entry::Said { speaker: Speaker::User, .. }));
        Some(*turn)
    });
    let entries: Vec<_> = turns.zip(&conversation.entries).enumerate().collect();
    let edits = Edits::new(root, &entries);
    let messages: Vec<_> = (entries.iter())
        .filter_map(|&(place, (turn, entry))| Some((place, turn, said(entry)?)))
        .collect();
    let mut kept = Kept::default();
    let mut seen = rustc_hash::FxHashSet::default();
    let (mut answer, mut request) = (None, None);
    for (at, &(place, turn, (speaker, text, time))) in messages.iter().enumerate() {
        // In a conversation that started above the repository, only the edits show which project is meant.
        let is_ours = conversation.folder.starts_with(root) || edits.nearest_is_ours(place, turn);
        let is_user = speaker == Speaker::User;
        if is_user && text.split_whitespace().nth(FEWEST_WORDS_OF_REQUEST - 1).is_some() {
            request = is_ours.then_some((turn, at, text));
        }
        let asked =
            request.filter(|it| turn - it.0 <= OLDEST_REQUEST && at - it.1 <= FARTHEST_REQUEST);
        let asked = asked.map(|it| it.2);
        if is_user || at == 0 {
            let files = edits.lines_added(turn);
            let request = asked.filter(|_| !files.is_empty()).and_then(quote);
            kept.written.extend(files.into_iter().map(|(file, lines)| Written {
                source: conversation.source,
                conversation: conversation.id.clone(),
                time,
                request: request.clone(),
                file,
                lines,
            }));
        }
        let mut found = match speaker {
            _ if !is_ours => Vec::new(),
            Speaker::User => {
                let reply = messages.get(at + 1).filter(|next| next.1 == turn).map(|next| next.2.1);
                user::remarks(&passwords::redact(text), Around { before: answer, reply })
            }
            _ => {
                let lasts = edits.lasts(turn).or(edits.lasts(turn + 1));
                model::remarks(&passwords::redact(text), lasts)
            }
        };
        found.retain(|(kind, _, text)| {
            let is_undone =
                !is_user && *kind == EventKind::Decision && edits.lasts(turn) == Some(false);
            !is_undone && seen.insert(text.clone())
        });
        for (kind, confidence, text) in found {
            let replies = matches!(kind, EventKind::Correction | EventKind::Decision);
            let prompt = if is_user { answer.filter(|_| replies) } else { asked };
            kept.events.push(Event {
                id: event_id(&[conversation.source.as_str(), &time.to_string(), &text]),
                anchors: edits.anchors(kind, speaker, &text, place, turn),
                kind,
                text,
                time,
                source: conversation.source,
                origin: conversation.id.clone(),
                speaker,
                author: None,
                confidence,
                in_reply_to: prompt.and_then(quote),
            });
        }
        if !is_user {
            answer = is_ours.then_some(text);
        }
    }
    kept
}
