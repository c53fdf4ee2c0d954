"""The Python rivals. The first argument names a function, whose result is printed as JSON."""
import json
import multiprocessing
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np


def seconds_of(action):
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def skip_gram(tokens, ours, epochs, threads, sets):
    from gensim.models import KeyedVectors, Word2Vec
    from scipy.stats import spearmanr

    model = Word2Vec(vector_size=200, window=5, negative=5, sample=1e-4, sg=1, min_count=5, workers=int(threads))
    model.build_vocab(corpus_file=tokens)
    words = model.corpus_total_words
    seconds = seconds_of(lambda: model.train(corpus_file=tokens, total_words=words, epochs=int(epochs)))
    both = [KeyedVectors.load_word2vec_format(ours, binary=True), model.wv]
    scores = []
    for name, column in [("MEN_dataset_natural_form_full", 2), ("SimLex-999.txt", 3), ("EN-WS-353-SIM.txt", 2), ("EN-WS-353-REL.txt", 2)]:
        with open(os.path.join(sets, name), encoding="utf-8") as lines:
            rows = [row for row in (line.lower().split() for line in lines) if row[0] in model.wv and row[1] in model.wv]
        ratings = [float(row[column]) for row in rows]
        scores.append([name] + [spearmanr([each.similarity(*row[:2]) for row in rows], ratings)[0] for each in both])
    return {"words": words, "gensimSeconds": seconds, "scores": scores}


def wiki(dump, threads):
    from gensim.corpora import wikicorpus

    # It hands a generator to its workers, which only forked ones can take.
    multiprocessing.set_start_method("fork")
    # It opens only bz2, and decompressing is not what is being compared.
    wikicorpus.bz2.BZ2File = lambda name: open(name, "rb")
    corpus = wikicorpus.WikiCorpus(dump, processes=int(threads), dictionary={})
    return seconds_of(lambda: sum(1 for _ in corpus.get_texts()))


def neighbors(prefix, threads):
    from scipy import sparse

    entries = np.fromfile(prefix + ".entries", dtype=[("feature", "<i4"), ("weight", "<f4")])
    rows = sparse.csr_matrix((entries["weight"].copy(), entries["feature"].copy(), np.fromfile(prefix + ".offsets", dtype="<i8")))
    start = time.perf_counter()
    lengths = np.sqrt(np.asarray(rows.multiply(rows).sum(axis=1)).ravel())
    rows = (sparse.diags(1 / np.maximum(lengths, 1e-9), dtype=np.float32) @ rows).tocsr()
    columns = rows.T.tocsr()

    def best_in(first):
        scores = (rows[first : first + 500] @ columns).toarray()
        np.fill_diagonal(scores[:, first:], 0)
        top = np.take_along_axis(scores, np.argpartition(scores, -100, axis=1)[:, -100:], axis=1)
        return np.sort(top, axis=1)[:, -1]

    with ThreadPoolExecutor(int(threads)) as pool:
        best = np.concatenate(list(pool.map(best_in, range(0, rows.shape[0], 500))))
    seconds = time.perf_counter() - start
    np.testing.assert_allclose(best, np.fromfile(prefix + ".best", dtype="<f4"), atol=1e-3)
    return seconds


def model2vec(texts, tokenizer):
    """Its speed does not depend on the vectors' values, so these are random, with potion-base-8M's 256 dimensions."""
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    from model2vec import StaticModel
    from tokenizers import Tokenizer

    pieces = Tokenizer.from_file(tokenizer)
    pieces.no_padding()
    model = StaticModel(np.random.rand(pieces.get_vocab_size(), 256).astype(np.float32), pieces, normalize=True)
    with open(texts, encoding="utf-8") as lines:
        phrases = lines.read().split("\n")
    return seconds_of(lambda: model.encode(phrases, use_multiprocessing=False))


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
