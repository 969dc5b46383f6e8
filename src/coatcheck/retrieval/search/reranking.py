"""An optional cross-encoder, which reads the query and a chunk together. It is slow, and local."""

from collections.abc import Sequence

import numpy as np

from coatcheck.errors import SettingsError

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
