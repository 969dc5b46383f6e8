"""The periods that a question names in a language other than English. They choose its messages."""

import re
from functools import cache
from typing import Final

import regex
from babel import Locale

from coatcheck.ledger.questions.periods import DAY_NAMES
from coatcheck.masking.lexicon.tokens import word_key

# Spanish, Portuguese, French, German, Italian, Dutch, Polish, Russian, Turkish, Arabic, Hindi and
# Urdu in three scripts, Bengali, Tamil, Indonesian, Vietnamese, Swahili, Chinese, Japanese, Korean
# and Thai. A star is any more letters.
_UNITS: Final = {
    "week": """semana semaine woche settimana week tydzień tygodni* недел* hafta* *أسبوع हफ्त* सप्ताह
        hafte ہفت* সপ্তাহ* வார* minggu pekan tuần wiki""",
    "month": """mes mês mois monat* mese maand miesiąc* месяц* ay ayki ayda *شهر महीन* माह mahin*
        مہین* ماہ মাস* மாத* bulan tháng mwezi""",
    "year": """año ano année an jahr* anno jaar rok* год* yıl* sene *عام *سنة साल वर्ष saal سال বছর*
        ஆண்டு* வருட* tahun năm mwaka""",
}
_WHICH: Final = {
    "last": """pasad* passad* anterior dernier dernière passé* letzte* vorige* vergangene* scors*
        afgelopen zeszł* ubiegł* poprzedni* прошл* geçen الماضي* पिछल* pichl* pichhl* پچھل* گزشتہ গত
        கடந்த போன lalu kemarin trước ngoái uliopita iliyopita jana""",
    "this": """este esta neste nesta deste desse esse nesse ce cet cette diese* quest* deze dit tym
        ten tego эт* bu هذا هذه इस is iss اس এই এ இந்த ini này nay huu hii""",
}
_PHRASES: Final = {
    "today": """hoy hoje aujourd* heute oggi vandaag dziś dzisiaj сегодня bugün اليوم आज aaj آج আজ*
        இன்று hari_ini hôm_nay leo 今天 今日 오늘 วันนี้""",
    "yesterday": """ayer ontem hier gestern ieri gisteren wczoraj вчера dün أمس بالأمس कल kal کل
        গতকাল நேற்று kemarin hôm_qua jana 昨天 昨日 어제* เมื่อวาน""",
    "last week": "上周 上週 上星期 上个星期 先週 지난주* 지난_주* 저번_주* สัปดาห์ที่แล้ว อาทิตย์ที่แล้ว",
    "this week": "这周 本周 這週 这个星期 今週 이번주* 이번_주* สัปดาห์นี้ อาทิตย์นี้",
    "last month": "上个月 上個月 上月 先月 지난달* 지난_달* 저번_달* เดือนที่แล้ว เดือนก่อน",
    "this month": "这个月 這個月 本月 今月 이번달* 이번_달* เดือนนี้",
    "last year": "去年 昨年 작년* ปีที่แล้ว",
    "this year": "今年 올해* ปีนี้",
}
_LANGUAGES: Final = "es pt fr de it nl pl ru tr ar hi ur bn ta id vi sw zh ja ko th".split()
_UNSPACED: Final = regex.compile(r"[\p{Han}\p{Thai}]")
_MONTHS: Final = """january february march april may june july august september october november
    december""".split()


def periods_in_english(question: str) -> list[str]:
    """Each as `find_periods` reads it. A longer phrase goes before a word of it."""
    text, found = word_key(question), []
    for english, pattern in _patterns():
        text, count = pattern.subn(" ", text)
        found += [english] * bool(count)
    return found


def _any_of(words: str) -> str:
    def pattern(word: str) -> str:
        key = re.escape(word_key(word.strip("*").replace("_", " ")))
        if _UNSPACED.search(word):
            return rf"(?<![\d十]){key}"
        return (
            (r"\b\w*" if word[0] == "*" else r"\b") + key + (r"\w*" if word[-1] == "*" else r"\b")
        )

    return f"(?:{'|'.join(map(pattern, sorted(words.split(), key=len, reverse=True)))})"


@cache
def _patterns() -> list[tuple[str, regex.Pattern[str]]]:
    relative = [
        (
            f"{which} {unit}",
            rf"{_any_of(whiches)}[ ']{_any_of(units)}|{_any_of(units)}[ -]{_any_of(whiches)}",
        )
        for which, whiches in _WHICH.items()
        for unit, units in _UNITS.items()
    ]
    locales = [Locale.parse(language) for language in _LANGUAGES]

    def names(kind: str, number: int) -> str:
        spelt = {
            getattr(each, kind)[use]["wide"][number]
            for each in locales
            for use in ("format", "stand-alone")
        }
        return _any_of(" ".join(name.replace(" ", "_") for name in spelt))

    months = [
        (f"in {month}", names("months", n)) for n, month in reversed([*enumerate(_MONTHS, 1)])
    ]
    days = [(f"on {day}", names("days", number)) for number, day in enumerate(DAY_NAMES)]
    phrases = [(english, _any_of(words)) for english, words in _PHRASES.items()]
    return [(e, regex.compile(pattern)) for e, pattern in (*relative, *phrases, *months, *days)]
