"""Each number that could be an amount, what shows that it is one, and which part it plays."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal
from itertools import pairwise
from typing import Final

from coatcheck.masking.detection.index import matches_at
from coatcheck.masking.detection.normalise import DIGIT_RUNS
from coatcheck.masking.detection.scan import Scan
from coatcheck.masking.detection.words import Word
from coatcheck.masking.lexicon.tokens import word_key, word_set
from coatcheck.masking.lexicon.vocabulary import INSTRUMENTS, MONEY_VERBS, Tag, Tier
from coatcheck.masking.money import numbers
from coatcheck.masking.money.currencies import Sign, sign_after, sign_before
from coatcheck.masking.money.numbers import MOST_DIGITS, NUMBER, read_number
from coatcheck.masking.values import Role

_FIGURE = re.compile(
    rf"(?<!\d) (?: {NUMBER} | (?: (?<=[ .:]) | (?<=[A-Z]{{3}}) ) \.\d\d(?![\d,.]\d|\d) )",
    re.VERBOSE,
)
_SCALE = re.compile(r" ?([^\W\d_][^\s\d.,;:!?()/-]{0,9})")
_GLUED_SCALES: Final = {
    "k": 10**3,
    "K": 10**3,
    "к": 10**3,
    "L": 10**5,
    "mn": 10**6,
    "M": 10**6,
    "m": 10**6,
}
_MONEY_SHAPE = re.compile(r"\d[.,]\d\d|\d\d\.\d")
# Some banks hide the first digits of a balance: AED **12.50.
_HIDDEN_DIGITS = re.compile(r"(?:[*X]{2,9}|[*X](?=,))[*X,]{0,9}\Z")


@dataclass(slots=True)
class Numeral:
    start: int
    end: int
    digits: str
    """Empty for a number in words."""
    factor: Decimal | None = Decimal(1)
    """What "k" or "lakh" multiplies by, or all that words spell. None if they are unclear."""
    before: Sign | None = None
    after: Sign | None = None
    currency: str | None = None
    """The ISO code that its own sign means, once it is known to be an amount."""

    @property
    def sign(self) -> Sign | None:
        return self.before or self.after

    @property
    def is_punctuated(self) -> bool:
        """It has decimals or groups, which an account or a code does not."""
        return "." in self.digits or "," in self.digits

    @property
    def looks_like_money(self) -> bool:
        return _MONEY_SHAPE.search(self.digits) is not None or (self.factor or 0) >= 100

    def value(self, currency: str | None) -> Decimal | None:
        if self.factor is None or len(self.digits) > MOST_DIGITS:
            return None
        if not self.digits:
            return self.factor
        if self.factor == 1:
            return read_number(self.digits, currency)
        scaled = read_number(self.digits, currency) * self.factor
        return scaled.quantize(1) if scaled % 1 == 0 and scaled < 10**MOST_DIGITS else scaled


def find_figures(scan: Scan, free: str) -> list[Numeral]:
    """`free` is the scan's unclaimed text."""
    figures = [_with_scale(free, match) for match in matches_at(_starts(free), _FIGURE, free)]
    if in_words := list(figures_in_words(scan, free)):
        figures = sorted(figures + in_words, key=lambda figure: figure.start)
    for figure in figures:
        if "." in figure.digits:
            _take_in_hidden_digits(free, figure)
        figure.before, figure.after = sign_before(free, figure.start), sign_after(free, figure.end)
    for left, right in pairwise(figures):
        if left.after and right.before and left.after.end > right.before.start:
            _settle_shared_sign(left, left.after, right, right.before)
    return figures


def _starts(free: str) -> Iterator[int]:
    for start, _ in DIGIT_RUNS.spans_in(free):
        if free[start - 1 : start] == ".":
            yield start - 1
        yield start


def _take_in_hidden_digits(free: str, figure: Numeral) -> None:
    if free.endswith(("*", "X", ","), 0, figure.start):
        hidden = _HIDDEN_DIGITS.search(free, max(figure.start - 18, 0), figure.start)
        if hidden and (hidden[0] != "**" or not free.startswith("**", figure.end)):
            figure.start, figure.factor = hidden.start(), None


