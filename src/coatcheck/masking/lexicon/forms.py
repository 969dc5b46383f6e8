"""Looking up all the words of a text, most of them by one look into a memo."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Final

from coatcheck.masking.lexicon.banks import banks_beginning_with
from coatcheck.masking.lexicon.borrowing import borrowed_entry
from coatcheck.masking.lexicon.entries import UNKNOWN, Entry, Tier, merged
from coatcheck.masking.lexicon.memo import Memo
from coatcheck.masking.lexicon.spelling import word_key
from coatcheck.masking.lexicon.vocabulary import (
    foreign_additions,
    is_listed,
    languages_of,
    languages_shown_by,
    look_up,
)


@dataclass(slots=True)
class Form:
    """A word as it is written."""

    key: str
    is_loud: bool
    entry: Entry
    """By the languages that always count."""
    is_public: bool = False
    """The lexicon's own files hold it, so it may be remembered."""
    shows_languages: Sequence[str] = ()
    begins_banks: Sequence[list[str]] = ()
    foreign: dict[str, Entry] | None = None
    """What each of the other languages adds, once a text has needed that."""


_FORMS: Final = Memo[Form]()


def forms_of(words: Iterable[str]) -> list[Form]:
    remembered = _FORMS.get
    return [remembered(word) or _form_of(word) for word in words]


def entries_of(forms: list[Form]) -> list[Entry]:
    """By the languages that they show, as well."""
    shown = {form.key: form.shows_languages for form in forms if form.shows_languages}
    if languages := languages_of(shown.values()):
        return [form.entry if form.foreign == {} else _entry(form, languages) for form in forms]
    return [form.entry for form in forms]


def bank_name_positions(forms: list[Form]) -> Iterator[int]:
    """The index of each word that is part of a bank's name."""
    for start in [index for index, form in enumerate(forms) if form.begins_banks]:
        names = forms[start].begins_banks
        keys = [form.key for form in forms[start : start + len(names[-1])]]
        for name in names:
            if keys[: len(name)] == name:
                yield from range(start, start + len(name))


def _entry(form: Form, languages: tuple[str, ...]) -> Entry:
    if form.foreign is None:
        if not form.is_public or "'" in form.key:
            return merged(form.entry, look_up(form.key, languages))
        form.foreign = foreign_additions(form.key)
    entry = form.entry
    for name in languages:
        if name in form.foreign:
            entry = merged(entry, form.foreign[name])
    return entry


def _form_of(word: str) -> Form:
    key, is_loud = word_key(word), word != word.lower()
    banks = banks_beginning_with(key)
    is_public = bool(banks) or is_listed(key)
    # Only an ending in another script, or an apostrophe, can still make it a listed word.
    entry = look_up(key) if is_public or not key.isascii() or "'" in key else UNKNOWN
    shown = languages_shown_by(key)
    if entry.tier is Tier.UNKNOWN and (borrowed := borrowed_entry(key)) is not UNKNOWN:
        entry, is_public = merged(entry, borrowed), True
        shown = shown or (("russian_latin",) if word.isascii() else ())
    if not is_public:
        return Form(key, is_loud, entry)
    form = Form(key, is_loud, entry, True, shown, banks)
    _FORMS.remember(word, form)
    return form
