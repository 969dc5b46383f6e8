"""All that happens before anything is sent. It blocks, so it runs off the event loop."""

import secrets
from dataclasses import dataclass, replace

from coatcheck.gateway.dialects.asking import ASK_DIALECTS
from coatcheck.gateway.egress.sending import Clearance, Outgoing, clear
from coatcheck.gateway.egress.upstreams import Upstream, upstream_for_asking
from coatcheck.gateway.flows.asking.drafting import Draft, draft
from coatcheck.gateway.flows.asking.history import Conversation, History
from coatcheck.gateway.flows.asking.prompting import Prompt, compose
from coatcheck.gateway.flows.asking.results import Answer, Question
from coatcheck.gateway.flows.events import recording_refusals
from coatcheck.gateway.flows.runtime import Caller, Runtime, check_identifier
from coatcheck.gateway.flows.searching import Match, check_period, check_query
from coatcheck.prompts.instructions import ASK_INSTRUCTION, todays_facts
from coatcheck.retrieval.ledger.categories.catalogue import CATEGORIES
from coatcheck.retrieval.ledger.questions.answers import answer_locally
from coatcheck.retrieval.ledger.settling import settle
from coatcheck.storage.queries import citations

_DRY_RUN = "Dry run: no model was called, and nothing was sent or stored."
_NO_PROVIDER = (
    "No model was called, because no provider is set. Set COATCHECK_OPENAI_API_KEY, "
    "COATCHECK_ANTHROPIC_API_KEY, or COATCHECK_OPENAI_BASE_URL for any compatible server."
)
_NOT_UNDERSTOOD = (
    "The ledger answers alone only if it understands every word, as in "
    '"How much did I spend on food last month?".'
)
_PERIOD_IS_RETRIEVAL_ONLY = (
    "`since` and `until` chose the messages in the prompt. A ledger total covers only a period "
    "that the question itself names."
)


@dataclass(frozen=True, slots=True)
class Ready:
    """A request whose placeholders and audit record are committed."""

    unanswered: Answer
    prompt: Prompt
    history: History
    conversation: Conversation
    clearance: Clearance


def prepare(runtime: Runtime, caller: Caller, question: Question) -> Ready | Answer:
    """An `Answer` if nothing is to be sent."""
    if question.dry_run:
        return _prepare(runtime, caller, question)
    with recording_refusals(runtime.store, caller.attribution("ask")):
        return _prepare(runtime, caller, question)


def _prepare(runtime: Runtime, caller: Caller, question: Question) -> Ready | Answer:
    check_query("question", question.text)
    check_period(question.since, question.until)
    conversation_id = question.conversation_id or f"conv_{secrets.token_hex(10)}"
    check_identifier("A conversation's id", conversation_id)
    conversation = Conversation(caller, conversation_id, runtime.policy)
    upstream = upstream_for_asking(runtime.settings)
    settle(runtime.store, caller.owner)
    drafted = draft(runtime, caller, question, conversation)
    if upstream and not question.dry_run:
        return _commit(runtime, caller, question, conversation, drafted, upstream)
    with runtime.store.reading() as tx:
        prompt, _ = compose(runtime, tx, caller.scope, drafted)
    unsent = _unanswered(question, prompt, conversation)
    if question.dry_run:
        return replace(unsent, warnings=[_DRY_RUN, *unsent.warnings])
    return _without_model(runtime, caller, question, unsent)


def _commit(
    runtime: Runtime,
    caller: Caller,
    question: Question,
    conversation: Conversation,
    drafted: Draft,
    upstream: Upstream,
) -> Ready:
    dialect = ASK_DIALECTS[upstream.protocol]
    system = [ASK_INSTRUCTION, todays_facts(caller.owner.today(), CATEGORIES)]
    with runtime.store.writing() as tx:
        caller.limits.check_model(upstream.model)
        caller.limits.count_request(tx, caller.actor)
        prompt, vault = compose(runtime, tx, caller.scope, drafted)
        vault.save()
        body = dialect.request(upstream.model, system, [*drafted.history.texts, prompt.text])
        outgoing = Outgoing(upstream, dialect.path, body, runtime.policy.version, prompt.kinds)
        clearance = clear(tx, caller.attribution("ask"), outgoing)
        citations.add(tx, caller.owner.id, clearance.audit_id, [hit.row_id for hit in prompt.hits])
    unanswered = replace(_unanswered(question, prompt, conversation), audit_id=clearance.audit_id)
    return Ready(unanswered, prompt, drafted.history, conversation, clearance)


def _unanswered(question: Question, prompt: Prompt, conversation: Conversation) -> Answer:
    warnings = [
        *prompt.warnings,
        *([_PERIOD_IS_RETRIEVAL_ONLY] if question.since or question.until else []),
    ]
    return Answer(
        str(prompt.text), [Match.of(hit) for hit in prompt.hits], conversation.id, warnings
    )


def _without_model(runtime: Runtime, caller: Caller, question: Question, unsent: Answer) -> Answer:
    local = answer_locally(question.text, runtime.store, caller.owner)
    if local is None:
        return replace(unsent, warnings=[_NO_PROVIDER, _NOT_UNDERSTOOD, *unsent.warnings])
    return replace(
        unsent,
        answer=local.text,
        answered_by="ledger",
        calculations=[local.calculation],
        warnings=[_NO_PROVIDER, *local.warnings, *unsent.warnings],
    )
