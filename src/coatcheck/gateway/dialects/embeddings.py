"""OpenAI's Embeddings."""

from coatcheck.gateway.dialects.dialect import Dialect
from coatcheck.gateway.dialects.shapes import Leaf, keywords

EMBEDDINGS = Dialect(
    name="embeddings",
    protocol="openai",
    path="/embeddings",
    request={"input": Leaf.TOKENS, "user": Leaf.IDENTITY, **keywords("dimensions encoding_format")},
)
