"""Convert SmolLM2's bf16 safetensors to a Q8_0 GGUF file, without torch.

Usage: to_gguf.py MODEL_DIR OUT.gguf
"""

import json
import sys
from pathlib import Path
from typing import Any

import gguf
import numpy as np

Q8 = gguf.GGMLQuantizationType.Q8_0


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def add_architecture(writer: gguf.GGUFWriter, config: Any) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])


def add_tokenizer(writer: gguf.GGUFWriter, config: Any, model: Path) -> None:
    tokenizer = read_json(model / "tokenizer.json")
    ids, merges = tokenizer["model"]["vocab"], tokenizer["model"]["merges"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    kinds = gguf.TokenType
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([kinds.CONTROL if t in special else kinds.NORMAL for t in tokens])
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in merges])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)
    writer.add_chat_template(read_json(model / "tokenizer_config.json")["chat_template"])


def add_tensors(writer: gguf.GGUFWriter, config: Any, model: Path) -> None:
    raw = np.memmap(model / "model.safetensors", mode="r")
    start = 8 + int(raw[:8].view("<u8")[0])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    entries = json.loads(bytes(raw[8:start]))
    entries.pop("__metadata__", None)
    for name, entry in entries.items():
        target = names.get_name(name, try_suffixes=(".weight",))
        if target is None or entry["dtype"] != "BF16":
            sys.exit(f"cannot convert {name}")
        low, high = entry["data_offsets"]
        bits = np.array(raw[start + low : start + high].view("<u2"), dtype=np.uint32) << 16
        tensor = bits.view(np.float32).reshape(entry["shape"])
        # llama.cpp lays out rotary pairs differently.
        if count := heads.get(name.split(".")[-2]):
            pairs = tensor.reshape(count, 2, -1, tensor.shape[1])
            tensor = pairs.swapaxes(1, 2).reshape(tensor.shape)
        if tensor.ndim == 1:
            writer.add_tensor(target, tensor)
        else:
            writer.add_tensor(target, gguf.quantize(tensor, Q8), raw_dtype=Q8)


def main() -> None:
    model, out = map(Path, sys.argv[1:])
    config, writer = read_json(model / "config.json"), gguf.GGUFWriter(out, "llama")
    add_architecture(writer, config)
    add_tokenizer(writer, config, model)
    add_tensors(writer, config, model)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main()
