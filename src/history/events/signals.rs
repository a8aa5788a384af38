//! How much speaks for keeping a user's message. People seldom use a set phrase for a correction or
//! a decision, and few wordings are right even half of the time, so weak signals are added up.
//!
//! The weights are four times those of a logistic regression on 3,825 model-labelled real messages.

use super::cues::REASON;
use super::prose::{Cue, Sentence, cue, names};

/// The weight from which a message is more often worth keeping than not.
pub const ENOUGH: i32 = 11;

pub static OBLIGES: Cue = cue!(
    r"\b(?:should(?:n'?t)?|must|ha(?:s|ve) to|needs? to|supposed to|meant (?:to|for)|ought to)\b"
);
static BANS: Cue = cue!(
    r"\b(?:should|must|shall) (?:not|never|only|always|be only|be just|have no\w*)\b|\bshouldn'?t\b|\bno need\b",
    r"|\b(?:we|i|you) (?:don'?t|do not|never|no longer) (?:think we )?(?:want|need|care|support|use|call|should)",
);
static FORBIDS: Cue =
    cue!(r"(?:^|[,;:.-] |\b(?:and|but|please|so) )(?:don'?t|do not|never|avoid) ");
static IS_ABSOLUTE: Cue = cue!(r"\b(?:always|never|only|ever|wherever|whenever|everywhere)\b");
static DENIES: Cue = cue!(r"\b(?:not|no|never|nothing|without|\w+n't|dont|doesnt|isnt)\b");
/// Looser than [`REASON`].
static GIVES_CAUSE: Cue = cue!(
    r"\b(?:since|otherwise|to (?:make sure|ensure)|given (?:the|that)|(?:as|so) (?:it|we|they|there|the|you|i)",
    r"|that's why|the (?:whole )?(?:point|idea|reason)|as long as|in case)\b",
);
pub static OPINES: Cue =
    cue!(r"\bi (?:\w+ly )?(?:don'?t |do not |still )?(?:think|feel|believe)\b");
static APPRAISES: Cue = cue!(
    r"\b(?:(?:is|it's|are|be|seems?) (?:\w+ly |much |not )?(?:better|correct|wrong|ideal|bad|fine|ok|enough|appropriate|sufficient|right|useless)",
    r"|makes? (?:no |any |more )?sense|not (?:ideal|helpful|an option|great)|too \w+)\b",
);
static DESIGN: Cue = cue!(
    r"\b(?:compatib\w+|complicat\w+|complexity|over-?engineer\w*|consistent\w*|duplication|trade-?offs?|on purpose|by default",
    r"|source of truth|pattern|convention|strict|flexible|generic|risk|responsib\w+|deprecat\w+|configurable|hard-? ?cod\w+",
    r"|purposes?|approach|costly|secur\w+|legacy|fallback)\b",
);
static CHOOSES: Cue = cue!(
    r"\b(?:let'?s|we'll|we will|we should|we want to|i want to|i would) (?:\w+ly |still |just )?(?:keep|stick|avoid|go with|use|drop|get rid)\b",
    r"|\b(?:retain|stick (?:to|with)|keep in mind)\b|\bi(?:'d| would)? (?:\w+ly )?(?:prefer|rather|value)\b",
);
static TO_REMEMBER: Cue = cue!(
    r"\b(?:add|put|note|write|record|document|update|refine)\b.{0,30}\b(?:(?:agents|claude|gemini)[. ]md|as (?:a )?learning)\b",
    r"|\b(?:(?:commit to|to your|global) memory|remember|from now on|going forward|in (?:the )?future|ever again)\b",
);
static INTENDS: Cue = cue!(
    r"\b(?:intention\w+|deliberate\w*|on purpose|by design|the (?:whole |primary )?(?:point|goal) (?:of|is|was)|was (?:meant|introduced))"
);
static CALLS_WRONG: Cue = cue!(
    r"\b(?:this|that|it|you)(?:'s|'ve| is| was| are| have)?(?: got(?: it| this)?)? (?:\w+ly )?(?:wrong|false|incorrect|a (?:blunder|mistake))",
    r"|misunderstood|not what i",
);
static SHOULD: Cue = cue!(r"\b(?:should|must)\b");
static PRONOUN_SHOULD: Cue = cue!(r"\b(?:it|this|that|they|i|you) (?:should|must)");
static OTHER_CASES: Cue = cue!(
    r"\b(?:some|other|any|our|most) (?:\w+ ){1,2}(?:may|might|can|could)\b|\busers? (?:may|might|can)\b"
);
static PROCESS: Cue = cue!(
    r"\b(?:commit(?:s|ted)?|push(?:ed)?|prs?|pull requests?|branch(?:es)?|merged?|rebase|review\w*|plan(?:s|ning)?|phases?|todos?|readme|changelog|worktrees?)\b"
);
static PROSE: Cue =
    cue!(r"\b(?:readme|docs?|sentence|title|post|description|comments?|findings?)\b");
