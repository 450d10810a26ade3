//! The built-in words, as tables of data. A row's words have a space between them.

use std::collections::HashMap;
use std::hash::BuildHasherDefault;
use std::sync::LazyLock;

use crate::Hint;
use crate::hash::Fnv;

/// Words that count anywhere in a name; the last one wins.
pub(crate) const ANYWHERE: &[(Hint, &str)] = &[
    (
        Hint::Evidence,
        "evidence evidences quote quotes quoted quotation quotations excerpt excerpts citation \
         citations verbatim evidencia evidencias evidência 证据 證據 証拠 引用 증거 인용",
    ),
    (
        Hint::Reasoning,
        "reason reasons reasoning reasonings rationale rationales rational explanation \
         explanations explaination explain justification justifications analysis analyses \
         thought thoughts thinking think critique critiques criticism feedback why discussion \
         observation observations scratchpad deliberation reflection cot \
         begründung begruendung raison raisonnement razon razón razonamiento justificación \
         justificacion justificativa explicación explicacion explicação explication motivo \
         retroalimentación retroalimentacion análisis analisis \
         motivazione spiegazione alasan penjelasan gerekçe gerekce uzasadnienie erklärung \
         toelichting onderbouwing explicacao \
         análise analise analisi analyse analiz razão razao razones raisons motivos justificação \
         justificacao justificativas fundamentação fundamentacao ragionamento giustificazione \
         анализ рассуждение объяснения причины \
         raciocinio raciocínio обоснование объяснение причина \
         理由 原因 分析 解释 解釋 推理 依据 依據 思考 思路 评语 評語 点评 反馈 \
         根拠 推論 講評 フィードバック 이유 근거 사유 분석 추론 피드백",
    ),
    (
        Hint::Verdict,
        "verdict verdicts score scores grade grades rating ratings decision judgment \
         judgement judgments judgements ruling winner classification \
         puntuación puntuacion puntaje pontuação pontuacao punteggio calificación calificacion \
         punktzahl skor puan ocena балл veredicto veredito urteil \
         bewertung entscheidung décision decisión decisão decisao clasificación clasificacion \
         classificação classificacao \
         оценка вердикт 评分 評分 分数 分數 得分 总分 打分 评级 结论 判定 判断 判斷 决策 分类 \
         スコア 点数 得点 評点 採点 結論 分類 점수 평점 등급 판정 판단 결론 분류",
    ),
];

/// Words that count only at the end of a name: `relevant` judges, `relevant_context` does not.
pub(crate) const LAST: &[(Hint, &str)] = &[
    (
        Hint::Verdict,
        "pass passed passes passing label marks choice correct valid flagged approved accepted safe \
         relevant supported satisfied equivalent grounded faithful compliant attributed awarded \
         earned evaluations nota voto nilai 选择 合否",
    ),
    (Hint::Reasoning, "assessment"),
    (
        Hint::Remark,
        "summary comment comments commentary notes remark remarks basis evaluation review comentario \
         comentarios comentários commentaires comentário commentaire kommentar commento komentar комментарий açıklama aciklama \
         说明 說明 评价 评论 总评 説明 コメント 総評 설명 코멘트 총평",
    ),
    (
        Hint::Outcome,
        "answer decisions result results outcome category categories labels action status prediction \
         selection route intent intents sentiment severity preference vote \
         preferred selected chosen next best class priority urgency relevance stance approval \
         level tier ranking \
         estado resultado categoria categoría prioridad prioridade severidad severidade statut \
         résultat catégorie ergebnis kategorie kategori hasil статус решение результат категория \
         结果 結果 类别 意图 标签 等级 カテゴリ ラベル 결과 카테고리 의도",
    ),
    (Hint::Question, "与否 可否 有無 여부"),
    (Hint::Confidence, "confidence certainty probability 置信度 信頼度 確信度 신뢰도 확신도"),
    (
        Hint::Counter,
        "id ids uuid index indexes indices idx position order iteration attempt count number num no nr numero número \
         numéro nummer indice índice 编号 序号 番号 번호",
    ),
    (
        Hint::Given,
        "threshold weight scale rubric criterion criteria dimension aspect metric name key \
         effort budget seed tokens temperature model url path prompt step line page turn start end \
         offset column year date time timestamp version price cost amount quantity age duration \
         limit length size phone at sec seconds ms minutes hours days weeks months years usd \
         eur gbp inr cents dollars kg km bytes \
         标准 標準 细则 細則 维度 权重 规则 要求 范围 名称 对象 基準 対象 기준 대상",
    ),
];

/// First words that turn a name into a yes-or-no question.
pub(crate) const QUESTIONS: &[&str] =
    &["is", "are", "was", "were", "has", "does", "did", "should", "needs", "是否"];

/// First words of a value that was handed to the judge, and of why a generation stopped.
pub(crate) const GIVEN: &[&str] = &[
    "expected", "gold", "previous", "max", "maximum", "min", "minimum", "correct", "finish", "stop",
];

