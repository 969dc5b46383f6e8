"""A question's prompt: finding and scanning what may go in it, then masking what fits."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from coatcheck.gateway.ask.question import History, Question
from coatcheck.gateway.ask.sources import (
    Focus,
    Grounds,
    WebPage,
    gather,
    holds_blocked,
    retrieve,
    shortlist,
    with_known_parties,
)
from coatcheck.gateway.blocks import (
    Blocks,
    Excerpt,
    SecondLook,
    fitting_excerpts,
    is_blocked,
    mask_blocks,
)
from coatcheck.gateway.exchange import Gateway
from coatcheck.ledger.book import Book
from coatcheck.ledger.categories import CATEGORIES
from coatcheck.ledger.parties import party_key
from coatcheck.masking.detection.known_names import name_key
from coatcheck.masking.detection.scan import Context, Profile
from coatcheck.masking.masker import MaskedText, Masker
from coatcheck.masking.scanner import Scanner
from coatcheck.masking.values import LITERAL, NAME_KINDS, PLACEHOLDER, Finding, Masked, Value
from coatcheck.masking.vault import Scope, Vault
from coatcheck.owners.owner import Caller
from coatcheck.plurals import counted
from coatcheck.prompts.layout import fitting, user_prompt
from coatcheck.retrieval.search import Found, Hit
from coatcheck.storage.store import Transaction


@dataclass(frozen=True, slots=True)
class ScannedText:
    text: str
    findings: list[Finding]


class Spellings:
    """One spelling for each party, so that the model sees one placeholder for it."""

    def __init__(self, book: Book, focus: Focus) -> None:
        self._by_key = dict(book.names("party").by_key)
        self._parties = focus.parties
        self._in_messages: dict[str, str] = {}
        self._in_documents: dict[str, str] = {}

    def begin(self) -> None:
        """Each trial of a prompt has messages and blocks of its own."""
        self._in_messages.clear()
        self._in_documents.clear()

    def in_message(self, name: str) -> str:
        spelt = self._in_messages[name_key(name)] = self._by_key.setdefault(party_key(name), name)
        return spelt

    def in_document(self, name: str) -> str:
        """Only case and accents are evened out: a table may list Acme beside Acme Ltd."""
        known = self._by_key.get(party_key(name), name)
        key = name_key(name)
        return self._in_documents.setdefault(key, known if name_key(known) == key else name)

    def in_question(self, name: str) -> str:
        parties = self._parties.get(name, [])
        if len(parties) == 1:
            return parties[0]
        # A name that means several parties must not shrink to the one that was retrieved.
        named = self._in_documents if parties else self._in_messages | self._in_documents
        return _whole_name(name, named) or self._by_key.setdefault(party_key(name), name)


def _whole_name(part: str, named: Mapping[str, str]) -> str | None:
    """`Ilse` is Ilse Varga, if no other name in the prompt holds it."""
    key = name_key(part)
    holders = {spelt for other, spelt in named.items() if f" {key} " in f" {other} "}
    return named.get(key) or (holders.pop() if len(holders) == 1 else None)


@dataclass(frozen=True, slots=True)
class ScannedQuestion:
    question: ScannedText
    messages: list[ScannedText]
    """One for each of `found.hits`."""
    found: Found[Hit]
    grounds: Grounds
    history: History
    spellings: Spellings
    subject: Literal["message", "document"]
    own_categories: list[str]


def scan_question(
    gateway: Gateway,
    caller: Caller,
    question: Question,
    history: History,
    context: Context,
    pages: Sequence[WebPage] = (),
) -> ScannedQuestion:
    detector, context = gateway.scanner.detector, replace(context, profile=Profile.STRICT)
    asked = detector.recognise(question.text.strip(), replace(context, is_question=True))
    with gateway.store.reading() as tx:
        book = Book(tx, caller.owner)
        asked = with_known_parties(asked, book)
        (in_question,) = detector.conclude([asked])
        names = [asked.text[f.start : f.end] for f in in_question if f.kind in NAME_KINDS]
        focus = Focus.of(question.text, names, book)
        own_categories = book.categories[len(CATEGORIES) :]
        found: Found[Hit] = Found([], False, [])
        if not question.is_about_documents:
            found = retrieve(gateway, tx, caller.owner, question, focus)
        spellings = Spellings(book, focus)
        vault = Vault(tx, caller.scope)
        earlier = vault.values_of(history.placeholders).values()
    as_document = replace(context, profile=Profile.BALANCED)
    grounds = gather(gateway, caller, question, as_document, pages, has_messages=bool(found.hits))
    found, messages = shortlist(gateway, asked, found, context, vault.last_number, focus)
    again, texts = SecondLook(grounds.excerpts), [asked, *messages]
    findings = detector.conclude(
        [*texts, *(detector.recognise(text, as_document) for text in again.texts)],
        [*((value.text, value.kind) for value in earlier if value.kind != LITERAL), *again.values],
    )
    again.add(findings[len(texts) :], gateway.scanner.policy)
    passages = [ScannedText(text, its) for (text, _), its in zip(texts, findings, strict=False)]
    subject: Literal["message", "document"] = (
        "document" if question.is_about_documents else "message"
    )
    return ScannedQuestion(
        passages[0], passages[1:], found, grounds, history, spellings, subject, own_categories
    )


# Of the budget, what documents may take if messages match as well.
_SHARE_BESIDE_MESSAGES = 2 / 3


@dataclass(frozen=True, slots=True)
class Prompt:
    text: Masked
    question: Masked
    tokens: int
    hits: list[Hit]
    blocks: Blocks
    values: dict[str, Value]
    """All that the reply may restore."""
    kinds: Counter[str]
    warnings: list[str]


@dataclass(frozen=True, slots=True)
class _Parts:
    question: MaskedText
    messages: list[MaskedText]
    blocks: Blocks
    text: Masked


def compose(
    gateway: Gateway, tx: Transaction, scope: Scope, scanned: ScannedQuestion
) -> tuple[Prompt, Vault]:
    """The vault holds the prompt's new placeholders, unsaved."""
    allowed = [
        i for i, m in enumerate(scanned.messages) if not holds_blocked(gateway.scanner, m.findings)
    ]
    sendable = [e for e in scanned.grounds.excerpts if not is_blocked(e, gateway.scanner.policy)]
    budget = scanned.grounds.budget

    # Sizes come from trials, so that what is left out uses up no numbers.
    def fits(excerpts: Sequence[Excerpt]) -> bool:
        trial = _mask(gateway.scanner, Vault(tx, scope), scanned, [], excerpts)
        room = budget * _SHARE_BESIDE_MESSAGES if allowed else budget
        return gateway.tokens.count(trial.text) <= room

    excerpts = fitting_excerpts(sendable, fits)
    chosen, vault = allowed, Vault(tx, scope)
    masked = _mask(gateway.scanner, vault, scanned, chosen, excerpts)
    if (tokens := gateway.tokens.count(masked.text)) > budget:
        texts = [message.text for message in masked.messages]
        fit = fitting(
            masked.question.text, texts, budget, gateway.tokens.count, masked.blocks.texts
        )
        chosen, vault = [allowed[position] for position in fit], Vault(tx, scope)
        masked = _mask(gateway.scanner, vault, scanned, chosen, excerpts)
        tokens = gateway.tokens.count(masked.text)

    text, blocks = masked.text, masked.blocks
    sent = scanned.history.placeholders | {match[0] for match in PLACEHOLDER.finditer(text)}
    parts = (masked.question, *masked.messages)
    kinds = Counter(span.kind for part in parts for span in part.spans)
    warnings = [
        *_warnings(scanned, len(allowed), len(chosen), budget),
        *_document_warnings(scanned, len(sendable), len(excerpts)),
    ]
    prompt = Prompt(
        text=text,
        question=masked.question.text,
        tokens=tokens,
        hits=[scanned.found.hits[index] for index in chosen],
        blocks=blocks,
        values=vault.values_of(sent),
        kinds=kinds + blocks.kinds,
        warnings=list(dict.fromkeys(warnings)),
    )
    return prompt, vault


