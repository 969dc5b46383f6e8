"""Local embedding models. Loading one never goes to the network; `fetch` is the only way there."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from coatcheck.errors import SettingsError

Vectors = NDArray[np.float32]

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_FILES = ("tokenizer.json", "onnx/model_quantized.onnx")
_MOST_TOKENS = 256


class Embedder(Protocol):
    name: str
    """Stored with each vector, so that two models' vectors are never mixed."""

    def embed(self, texts: Sequence[str]) -> Vectors:
        """One unit vector for each text."""


class EmbeddingFailed(SettingsError):
    """Whoever can do with keywords catches this."""


def embed(embedder: Embedder, texts: Sequence[str]) -> Vectors:
    try:
        return embedder.embed(texts)
    except Exception as error:  # Model libraries raise many kinds, and may quote the text.
        cause = type(error).__name__
    raise EmbeddingFailed(f"The embedding model failed with {cause}.")


class OnnxEmbedder:
    name = DEFAULT_MODEL

    def __init__(self, tokenizer_file: Path, model_file: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # Read once, on import.
        import onnxruntime
        from tokenizers import Tokenizer

        self._tokenizer = Tokenizer.from_file(str(tokenizer_file))
        self._tokenizer.no_padding()  # The file pads and cuts at 128 tokens.
        self._tokenizer.enable_truncation(_MOST_TOKENS)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            str(model_file), options, providers=["CPUExecutionProvider"]
        )

    def embed(self, texts: Sequence[str]) -> Vectors:
        # One at a time: int8 scales are set for a whole batch, so neighbours would alter a vector.
        return np.stack([self._embed_one(text) for text in texts])

    def _embed_one(self, text: str) -> Vectors:
        ids = np.array([self._tokenizer.encode(text).ids], dtype=np.int64)
        inputs = {
            "input_ids": ids,
            "attention_mask": np.ones_like(ids),
            "token_type_ids": np.zeros_like(ids),
        }
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), dtype=np.float32)


class SentenceTransformerEmbedder:
    def __init__(self, name: str, *, download: bool = False) -> None:
        try:
            from sentence_transformers import SentenceTransformer
        except ImportError:
            raise SettingsError(
                f"The embedding model {name} needs Coatcheck's sentence-transformers extra."
            ) from None
        self.name = name
        self._model = SentenceTransformer(name, local_files_only=not download)

    def embed(self, texts: Sequence[str]) -> Vectors:
        vectors = self._model.encode(
            list(texts), normalize_embeddings=True, show_progress_bar=False
        )
        return np.asarray(vectors, dtype=np.float32)


def load_embedder(name: str) -> Embedder | None:
    """None if the model has not been fetched."""
    if name != DEFAULT_MODEL:
        try:
            return SentenceTransformerEmbedder(name)
        except OSError:
            return None
    from huggingface_hub import try_to_load_from_cache

    cached = [try_to_load_from_cache(name, file, revision=_REVISION) for file in _FILES]
    files = [Path(path) for path in cached if isinstance(path, str)]
    return OnnxEmbedder(*files) if len(files) == len(_FILES) else None


def fetch_embedder(name: str) -> None:
    if load_embedder(name):
        return
    if name != DEFAULT_MODEL:
        SentenceTransformerEmbedder(name, download=True)
        return
    from huggingface_hub import hf_hub_download

    for file in _FILES:
        hf_hub_download(name, file, revision=_REVISION)


# An optional cross-encoder, which reads the query and a chunk together. It is slow, and local.
MOST_PAIRS = 20


class Reranker:
    def __init__(self, name: str, *, download: bool = False) -> None:
        try:
            from sentence_transformers import CrossEncoder
        except ImportError:
            raise SettingsError(
                f"The reranking model {name} needs Coatcheck's sentence-transformers extra."
            ) from None
        try:
            self._model = CrossEncoder(name, local_files_only=not download)
        except OSError:
            hint = "Check its name." if download else "Run `coatcheck setup`."
            raise SettingsError(f"The reranking model {name} is missing. {hint}") from None

    def scores(self, query: str, texts: Sequence[str]) -> list[float]:
        """From 0 to 1."""
        logits = self._model.predict(
            [(query, text) for text in texts], activation_fn=lambda x: x, show_progress_bar=False
        )
        return list((1 / (1 + np.exp(-np.asarray(logits, dtype=np.float64)))).tolist())


def fetch_reranker(name: str) -> None:
    try:
        Reranker(name)
    except SettingsError:
        Reranker(name, download=True)