/// First words of a quantity: `num_errors`, `years_experience`.
pub(crate) const QUANTITIES: &[&str] = &["num", "number", "numero", "n", "years"];

/// Parts of a page or a test, whose `label` is a caption and no class: `button_label`, `part_label`.
pub(crate) const CAPTIONED: &[&str] = &[
    "part", "section", "question", "blank", "choice", "option", "step", "field", "button", "axis",
    "display", "column", "row", "tab", "link", "cta",
];

/// Endings that only say which language a text is in: `comment_ja`.
pub(crate) const LANGUAGE_CODES: &[&str] =
    &["en", "ja", "jp", "zh", "cn", "ko", "kr", "es", "fr", "de", "pt", "ru", "vi"];

/// Adjectives that follow their noun in the Romance languages: `nota_final`, `comentario_general`.
pub(crate) const POSTPOSED: &[&str] =
    &["final", "finale", "finales", "geral", "gerais", "general", "generales", "global", "globale"];

/// Endings by which a quality differs from its noun: `reliable`, `reliability`.
pub(crate) const QUALITY_ENDINGS: &[&str] = &[
    "ility", "le", "ness", "ance", "ancy", "ant", "ence", "ency", "ent", "acy", "ate", "ity", "ty",
];

/// Last words of what is always a step on a scale, even when it is typed as plain text.
pub(crate) const SCALES: &[&str] = &["severity", "urgency"];

/// Last words of what judges put on a scale, so that a number under such a name is a score.
pub(crate) const QUALITIES: &[&str] = &[
    "accuracy", "clarity", "coherence", "completeness", "conciseness", "consistency",
    "correctness", "creativity", "faithfulness", "fluency", "groundedness", "helpfulness",
    "originality", "quality", "readability", "relevance",
];

/// Last words of a text that describes a thing.
pub(crate) const DIGESTS: &[&str] = &["summary", "description", "overview"];

/// Last words that make `thinking_level` or `reason_code` something about reasoning, and not it.
pub(crate) const ABOUT_REASONING: &[&str] = &[
    "code", "type", "level", "levels", "mode", "modes", "efforts", "config", "options", "format",
    "signature", "enabled",
];

/// First words that say that the model picked the value: `selected_ids`, `best_index`.
pub(crate) const PICKED: &[&str] = &[
    "selected", "chosen", "preferred", "winning", "best", "next", "recommended", "predicted",
    "assigned",
];

/// What routers pick one of.
pub(crate) const DESTINATIONS: &[&str] = &[
    "agent", "agents", "tool", "tools", "route", "worker", "speaker", "handler", "expert",
    "specialist", "department", "datasource", "node", "option", "candidate",
];

/// Last words of text that the model composes, extracts or echoes, which is no choice.
pub(crate) const FREE_TEXT: &[&str] = &[
    "text", "content", "body", "message", "response", "reply", "output", "input", "title",
    "answer", "details", "detail", "sql", "query", "queries", "code", "command", "script", "patch",
    "fix", "translation", "rewrite", "draft", "caption", "question", "questions", "claim",
    "statement", "sentence", "sentences", "passage", "fact", "value", "suggestion", "suggestions",
    "plan", "steps", "practices", "address", "email", "solution", "data", "row", "item", "sources",
    "references", "keywords",
];

/// Words that keep a remark about the judging: `overall_comment`, as against `plot_summary`.
pub(crate) const OF_JUDGING: &[&str] = &[
    "overall", "final", "general", "brief", "short", "detailed", "additional", "judge", "grader",
    "grading", "scoring", "eval", "evaluator", "reviewer", "quality", "match", "fit", "ai", "llm",
];

/// Words that say nothing about which verdict a reason belongs to.
pub(crate) const FILLERS: &[&str] = &["for", "of", "the", "behind", "的", "の"];

/// What a description holds when it asks why: stems, and words of scripts without spaces.
pub(crate) const WHY_STEMS: &str = "why reason rationale justif explain explanation";
pub(crate) const WHY_UNSPACED: &str = "理由 原因 依据 为什么 推理过程 根拠 이유 근거";

type Table = HashMap<&'static str, Hint, BuildHasherDefault<Fnv>>;

fn table(rows: &[(Hint, &'static str)]) -> Table {
    let mut table = Table::default();
    for &(hint, words) in rows {
        table.extend(words.split(' ').map(|word| (word, hint)));
    }
    table
}

pub(crate) fn hint_anywhere(word: &str) -> Option<Hint> {
    static TABLE: LazyLock<Table> = LazyLock::new(|| table(ANYWHERE));
    TABLE.get(word).copied()
}

pub(crate) fn hint_last(word: &str) -> Option<Hint> {
    static TABLE: LazyLock<Table> = LazyLock::new(|| table(LAST));
    TABLE.get(word).copied()
}

pub(crate) fn is_known(word: &str) -> bool {
    hint_anywhere(word).or_else(|| hint_last(word)).is_some()
        || QUESTIONS.contains(&word)
        || FILLERS.contains(&word)
}
