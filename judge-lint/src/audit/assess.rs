//! Applies the rules to each output. A log repeats a few shapes, so each is worked out once.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::contract::Contract;
use super::declared::Declarations;
use super::judgment::{self, Judgment};
use super::rules::{self, Fault, truncated_reply};
use super::search::{Identity, Setting, Sighting, hash};
use super::{excerpt, table};
use crate::config::Config;
use crate::reply::{Arena, outline};

/// Schemas and keys can differ in every call, and then remembering them only costs memory.
const MAX_CONTRACTS: usize = 128;
const MAX_ASSESSMENTS: usize = 2048;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    ReasoningFirst,
    VerdictFirst,
    OrderUnknown,
}

/// What holds for every output with the same keys, request and circumstances.
pub struct Assessment {
    /// None for an output that is no judgment.
    pub judgment: Option<(Standing, table::Judge)>,
    pub faults: Vec<Fault>,
}

/// Those of one job, which its observations refer to by key: cores that share a reference count
/// for every output slow each other down.
pub type Assessments = FxHashMap<u64, Arc<Assessment>>;

/// One output, as small as it can be told.
pub struct Observation {
    pub assessment: u64,
    pub identity: Identity,
    /// For an output with any fault: its excerpt, and the faults of its own values.
    pub detail: Option<Box<(String, Vec<Fault>)>>,
}

pub struct Assessor<'r> {
    config: &'r Config,
    declarations: &'r Declarations,
    contracts: FxHashMap<u64, Rc<Contract>>,
    assessments: Assessments,
}

impl<'r> Assessor<'r> {
    pub fn new(config: &'r Config, declarations: &'r Declarations) -> Self {
        Assessor {
            config,
            declarations,
            contracts: FxHashMap::default(),
            assessments: FxHashMap::default(),
        }
    }

    /// None for text that turns out to be no model's output.
    pub fn observe<'a>(
        &mut self,
        sighting: &Sighting<'a>,
        arena: &'a Arena,
        used: &mut Assessments,
    ) -> Option<Observation> {
        let (contract_key, contract) = self.contract(sighting, arena).unzip();
        let Sighting { reply, model, tool, is_ordered, is_cut, thought_first, setting, .. } =
            *sighting;
        let shape = reply.map(|reply| (outline(reply.json), reply.fault.is_some()));
        let is_sent_order = sighting.request.map(|request| request.is_in_sent_order);
        let key = hash((
            shape,
            contract_key,
            model,
            tool,
            [is_ordered, is_cut, thought_first],
            is_sent_order,
            setting,
        ));
        let assessment = used.entry(key).or_insert_with(|| match self.assessments.get(&key) {
            Some(known) => known.clone(),
            None => {
                let assessment = Arc::new(self.assess(sighting, contract.as_deref()));
                remember(&mut self.assessments, key, assessment.clone(), MAX_ASSESSMENTS);
                assessment
            }
        });
        let is_judgment = assessment.judgment.is_some();
        if !is_judgment && setting < Setting::OutputKey {
            return None;
        }
        let own = contract
            .filter(|_| is_judgment)
            .map(|contract| rules::check_values(sighting, &contract));
        let own = own.unwrap_or_default();
        let is_faulty = !(own.is_empty() && assessment.faults.is_empty());
        let excerpt = || reply.map(|reply| excerpt::of(reply.json)).unwrap_or_default();
        let detail = is_faulty.then(|| Box::new((excerpt(), own)));
        Some(Observation { assessment: key, identity: sighting.identity, detail })
    }

    fn contract<'a>(
        &mut self,
        sighting: &Sighting<'a>,
        arena: &'a Arena,
    ) -> Option<(u64, Rc<Contract>)> {
        let schema = sighting.request?.schema(sighting.tool, arena)?;
        let key = hash((schema.name, schema.json));
        if let Some(known) = self.contracts.get(&key) {
            return Some((key, known.clone()));
        }
        let contract = Rc::new(Contract::new(schema, &self.config.vocabulary));
        remember(&mut self.contracts, key, contract.clone(), MAX_CONTRACTS);
        Some((key, contract))
    }

    fn assess(&self, sighting: &Sighting, contract: Option<&Contract>) -> Assessment {
        let words = &self.config.vocabulary;
        let Some(judgment) = Judgment::of(sighting, contract, self.declarations, self.config)
        else {
            let was_to_be_one = || match contract {
                Some(contract) => judgment::asks_for_one(contract, words),
                None => sighting.reply.is_some_and(|reply| reply.names_a_role(words)),
            };
            let cut = truncated_reply::check(sighting).filter(|_| was_to_be_one());
            return Assessment { judgment: None, faults: cut.into_iter().collect() };
        };
        let standing = match judgment.cold() {
            Some(_) => Standing::VerdictFirst,
            None if judgment.emitted.is_none() || judgment.lacks_reasoning => {
                Standing::OrderUnknown
            }
            None => Standing::ReasoningFirst,
        };
        let mut faults = rules::check_keys(&judgment, sighting);
        faults.extend(truncated_reply::check(sighting));
        Assessment {
            judgment: Some((standing, table::Judge::new(judgment, sighting.model))),
            faults,
        }
    }
}

fn remember<T>(memory: &mut FxHashMap<u64, T>, key: u64, value: T, limit: usize) {
    if memory.len() >= limit {
        memory.clear();
    }
    memory.insert(key, value);
}
