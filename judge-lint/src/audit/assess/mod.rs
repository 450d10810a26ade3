//! Applies the rules to each output and lone request. A log repeats a few shapes, so each is
//! worked out once.

mod assessment;
mod call;

use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::Arc;

use judge_order::reply;
use rustc_hash::{FxBuildHasher, FxHashMap};

pub use self::assessment::{Assessment, JudgedOrder, Subject};
pub use self::call::Call;
use super::judgment::{
    Asked, AskedSchema, Declarations, Judgment, names_its_verdict, prompt_opening,
};
use super::rules::{self, Fault, excerpt};
use super::search::{AskedFormat, Certainty, FoundOutput, Identity, Prompts, Request};
use crate::config::Config;
use crate::memo::{Memo, hash};
use crate::reply::Arena;

/// Those of one job, which its observations refer to by key: cores that share a reference count
/// for every output slow each other down.
pub type Assessments = FxHashMap<u64, Arc<Assessment>>;

/// One output or request, as small as it can be told.
pub struct Observation {
    pub assessment: u64,
    pub identity: Identity,
    /// It is a provider's response whose request is not in the same record.
    pub lacks_request: bool,
    /// Only for one that has a fault, or that the run is to list.
    pub detail: Option<Box<Detail>>,
}

#[derive(Default)]
pub struct Detail {
    pub excerpt: String,
    /// The faults of its own values.
    pub faults: Vec<Fault>,
    /// Where `run --from` would find its request.
    pub replay_from: Option<ReplayFrom>,
    pub call: Option<Call>,
}

#[derive(Clone, Copy)]
pub enum ReplayFrom {
    File,
    Folder,
}

/// What a run keeps besides its counts and faults.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    Nothing,
    Unchecked,
    Calls,
}

pub struct Assessor<'r> {
    config: &'r Config,
    declarations: &'r Declarations,
    keep: Keep,
    schemas: Memo<Rc<AskedSchema>, 128>,
    assessments: Memo<Option<Arc<Assessment>>, 2048>,
}

/// A request's schema or its prompt's format, whichever makes it a judge's.
struct AsSent<'a> {
    schema: Option<(u64, Rc<AskedSchema>)>,
    tool: Option<&'a str>,
    format: Option<Rc<AskedFormat>>,
}

impl<'r> Assessor<'r> {
    pub fn new(config: &'r Config, declarations: &'r Declarations, keep: Keep) -> Self {
        let (schemas, assessments) = Default::default();
        Assessor { config, declarations, keep, schemas, assessments }
    }