def _with_scale(free: str, match: re.Match[str]) -> Numeral:
    if scale := _SCALE.match(free, match.end()):
        factor = numbers.SCALES.get(word_key(scale[1])) or _GLUED_SCALES.get(scale[0])
        # After two decimals, "Cr" is a balance in credit.
        if scale[1].lower() == "cr" and re.fullmatch(r"\d\d?\.[1-9]", match[0]):
            factor = 10**7
        if factor and not free[scale.end() : scale.end() + 1].isdigit():
            end = scale.end() + (scale[1] in ("тыс", "млн") and free.startswith(". р", scale.end()))
            return Numeral(match.start(), end, match[0], Decimal(factor))
    return Numeral(*match.span(), match[0])


def figures_in_words(scan: Scan, free: str) -> Iterator[Numeral]:
    end = 0
    for first in [word for word in scan.words if word.key in numbers.FIRST_WORDS]:
        if first.start >= end:
            words = [first]
            for word in scan.words_after(first.end, numbers.MOST_WORDS):
                if free[words[-1].end : word.start] not in (" ", "-"):
                    break
                words.append(word)
            keys = [word.key for word in words]
            if (count := numbers.count_number_words(keys)) and free[first.start] != "\0":
                end = words[count - 1].end
                yield Numeral(first.start, end, "", numbers.read_number_words(keys[:count]))


def _settle_shared_sign(left: Numeral, after: Sign, right: Numeral, before: Sign) -> None:
    """In "1234 USD 50.00" and "50.00 USD 1234", the sign belongs to one number only."""
    if left.before:
        belongs_left = False
    elif after.is_glued != before.is_glued:
        belongs_left = after.is_glued
    elif left.is_punctuated != right.is_punctuated:
        belongs_left = left.is_punctuated
    else:
        belongs_left = bool(right.after) or after.written.islower() or not after.written.isascii()
    if belongs_left:
        right.before = None
    else:
        left.after = None