def _mask(
    scanner: Scanner,
    vault: Vault,
    scanned: ScannedQuestion,
    chosen: Sequence[int],
    excerpts: Sequence[Excerpt],
) -> _Parts:
    """Messages come first: they know whether a name is a receiver or a sender."""
    scanned.spellings.begin()
    masker = Masker(vault, scanner.policy, scanned.spellings.in_message)
    messages = masker.mask_all(
        (scanned.messages[i].text, scanned.messages[i].findings) for i in chosen
    )
    blocks = mask_blocks(Masker(vault, scanner.policy, scanned.spellings.in_document), excerpts)
    masker = Masker(vault, scanner.policy, scanned.spellings.in_question)
    question = masker.mask(scanned.question.text, scanned.question.findings)
    text = user_prompt(question.text, [message.text for message in messages], blocks.texts)
    return _Parts(question, messages, blocks, text)


def _warnings(scanned: ScannedQuestion, allowed: int, chosen: int, budget: int) -> list[str]:
    warnings = [*scanned.found.warnings, *scanned.history.warnings]
    if blocked := len(scanned.messages) - allowed:
        warnings.append(
            f"The policy blocks {counted(blocked, 'matching message')}, left out whole."
        )
    if chosen < allowed or scanned.found.has_more:
        warnings.append(
            f"More messages match than fit in {budget:,} tokens: the prompt holds {chosen}, and "
            "the rest were left out. Ledger totals still cover them all."
        )
    if not (scanned.messages or scanned.found.has_more or scanned.grounds.excerpts):
        warnings.append(f"No {scanned.subject} matches the question.")
    return warnings


def _document_warnings(scanned: ScannedQuestion, sendable: int, chosen: int) -> list[str]:
    grounds = scanned.grounds
    warnings = list(grounds.warnings)
    if blocked := len(grounds.excerpts) - sendable:
        warnings.append(f"The policy blocks {counted(blocked, 'matching chunk')}, left out whole.")
    if chosen < sendable or grounds.is_partial:
        warnings.append(
            f"The documents' text does not all fit in {grounds.budget:,} tokens: the prompt holds "
            f"{counted(chosen, 'chunk')}. A formula over a column still covers every row."
        )
    return warnings
