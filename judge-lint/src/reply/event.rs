//! Reads the stream events that look nothing like their provider's whole response.

use super::Json;
use super::response::{Ending, KeyOrder, Phase, Response};

impl<'a> Response<'a> {
    pub(super) fn read_event(&mut self, event: Json<'a>) -> bool {
        let phase = event.members().iter().find_map(|&(key, value)| match key {
            "type" => match value.text()?.strip_prefix("response.") {
                Some(kind) => Some(self.responses_event(kind, event)),
                None => self.anthropic_event(value.text()?, event),
            },
            "event_type" => self.interaction_event(value.text()?, event),
            "contentBlockIndex" => Some(self.converse_block(event)),
            "contentBlockStart" | "contentBlockDelta" => Some(self.converse_block(value)),
            "messageStart" => Some(Phase::Opening),
            "messageStop" => Some(self.converse_stop(value)),
            // In a binary frame the event's name is a header, and `p` is padding.
            "stopReason" if event.has("p") || event.members().len() == 1 => {
                Some(self.converse_stop(event))
            }
            _ => None,
        });
        self.phase = phase.unwrap_or_default();
        phase.is_some()
    }

    fn anthropic_event(&mut self, kind: &str, event: Json<'a>) -> Option<Phase> {
        match kind {
            "message_start" => {
                self.read_envelope(event.get("message"));
                return Some(Phase::Opening);
            }
            "content_block_start" | "content_block_delta" => {
                let index = event.get("index").count().unwrap_or(0);
                self.read_block(0, index, event.any(&["content_block", "delta"]), KeyOrder::Kept);
            }
            "message_delta" => {
                self.read_ending(0, event.get("delta"));
                self.usage.read(event.get("usage"));
            }
            "content_block_stop" | "message_stop" => {}
            _ => return None,
        }
        Some(Phase::Middle)
    }

    fn responses_event(&mut self, kind: &str, event: Json<'a>) -> Phase {
        let index = event.get("output_index").count().unwrap_or(0);
        match kind {
            "created" | "completed" | "incomplete" | "done" => {
                self.read_envelope(event.get("response"));
                return if kind == "created" { Phase::Opening } else { Phase::Recap };
            }
            "output_item.added" => self.read_block(0, index, event.get("item"), KeyOrder::Rebuilt),
            "output_text.delta" => self.add_text(0, event.get("delta")),
            "function_call_arguments.delta" => self.add_call(0, index, event, KeyOrder::Rebuilt),
            "refusal.delta" => self.note_ending(0, Ending::Refused),
            // The rest repeat what the deltas said.
            _ => {}
        }
        Phase::Middle
    }

    fn interaction_event(&mut self, kind: &str, event: Json<'a>) -> Option<Phase> {
        let (interaction, index) = (event.get("interaction"), event.get("index").count());
        match kind {
            "interaction.created" | "interaction.start" => {
                self.read_details(interaction);
                return Some(Phase::Opening);
            }
            "interaction.completed" | "interaction.complete" => {
                self.read_details(interaction);
                self.read_status(interaction);
            }
            "step.start" | "step.delta" | "content.start" | "content.delta" => {
                let block = event.any(&["step", "delta", "content"]);
                self.read_block(0, index.unwrap_or(0), block, KeyOrder::Rebuilt);
            }
            "step.stop" | "content.stop" => {}
            _ => return None,
        }
        Some(Phase::Middle)
    }

    fn converse_block(&mut self, event: Json<'a>) -> Phase {
        let index = event.get("contentBlockIndex").count().unwrap_or(0);
        self.read_block(0, index, event.any(&["start", "delta"]), KeyOrder::Kept);
        Phase::Middle
    }

    fn converse_stop(&mut self, event: Json<'a>) -> Phase {
        self.read_ending(0, event);
        Phase::Middle
    }
}