_CODE_BEFORE = re.compile(r"(?:[A-Za-zА-я*•#_]|\d[-/.,]|\.\.|[A-Z]-)\Z")
_CODE_BEFORE_A_SIGN = re.compile(r"(?:\d|\w-)\Z")
_CODE_AFTER = re.compile(r"[A-Za-z]{1,9}\d|[-/.,*]\d|[Xx*]{2}|[@%_]| %")
_LETTER_AFTER = re.compile(r"(?!(?i:cr|dr)\b)[A-Za-z]")
_SIGNED = re.compile(r"(?:^|[\s:])[-+]\Z")
_AFTER_A_CUE = re.compile(r"[ :=.+-]{0,4}")
# Here $1 is an argument of a script or a query.
_SCRIPT = re.compile(
    r"""[{}=`|\\]|["'(/]\$\d|\$\d["')/;]|\b(?:echo|awk|sed|shift|WHERE|VALUES)\b"""
)
# In prose, these are a language, a licence or a chip, unless the number looks like a price.
_OTHER_MEANINGS: Final = frozenset(
    {"PHP", "BSD", "AMD", "TRY", "CDF", "SVC", "SSP", "SDG", "GEL", "PEN", "MAD", "RON", "COP"}
    | {"STD", "LE", "RO", "SR", "BD", "QR", "RM", "MT", "TL", "KD", "JD", "FC", "CFA", "Re", "Br"}
)
_PRICE = re.compile(r"[\d,]{3,}(?:\.\d\d)?|\d+[.,]\d\d")
_AMOUNT_LABELS: Final = frozenset({Tag.AMOUNT, Tag.BALANCE, Tag.LIMIT, Tag.FEE})
_OTHER_LABELS: Final = INSTRUMENTS | {Tag.REFERENCE, Tag.OTP, Tag.ID, Tag.PHONE}
_LONGEST_UNGROUPED: Final = 9
_DAY_AND_MONTH = re.compile(r"(?:0[1-9]|[12]\d|3[01])\.(?:0[1-9]|1[0-2])")
_VERB_OF_THE_NEXT = re.compile(r" \w+:? (?:[A-Z]{3} ?)?\d")  # 21.06 purchase 45.00 EUR
# Money in plain speech, with no currency.
_OF_MONEY: Final = word_set(
    """
    pay pays paid paying owe owes owed earn earns earned earning spend spends spent cost costs
    charged refund refunded transfer transferred wired lend lent borrow borrowed save saved savings
    deposit deposited withdraw withdrew invest invested billed salary income wage wages rent bonus
    raise mortgage loan debt balance overdraft overdrawn budget pension settle inherited
    venmoed zelled quoted paycheck
    pagué pago pagar gano gana debo debe gasté sueldo salario salário alquiler paguei ganho devo
    gastei aluguel saldo payé payer gagne dois dépensé salaire loyer solde bezahlt zahle gezahlt
    verdiene verdient schulde überwiesen gehalt miete kontostand pagato guadagno stipendio affitto
    заплатил заплатила перевёл перевела должен должна зарплата аренда kiraya udhaar
    """
)
_OF_MACHINES: Final = word_set(
    "error http api endpoint port status request server returns returned cpu"
)
_BEFORE_A_SUM: Final = word_set(
    "have has had got only just about around roughly nearly almost over under than another make "
    "makes making now still de es est é ist von"
)
_SPOKEN_BEFORE = re.compile(r":? [~-]?")
_SPOKEN_AFTER = re.compile(
    r"""(?i) [.,;!?)]?(?:\s*$|\n) | [.,;!?)]\s | /(?:mo|y|w|h)
      | \ (?:to|for|on|in|into|from|at|as|a|an|per|each|every|and|but|or|so|plus|with|by|of|after
            |before|since|last|this|left|back|now|more|extra|total|gross|net|base|monthly|yearly
            |annually|weekly|today|yesterday|saved|owed|owing|overdrawn|rent|deposit|bonus|salary
            |cash|i|which|that|if|when|is|was|al|de|por|y|à|par|pour|et|für|im|pro|und|brutto|netto
            |e|em|no|за|в|и|ka|ko)\b""",
    re.VERBOSE,
)
_A_PERIOD = re.compile(r" (?:a|per) (?:month|year|annum)\b")
_SPOKEN_END = re.compile(r"[.!?]\s|[\n{}=;]")
_SENTENCE_REACH = 120
_YEAR = re.compile(r"(?:19|20)[0-9][1-9]|20[12]0")


def evidence_for(scan: Scan, free: str, figure: Numeral) -> str | None:
    """What shows the figure to be an amount. A sign that turns out not to be one is removed."""
    if figure.before and not _sign_before_holds(scan, free, figure, figure.before):
        figure.before = None
    if figure.after and not _sign_after_holds(scan, free, figure, figure.after):
        figure.after = None
    if figure.before or figure.after:
        return "currency"
    if not (scan.is_strict or scan.in_bank_message(figure.start)):
        return "label" if _is_spoken_money(scan, free, figure) else None
    if _LETTER_AFTER.match(free, figure.end) or not _stands_alone(free, figure):
        return None
    if _ends_with(_CODE_BEFORE, free, figure.start):
        # As in "Bal1,200.50".
        return "shape" if figure.is_punctuated and free[figure.start - 1].islower() else None
    return "shape" if figure.looks_like_money else _evidence_of_words(scan, free, figure)


def may_be_a_day(scan: Scan, free: str, figure: Numeral) -> bool:
    """Whether only its shape, as of 21.06, says that the figure is money."""
    if figure.sign or figure.factor != 1 or not _DAY_AND_MONTH.fullmatch(figure.digits):
        return False
    evidence = _evidence_of_words(scan, free, figure)
    if evidence == "verb" and _cue_before(scan, free, figure) is None:
        return _VERB_OF_THE_NEXT.match(free, figure.end) is not None
    return evidence is None


