"""What OpenAI's APIs have in common."""

from coatcheck.gateway.dialects.shapes import Fields, File, Json, Leaf, each, keywords

SETTINGS: Fields = {
    **keywords(
        "stream store temperature top_p top_logprobs parallel_tool_calls service_tier "
        "prompt_cache_retention"
    ),
    **each(Leaf.IDENTITY, "user safety_identifier prompt_cache_key"),
    "stream_options": keywords("include_usage include_obfuscation"),
    "prompt_cache_options": keywords("mode ttl prewarm") | {"comparison_response_id": Leaf.OPAQUE},
}
FUNCTION: Fields = {
    "name": Leaf.NAME,
    "description": Leaf.TEXT,
    "parameters": Leaf.TOOL_SCHEMA,
    "strict": Leaf.KEYWORD,
}
SCHEMA_FORMAT: Fields = {"name": Leaf.NAME, "schema": Leaf.ANSWER_SCHEMA, "strict": Leaf.KEYWORD}
OFFSETS: Fields = each(Leaf.OFFSET, "start_index end_index index")


def file_in(holder: object) -> File | None:
    """None for a link or an uploaded file's id."""
    fields: Json = holder if isinstance(holder, dict) else {}
    data, name = fields.get("file_data"), fields.get("filename")
    return File(data, name if isinstance(name, str) else "") if isinstance(data, str) else None
