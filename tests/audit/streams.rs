//! Streamed replies, whose keys are split across events.

use serde_json::{Value, json};

use crate::calls::*;

fn pieces(text: &str, event: impl Fn(&str) -> Value) -> Vec<Value> {
    text.as_bytes().chunks(5).map(|piece| event(str::from_utf8(piece).unwrap())).collect()
}

fn chat_stream(id: &str, text: &str) -> Vec<Value> {
    let chunk = |delta, reason: Value| json!({"id": id, "choices": [{"index": 0, "delta": delta, "finish_reason": reason}]});
    [
        pieces(text, |piece| chunk(json!({"content": piece}), Value::Null)),
        vec![chunk(json!({}), "stop".into())],
    ]
    .concat()
}

fn every_stream(text: &str) -> Vec<Vec<Value>> {
    let start = json!({"type": "content_block_start", "index": 0, "content_block": {"type": "tool_use", "name": "check", "input": {}}});
    let anthropic = [
        vec![
            json!({"type": "message_start", "message": {"content": [], "stop_reason": null}}),
            start,
            json!({"type": "ping"}),
        ],
        pieces(
            text,
            |piece| json!({"type": "content_block_delta", "index": 0, "delta": {"type": "input_json_delta", "partial_json": piece}}),
        ),
    ];
    let whole =
        json!({"object": "response", "output": [{"type": "message", "content": [{"text": text}]}]});
    let responses = [
        vec![json!({"type": "response.created", "response": {"object": "response", "output": []}})],
        pieces(text, |piece| json!({"type": "response.output_text.delta", "delta": piece})),
        vec![
            json!({"type": "response.output_text.done", "text": text}),
            json!({"type": "response.completed", "response": whole}),
        ],
    ];
    let mut gemini =
        pieces(text, |piece| json!({"candidates": [{"content": {"parts": [{"text": piece}]}}]}));
    gemini.last_mut().unwrap()["candidates"][0]["finishReason"] = "STOP".into();
    let ollama = |piece: &str| json!({"model": "m", "message": {"content": piece}, "done": piece.is_empty()});
    let bedrock = [
        vec![json!({"messageStart": {"role": "assistant"}})],
        pieces(
            text,
            |piece| json!({"contentBlockDelta": {"delta": {"text": piece}, "contentBlockIndex": 0}}),
        ),
    ];
    vec![
        chat_stream("a", text),
        anthropic.concat(),
        responses.concat(),
        gemini,
        [pieces(text, ollama), vec![ollama("")]].concat(),
        bedrock.concat(),
    ]
}

fn sse(events: &[Value]) -> String {
    events.iter().map(|event| format!("event: e\r\ndata: {event}\r\n\r\n")).collect()
}

#[test]
fn every_provider_is_joined_in_every_container() {
    for events in every_stream(COLD) {
        let wrapped = events.iter().map(|event| json!({"time": 1, "event": event}));
        let results = [
            audit_file("reply.sse", sse(&events)),
            audit_file("reply.txt", lines(events.clone())),
            audit_file("reply.json", format!("{:#}", json!(events))),
            audit_file("events.jsonl", lines(wrapped)),
            audit_record(json!({"response_body": sse(&events)})),
            audit_record(json!({"chunks": events})),
        ];
        assert_eq!(results, [ONE_COLD; 6], "{}", events[0]);
    }
}

#[test]
fn streams_that_follow_each_other_stay_apart() {
    for (cold, warm) in every_stream(COLD).into_iter().zip(every_stream(WARM)) {
        let log = lines([cold.clone(), warm].concat());
        assert_eq!(
            audit_file("log.jsonl", log),
            "exit 1: 1 warm, 1 cold; error verdict-first",
            "{}",
            cold[0]
        );
    }
}

#[test]
fn interleaved_streams_are_told_apart_across_batches() {
    let streams = (0..400)
        .map(|call| chat_stream(&format!("call-{call}"), if call % 4 == 0 { COLD } else { WARM }));
    let mut events: Vec<_> = streams.flat_map(|stream| stream.into_iter().enumerate()).collect();
    events.sort_by_key(|(position, _)| *position);
    let log = lines(events.into_iter().map(|(_, event)| event));
    assert_eq!(
        audit_file("log.jsonl.gz", gzip(log)),
        "exit 1: 300 warm, 100 cold; error verdict-first x100"
    );
}

#[test]
fn bedrock_frames_are_unpacked() {
    let frame = |payload: &Value| {
        let (headers, payload) = (b"\x0b:event-type\x07\x00\x01e", payload.to_string());
        let lengths = [16 + headers.len() + payload.len(), headers.len(), 0]
            .map(|len| (len as u32).to_be_bytes());
        [lengths.as_flattened(), headers, payload.as_bytes(), &[0; 4]].concat()
    };
    let converse = pieces(
        COLD,
        |piece| json!({"contentBlockIndex": 0, "delta": {"toolUse": {"input": piece}}, "p": "abc"}),
    );
    let invoked = every_stream(COLD)[1]
        .iter()
        .map(|event| json!({"bytes": base64(event.to_string())}))
        .collect();
    for events in [converse, invoked] {
        let body: Vec<u8> = events.iter().flat_map(frame).collect();
        let cassette = format!(
            "interactions:\n- response:\n    body:\n      string: !!binary |\n        {}\n",
            base64(&body)
        );
        assert_eq!(
            [audit_file("cassette.yaml", cassette), audit_file("reply.bin", body)],
            [ONE_COLD; 2]
        );
    }
}
