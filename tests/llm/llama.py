"""A real llama.cpp server on loopback, with the smallest chat model that there is.

The model is published only as safetensors. llama.cpp's own converter needs PyTorch, so this file
writes the GGUF itself.
"""

import json
import os
import shutil
import socket
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import gguf
import ml_dtypes  # noqa: F401  (it teaches NumPy the weights' bfloat16)
import requests
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

from tests.support.cli import eventually

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


@contextmanager
def llama_server(folder):
    """Gives its OpenAI-compatible base URL."""
    places = os.pathsep.join([os.environ["PATH"], str(Path(sys.prefix, "llama", "bin"))])
    program = shutil.which("llama-server", path=places)
    assert program, "This test needs llama.cpp's llama-server, which scripts/test installs."
    _write_gguf(file := folder / "model.gguf")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    options = ["--host", "127.0.0.1", "--port", str(port), "--offline", "--threads", "1"]
    options += ["--temp", "0", "--n-predict", "200", "--ctx-size", "2048", "--parallel", "1"]
    with subprocess.Popen([program, "--model", file, *options]) as server:
        try:
            eventually(lambda: _is_ready(port), 60)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def _is_ready(port):
    try:
        return requests.get(f"http://127.0.0.1:{port}/health", timeout=5).ok
    except requests.ConnectionError:
        return False


def _write_gguf(file):
    config, tokenizer, chat = (
        json.loads(Path(hf_hub_download(MODEL, name)).read_text(encoding="utf-8"))
        for name in ("config.json", "tokenizer.json", "tokenizer_config.json")
    )
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    out = gguf.GGUFWriter(file, "llama")
    out.add_block_count(config["num_hidden_layers"])
    out.add_context_length(config["max_position_embeddings"])
    out.add_embedding_length(config["hidden_size"])
    out.add_feed_forward_length(config["intermediate_size"])
    out.add_head_count(heads["q_proj"])
    out.add_head_count_kv(heads["k_proj"])
    out.add_rope_freq_base(config["rope_theta"])
    out.add_layer_norm_rms_eps(config["rms_norm_eps"])

    tokens = sorted(tokenizer["model"]["vocab"], key=tokenizer["model"]["vocab"].get)
    special, kinds = {each["content"] for each in tokenizer["added_tokens"]}, gguf.TokenType
    out.add_tokenizer_model("gpt2")
    out.add_tokenizer_pre("smollm")
    out.add_token_list(tokens)
    out.add_token_types([kinds.CONTROL if each in special else kinds.NORMAL for each in tokens])
    out.add_token_merges(tokenizer["model"]["merges"])
    out.add_bos_token_id(config["bos_token_id"])
    out.add_eos_token_id(config["eos_token_id"])
    out.add_chat_template(chat["chat_template"])

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    for name, weights in load_file(hf_hub_download(MODEL, "model.safetensors")).items():
        if count := heads.get(name.split(".")[-2]):  # llama.cpp interleaves each head's halves
            halves = weights.reshape(count, 2, -1, weights.shape[1])
            weights = halves.swapaxes(1, 2).reshape(weights.shape)
        kind = gguf.GGMLQuantizationType["Q8_0" if weights.ndim > 1 else "F32"]
        packed = gguf.quants.quantize(weights.astype("float32"), kind)
        out.add_tensor(names.get_name(name, try_suffixes=(".weight",)), packed, raw_dtype=kind)
    out.write_header_to_file()
    out.write_kv_data_to_file()
    out.write_tensors_to_file()
    out.close()
