"""The reranker, on tiny models that are made here."""

import json
import math

import numpy as np
import onnx.parser
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from fansearch.errors import SettingsError
from fansearch.reading.passages.preparing import prepare
from fansearch.reading.passages.scoring import pool_of
from fansearch.reading.reranking import reordering
from fansearch.reading.reranking.model import load
from fansearch.results import Results

pytestmark = pytest.mark.anyio

WORDS = ["[UNK]", "royal", "jelly", "queen"]
MORE = ", and the others in the hive" + " look after her and" * 12 + " after the brood."
TEXT = "\n\n".join(f"The queen eats {food}{MORE}" for food in ("well", "often", "royal jelly"))


def save_tokenizer(folder):
    tokenizer = Tokenizer(models.WordLevel({word: n for n, word in enumerate(WORDS)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(folder / "tokenizer.json"))


@pytest.fixture
def likes_jelly(tmp_path):
    """A model whose score is ten for each "jelly"."""
    model = onnx.parser.parse_model("""
        <ir_version: 8, opset_import: ["" : 17]>
        score (int64[1, N] input_ids) => (float[1, 1] logits) <float[4] worth = {0, 0, 10, 0}> {
            each = Gather(worth, input_ids)
            logits = ReduceSum(each)
        }""")
    onnx.save(model, tmp_path / "model.onnx")
    save_tokenizer(tmp_path)
    return str(tmp_path)


async def test_the_model_chooses_the_passage(make_reader, site, likes_jelly):
    url, query = site.add("/", TEXT, "text/plain"), "what the queen eats"
    results = Results([{"id": "a", "url": url}], query=query, answered=True)
    for on in (True, False):
        reader = make_reader(
            fansearch_allow_hosts=site.host, fansearch_rerank=on, fansearch_rerank_model=likes_jelly
        )
        page = await reader.extract(url, query=query, max_tokens=80)
        report = await reader.research(results, max_tokens=100, deadline=20)
        assert ("jelly" in page["content"], "jelly" in report.to_markdown()) == (on, on)


@pytest.mark.parametrize("files", [{}, {"model.onnx": "damaged", "tokenizer.json": "{}"}, None])
async def test_a_model_that_cannot_be_loaded_is_a_settings_error(
    make_reader, site, tmp_path, files
):
    for name, text in (files or {}).items():
        (tmp_path / name).write_text(text)
    folder = str(tmp_path / "absent" if files is None else tmp_path)
    reader = make_reader(
        fansearch_allow_hosts=site.host, fansearch_rerank=True, fansearch_rerank_model=folder
    )
    with pytest.raises(SettingsError, match=r"FANSEARCH_RERANK_MODEL: .* cannot be loaded"):
        await reader.extract(site.add("/", TEXT, "text/plain"), query="queen", max_tokens=80)


@pytest.mark.parametrize(
    ("query", "text", "read"),
    [
        ("queen food", TEXT, True),
        ("was frisst die Queen und der Drohn", TEXT, False),
        ("queen 吃什么", TEXT, False),
        ("queen food", "Die Queen frisst von der Wabe und wird alt.", False),
    ],
)
def test_the_model_reads_only_english(query, text, read):
    asked = []
    pool = pool_of(query, [prepare(text, "", query)])
    reordering.reranked(pool, lambda *pair: asked.append(pair) or 0, 100, math.inf)
    assert bool(asked) == read


def test_the_model_stops_before_the_deadline(monkeypatch):
    asked = []
    monkeypatch.setattr(reordering, "monotonic", lambda: len(asked))  # a second for each passage
    pool = pool_of("queen", [prepare(TEXT, "", "queen")])
    first, second, third = pool.best_first
    late = reordering.reranked(pool, lambda *pair: asked.append(pair) or 9 * len(asked), 100, 2.5)
    assert late.best_first == [second, first, third]


def test_published_weights_score_as_bert_does(tmp_path):
    size, dice, weights = 16, np.random.default_rng(0), {}

    def weight(name, *shape):
        mean = name.endswith("LayerNorm.weight")
        return weights.setdefault(name, dice.normal(mean, 0.2, shape).astype(np.float32))

    def dense(name, x, width=size):
        return x @ weight(f"{name}.weight", width, x.shape[-1]).T + weight(f"{name}.bias", width)

    def normed(name, x):
        x = (x - x.mean(-1, keepdims=True)) / x.std(-1, keepdims=True)
        return x * weight(f"{name}.LayerNorm.weight", size) + weight(f"{name}.LayerNorm.bias", size)

    def bert(ids, types):
        tables = {"word": ids, "position": list(range(len(ids))), "token_type": types}
        parts = [
            weight(f"bert.embeddings.{n}_embeddings.weight", 12, size)[at]
            for n, at in tables.items()
        ]
        x = normed("bert.embeddings", sum(parts))
        for layer in ("bert.encoder.layer.0", "bert.encoder.layer.1"):
            query, key, value = (
                dense(f"{layer}.attention.self.{it}", x).reshape(-1, 2, 8).swapaxes(0, 1)
                for it in ("query", "key", "value")
            )
            looks = np.exp(query @ key.swapaxes(1, 2) / math.sqrt(8))
            mixed = (looks / looks.sum(-1, keepdims=True) @ value).swapaxes(0, 1).reshape(-1, size)
            x = normed(name := f"{layer}.attention.output", x + dense(f"{name}.dense", mixed))
            wide = dense(f"{layer}.intermediate.dense", x, 32)
            wide *= (1 + np.vectorize(math.erf)(wide / math.sqrt(2))) / 2
            x = normed(f"{layer}.output", x + dense(f"{layer}.output.dense", wide))
        return dense("classifier", np.tanh(dense("bert.pooler.dense", x[0])), 1).item()

    expected = [bert([3, 1, 2], [0, 1, 1]), bert([2, 1, 0], [0, 0, 1])]
    config = {"model_type": "bert", "hidden_act": "gelu", "layer_norm_eps": 1e-12}
    config |= {"num_hidden_layers": 2, "num_attention_heads": 2}
    (tmp_path / "config.json").write_text(json.dumps(config))
    save_file(weights, tmp_path / "model.safetensors")
    save_tokenizer(tmp_path)
    model = load(str(tmp_path))
    scores = [model.score("queen", "royal jelly"), model.score("jelly royal", "\ud83d")]
    assert scores == pytest.approx(expected, abs=0.03)
    assert abs(expected[0] - expected[1]) > 0.15
