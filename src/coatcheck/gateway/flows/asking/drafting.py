"""The slow, read-only half of building a prompt: retrieval and detection."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from coatcheck.gateway.flows.asking.grounding import Grounds, WebPage, gather
from coatcheck.gateway.flows.asking.history import Conversation, History
from coatcheck.gateway.flows.asking.results import Question
from coatcheck.gateway.flows.asking.retrieving import Focus, retrieve
from coatcheck.gateway.flows.asking.shortlisting import shortlist
from coatcheck.gateway.flows.caller import Caller
from coatcheck.gateway.flows.documents.blocks import SecondLook
from coatcheck.gateway.flows.masking import context_for
from coatcheck.gateway.flows.runtime import Runtime
from coatcheck.ledger.book import Book
from coatcheck.ledger.parties import party_key
from coatcheck.masking.detection.context import Profile
from coatcheck.masking.detection.known_names import name_key
from coatcheck.masking.findings import Finding
from coatcheck.masking.kinds import LITERAL, NAME_KINDS
from coatcheck.masking.vault import Vault
from coatcheck.retrieval.search.hybrid import Found, Hit
from coatcheck.storage.queries import owners


@dataclass(frozen=True, slots=True)
class Passage:
    text: str
    findings: list[Finding]


class Spellings:
    """One spelling for each party, so that the model sees one placeholder for it."""

    def __init__(self, book: Book, focus: Focus) -> None:
        self._by_key = dict(book.names("party").by_key)
        self._in_question = {
            name: found[0] for name, found in focus.parties.items() if len(found) == 1
        }
        self._in_documents: dict[str, str] = {}

    def in_message(self, name: str) -> str:
        return self._by_key.setdefault(party_key(name), name)

    def in_document(self, name: str) -> str:
        """Only case and accents are evened out: a table may list Acme beside Acme Ltd."""
        known = self._by_key.get(party_key(name), name)
        key = name_key(name)
        return self._in_documents.setdefault(key, known if name_key(known) == key else name)

    def forget_documents(self) -> None:
        """Each trial of a prompt has blocks of its own."""
        self._in_documents.clear()

    def in_question(self, name: str) -> str:
        return (
            self._in_question.get(name) or self._named_in_documents(name) or self.in_message(name)
        )

    def _named_in_documents(self, name: str) -> str | None:
        """`Ilse` is Ilse Varga, if no other name in the blocks holds it."""
        key = name_key(name)
        holders = [
            spelt for other, spelt in self._in_documents.items() if f" {key} " in f" {other} "
        ]
        return self._in_documents.get(key) or (holders[0] if len(holders) == 1 else None)


@dataclass(frozen=True, slots=True)
class Draft:
    question: Passage
    messages: list[Passage]
    """One for each of `found.hits`."""
    found: Found[Hit]
    grounds: Grounds
    history: History
    spellings: Spellings
    subject: Literal["message", "document"]
    revision: int
    """The owner's, when this was read."""


def draft(
    runtime: Runtime,
    caller: Caller,
    question: Question,
    conversation: Conversation,
    pages: Sequence[WebPage] = (),
) -> Draft:
    detector, context = runtime.detector, context_for(runtime, caller, Profile.STRICT)
    asked = detector.recognise(question.text.strip(), replace(context, is_question=True))
    (in_question,) = detector.conclude([asked])
    names = [asked.text[f.start : f.end] for f in in_question if f.kind in NAME_KINDS]
    with runtime.store.reading() as tx:
        revision = owners.revision(tx, caller.owner.id)
        book = Book(tx, caller.owner)
        focus = Focus.of(names, book)
        found: Found[Hit] = Found([], False, [])
        if not question.is_about_documents:
            found = retrieve(runtime, tx, caller.owner, question, focus)
        spellings = Spellings(book, focus)
        history = conversation.history(tx) if question.conversation_id else History([], [])
        vault = Vault(tx, caller.scope)
        earlier = vault.values_of(history.placeholders).values()
    as_document = replace(context, profile=Profile.BALANCED)
    grounds = gather(runtime, caller, question, as_document, pages, has_messages=bool(found.hits))
    found, messages = shortlist(runtime, asked, found, context, vault.counters)
    again, texts = SecondLook(grounds.excerpts), [asked, *messages]
    findings = detector.conclude(
        [*texts, *(detector.recognise(text, as_document) for text in again.texts)],
        [*((value.text, value.kind) for value in earlier if value.kind != LITERAL), *again.values],
    )
    again.add(findings[len(texts) :], runtime.policy)
    passages = [Passage(text, its) for (text, _), its in zip(texts, findings, strict=False)]
    subject: Literal["message", "document"] = (
        "document" if question.is_about_documents else "message"
    )
    return Draft(passages[0], passages[1:], found, grounds, history, spellings, subject, revision)
