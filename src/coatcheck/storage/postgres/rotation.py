"""Turning an owner's vectors by a secret rotation, which keeps every cosine between them.

The public model can then neither be compared with them nor used to turn them back into text.
It is no encryption: enough pairs of a known text and its vector give the rotation away.
"""

import hashlib

import numpy as np
from numpy.typing import NDArray

Vectors = NDArray[np.float32]

_ROUNDS = 3


class Rotation:
    """Each round flips signs, shuffles, and mixes by the Hartley transform. All are orthogonal."""

    def __init__(self, secret: bytes, dimensions: int) -> None:
        # Not from numpy's generators, whose streams may change between its releases.
        stream = hashlib.shake_256(secret).digest(_ROUNDS * dimensions * 8)
        draws = np.frombuffer(stream, "<u8").reshape(_ROUNDS, dimensions)
        self._signs = np.where(draws & 1, 1.0, -1.0)
        self._orders = np.argsort(draws >> 1, kind="stable")

    def apply(self, vectors: Vectors) -> Vectors:
        for signs, order in zip(self._signs, self._orders, strict=True):
            vectors = _hartley((vectors * signs)[:, order])
        return vectors

    def undo(self, vectors: Vectors) -> Vectors:
        for signs, order in zip(self._signs[::-1], self._orders[::-1], strict=True):
            vectors = _hartley(vectors)[:, np.argsort(order)] * signs
        return np.asarray(vectors, dtype=np.float32)


def _hartley(vectors: Vectors) -> Vectors:
    """Its own inverse."""
    spectrum = np.fft.fft(vectors, norm="ortho")
    return np.asarray(spectrum.real - spectrum.imag, dtype=np.float32)