    /// None for text that turns out to be no model's output.
    pub fn output<'a>(
        &mut self,
        output: &FoundOutput<'a>,
        arena: &'a Arena,
        prompts: &mut Prompts,
        used: &mut Assessments,
    ) -> Option<Observation> {
        let FoundOutput { reply, model, tool, certainty, request, is_text, .. } = *output;
        let schema =
            request.filter(|_| !is_text).and_then(|request| self.schema(request, tool, arena));
        let (schema_key, schema) = schema.unzip();
        let asked = asked(request, schema.as_deref(), tool, is_text);
        let shape = reply
            .map(|reply| (reply::fingerprint(&reply.json, &FxBuildHasher), reply.fault.is_some()));
        let FoundOutput { is_ordered, is_cut, thought_first, is_prefilled, .. } = *output;
        let flags = [
            is_ordered,
            is_cut,
            thought_first,
            is_prefilled,
            is_text,
            asked.is_in_sent_order,
            output.text.is_empty(),
        ];
        let key = hash((shape, schema_key, model, tool, flags, asked.opening, certainty));
        let (config, declarations) = (self.config, self.declarations);
        let assessment = self.assessed(key, used, || {
            Some(Assessment::of_output(output, asked, declarations, config))
        })?;

        let judgment = assessment.judgment();
        if judgment.is_none() && certainty < Certainty::OutputKey {
            return None;
        }
        let faults = schema
            .as_ref()
            .filter(|_| judgment.is_some())
            .map(|schema| rules::check_values(output, schema));
        let faults = faults.unwrap_or_default();
        let is_listed = self.keep == Keep::Unchecked && judgment.is_none();
        let mut detail =
            (is_listed || !faults.is_empty() || !assessment.faults.is_empty()).then(|| {
                let replay_from = request.and_then(|request| replay_from(request, arena));
                Box::new(Detail {
                    excerpt: excerpt::of_output(output),
                    faults,
                    replay_from,
                    call: None,
                })
            });
        if let (Keep::Calls, Some(request)) = (self.keep, request) {
            let as_sent = self.request(request, arena, prompts, &mut Assessments::default());
            let call =
                Call::answered(output, judgment, as_sent.and_then(|sent| sent.detail?.call), arena);
            detail.get_or_insert_default().call = call;
        }
        let lacks_request = request.is_none() && certainty == Certainty::Response;
        Some(Observation { assessment: key, identity: output.identity, lacks_request, detail })
    }

    /// Judges a request as sent. None if it is no judge's.
    pub fn request<'a>(
        &mut self,
        request: &Request<'a>,
        arena: &'a Arena,
        prompts: &mut Prompts,
        used: &mut Assessments,
    ) -> Option<Observation> {
        let AsSent { schema, tool, format } = self.as_sent(request, arena, prompts);
        let (schema_key, schema) = schema.unzip();
        let is_text = format.as_ref().is_some_and(|format| format.is_text);
        let asked = asked(Some(request), schema.as_deref(), tool, is_text);
        let fields = asked
            .schema
            .map(|schema| &schema.fields)
            .or(format.as_ref().map(|format| &format.fields))?;
        let (model, thinks) = (request.model(), request.turns_on_thinking());
        let is_loose = format.as_ref().is_some_and(|format| format.is_loose);
        let by_prompt = format.as_ref().map(|format| &format.fields);
        let key = hash((
            schema_key,
            by_prompt,
            model,
            [thinks, is_loose, is_text, asked.is_in_sent_order],
            asked.opening,
        ));
        let (config, declarations, keep) = (self.config, self.declarations, self.keep);
        let assessment = self.assessed(key, used, || {
            let judgment = Judgment::of_request(fields, asked, declarations, config)?;
            let faults = rules::check_request(&judgment, thinks, is_loose).into_iter().collect();
            Some(Assessment { subject: Subject::judged(judgment, model), faults })
        })?;
        let call = assessment.judgment().filter(|_| keep == Keep::Calls);
        let call = call.and_then(|judgment| Call::new(request, &judgment.judge, tool, arena));
        let detail = Detail { replay_from: replay_from(request, arena), call, ..Detail::default() };
        let identity = Identity::default();
        Some(Observation {
            assessment: key,
            identity,
            lacks_request: false,
            detail: Some(Box::new(detail)),
        })
    }

    fn as_sent<'a>(
        &mut self,
        request: &Request<'a>,
        arena: &'a Arena,
        prompts: &mut Prompts,
    ) -> AsSent<'a> {
        let words = &self.config.vocabulary;
        if let Some(schema) = self.schema(request, None, arena) {
            return AsSent { schema: Some(schema), tool: None, format: None };
        }
        let tools = request.tools(arena);
        for &tool in &tools {
            let schema = self.schema(request, Some(tool), arena);
            // Among an agent's tools, a flag and a `reason` make no judge.
            let is_named =
                schema.as_ref().and_then(|(_, schema)| names_its_verdict(&schema.fields, words));
            if is_named.is_some_and(|is_named| is_named || tools.len() == 1) {
                return AsSent { schema, tool: Some(tool), format: None };
            }
        }
        AsSent { schema: None, tool: None, format: prompts.format(request, words) }
    }

    fn schema<'a>(
        &mut self,
        request: &Request<'a>,
        tool: Option<&str>,
        arena: &'a Arena,
    ) -> Option<(u64, Rc<AskedSchema>)> {
        let (schema, words) = (request.schema(tool, arena)?, &self.config.vocabulary);
        let key = hash(schema);
        Some((key, self.schemas.get(key, || Rc::new(AskedSchema::new(schema, words))).clone()))
    }

    #[inline]
    fn assessed<'u>(
        &mut self,
        key: u64,
        used: &'u mut Assessments,
        assess: impl FnOnce() -> Option<Assessment>,
    ) -> Option<&'u Assessment> {
        Some(match used.entry(key) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                place.insert(self.assessments.get(key, || assess().map(Arc::new)).clone()?)
            }
        })
    }
}

#[inline]
fn asked<'a>(
    request: Option<&Request<'a>>,
    schema: Option<&'a AskedSchema>,
    tool: Option<&'a str>,
    is_text: bool,
) -> Asked<'a> {
    let is_in_sent_order = request.is_some_and(|request| request.is_in_sent_order);
    let needs_telling_apart = !schema.is_some_and(|schema| schema.has_telling_name);
    let opening = request.filter(|_| needs_telling_apart).and_then(prompt_opening);
    Asked { schema, tool, is_in_sent_order, is_text, opening }
}

fn replay_from<'a>(request: &Request<'a>, arena: &'a Arena) -> Option<ReplayFrom> {
    request.sendable(arena).filter(|_| request.is_in_sent_order)?;
    Some(if request.is_from_batch { ReplayFrom::Folder } else { ReplayFrom::File })
}
