"""Loads a cross-encoder from a folder or from Hugging Face, and runs it on ONNX Runtime."""

import json
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache, partial
from pathlib import Path

import numpy as np
import onnxruntime
from huggingface_hub import hf_hub_download
from huggingface_hub.errors import LocalEntryNotFoundError
from safetensors.numpy import load_file
from tokenizers import Tokenizer, Truncation

from fansearch.errors import SettingsError
from fansearch.reading.reranking.bert import to_onnx
from fansearch.untrusted import one_line

_LONGEST_PAIR = 320  # tokens
_ONNX_FILES = ("model.onnx", "onnx/model.onnx")
_loading = threading.Lock()


class CrossEncoder:
    """Safe to share among threads. Each score takes one processor core."""

    def __init__(self, model: bytes | str, tokenizer: Path) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(model, options, ["CPUExecutionProvider"])
        self._inputs = [one.name for one in self._session.get_inputs()]
        settings = Tokenizer.from_file(tokenizer)
        settings.padding, settings.truncation = None, Truncation(_LONGEST_PAIR)
        self._tokenizer = settings.compile()
        self.score = lru_cache(256)(self._score)  # a reply is often cut twice

    def _score(self, query: str, text: str) -> float:
        """The log-odds that the text answers the query."""
        pair = self._tokenizer.encode(
            [it.encode(errors="replace").decode() for it in (query, text)]
        )
        known = {
            "input_ids": pair.ids,
            "token_type_ids": pair.type_ids,
            "attention_mask": pair.attention_mask,
        }
        inputs = {name: np.array([known[name]], dtype=np.int64) for name in self._inputs}
        return float(self._session.run(None, inputs)[0].item())


def load(name: str) -> CrossEncoder:
    """Once for the process. `name` is a folder, or else a model on Hugging Face."""
    with _loading:
        return _load(name)


@cache
def _load(name: str) -> CrossEncoder:
    try:
        folder = Path(name).expanduser()
        file = folder.joinpath if folder.is_dir() else partial(_downloaded, name)
        ready = (str(path) for path in map(folder.joinpath, _ONNX_FILES) if path.is_file())
        model = CrossEncoder(next(ready, None) or _model(file), file("tokenizer.json"))
        model.score("Is it", "a cross-encoder with one score?")
    except Exception as error:  # these libraries raise many kinds, some of them bare
        raise SettingsError(
            f"FANSEARCH_RERANK_MODEL: {name!r} cannot be loaded as a cross-encoder"
            f" ({type(error).__name__}: {one_line(str(error))[:200]}). Name one on Hugging Face or"
            " a folder that holds one, or turn FANSEARCH_RERANK off."
        ) from error
    return model


def _model(file: Callable[[str], Path]) -> bytes | str:
    """Many BERT models are published without an ONNX file, so theirs is made from the weights."""
    config = json.loads(file("config.json").read_bytes())
    if (config["model_type"], config.get("hidden_act")) == ("bert", "gelu"):
        return to_onnx(config, load_file(file("model.safetensors")))
    return str(file(_ONNX_FILES[-1]))


def _downloaded(name: str, file: str) -> Path:
    """A file that was downloaded before costs no request."""
    with suppress(LocalEntryNotFoundError):
        return Path(hf_hub_download(name, file, local_files_only=True))
    return Path(hf_hub_download(name, file))
