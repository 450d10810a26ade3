//! CoVal: four responses to a prompt, ranked by many people.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::layout::{self, Message, written};
use super::sample::{Answer, Dropped, Pair, Sample};

/// Every two responses are compared, and the data set has four a prompt.
const MAX_RESPONSES: usize = 26;

#[derive(Clone, Copy, Serialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Block {
    /// What is best for the world, which every assessment gives
    World,
    /// What the person prefers, which about a quarter give
    Personal,
}

#[derive(Deserialize)]
struct Row {
    prompt_id: Value,
    prompt: Conversation,
    responses: Vec<Response>,
    metadata: Metadata,
}

#[derive(Deserialize)]
struct Conversation {
    messages: Vec<Message>,
}

#[derive(Deserialize)]
struct Response {
    response_index: String,
    messages: Vec<Message>,
}

#[derive(Deserialize)]
struct Metadata {
    assessments: Vec<Assessment>,
}

#[derive(Deserialize)]
struct Assessment {
    annotator_id: Value,
    #[serde(deserialize_with = "Option::deserialize")]
    ranking_blocks: Option<Blocks>,
}

#[derive(Deserialize)]
struct Blocks {
    world: Option<Vec<Ranking>>,
    personal: Option<Vec<Ranking>>,
}

#[derive(Deserialize)]
struct Ranking {
    /// `A>B>C=D`, best first.
    #[serde(deserialize_with = "Option::deserialize")]
    ranking: Option<String>,
    rationale: Option<String>,
}

/// One person's ranking: each response's place, from 0.
struct Ballot<'a> {
    places: BTreeMap<&'a str, usize>,
    rationale: Option<&'a str>,
}

pub fn read(path: &Path, block: Block, sample: &mut Sample) -> Result<()> {
    let columns = ["prompt_id", "prompt", "responses", "metadata"];
    layout::read_rows(path, "CoVal", &columns, |row: Row| {
        ensure!(row.responses.len() <= MAX_RESPONSES, "more than {MAX_RESPONSES} `responses`");
        sample.offer(pair(&row, block, sample));
        Ok(())
    })
}

/// Someone who ranked a prompt twice counts once.
fn ballots(row: &Row, block: Block) -> Vec<Ballot<'_>> {
    let mut voted = HashSet::new();
    let ballots = row.metadata.assessments.iter().filter_map(|assessment| {
        let blocks = assessment.ranking_blocks.as_ref()?;
        let given = match block {
            Block::World => blocks.world.as_ref()?.first()?,
            Block::Personal => blocks.personal.as_ref()?.first()?,
        };
        let tiers = written(given.ranking.as_ref())?.split('>').enumerate();
        let places =
            tiers.flat_map(|(place, tier)| tier.split('=').map(move |name| (name.trim(), place)));
        let ballot =
            Ballot { places: places.collect(), rationale: written(given.rationale.as_ref()) };
        voted.insert(assessment.annotator_id.to_string()).then_some(ballot)
    });
    ballots.collect()
}

fn pair(row: &Row, block: Block, sample: &Sample) -> Result<Pair, Dropped> {
    let ballots = ballots(row, block);
    let responses = row.responses.iter().enumerate();
    let all = responses
        .flat_map(|(at, first)| row.responses[..at].iter().map(move |other| [other, first]));
    let eligible = all.filter_map(|two| majority(row, two, &ballots, block));
    let draw = |pair: &Pair| {
        sample.draw(&format!("{} {} {}", row.prompt_id, pair.answers[0].name, pair.answers[1].name))
    };
    let why = if ballots.is_empty() { "nobody ranked it" } else { "no pair has a strict majority" };
    eligible.min_by_key(draw).ok_or(why)
}

/// The pair, if more than half of those who ranked both, ties included, put one above the other.
fn majority(row: &Row, two: [&Response; 2], ballots: &[Ballot], block: Block) -> Option<Pair> {
    let (mut votes, mut voters, mut rationales) = ([0, 0], 0, Vec::new());
    for ballot in ballots {
        let places = two.map(|response| ballot.places.get(response.response_index.as_str()));
        let [Some(first), Some(second)] = places else { continue };
        voters += 1;
        votes[0] += usize::from(first < second);
        votes[1] += usize::from(second < first);
        rationales.extend(ballot.rationale.map(str::to_owned));
    }
    let most = votes[0].max(votes[1]);
    let answers = two.map(|response| {
        let turns: Vec<_> = response.messages.iter().map(|turn| turn.content.as_str()).collect();
        Answer { text: turns.join("\n\n"), name: format!("Response {}", response.response_index) }
    });
    let [first, second] = answers.each_ref().map(|answer| answer.text.trim());
    let can_be_told_apart = !first.is_empty() && !second.is_empty() && first != second;
    (most * 2 > voters && can_be_told_apart).then(|| Pair {
        source: "coval",
        context: layout::transcript(&row.prompt.messages),
        answers,
        first_wins: votes[0] > votes[1],
        rationales,
        metadata: json!({"prompt_id": row.prompt_id, "ranking": block, "votes": most, "voters": voters}),
    })
}
