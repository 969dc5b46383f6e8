"""All that happens before anything is sent. It blocks, so it runs off the event loop."""

import secrets
from dataclasses import dataclass, replace

from coatcheck.errors import InvalidInput
from coatcheck.gateway.dialects.asking import ASK_DIALECTS
from coatcheck.gateway.egress.clearing import Clearance, Outgoing, clear
from coatcheck.gateway.egress.upstreams import Upstream, upstream_for_asking
from coatcheck.gateway.flows.asking.drafting import Draft, draft
from coatcheck.gateway.flows.asking.history import Conversation, History
from coatcheck.gateway.flows.asking.prompting import Prompt, compose
from coatcheck.gateway.flows.asking.results import Answer, Question
from coatcheck.gateway.flows.asking.web_search import search_the_web, wants_the_web
from coatcheck.gateway.flows.caller import Caller
from coatcheck.gateway.flows.days import check_identifier
from coatcheck.gateway.flows.events import recording_refusals
from coatcheck.gateway.flows.ledger import bring_up_to_date
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.gateway.flows.searching import Match, check_period, check_query
from coatcheck.ledger.categories.catalogue import CATEGORIES
from coatcheck.ledger.questions.answers import answer_locally
from coatcheck.prompts.data_block import holds_blocks
from coatcheck.prompts.instructions import (
    ASK_INSTRUCTION,
    DOCUMENTS_INSTRUCTION,
    Constant,
    todays_facts,
)
from coatcheck.storage.queries import citations, owners

_DRY_RUN = "Dry run: no model was called, and nothing was sent or stored."
_WOULD_SEARCH = "No document answers this, so the masked question would go to a web search first."
_MOST_CHUNKS = 100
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
    system: list[Constant]


def prepare(runtime: Runtime, caller: Caller, question: Question) -> Ready | Answer:
    """An `Answer` if nothing is to be sent."""
    if question.dry_run:
        return _prepare(runtime, caller, question)
    with recording_refusals(runtime.store, caller.attribution("ask")):
        return _prepare(runtime, caller, question)


def _prepare(runtime: Runtime, caller: Caller, question: Question) -> Ready | Answer:
    check_query("question", question.text)
    check_period(question.since, question.until, question.scoping)
    _check_documents(question)
    conversation_id = question.conversation_id or f"conv_{secrets.token_hex(10)}"
    check_identifier("A conversation's id", conversation_id)
    conversation = Conversation(caller, conversation_id, runtime.policy)
    upstream = upstream_for_asking(runtime.settings)
    bring_up_to_date(runtime, caller)
    while upstream and not question.dry_run:
        drafted = draft(runtime, caller, question, conversation)
        if wants_the_web(runtime, question, drafted):
            drafted = _with_the_web(runtime, caller, question, conversation, drafted)
        if ready := _commit(runtime, caller, question, conversation, drafted, upstream):
            return ready
    drafted = draft(runtime, caller, question, conversation)
    with runtime.store.reading() as tx:
        prompt, _ = compose(runtime, tx, caller.scope, drafted)
    unsent = _unanswered(question, prompt, conversation)
    if question.dry_run:
        web = [_WOULD_SEARCH] if wants_the_web(runtime, question, drafted) else []
        return replace(unsent, warnings=[_DRY_RUN, *web, *unsent.warnings])
    if question.is_about_documents:
        return replace(unsent, warnings=[_NO_PROVIDER, *unsent.warnings])
    return _without_model(runtime, caller, question, unsent)


def _check_documents(question: Question) -> None:
    if question.files and (question.scoping.is_narrowed or question.since or question.until):
        raise InvalidInput("Ask either about files, or about a project, a type or a period.")
    if question.top_k is not None and not 1 <= question.top_k <= _MOST_CHUNKS:
        raise InvalidInput(f"`top_k` must be from 1 to {_MOST_CHUNKS}.")


def _with_the_web(
    runtime: Runtime, caller: Caller, question: Question, conversation: Conversation, local: Draft
) -> Draft:
    pages, notice = search_the_web(runtime, caller, local)
    drafted = draft(runtime, caller, question, conversation, pages) if pages else local
    drafted.grounds.warnings.insert(0, notice)
    return drafted


def _commit(
    runtime: Runtime,
    caller: Caller,
    question: Question,
    conversation: Conversation,
    drafted: Draft,
    upstream: Upstream,
) -> Ready | None:
    """None if something was erased since the draft, which may then hold it."""
    dialect = ASK_DIALECTS[upstream.protocol]
    system = [ASK_INSTRUCTION, todays_facts(caller.owner.today(), CATEGORIES)]
    with runtime.store.writing() as tx:
        if owners.revision(tx, caller.owner.id) != drafted.revision:
            return None
        caller.limits.check_model(upstream.model)
        caller.limits.count_request(tx, caller.actor)
        prompt, vault = compose(runtime, tx, caller.scope, drafted)
        vault.save()
        if any(map(holds_blocks, [*drafted.history.prompts, prompt.text])):
            system.append(DOCUMENTS_INSTRUCTION)
        body = dialect.request(upstream.model, system, [*drafted.history.texts, prompt.text])
        outgoing = Outgoing(upstream, dialect.path, body, runtime.policy.version, prompt.kinds)
        clearance = clear(tx, caller.attribution("ask"), outgoing)
        citations.add(tx, caller.owner.id, clearance.audit_id, [hit.row_id for hit in prompt.hits])
        prompt.blocks.record(tx, caller.owner.id, clearance.audit_id)
    unanswered = replace(_unanswered(question, prompt, conversation), audit_id=clearance.audit_id)
    return Ready(unanswered, prompt, drafted.history, conversation, clearance, system)


def _unanswered(question: Question, prompt: Prompt, conversation: Conversation) -> Answer:
    warnings = [*prompt.warnings, *_period_warnings(question)]
    chunks = (excerpt.match for excerpt in prompt.blocks.excerpts)
    return Answer(
        str(prompt.text), [*map(Match.of, prompt.hits), *chunks], conversation.id, warnings
    )


def _period_warnings(question: Question) -> list[str]:
    return [_PERIOD_IS_RETRIEVAL_ONLY] if question.since or question.until else []


def _without_model(runtime: Runtime, caller: Caller, question: Question, unsent: Answer) -> Answer:
    local = answer_locally(question.text, runtime.store, caller.owner)
    if local is None:
        return replace(unsent, warnings=[_NO_PROVIDER, _NOT_UNDERSTOOD, *unsent.warnings])
    return replace(
        unsent,
        answer=local.text,
        answered_by="ledger",
        calculations=[local.calculation],
        # What retrieval found or left out has no bearing on this answer.
        warnings=[_NO_PROVIDER, *local.warnings, *_period_warnings(question)],
    )
