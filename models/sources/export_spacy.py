"""Writes spaCy's en_core_web_lg vectors for wordfreq's commonest English words, in word2vec's binary format.

The rows are commonest first, which tells `kenning build` what words people use.

usage: export_spacy.py OUT.bin
"""
import sys

import spacy
import wordfreq

WORDS = 120_000

vocabulary = spacy.load("en_core_web_lg").vocab
rows = []
for word in wordfreq.top_n_list("en", WORDS):
    spellings = [text for text in (word, word.title(), word.upper()) if vocabulary.has_vector(text)]
    if spellings:
        rows.append((word, vocabulary.get_vector(spellings[0])))

with open(sys.argv[1], "wb") as out:
    out.write(f"{len(rows)} {vocabulary.vectors.shape[1]}\n".encode())
    for word, vector in rows:
        out.write(word.encode() + b" " + vector.astype("<f4").tobytes() + b"\n")