def _is_spoken_money(scan: Scan, free: str, figure: Numeral) -> bool:
    """A figure that counts nothing else, in a sentence about paying, owing or earning."""
    is_large = len(figure.digits) >= 3 or (bool(figure.digits) and (figure.factor or 0) >= 1000)
    if not (
        is_large and _stands_alone(free, figure) and _SPOKEN_AFTER.match(scan.text, figure.end)
    ):
        return False
    if _A_PERIOD.match(scan.text, figure.end) and "," in figure.digits:
        return True  # As in "takes home 3,150 a month".
    start = max(figure.start - _SENTENCE_REACH, 0)
    start = max(
        [start, *(end.end() for end in _SPOKEN_END.finditer(scan.text, start, figure.start))]
    )
    before = [word for word in scan.words_before(figure.start, 16) if word.start >= start]
    if not before or not _SPOKEN_BEFORE.fullmatch(scan.text, before[0].end, figure.start):
        return False
    is_cued = before[0].key in _OF_MONEY
    is_introduced = Tag.GRAMMAR in before[0].tags or before[0].key in _BEFORE_A_SUM
    if not is_cued and (
        _YEAR.fullmatch(figure.digits) or not before[0].tags.isdisjoint(_OTHER_LABELS)
    ):
        return False
    if is_cued or (figure.is_punctuated and is_introduced):
        before += scan.words_after(figure.end, 4)
    keys = {word.key for word in before}
    is_after_a_payee = len(before) > 1 and before[1].key in _OF_MONEY and before[0].tier < Tier.CORE
    return (
        (is_cued or is_introduced or is_after_a_payee)
        and not keys.isdisjoint(_OF_MONEY)
        and keys.isdisjoint(_OF_MACHINES)
    )


def _sign_before_holds(scan: Scan, free: str, figure: Numeral, sign: Sign) -> bool:
    if sign.written == "$" and figure.end - figure.start == 1:
        return scan.is_strict or not _SCRIPT.search(free, max(sign.start - 30, 0), sign.end + 30)
    is_a_file = free[sign.start - 1 : sign.start + 3] == ".rs:" and not scan.is_strict
    if is_a_file or _means_something_else(scan, free, figure, sign):
        return False
    if figure.is_punctuated or not sign.written[0].isalpha():
        return True
    if sign.written.isupper() and free[sign.end] == "-":
        # CAD-1234 is a ticket, and N-12 a flat.
        return scan.in_bank_message(sign.start) and not sign.is_one_letter
    is_in_a_code = sign.is_glued and _ends_with(_CODE_BEFORE_A_SIGN, free, sign.start)
    return not (is_in_a_code and sign.written.isupper()) and _stands_alone(free, figure)


def _sign_after_holds(scan: Scan, free: str, figure: Numeral, sign: Sign) -> bool:
    if _means_something_else(scan, free, figure, sign):
        return False
    if figure.is_punctuated:
        return True
    if sign.is_glued and sign.written.isalpha() and free[sign.end : sign.end + 1].isdigit():
        return False
    # In "Paid*500 RWF" the star parts fields; in "card *500 RWF" it hides digits.
    is_after_a_field = figure.start > 1 and re.match(
        r"[A-Za-z]\*", free[figure.start - 2 : figure.start]
    )
    is_in_a_code = _ends_with(_CODE_BEFORE, free, figure.start) and not is_after_a_field
    return not is_in_a_code and _stands_alone(free, figure)


def _means_something_else(scan: Scan, free: str, figure: Numeral, sign: Sign) -> bool:
    if sign.written in _OTHER_MEANINGS:
        is_unclear = not (_PRICE.fullmatch(figure.digits) and _stands_alone(free, figure))
    else:
        is_unclear = sign.is_one_letter
    return is_unclear and not scan.in_bank_message(figure.start)


def _ends_with(pattern: re.Pattern[str], free: str, position: int) -> bool:
    return pattern.search(free[max(position - 2, 0) : position]) is not None


def _stands_alone(free: str, figure: Numeral) -> bool:
    """Whether it is neither the start of a code nor shaped like one."""
    if _CODE_AFTER.match(free, figure.end):
        return False
    if not figure.digits.isdigit():
        return True
    is_padded = len(figure.digits) > 1 and figure.digits.startswith("0")
    return len(figure.digits) <= _LONGEST_UNGROUPED and not is_padded


