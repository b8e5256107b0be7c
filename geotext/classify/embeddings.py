"""Embeddings of English sentences from MiniLM, for those who install the extra and accept one download."""

import os
from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn.preprocessing import normalize

from geotext.arrays import Floats
from geotext.errors import InputError
from geotext.progress import report

MODEL = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"  # so that a change to the model cannot change any result
_FILES = ("tokenizer.json", "onnx/model.onnx")
_BATCH = 64
_MAX_TOKENS = 256  # as many as the model was made for
_MAX_CACHED = 50_000
_cached_vectors: dict[str, Any] = {}  # a text is usually read twice: to adapt to it, and to classify it


def installed() -> bool:
    """Return whether the packages of the `embeddings` extra are installed."""
    return all(find_spec(package) for package in ("onnxruntime", "tokenizers", "huggingface_hub"))


@cache
def _load(folder: str | None) -> tuple[Any, Any]:
    if not installed():
        raise InputError("Embeddings need the extra of that name: pip install '.[embeddings]' in geotext's folder.")
    import huggingface_hub
    import onnxruntime
    import tokenizers

    try:
        paths = [
            str(Path(folder, file)) if folder else huggingface_hub.hf_hub_download(MODEL, file, revision=_REVISION)
            for file in _FILES
        ]
        tokenizer = tokenizers.Tokenizer.from_file(paths[0])
        tokenizer.padding = tokenizers.Padding()
        tokenizer.truncation = tokenizers.Truncation(max_length=_MAX_TOKENS)
        return tokenizer.compile(), onnxruntime.InferenceSession(paths[1])
    except Exception as error:  # the three libraries share no class of error
        raise InputError(f"The model {folder or MODEL} cannot be loaded ({error}).") from None


def embed(texts: Sequence[str]) -> Floats:
    """Return a unit vector for each text.

    The model is read from the folder that GEOTEXT_EMBEDDINGS names, or else comes from Hugging Face.
    """
    tokenizer, session = _load(os.environ.get("GEOTEXT_EMBEDDINGS"))
    report("Reading the texts with the language model")
    cleaned = (
        pd.Series(texts, dtype="str").str.replace("''", "'").str.replace(r"https?:\S*|^RT |@\w+:?|#", "", regex=True)
    )
    vectors = {text: _cached_vectors.get(text) for text in cleaned}
    new = sorted((text for text, vector in vectors.items() if vector is None), key=len)
    for first in range(0, len(new), _BATCH):
        report(done=first / len(new))
        batch = new[first : first + _BATCH]
        encoded = tokenizer.encode_batch(batch)
        ids = np.array([text.ids for text in encoded], np.int64)
        mask = np.array([text.attention_mask for text in encoded], np.int64)
        states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        vectors |= zip(batch, normalize((states * mask[..., None]).sum(axis=1)).astype(np.float32), strict=True)
    if len(_cached_vectors) > _MAX_CACHED:
        _cached_vectors.clear()
    _cached_vectors.update(vectors)
    return np.array([vectors[text] for text in cleaned], np.float32)
