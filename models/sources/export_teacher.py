"""Writes a BERT-style embedding model's vector for each line of a text file, for `kenning build --teacher`.

The model runs in 8 bits, and its tokens' vectors are averaged. Each finished part is kept beside the output, so a
run that was stopped goes on where it was.

usage: export_teacher.py MODEL TEXTS.txt OUT.npy
"""
import multiprocessing
import shutil
import sys
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download, list_repo_files
from tokenizers import Tokenizer

PUBLISHED_ONNX = "onnx/model_quantized.onnx"
INPUTS = ["input_ids", "attention_mask", "token_type_ids"]
LINES_IN_PART = 5_000
TOKENS_IN_BATCH = 512


def convert_to_onnx(name, path):
    import torch
    from onnxruntime.quantization import quantize_dynamic
    from transformers import AutoModel

    class States(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.model = AutoModel.from_pretrained(name, attn_implementation="eager")

        def forward(self, *inputs):
            return self.model(**dict(zip(INPUTS, inputs)))[0]

    floats = path.with_suffix(".float")
    sample = tuple(torch.ones(2, 5, dtype=torch.long) for _ in INPUTS)
    axes = {key: {0: "texts", 1: "tokens"} for key in INPUTS}
    torch.onnx.export(States().eval(), sample, floats, input_names=INPUTS, dynamic_axes=axes, dynamo=False)
    # Without reduce_range, AVX2's 8-bit products overflow.
    quantize_dynamic(floats, path, per_channel=True, reduce_range=True, op_types_to_quantize=["MatMul"])
    return path


def embed(onnx, tokenizer_file, texts):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(onnx, options)
    tokenizer = Tokenizer.from_file(tokenizer_file)
    tokenizer.no_padding()
    ids = [tokenizer.encode(text).ids for text in texts]
    lengths = np.array([len(row) for row in ids])
    vectors = {}
    # Texts of one length need no padding.
    for length in np.unique(lengths):
        lines = np.flatnonzero(lengths == length)
        for batch in np.array_split(lines, 1 + len(lines) * length // TOKENS_IN_BATCH):
            tokens = np.array([ids[line] for line in batch])
            inputs = dict(zip(INPUTS, [tokens, tokens * 0 + 1, tokens * 0]))
            # Not every model has token types.
            states = session.run(None, {used.name: inputs[used.name] for used in session.get_inputs()})[0]
            vectors.update(zip(batch, states.mean(axis=1)))
    return np.array([vectors[line] for line in range(len(texts))], np.float16)


def write_part(path, *work):
    if not path.exists():
        unfinished = path.with_suffix(".partial.npy")
        np.save(unfinished, embed(*work))
        unfinished.rename(path)


if __name__ == "__main__":
    name, texts_path, out_path = sys.argv[1:]
    lines = Path(texts_path).read_text(encoding="utf-8").removesuffix("\n").split("\n")
    folder = Path(out_path + ".parts")
    folder.mkdir(exist_ok=True)
    if PUBLISHED_ONNX in list_repo_files(name):
        onnx = hf_hub_download(name, PUBLISHED_ONNX)
    else:
        onnx = convert_to_onnx(name, folder / "model.onnx")
    tokenizer_file = hf_hub_download(name, "tokenizer.json")
    parts = [
        (folder / f"{at}.npy", onnx, tokenizer_file, lines[at : at + LINES_IN_PART])
        for at in range(0, len(lines), LINES_IN_PART)
    ]
    with multiprocessing.get_context("spawn").Pool() as pool:
        pool.starmap(write_part, parts, chunksize=1)
    np.save(out_path, np.concatenate([np.load(part[0]) for part in parts]))
    shutil.rmtree(folder)