def _evidence_of_words(scan: Scan, free: str, figure: Numeral) -> str | None:
    if not figure.digits and (figure.factor or 0) <= 10:
        return None
    following = [word for word in scan.words_after(figure.end, 1) if word.start == figure.end + 1]
    if any(Tag.PERIOD in word.tags for word in following):
        return None
    if cue := _cue_before(scan, free, figure):
        return None if cue == "other" else cue
    if any(word.tags & MONEY_VERBS and not word.key.endswith("s") for word in following):
        return "verb"
    is_signed = _ends_with(_SIGNED, free, figure.start) and scan.in_bank_message(figure.start)
    return "sign" if is_signed else None


def _cue_before(scan: Scan, free: str, figure: Numeral) -> str | None:
    """A "label" or a "verb" that announces an amount, or the label of some "other" number."""
    position = figure.start
    for word in scan.words_before(position, 3):
        # It reaches over the first half of "between 100 and 200".
        if scan.is_question and Tag.COMPARE in word.tags:
            return "label"
        if not _AFTER_A_CUE.fullmatch(free, word.end, position):
            return None
        if word.tags & _AMOUNT_LABELS:
            return "label"
        is_number_label = Tag.LINK in word.tags and Tag.GRAMMAR not in word.tags
        if word.tags & _OTHER_LABELS or is_number_label or word.key == "no":
            return "other"
        if word.tags & MONEY_VERBS:
            # "The code for your purchase is 1234".
            return None if " is " in free[word.end : figure.start] else "verb"
        # "Sent to 5678" names a short code, a till or a house.
        if Tag.GRAMMAR not in word.tags or word.tags & {Tag.TO, Tag.AT} or word.key == "from":
            break
        position = word.start
    return None


_WORDS_IN_REACH: Final = 12
# "Bal. Rs 5" and "A/c no. XX12" do not end a sentence.
_SENTENCE_END = re.compile(r"[^\W\d]{5}[.!?;]\s|\d[.!?;]\s?\D|[!?;|।]")
_LABELS_THE_NEXT_AMOUNT = re.compile(r"[^\n.,;(]{0,18}\d|\.\ ?\S{0,4}\ ?\d")
_SIGNED_AFTER_AN_ACCOUNT = re.compile(r"\d{3} [-+]\Z")
# "A charge of $5" is a purchase and "you have $5" is anything, unless an amount came before.
_FEES_IF_LATER: Final = frozenset({"charge", "cost"})
_BALANCES_IF_LATER: Final = frozenset({"has", "have", "hold", "holds", "leaving"})
_TELLING: Final = MONEY_VERBS | {Tag.LIMIT, Tag.BALANCE, Tag.FEE}
_OWED: Final = frozenset({"due", "payable"})
_SUMS_OWED: Final = frozenset({"amt", "amount", "total", "tot", "min", "minimum"})


def role_of(scan: Scan, start: int, end: int, previous_end: int | None) -> Role:
    """`start` and `end` include the currency; `previous_end` is where the last amount ended."""
    before = _clause_before(scan, start, previous_end or 0)
    keys = [word.key for word in before[:4]]
    if previous_end is not None and not _FEES_IF_LATER.isdisjoint(keys[:2]):
        return "fee"
    if not _OWED.isdisjoint(keys) and _is_owed(scan, keys, end):
        return "limit"
    for index, word in enumerate(before):
        if _TELLING.isdisjoint(word.tags):
            continue
        earlier = before[index + 1 : index + 4]
        if role := _role_named(word, earlier):
            if role == "balance" and previous_end is None and _is_a_change(scan, start, end):
                return "moved"
            return "limit" if role == "balance" and before[0].key == "credit" else role
        if word.tags & MONEY_VERBS and not _describes_a_card(word, before[:index]):
            return _role_by_verb(scan, word, earlier, end, is_later=previous_end is not None)
    if role := _role_after(scan, end):
        return role
    return "moved" if previous_end is None else _role_of_later_amount(scan, before, end)