static NARRATES: Cue = cue!(r"\bi (?:am|was|have|had|just|see|did|\w+ed)\b|\bi'(?:m|ve)\b|\bmy\b");
static WAVERS: Cue = cue!(r"\b(?:maybe|perhaps|probably|guess|wonder\w*|not sure|likely)\b");
/// How one screen or text looks is seldom a lasting matter.
pub static LOOKS: Cue = cue!(
    r"\b(?:headers?|footer|layout|buttons?|sections?|styles?|colou?rs?|icons?|cards?|tooltips?|fonts?|sidebar|nav ?bar|modal|thumbnail|tabs?|wording|tone)\b"
);
pub static OPPOSES: Cue = cue!(
    r"^(?:(?:ok|hmm+|well|oh|sure|sorry)[ ,.]+)*(?:no|nope|nah|but|actually|wrong|you misunderstood|(?:that|this)(?:'s| is| can't be) (?:not|wrong|right))\b"
);
pub static REQUESTS: Cue = cue!(
    r"^(?:(?:ok|yes|yeah|and|also|now|then|please|let'?s)[ ,]+)*",
    r"(?:add|create|update|run|check|review|write|implement|fix|make|look|verify|change|remove|move|rename|explain|go|continue|build)\b",
);
/// An address, a hash, a place in a file, code or a program's output.
static PASTED: Cue = cue!(r"https?://|❯|\w\.[a-z]{1,4}:\d+|\b[0-9a-f]{7,}\b|[Ee]rror:|[{}]|```");

/// Signals that count once, in whichever statement they stand.
static ANYWHERE: [(i32, &[&Cue]); 18] = [
    (6, &[&BANS]),
    (6, &[&CHOOSES]),
    (6, &[&OTHER_CASES]),
    (5, &[&FORBIDS]),
    (5, &[&CALLS_WRONG]),
    (4, &[&APPRAISES]),
    (4, &[&DESIGN]),
    (4, &[&INTENDS]),
    (3, &[&OBLIGES]),
    (3, &[&IS_ABSOLUTE]),
    (2, &[&DENIES]),
    (2, &[&REASON, &GIVES_CAUSE]),
    (2, &[&OPINES]),
    (-1, &[&PROCESS]),
    (-1, &[&PROSE]),
    (-2, &[&NARRATES]),
    (-3, &[&WAVERS]),
    (-4, &[&LOOKS]),
];

/// A message, and what is known of its place in the conversation.
pub struct Message<'a> {
    pub text: &'a str,
    /// Its sentences that are no questions.
    pub statements: &'a [Sentence],
    pub has_question: bool,
    /// Whether it opens the conversation, and so sets a task.
    pub is_first: bool,
    /// Whether the agent's reply admits that it is right.
    pub is_conceded: bool,
}

pub fn weight(message: &Message) -> i32 {
    let Message { text, statements, has_question, is_first, is_conceded } = *message;
    let says = |cue: &&Cue| statements.iter().any(|it| cue.is_match(&it.said));
    let opens = |cue: &Cue| statements.first().is_some_and(|it| cue.is_match(&it.said));
    let words: usize = statements.iter().map(Sentence::length).sum();
    // People name an identifier or two. A reviewer's finding names many.
    let identifiers = names(text).into_iter().filter(|it| it.is_code && !it.text.contains('.'));
    let names_subject =
        |it: &Sentence| SHOULD.is_match(&it.said) && !PRONOUN_SHOULD.is_match(&it.said);
    let others = [
        (8, words > 10 && says(&&TO_REMEMBER)),
        (5, is_conceded),
        (4, opens(&OPPOSES)),
        (3, statements.iter().any(names_subject)),
        (-2, opens(&REQUESTS)),
        (-2, has_question),
        (-2, !(20..=60).contains(&words)),
        (-3, words < 12),
        (-3, identifiers.count() >= 3),
        (-4, is_first),
        (-4, PASTED.is_match(text)),
    ];
    let worded = ANYWHERE.iter().map(|(weight, cues)| (*weight, cues.iter().any(says)));
    worded.chain(others).filter_map(|(weight, is_there)| is_there.then_some(weight)).sum()
}
