//! Fields that take the schema of another type, and judges that also derive `JsonSchema`.

use std::collections::BTreeMap;
use std::net::IpAddr;

use judge_derive::{Judge, JudgeField};
use schemars::{JsonSchema, schema_for};
use serde::{Deserialize, Deserializer};
use serde_json::json;

use crate::judges::{keys, outcome};

fn yes_or_no<'de, D: Deserializer<'de>>(reader: D) -> Result<bool, D::Error> {
    Ok(String::deserialize(reader)? == "yes")
}

#[derive(Debug, PartialEq, Deserialize, JudgeField)]
#[serde(from = "u8")]
#[judge(with = "u8")]
struct Stars {
    halves: u16,
}

impl From<u8> for Stars {
    fn from(count: u8) -> Self {
        Stars { halves: 2 * u16::from(count) }
    }
}

#[derive(JudgeField)]
struct Scores {
    depth: u8,
}

#[derive(Deserialize, Judge)]
struct Screened {
    reasoning: String,
    /// The hosts that the log names.
    #[judge(with = "Vec<String>")]
    hosts: Vec<IpAddr>,
    #[judge(with = "Scores")]
    scores: BTreeMap<String, u8>,
    #[judge(range(max = 5))]
    stars: Stars,
    #[serde(deserialize_with = "yes_or_no")]
    #[judge(with = "String")]
    verdict: bool,
}

#[test]
fn with_gives_the_schema_and_serde_still_reads_the_value() {
    let properties = &Screened::schema()["properties"];
    let hosts = json!({
        "type": "array", "description": "The hosts that the log names.", "items": {"type": "string"},
    });
    assert_eq!(properties["hosts"], hosts);
    assert_eq!(keys(&properties["scores"]), ["depth"]);
    assert_eq!(properties["stars"], json!({"type": "integer", "minimum": 0, "maximum": 5}));
    assert_eq!(properties["verdict"], json!({"type": "string"}));

    let raw = r#"{"reasoning": "x", "hosts": ["::1"], "scores": {"depth": 2}, "stars": 4,
        "verdict": "yes"}"#;
    let read = Screened::parse(raw).unwrap();
    assert!(read.verdict && read.hosts[0].is_loopback());
    assert_eq!((read.scores["depth"], read.stars), (2, Stars { halves: 8 }));
    let unread = outcome::<Screened>(&raw.replace("::1", "here"));
    assert!(unread.starts_with("`hosts[0]` does not fit the schema"), "{unread}");
}

#[test]
fn a_judge_obeys_what_schemars_is_told() {
    const SCALE: &str = "One to five.";

    #[derive(Deserialize, JsonSchema, Judge)]
    #[schemars(title = "A review", deny_unknown_fields)]
    struct Review {
        /// For readers of the code.
        #[schemars(description = "Why it earns its stars.")]
        note: String,
        #[schemars(with = "String")]
        host: IpAddr,
        #[schemars(range(min = 1, max = 5), description = SCALE)]
        stars: u8,
        #[serde(skip)]
        #[schemars(skip)]
        cached: bool,
    }

    let mut theirs = schema_for!(Review).to_value();
    theirs["properties"]["stars"].as_object_mut().unwrap().shift_remove("format");
    assert_eq!(Review::schema()["properties"], theirs["properties"]);
    assert_eq!(keys(&Review::schema()), keys(&theirs));
}
