"""Sentence embeddings from MiniLM, for those who install the extra and accept one download."""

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
_FILES = ("tokenizer.json", "onnx/model.onnx")
_BATCH, _MOST_TOKENS = 64, 128
_MOST_REMEMBERED = 50_000
_remembered: dict[str, Any] = {}  # a text is usually read twice: to adapt to it, and to classify it


def installed() -> bool:
    return all(find_spec(package) for package in ("onnxruntime", "tokenizers", "huggingface_hub"))


@cache
def _load(folder: str | None) -> tuple[Any, Any]:
    if not installed():
        raise InputError("Embeddings need the extra of that name: pip install '.[embeddings]' in geotext's folder.")
    import huggingface_hub
    import onnxruntime
    import tokenizers

    try:
        paths = [str(Path(folder, file)) if folder else huggingface_hub.hf_hub_download(MODEL, file) for file in _FILES]
        tokenizer = tokenizers.Tokenizer.from_file(paths[0])
        tokenizer.padding, tokenizer.truncation = tokenizers.Padding(), tokenizers.Truncation(max_length=_MOST_TOKENS)
        return tokenizer.compile(), onnxruntime.InferenceSession(paths[1])
    except Exception as error:  # the three libraries share no class of error
        raise InputError(f"The model {folder or MODEL} cannot be loaded ({error}).") from None


def embed(texts: Sequence[str]) -> Floats:
    """A unit vector for each text. The model is in the folder GEOTEXT_EMBEDDINGS, or else comes from Hugging Face."""
    tokenizer, session = _load(os.environ.get("GEOTEXT_EMBEDDINGS"))
    report("Reading the texts with the language model")
    bare = pd.Series(texts, dtype="str").str.replace("''", "'").str.replace(r"https?:\S*|^RT |@\w+:?|#", "", regex=True)
    vectors = {text: _remembered.get(text) for text in bare}
    new = sorted((text for text, vector in vectors.items() if vector is None), key=len)
    for first in range(0, len(new), _BATCH):
        report(done=first / len(new))
        encoded = tokenizer.encode_batch(batch := new[first : first + _BATCH])
        ids, mask = (
            np.array([getattr(text, part) for text in encoded], np.int64) for part in ("ids", "attention_mask")
        )
        states = session.run(None, {"input_ids": ids, "attention_mask": mask, "token_type_ids": 0 * ids})[0]
        vectors |= zip(batch, normalize((states * mask[..., None]).sum(axis=1)).astype(np.float32), strict=True)
    if len(_remembered) > _MOST_REMEMBERED:
        _remembered.clear()
    _remembered.update(vectors)
    return np.array([vectors[text] for text in bare], np.float32)
