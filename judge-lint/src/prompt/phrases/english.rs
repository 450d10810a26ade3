//! English.

use super::{Cue, Rows};

pub const PHRASES: Rows = &[
    (
        Cue::Address,
        "you are a|you are an|you are the|you're a|you're an|you are evaluating|you are grading|\
         you are judging|you are reviewing|you are checking|you are assessing|you are scoring|\
         you are verifying|you are comparing|you are analyzing|you are classifying|\
         you are acting as|you are tasked|you are given|you will be given|you will be provided|\
         you will be presented|you will be shown|you will evaluate|your task|your job|your role|\
         act as a|act as an",
    ),
    (
        Cue::Arbiter,
        "judge|evaluator|grader|examiner|referee|adjudicator|assessor|moderator|classifier",
    ),
    (Cue::Condition, "if|when|whether|unless|because|for"),
    (
        Cue::ReplyVerb,
        "respond|reply|return|output|answer|provide|give|produce|generate|emit|write|format|\
         structure|report|print|put|use|follow|include|state|present|express|place|start|begin|\
         end",
    ),
    (
        Cue::JudgingVerb,
        "evaluate|assess|judge|grade|rate|score|classify|determine|decide|analyze|analyse|\
         review|compare|check|verify|validate|assign|choose|select|pick|rank|categorize|\
         identify|detect",
    ),
    (Cue::ExtractingVerb, "extract|parse|summarize|summarise|convert"),
    (
        Cue::BeforeOrder,
        "please|then|and|only|always|you must|you should|after that|now|finally|first|just|also|\
         strictly|simply|is to|you to|need to|you will|sure to|are to|have to|briefly|carefully|\
         you can|you may|line",
    ),
    (Cue::ComposingVerb, "generate|create|compose|design|draft"),
    (Cue::ComposingOrder, "write|make|invent|recommend|suggest|cluster"),
    (Cue::Quiz, "quiz*|flashcard*|multiple-choice|multiple choice|mcq*|question*|exercises"),
    (Cue::NeverALabel, "provide|give|return|respond|produce"),
    (
        Cue::Reply,
        "your response|your answer|your output|your reply|your evaluation|your verdict|\
         your assessment|your judgment|your final|output format|response format|answer format|\
         reply format|return format|output schema|output json|output a|json output|json response|\
         example output|example response|example json|expected json|expected output format|\
         output should|output must|response should|response must|answer should|json only|\
         only json|only valid json",
    ),
    (
        Cue::ThisFormat,
        "following format|following json|this format|exact format|this structure|\
         following structure",
    ),
    (
        Cue::Judging,
        "evaluat*|assess*|judg*|grade*|grading|rate|rating|scor*|classif*|categoriz*|determine|\
         decide*|verdict*|verif*|critic*|review*|moderat*|rubric*|choose|select|pick|route*|\
         routing|rank*|whether|detect*|triage|screener|screening|examiner|check if|check that|\
         probabilit*|likelihood",
    ),
    (Cue::Choosing, "classif*|categoriz*|categoris*|choose|select|pick|route|router|routing"),
    (Cue::Material, "the following|below|above|format:|: {|\n{"),
    (Cue::Example, "example|examples"),
    (
        Cue::Complaint,
        "failed to|invalid|error|could not|unable to|cannot|expected a|expected an|missing|\
         usage",
    ),
    (Cue::Mismatch, "but got {|got: {|, got {|got: %|, got %|but got %"),
    (
        Cue::Answering,
        "here is the|here is my|here's the|here's my|sure|certainly|okay|after careful|\
         based on my|i think|i would|i have|i've",
    ),
    (
        Cue::Input,
        "input|inputs|you will receive|you receive|you will be given|you are given|\
         you are provided|provided with|given the following|given a|previous|prior|so far|\
         earlier|returns|tool return*|tools return",
    ),
    (Cue::Output, "output*|respond|response|responses|reply|return|answer|produce|result|results"),
    (
        Cue::Format,
        "format*|json|yaml|fields|keys|structure*|schema|template|object|form|lines|properties",
    ),
    (
        Cue::Counterexample,
        "bad example*|bad output|bad response|wrong format|wrong output|incorrect format|\
         incorrect output|invalid output|invalid response|invalid example*|not like this|wrong:|\
         bad:|❌",
    ),
    (Cue::Call, "curl|endpoint|payload|request body|the body"),
    (
        Cue::Criteria,
        "criteria|criterion|dimensions|aspects|factors|guidelines|rubric|rules|steps|scale|\
         consider|metrics|categories|definitions|questions|tools|labels|options|classes|types|\
         levels|values|one of",
    ),
    (Cue::Container, "object*|list|array|dict*|each|containing"),
    (Cue::Heading, "example*|format|schema|template|fields|keys|input|inputs"),
    (Cue::Column, "field|key|name|property"),
    (Cue::Notes, "notes|remarks|important|remember"),
    (Cue::Yaml, "yaml|yml"),
    (
        Cue::Structure,
        "key|keys|field|fields|properties|attributes|json|object|objects|dict|dictionary|\
         structure|format",
    ),
    (
        Cue::Keys,
        "keys|fields|properties|attributes|json with|object with|objects with|response with|\
         json containing|object containing|json:|json format with",
    ),
    (Cue::With, "with|containing|including"),
    (Cue::Key, "key|keys|field|fields|property|attribute"),
    (
        Cue::Obligation,
        "must contain|must have|must include|must be a|must be an|should contain|should have|\
         should include|should be a|will have",
    ),
    (
        Cue::Introduces,
        "have a|have an|with a|with an|and a|and an|include a|include an|contain a|contain an|\
         add a|add an",
    ),
    (Cue::Each, "each|every"),
    (Cue::NotAsked, "do not|don't|never|you will receive|you will be given"),
    (
        Cue::Joiner,
        "a|an|the|your|keys|fields|with|containing|properties|optional|exactly|only|following|\
         these|named|called|are",
    ),
    (Cue::Tag, "tag|tags|block|section|element"),
    (
        Cue::AfterNoun,
        "of|for|from|on|in|to|with|between|about|behind|as|out|that|which|why|and|or|based|\
         explaining|supporting|justifying|indicating|describing",
    ),
    (Cue::Reported, "stated|cited|mentioned|given by|provided by|given in"),
    (Cue::Rule, "must|should|may|can"),
    (Cue::Aims, "goal|goals|objective|objectives|responsibilities|capabilities"),
    (
        Cue::Verdict,
        "score|scores|rating|ratings|grade|verdict|label|classification|category|decision|\
         judgment|judgement|yes|pass|true or false|choice|a number|single number|incorrect|\
         unsafe|the number on",
    ),
    (
        Cue::Reasoning,
        "reason|reasons|reasoning|explanation|explanations|justification|rationale|analysis|\
         critique|feedback|thoughts|thinking|thought process",
    ),
    (Cue::Decide, "rate|score|grade|classify"),
    (Cue::Explain, "explain|justify"),
    (Cue::Think, "think|reason|reflect"),
    (
        Cue::Give,
        "respond|reply|return|output|answer|provide|give|produce|generate|write|report|print|\
         include|state|start|begin|assign|add|offer|follow with|follow it with|say",
    ),
    (Cue::And, "and"),
    (Cue::Also, "also"),
    (Cue::FollowedBy, "followed by|and then|then|line 2:|second line:"),
    (
        Cue::Sequence,
        "then|followed by|follow with|follow it with|follow this with|after that|afterwards|\
         afterward|next line|separate line|new line|second line|line 2|subsequent line*|\
         following line*|after the verdict|after the score|after the rating",
    ),
    (Cue::First, "first|begin|start|beginning|precede*"),
    (Cue::Before, "before|prior to"),
    (
        Cue::Opening,
        "first word|first line|line 1|start with|begin with|starts with|begins with|\
         starting with|start your|begin your",
    ),
    (Cue::AtTheEnd, "last line|final line|at the end|end with|end your|conclude with"),
    (
        Cue::FormatLast,
        "after your reasoning|after your explanation|after your analysis|after the reasoning|\
         after providing your explanation|end your response with|end your reply with|\
         end your answer with|at the end of your response|at the end of your analysis|\
         at the end of your answer|at the end of your reply|at the very end|\
         on the last line|on the final line",
    ),
    (Cue::Negation, "not|no|never|don't|cannot|can't|without|nothing"),
    (
        Cue::Article,
        "a|an|the|your|single|must|should|be|is|only|exactly|strictly|insert|required|as|with|\
         that|which",
    ),
    (
        Cue::Boolean,
        "bool|boolean|true if|true when|true only|false if|true or false|true/false|\
         true_or_false|true / false|true for",
    ),
    (Cue::Number, "float*|int|integer|number|numeric|numerical|double|decimal|percentage"),
    (Cue::Enum, "one of|either|enum|yes or no|yes/no|yes if|pass or fail|choose one|pick one"),
    (
        Cue::Text,
        "sentence*|word*|paragraph*|line|lines|bullet*|brief*|short|concise|detailed|why|expla*|\
         reason*|justif*|descri*|summar*|text|quot*|empty",
    ),
];
