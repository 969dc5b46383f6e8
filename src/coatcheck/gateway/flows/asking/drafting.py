"""The slow, read-only half of building a prompt: retrieval and detection."""

from dataclasses import dataclass, replace

from coatcheck.gateway.flows.asking.history import Conversation, History
from coatcheck.gateway.flows.asking.results import Question
from coatcheck.gateway.flows.asking.retrieving import Focus, retrieve
from coatcheck.gateway.flows.masking import context_for
from coatcheck.gateway.flows.runtime import Caller, Runtime
from coatcheck.masking.detection.context import Profile
from coatcheck.masking.findings import Finding
from coatcheck.masking.kinds import LITERAL, NAME_KINDS
from coatcheck.masking.vault import Vault
from coatcheck.prompts.cleaning import strip_noise
from coatcheck.retrieval.ledger.book import Book
from coatcheck.retrieval.ledger.parties import party_key
from coatcheck.retrieval.search.hybrid import Found


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    findings: list[Finding]


class Spellings:
    """One spelling for each party, so that the model sees one placeholder for it."""

    def __init__(self, book: Book, focus: Focus) -> None:
        self._by_key = {party_key(name): name for name in book.names("party").values()}
        self._in_question = {
            name: found[0] for name, found in focus.parties.items() if len(found) == 1
        }

    def in_message(self, name: str) -> str:
        return self._by_key.setdefault(party_key(name), name)

    def in_question(self, name: str) -> str:
        return self._in_question.get(name) or self.in_message(name)


@dataclass(frozen=True, slots=True)
class Draft:
    question: Passage
    messages: list[Passage]
    """One for each of `found.hits`."""
    found: Found
    history: History
    spellings: Spellings


def draft(
    runtime: Runtime, caller: Caller, question: Question, conversation: Conversation
) -> Draft:
    context = context_for(runtime, caller, Profile.STRICT)
    asked = (question.text.strip(), replace(context, is_question=True))
    names = [
        asked[0][f.start : f.end] for f in runtime.detector.detect(*asked) if f.kind in NAME_KINDS
    ]
    with runtime.store.reading() as tx:
        book = Book(tx, caller.owner)
        focus = Focus.of(names, book)
        found = retrieve(runtime, tx, caller.owner, question, focus)
        spellings = Spellings(book, focus)
        history = conversation.history(tx)
        earlier = Vault(tx, caller.scope).values_of(history.placeholders).values()
    as_message = replace(context, is_question=False)
    texts = [asked, *((strip_noise(hit.message.text), as_message) for hit in found.hits)]
    findings = runtime.detector.detect_together(
        texts, [(value.text, value.kind) for value in earlier if value.kind != LITERAL]
    )
    passages = [Passage(text, its) for (text, _), its in zip(texts, findings, strict=True)]
    return Draft(passages[0], passages[1:], found, history, spellings)
