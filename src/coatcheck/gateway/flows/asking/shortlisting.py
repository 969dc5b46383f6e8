"""Scanning retrieved messages, best first, only until the prompt is full: that is the slow part."""

from collections.abc import Iterable, Mapping
from functools import cache

from coatcheck.gateway.flows.asking.retrieving import LEAST_TOKENS
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.masking.detection.context import Context
from coatcheck.masking.detection.detector import Recognised
from coatcheck.masking.findings import Finding
from coatcheck.masking.placeholders import placeholder_for
from coatcheck.masking.policy.rules import Action
from coatcheck.prompts.cleaning import strip_noise
from coatcheck.prompts.message_format import entry, laid_out
from coatcheck.retrieval.search.hybrid import Found, Hit

# Until the prompt is this full, a message that is too long is passed over for shorter ones.
_FULL_SHARE = 0.9
# Any digit takes as many tokens as another, so messages of one wording are counted once.
_AS_ZEROS = str.maketrans("123456789", "0" * 9)


def shortlist(
    runtime: Runtime,
    question: Recognised,
    found: Found[Hit],
    context: Context,
    counters: Mapping[str, int],
) -> tuple[Found[Hit], list[Recognised]]:
    """Sizes are forecast from the scope's `counters`. The real prompt is counted again."""

    def forecast(recognised: Recognised) -> str:
        text, pieces, cursor = recognised.text, [], 0
        for finding in sorted(recognised.findings, key=lambda f: (f.start, -f.end)):
            if runtime.policy.action_for(finding.kind) is not Action.KEEP:
                if finding.start >= cursor:
                    number = counters.get(finding.kind, 0) + len(found.hits)
                    pieces += [text[cursor : finding.start], placeholder_for(finding.kind, number)]
                cursor = max(cursor, finding.end)
        return "".join([*pieces, text[cursor:]])

    count = cache(runtime.count_tokens)
    budget, hits, scanned = runtime.settings.token_budget, list[Hit](), []
    used = runtime.count_tokens(laid_out(forecast(question), []))
    for hit in found.hits:
        if budget - used < LEAST_TOKENS:
            break
        message = runtime.detector.recognise(strip_noise(hit.message.text), context)
        cost = count(f"\n{entry(len(hits) + 1, forecast(message))}".translate(_AS_ZEROS))
        if holds_blocked(runtime, message.findings):
            cost = 0  # It stays on the list, to be counted in a warning.
        if used + cost <= budget:
            hits.append(hit)
            scanned.append(message)
            used += cost
        elif used >= budget * _FULL_SHARE:
            break
    has_more = found.has_more or len(hits) < len(found.hits)
    return Found(hits, has_more, found.warnings), scanned


def holds_blocked(runtime: Runtime, findings: Iterable[Finding]) -> bool:
    kinds = {finding.kind for finding in findings}
    return any(runtime.policy.action_for(kind) is Action.BLOCK for kind in kinds)
