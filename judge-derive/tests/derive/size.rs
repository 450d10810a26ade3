//! Very wide and very deep judges stay within the compiler's limits.

use judge_derive::{Judge, JudgeField};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::judges::{Claim, keys, outcome};

macro_rules! wide {
    ($($reason:ident $verdict:ident)+) => {
        #[derive(Deserialize, Judge)]
        struct Wide {
            $($reason: String, $verdict: bool,)+
        }
    };
}

wide! {
    c0_reason c0 c1_reason c1 c2_reason c2 c3_reason c3 c4_reason c4 c5_reason c5 c6_reason c6
    c7_reason c7 c8_reason c8 c9_reason c9 c10_reason c10 c11_reason c11 c12_reason c12
    c13_reason c13 c14_reason c14 c15_reason c15 c16_reason c16 c17_reason c17 c18_reason c18
    c19_reason c19 c20_reason c20 c21_reason c21 c22_reason c22 c23_reason c23 c24_reason c24
    c25_reason c25 c26_reason c26 c27_reason c27 c28_reason c28 c29_reason c29 c30_reason c30
    c31_reason c31 c32_reason c32 c33_reason c33 c34_reason c34 c35_reason c35 c36_reason c36
    c37_reason c37 c38_reason c38 c39_reason c39 c40_reason c40 c41_reason c41 c42_reason c42
    c43_reason c43 c44_reason c44 c45_reason c45 c46_reason c46 c47_reason c47 c48_reason c48
    c49_reason c49 c50_reason c50 c51_reason c51 c52_reason c52 c53_reason c53 c54_reason c54
    c55_reason c55 c56_reason c56 c57_reason c57 c58_reason c58 c59_reason c59 c60_reason c60
    c61_reason c61 c62_reason c62 c63_reason c63 c64_reason c64 c65_reason c65 c66_reason c66
    c67_reason c67 c68_reason c68 c69_reason c69 c70_reason c70 c71_reason c71 c72_reason c72
    c73_reason c73 c74_reason c74 c75_reason c75 c76_reason c76 c77_reason c77 c78_reason c78
    c79_reason c79 c80_reason c80 c81_reason c81 c82_reason c82 c83_reason c83 c84_reason c84
    c85_reason c85 c86_reason c86 c87_reason c87 c88_reason c88 c89_reason c89 c90_reason c90
    c91_reason c91 c92_reason c92 c93_reason c93 c94_reason c94 c95_reason c95 c96_reason c96
    c97_reason c97 c98_reason c98 c99_reason c99 c100_reason c100 c101_reason c101 c102_reason
    c102 c103_reason c103 c104_reason c104 c105_reason c105 c106_reason c106 c107_reason c107
    c108_reason c108 c109_reason c109 c110_reason c110 c111_reason c111 c112_reason c112
    c113_reason c113 c114_reason c114 c115_reason c115 c116_reason c116 c117_reason c117
    c118_reason c118 c119_reason c119
}

macro_rules! deep {
    ($last:ident) => {
        type $last = Claim;
    };
    ($outer:ident $inner:ident $($rest:ident)*) => {
        #[derive(Deserialize, JudgeField)]
        struct $outer {
            inner: Vec<$inner>,
        }
        deep!($inner $($rest)*);
    };
}

deep! {
    L1 L2 L3 L4 L5 L6 L7 L8 L9 L10 L11 L12 L13 L14 L15 L16 L17 L18 L19 L20 L21 L22 L23 L24 L25
    L26 L27 L28 L29 L30 L31 L32 L33 L34 L35 L36 L37 L38 L39 L40
}

#[test]
fn a_judge_of_240_fields() {
    let schema = Wide::schema();
    let mut names = keys(&schema);
    let reply = |names: &[&str]| {
        let value = |name: &str| if name.ends_with("reason") { json!("x") } else { json!(true) };
        let entries: Map<_, _> = names.iter().map(|&name| (name.into(), value(name))).collect();
        Value::Object(entries).to_string()
    };
    assert_eq!(outcome::<Wide>(&reply(&names)), "ok");
    names.swap(238, 239);
    let cold = "verdict `c119` came before its reasoning `c119_reason`";
    assert_eq!(outcome::<Wide>(&reply(&names)), cold);
}

#[test]
fn a_judge_40_structs_deep() {
    #[derive(Deserialize, Judge)]
    struct Deep {
        top: L1,
    }

    let reply = |claim| {
        let top = (1..40).fold(claim, |inner, _| json!({"inner": [inner]}));
        json!({"top": top}).to_string()
    };
    assert_eq!(outcome::<Deep>(&reply(json!({"reason": "x", "verdict": "pass"}))), "ok");
    let cold = outcome::<Deep>(&reply(json!({"verdict": "pass", "reason": "x"})));
    assert!(cold.contains("came before"), "{cold}");
}
