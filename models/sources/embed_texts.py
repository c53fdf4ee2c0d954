"""Writes all-mpnet-base-v2's vector for each line of a text file, in word2vec's binary format.

usage: embed_texts.py TEXTS.txt OUT.bin
"""
import sys

import torch
from sentence_transformers import SentenceTransformer

texts_path, out_path = sys.argv[1:]
with open(texts_path, encoding="utf-8") as lines:
    texts = [line.strip() for line in lines if line.strip()]

model = SentenceTransformer("sentence-transformers/all-mpnet-base-v2", device="cpu")
with torch.inference_mode():
    vectors = model.encode(texts, batch_size=128, normalize_embeddings=True)

with open(out_path, "wb") as out:
    out.write(f"{len(texts)} {vectors.shape[1]}\n".encode())
    for text, vector in zip(texts, vectors):
        out.write(text.replace(" ", "_").encode() + b" " + vector.astype("<f4").tobytes() + b"\n")
