//! The words that give a field its role.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::LazyLock;

use crate::{Hint, Name, Role, words};

/// Words that count anywhere in a name; the last one wins.
const ANYWHERE: &[(Hint, &str)] = &[
    (
        Hint::Evidence,
        "evidence evidences quote quotes quoted quotation quotations excerpt excerpts citation \
         citations verbatim 证据 依据",
    ),
    (
        Hint::Reasoning,
        "reason reasons reasoning reasonings rationale rationales rational explanation \
         explanations explaination explain justification justifications analysis analyses \
         thought thoughts thinking think critique critiques criticism feedback why discussion \
         observation observations scratchpad deliberation reflection cot begründung begruendung \
         raison razon razón razonamiento justificación justificacion justificativa explicación \
         explicacion explication 理由 原因 分析 解释 推理 根拠 이유 обоснование объяснение причина",
    ),
    (
        Hint::Verdict,
        "verdict verdicts score scores grade grades rating ratings decision decisions judgment \
         judgement judgments judgements ruling winner classification 评分 分数 得分 结论 判定 \
         スコア 점수 puntuación puntuacion veredicto urteil оценка вердикт",
    ),
];

/// Words that count only at the end of a name: `relevant` judges, `relevant_context` does not.
const LAST: &[(Hint, &str)] = &[
    (
        Hint::Verdict,
        "pass passed passes passing label choice correct valid flagged approved accepted safe \
         relevant supported satisfied equivalent grounded faithful compliant attributed",
    ),
    (Hint::Reasoning, "assessment"),
    (Hint::Remark, "summary comment comments commentary notes remarks evaluation review"),
    (
        Hint::Outcome,
        "answer result results outcome category categories labels action status prediction \
         selection route intent sentiment severity preference vote",
    ),
    (Hint::Confidence, "confidence certainty probability"),
    (Hint::Counter, "id ids uuid index indexes indices idx position count number num no"),
    (
        Hint::Given,
        "threshold weight scale rubric criterion criteria dimension aspect metric name key \
         effort tokens temperature model url path prompt step line page turn start end offset \
         column year date time timestamp version price cost amount quantity age duration limit",
    ),
];

/// First words that turn a name into a yes-or-no question.
const QUESTIONS: &[&str] = &["is", "are", "was", "were", "has", "does", "did", "should", "needs"];

/// First words of a value that was handed to the judge, and of why a generation stopped.
const GIVEN: &[&str] =
    &["expected", "gold", "previous", "max", "maximum", "min", "minimum", "finish", "stop"];

/// Words that say nothing about which verdict a reason belongs to.
const FILLERS: &[&str] = &["for", "of", "the", "behind"];

type Table = HashMap<&'static str, Hint, BuildHasherDefault<Fnv>>;

