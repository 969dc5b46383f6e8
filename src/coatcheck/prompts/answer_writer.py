"""One pass over a masked reply: restore its placeholders and work out its formulas."""

import re
from collections.abc import Iterable, Mapping

from coatcheck.masking.money.currencies import resolve_currency
from coatcheck.masking.policy import Policy
from coatcheck.masking.restoring.copies import Copies
from coatcheck.masking.restoring.places import holds_link
from coatcheck.masking.restoring.reply import ReplyRestorer
from coatcheck.masking.values import MONEY_KINDS, Value, kind_of
from coatcheck.prompts.formulas.calculation import Calculation, WorkedOut, work_out
from coatcheck.prompts.formulas.quantities import LookupFunction, Quantity, show_number
from coatcheck.prompts.formulas.syntax import Formula, FormulaSplitter, is_well_formed

MOST_FORMULAS = 200

_TOO_MANY = f"the reply has more than {MOST_FORMULAS} formulas"
_UNCLOSED = "A formula was never closed, so it was not worked out."
_IN_LINK = "A result was withheld, because it stands in a link that could carry it away."
_LAST_WORD = re.compile(r"([^\s(*_~]+)[\s*_]*\Z")


class AnswerWriter:
    """Gives the same answer however the reply is cut into pieces."""

    def __init__(
        self,
        values: Mapping[str, Value],
        request_texts: Iterable[str],
        policy: Policy,
        lookups: Mapping[str, LookupFunction],
        copies: Copies | None = None,
        *,
        is_code: bool = False,
        hint: str = "",
    ) -> None:
        """With `copies`, the reply is for a program, whose own templates are left alone."""
        self._copies = copies
        self._values = values
        self._lookups = lookups
        self._splitter = FormulaSplitter()
        self._restorer = ReplyRestorer(
            values, request_texts, policy, copies, is_code=is_code, hint=hint
        )
        self._warnings: list[str] = []
        self._recent = ""
        self._pieces: list[str] = []
        self.calculations: list[Calculation] = []
        self.parts: list[tuple[str, str]] = []

    @property
    def warnings(self) -> list[str]:
        return list(dict.fromkeys([*self._warnings, *self._restorer.warnings]))

    @property
    def masked(self) -> str:
        """All that it was fed."""
        return "".join(self._pieces)

    def feed(self, piece: str) -> str:
        self._pieces.append(piece)
        return "".join(map(self._write, self._splitter.feed(piece)))

    def flush(self) -> str:
        return "".join(map(self._write, self._splitter.flush())) + self._restorer.flush()

    def _write(self, part: str | Formula) -> str:
        if isinstance(part, str):
            return self._remember(self._restorer.feed(part))
        if self._copies and self._is_template(part, self._copies):
            return self._write(part.written)
        if not part.is_closed:
            self._warnings.append(_UNCLOSED)
            return self._write(part.written)
        before = self._remember(self._restorer.flush())
        return before + self._remember(self._restorer.insert(self._result_of(part)))

    def _is_template(self, braces: Formula, copies: Copies) -> bool:
        placeholders = self._restorer.placeholders_in(braces.source)
        if not placeholders or copies.holds(braces.written):
            return True
        # Code has braces of its own, as in `style={{owner: "#person_1"}}`.
        is_sum = any(kind_of(placeholder) in MONEY_KINDS for placeholder in placeholders)
        return (self._restorer.in_code or not is_sum) and not is_well_formed(braces.source)

    def _remember(self, written: str) -> str:
        self._recent = (self._recent + written)[-20:]
        return written

    def _result_of(self, formula: Formula) -> str:
        if not self._restorer.may_reveal or holds_link(formula.source):
            self._warnings.append(_IN_LINK)
            return "withheld"
        if len(self.calculations) >= MOST_FORMULAS:
            self._warnings.append(f"Some formulas were not worked out: {_TOO_MANY}.")
            return f"[not worked out: {_TOO_MANY}]"
        worked = work_out(formula.source, self._values, self._lookups)
        self.calculations.append(worked.calculation)
        self._warnings += worked.warnings
        self.parts += worked.parts
        return self._wording(worked)

    def _wording(self, worked: WorkedOut) -> str:
        if worked.calculation.result is None:
            return f"[not worked out: {worked.calculation.error}]"
        if isinstance(worked.result, Quantity) and self._copies and self._restorer.in_code:
            return worked.calculation.figures[0].value
        if isinstance(worked.result, Quantity) and self._follows_currency_of(worked.result):
            return show_number(worked.result)
        return worked.calculation.result

    def _follows_currency_of(self, quantity: Quantity) -> bool:
        """Models write `Rs. {{ … }}` although they are told not to."""
        word = _LAST_WORD.search(self._recent)
        sign = word[1].rstrip(".") if word else ""
        return (
            bool(sign) and resolve_currency(sign, (quantity.currency or "",)) == quantity.currency
        )
