//! What a phrase can be a sign of.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cue {
    // Who the text is for.
    /// What only someone who briefs a model says: "You are a", "Your task".
    Address,
    /// A role that is there to judge.
    Arbiter,
    /// What opens a condition, as in "If you are a" and "For quizzes:".
    Condition,
    /// A verb that asks for a reply when it opens a clause.
    ReplyVerb,
    /// A verb that asks for a judgment when it opens a clause.
    JudgingVerb,
    /// A verb that asks for facts to be copied out.
    ExtractingVerb,
    /// A verb that asks for something new to be made.
    ComposingVerb,
    /// One that does so only when it opens a clause.
    ComposingOrder,
    /// What a model makes that has answers and explanations of its own.
    Quiz,
    /// A word after which a verb is still an order.
    BeforeOrder,
    /// A verb that is an order even before a colon, where `Output:` is a label.
    NeverALabel,
    /// A polite order, in a language whose verbs do not open the clause.
    Please,
    /// What names the reply: "your response", "output format".
    Reply,
    /// What points at a format without saying whose it is.
    ThisFormat,
    Judging,
    /// What asks for one of several things.
    Choosing,
    /// What points at the thing to judge.
    Material,
    Example,
    /// How an error message starts.
    Complaint,
    /// What an error message says of the value that it got.
    Mismatch,
    /// How a model's answer starts.
    Answering,

    // Names in code, and of files.
    PromptName,
    /// The name of a string that shows a reply to the model.
    ExampleName,
    MessageName,
    CannedName,
    /// The last word in the name of what a model wrote, or of a record of it.
    RecordName,
    DocumentName,
    /// An ending of a template that makes a page, a program or settings, as in `index.html.j2`.
    ProgramEnding,
    /// What shows a page to be teaching people.
    CodeFence,
    /// How a line of a program starts.
    Statement,
    /// How the declaration of a type starts.
    Declaration,

    // The words above a format.
    Input,
    Output,
    Format,
    Counterexample,
    /// What shows a format to be that of a web request.
    Call,
    /// What a list holds that is not keys: criteria, steps or labels.
    Criteria,

    // Formats with a field to a line.
    Container,
    Heading,
    Column,
    Notes,
    Yaml,

    // Keys in a sentence.
    Structure,
    /// What a list of keys follows.
    Keys,
    /// What a list of keys follows if they look like keys.
    With,
    Key,
    Obligation,
    Each,
    Introduces,
    /// What shows the keys to be forbidden, or handed to the model.
    NotAsked,
    /// A word in a list of keys that is no key.
    Joiner,
    Tag,

    // A list of the reply's parts.
    /// What ends the name of a part: "a score *from* 1 to 5".
    AfterNoun,
    /// What makes an item a rule about a part: "The score *must* be whole".
    Rule,
    /// What heads a list of aims, which are in no order.
    Aims,
    /// What someone else has said: "the stated reason".
    Reported,

    // An order in words.
    Verdict,
    Reasoning,
    Decide,
    Explain,
    Think,
    Give,
    And,
    Also,
    FollowedBy,
    Sequence,
    First,
    /// "Before the score" puts something else first.
    Before,
    /// What says how the reply starts.
    Opening,
    /// What says how the reply ends.
    AtTheEnd,
    /// What puts the format after free reasoning.
    FormatLast,
    Negation,

    // The type of a value.
    Article,
    Boolean,
    Number,
    Enum,
    Text,
}

impl Cue {
    pub(super) const COUNT: usize = Cue::Text as usize + 1;
}