fn table(rows: &[(Hint, &'static str)]) -> Table {
    rows.iter().flat_map(|&(hint, words)| words.split(' ').map(move |word| (word, hint))).collect()
}

static ANYWHERE_TABLE: LazyLock<Table> = LazyLock::new(|| table(ANYWHERE));
static LAST_TABLE: LazyLock<Table> = LazyLock::new(|| table(LAST));

/// The built-in role words, and any that the user adds.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    added: Vec<(Vec<String>, Role)>,
}

impl Vocabulary {
    /// Gives `role` to every name that ends in the words of `name`, as a mark would.
    pub fn add(&mut self, name: &str, role: Role) {
        let words = words(name);
        if !words.is_empty() {
            self.added.push((words, role));
        }
    }

    /// Every word that can give a name this hint, for skipping text that holds none.
    pub fn words_for(&self, hint: Hint) -> Vec<&str> {
        let rows = ANYWHERE.iter().chain(LAST).filter(|row| row.0 == hint);
        let added = self.added.iter().filter(|(_, role)| {
            matches!(
                (role, hint),
                (Role::Evidence, Hint::Evidence)
                    | (Role::Reasoning, Hint::Reasoning)
                    | (Role::Verdict, Hint::Verdict)
            )
        });
        let added = added.filter_map(|(words, _)| words.last().map(String::as_str));
        rows.flat_map(|row| row.1.split(' ')).chain(added).collect()
    }

    /// The last word of each name that the user added.
    pub fn added_words(&self) -> impl Iterator<Item = &str> {
        self.added.iter().filter_map(|(words, _)| words.last().map(String::as_str))
    }

    /// Reads a wire name.
    pub fn read(&self, name: &str) -> Name {
        let words = words(name);
        let added = self.added.iter().filter(|(ending, _)| words.ends_with(ending));
        let mark = added.max_by_key(|(ending, _)| ending.len()).map(|&(_, role)| role);
        let (mut whole, mut stem) = (0, 0);
        for word in words.iter().map(String::as_str) {
            let hint = ANYWHERE_TABLE.get(word);
            let is_added_reasoning =
                mark == Some(Role::Reasoning) && words.last().is_some_and(|last| last == word);
            if is_added_reasoning
                || hint.or(LAST_TABLE.get(word)) == Some(&Hint::Reasoning)
                || FILLERS.contains(&word)
                || QUESTIONS.contains(&word)
            {
                continue;
            }
            whole = mix(whole, word);
            if hint != Some(&Hint::Verdict) && !matches!(word, "label" | "pass" | "passed") {
                stem = mix(stem, word);
            }
        }
        Name { hint: hint(&words), whole, stem }.marked(mark)
    }
}

fn hint(words: &[String]) -> Hint {
    let (Some(first), Some(last)) = (words.first(), words.last()) else { return Hint::None };
    let anywhere = words.iter().rev().find_map(|word| ANYWHERE_TABLE.get(word.as_str())).copied();
    let ending = LAST_TABLE.get(last.as_str()).copied();
    let is_phrase = words.len() > 1;
    match (anywhere, ending) {
        _ if is_phrase && GIVEN.contains(&first.as_str()) => Hint::Given,
        // `is_safe_reason` explains a question; it does not ask one.
        _ if ANYWHERE_TABLE.get(last.as_str()) == Some(&Hint::Reasoning) => Hint::Reasoning,
        (_, Some(Hint::Verdict)) if first != "reason" => Hint::Verdict,
        _ if is_phrase && QUESTIONS.contains(&first.as_str()) => Hint::Question,
        _ if is_phrase && matches!(first.as_str(), "num" | "number" | "n") => Hint::Counter,
        (Some(Hint::Reasoning), _) if last == "step" => Hint::Reasoning,
        (Some(Hint::Reasoning), _) if matches!(last.as_str(), "code" | "type") => Hint::None,
        (Some(Hint::Verdict), Some(Hint::Remark)) => Hint::Remark,
        (Some(Hint::Verdict), _) if matches!(last.as_str(), "description" | "meaning") => {
            Hint::None
        }
        (_, Some(hint @ (Hint::Counter | Hint::Given | Hint::Confidence | Hint::Reasoning))) => {
            hint
        }
        (Some(hint), _) | (_, Some(hint)) => hint,
        (None, None) => Hint::None,
    }
}

fn mix(hash: u64, word: &str) -> u64 {
    let mut hasher = Fnv(hash ^ Fnv::default().0);
    hasher.write(word.as_bytes());
    hasher.write(b" ");
    hasher.finish()
}

/// FNV-1a, because the macro and the program must agree on every hash, and this crate has no
/// dependencies.
struct Fnv(u64);

impl Default for Fnv {
    fn default() -> Self {
        Fnv(0xcbf2_9ce4_8422_2325)
    }
}

impl Hasher for Fnv {
    fn write(&mut self, bytes: &[u8]) {
        let step = |hash: u64, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
        self.0 = bytes.iter().fold(self.0, step);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