def _is_owed(scan: Scan, keys_before: Sequence[str], end: int) -> bool:
    """As in "Total amt due Rs 5", unless that "has been paid"."""
    keys = [key for key in keys_before if key not in ("is", "of")]
    if len(keys) < 2 or keys[0] not in _OWED or keys[1] not in _SUMS_OWED:
        return False
    for word in scan.words_after(end, 4):
        if scan.text[end : word.start] != " " or word.key in ("be", "to"):
            break
        if word.tags & MONEY_VERBS and word.key.endswith(("ed", "paid")):
            return False
        end = word.end
    return True


def _is_a_change(scan: Scan, start: int, end: int) -> bool:
    """As in "Bal of A/c 1234 -450 at 18:03. Bal 9,550": the balance itself comes later."""
    return _SIGNED_AFTER_AN_ACCOUNT.search(scan.text, max(start - 6, 0), start) is not None and any(
        Tag.BALANCE in word.tags for word in scan.words_after(end, 4)
    )


def _role_by_verb(
    scan: Scan, verb: Word, earlier: Sequence[Word], end: int, *, is_later: bool
) -> Role:
    if any(word.key in ("can", "may") for word in earlier) and verb.key in ("spend", "transact"):
        return "limit"
    if verb.key == "charged" and earlier and Tag.FEE in earlier[0].tags:
        return "fee"
    if is_later and verb.key == "paid" and earlier and Tag.FEE in earlier[0].tags:
        return "fee"
    is_neutral = is_later or not verb.key.endswith(("ed", "spent"))
    return (is_neutral and _role_after(scan, end)) or "moved"


def _clause_before(scan: Scan, start: int, floor: int) -> list[Word]:
    """The nearest word first. A label may end its line, so the first gap ends nothing."""
    words: list[Word] = []
    for word in scan.words_before(start, _WORDS_IN_REACH):
        if word.start < floor or (words and _ends_clause(scan.text, word, words[-1])):
            break
        words.append(word)
    return words


def _ends_clause(text: str, word: Word, following: Word) -> bool:
    gap = text[word.end : following.start]
    if gap == " ":
        return False
    opens_sentence = gap == ". " and following.is_loud and Tag.GRAMMAR in following.tags
    return (
        opens_sentence
        or "\n" in gap
        or _SENTENCE_END.search(text, word.start, following.start + 1) is not None
    )


def _role_named(word: Word, earlier: Sequence[Word]) -> Role | None:
    if Tag.LIMIT in word.tags:
        return "limit"
    if Tag.BALANCE in word.tags:
        is_credit = bool(earlier) and earlier[0].key == "credit" and word.key.startswith("av")
        is_limit = is_credit or any(Tag.LIMIT in other.tags for other in earlier)
        return "limit" if is_limit else "balance"
    return "fee" if Tag.FEE in word.tags else None


def _describes_a_card(word: Word, later: Sequence[Word]) -> bool:
    """As in "available credit", or "limit on your credit card"."""
    return word.key in ("credit", "debit") and (not later or Tag.CARD in later[-1].tags)


def _role_after(scan: Scan, end: int) -> Role | None:
    """As in "Rs 40 left" and "a $3 fee", unless the word is the next amount's label."""
    for word in scan.words_after(end, 3):
        if scan.text[end : word.start].strip(" "):
            break
        role = _role_named(word, ())
        if role and not _LABELS_THE_NEXT_AMOUNT.match(scan.text, word.end):
            return role
        if word.key not in ("is", "as", "of", "cr", "dr"):
            break
        end = word.end
    return None


def _role_of_later_amount(scan: Scan, before: Sequence[Word], end: int) -> Role:
    """With no verb of its own, an amount that is said of an account is its balance."""
    if any(word.tags & MONEY_VERBS for word in scan.words_after(end, 2) if word.start < end + 12):
        return "moved"
    if any(word.key in _BALANCES_IF_LATER for word in before[:3]):
        return "balance"
    is_of_an_account = any(word.tags & INSTRUMENTS for word in before[:3])
    is_new_sentence = len(before) <= 4 and not any(
        word.key in ("for", "with", "by") for word in before
    )
    return "balance" if is_of_an_account and is_new_sentence else "moved"
