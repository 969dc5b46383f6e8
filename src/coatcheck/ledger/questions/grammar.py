"""The English words of questions, as patterns, by what they ask for."""

import re
from typing import Final

from coatcheck.ledger.questions.periods import DAY_NAMES

_COURTESY: Final = re.compile(
    r"""^(?:(?:hey|hi|ok|okay|so|um|quick[ ]question)\b,?[ ])*
        (?:(?:can|could|would)[ ]you[ ](?:please[ ])?(?:tell[ ]me[ ]|check[ ]|let[ ]me[ ]know[ ])?
          |(?:please[ ])?(?:tell|remind)[ ]me[ ]|i[ ](?:want|would[ ]like|need)[ ]to[ ]know[ ]
          |do[ ]you[ ]know[ ]|please[ ])?
        |,?[ ](?:please|pls|thanks|roughly|exactly|approximately|again)\b""",
    re.VERBOSE,
)
_SPELLINGS: Final = {
    r"\b(what|when|who|where|how)'?s\b": r"\1 is",
    r"\b(what|where|how|when)'?d\b": r"\1 did",
    r"\b(?:that|which) (?:was|is|were|are)(?:n'?t| not)\b": "except",
    r"\bgrand total\b": "total",
    r"\b(since|from) the (?:start|beginning) of\b": r"\1",
    r"\b(refunds?) (?:did i get|have i got)(?: back)?": r"\1 did i get",
    r"\b(?:after|net of|minus) (?:returns|refunds)\b": "",
    r"\bi'?ve\b": "i have",
    r"\bi'?m\b": "i am",
    r"\b(ha(?:ve|s))n'?t\b": r"\1 not",
    r"(?<=[a-z])'s\b": "",
    r"\bcc\b": "credit card",
    r"\btxn(s?)\b": r"transaction\1",
    r"\bvs\.": "vs",
}


def tidied(question: str) -> str:
    for pattern, spelt in _SPELLINGS.items():
        question = re.sub(pattern, spelt, question)
    return _COURTESY.sub("", question)


PRONOUNS: Final = frozenset("a all an i it me my the there you".split())
FILLER: Final = PRONOUNS | frozenset(
    """already altogether am amount amounts and any anything are as at be been can combined could
    did do does ever far for from had has have in is made make money now of on overall right single
    anywhere just one really so still tell that till to transaction transactions up using via was
    were what with yet
    """.split()
)
# They ask for one entry's day or party, so they fit only a function that gives entries.
OF_PICKS: Final = "when who where which whom date day time happened activity one thing come through"

# What is asked about, if not payments.
BILLS: Final = (
    r"due|dues|overdue|unpaid|owe|owed|outstanding|(?:have|need|left|got) to pay|statement"
    r"|(?<!on )(?<!for )(?<!in )bills? (?:are |is )?(?:still )?(?:pending|coming|left|paid|unpaid)"
    r"|(?:upcoming|pending|missed|late) bills?|past due|(?<!on )(?<!spend )bill(?! payments?)"
    r"|paid all my bills"
)
RECURRING: Final = (
    r"subscriptions?|subs|memberships?|subscribed|recurring|renews?|renewal|regular payments?"
    r"|(?:fixed|regular) (?:monthly )?(?:costs|expenses)|auto ?(?:pay|debit)s?|standing orders?"
    r"|streaming(?: services?)?|cancell?(?:ed)?|prices?|more expensive"
    r"|still (?:paying|being charged)|pay ?day|when do i (?:\w+ )?get paid"
    r"|next (?!.*\bbill\b)(?=\0|salary|pay ?che|rent|emi|\w+ (?:payment|charge))"
    r"(?:\0+|\w+)|when (?:is|does|will) (?:my )?(?:salary|rent|emi)(?! bill)"
)
BALANCE: Final = (
    r"balances?|(?:money |cash )?(?:do i have|have i got|i have)(?! (?:spent|paid|to)\b)(?: left)?"
    r"(?= in | across |\W*$| right now| now)|(?:is |is there |is left |left "
    r"|is sitting )in(?= my\b| checking| savings)"
    r"|available (?:credit|limit)|(?:credit )?limit(?= .*\b(?:left|available|remaining))"
)
NET: Final = (
    r"sav(?:e|ed)|(?:my |net )savings(?! account)|net (?:cash ?flow|income)|cash ?flow|left over"
    r"|(?:spend|spent|spending) (?:more|less) than i (?:earn(?:ed)?|made|make|got|received)"
    r"|(?:earn(?:ed)?|make|made) (?:more|less) than i spen[dt]"
    r"|(?:income|money in) (?:vs|versus|and|minus) (?:my )?(?:spending|expenses|money out|out)"
)

UNPAID: Final = (
    r"unpaid|pending|outstanding|owed?|dues?|upcoming|coming up|(?:have|need|left|got) to pay"
    r"|(?:have )?(?:i )?not (?:been )?paid|paid all"
)
PAST: Final = r"did|was|were|have i|paid"
CARD_BILL: Final = r"(?:credit )?cards?(?: statement)?|statement|minimum|min"
OF_BILLS: Final = (
    "when which how much list show pay paid payment payments next soon total date there currently "
    "off by coming come left remaining balance cleared past get got"
)
STATUSES: Final = {
    "ended": r"cancell?ed|cancel|stopped|ended",
    "changed": (
        r"(?:gone|go|went) up|increased?|raised?|changed?|hiked?"
        r"|(?:got|get|gotten|become) more expensive"
    ),
}
PAYDAY: Final = r"pay ?day|get paid"
OF_RECURRING: Final = (
    "when which how much list show pay paying payment payments charge charges charged being next "
    "recurring regular fixed costs cost costing expenses monthly month per each every a spend "
    "spending total active current currently renew renews renewal price prices its their will due "
    "costing come coming usually expected date day autopay autopays standing orders there recently"
)
LIMIT_LEFT: Final = r"available (?:credit|limit)|(?:credit )?limit"
OF_BALANCES: Final = (
    "how much show current available latest last total across both each left remaining end bank "
    "banks savings checking currently there"
)

# The function that is asked for. Two of them are one too many.
MEASURES: Final = {
    "count": r"how many(?: times)?|how often|number of",
    "average": r"(?:on )?average(?: size)?|avg|typical|usual",
    "largest": r"biggest|largest|highest|most expensive|costliest|priciest",
    "smallest": r"smallest|lowest|cheapest",
    "latest": r"most recent(?:ly)?|latest|last(?: time)?(?! trip| holiday| vacation)"
    r"|^when (?:did|was)(?!.*\bfirst\b)",
    "earliest": r"first|earliest",
}
TOTAL: Final = r"how much(?: money)?|(?:in )?total|sum|add up"
LIST: Final = r"list(?: out)?|show(?: me)?(?!.* (?:total|spend|spending)\b)|recent(?:ly)?"
SHARE: Final = r"(?:what )?(?:percent(?:age)?|share|fraction|portion|%)(?:.*\b(?:goes|went|go)\b)??"
# For a question that names no measure.
OPENINGS: Final = {
    "list": r"who |anything |what (?:happened|did i buy|have i bought|(?:\w+ )?(?:pay|tran"
    r"|purch|refu)\w*s)|which",
    "whether": r"(?:did|have|has|was|were|is|are|any|am) ",
    "total": r"what (?:did|have|was|is|do|does|were)|show",
}
SUMMED: Final = r"spen(?:d|t|ding|ds)|expenses?|income|earnings"
PRICE: Final = r"(?:what|how much)(?: \w+)? (?:is|do i|does)\b(?! .*\b(?:so far|till|ever)\b)"
HABIT: Final = r"(?:what|how much)(?: \w+)? do i\b"
MEAN: Final = r"(?:on )?average|avg|usually|typical(?:ly)?|normally"

PER: Final = {
    "category": r"(?:by|per|(?:in |for |on )?each) categor(?:y|ies)|category ?-?wise",
    "party": r"(?:by|per|(?:at |to |from )?each) (?:party|merchant|payee|sender|person|shop|store)",
    "account": r"(?:by|per|(?:from |on )?each) account",
    "weekday": r"by (?:weekday|day of (?:the )?week)",
    **{
        unit: rf"{unit}[ -]by[ -]{unit}|(?:by|per|an?|(?:in |for )?each|every) {unit}|{adverb}"
        rf"|{unit} ?-?wise"
        for unit, adverb in (
            ("day", "daily"),
            ("week", "weekly"),
            ("month", "monthly"),
            ("year", "yearly"),
        )
    },
}
RANKS: Final = {
    "count": r"(?:the )?most (?:often|frequent(?:ly)?)",
    "smallest": r"(?:the )?least|cheapest|lowest",
    "largest": r"(?:the )?most(?: expensive| money)?(?! recent)|top|biggest|largest"
    "|highest|priciest|costliest",
}
GROUPS: Final = {
    "weekday": r"days? of (?:the )?week|(?:which|what) weekday",
    "category": r"categor(?:y|ies)",
    "month": r"(?<!per )(?<!a )months?",
    "week": r"(?<!per )(?<!a )weeks?",
    "day": r"(?<!per )(?<!a )days?",
    "party": (
        r"merchants?|shops?|stores?|payees?|vendors?|places?"
        r"|^(?:who|where)(?!.*\b(?:biggest|largest|highest|most expensive)\b)"
    ),
}
COUNTED: Final = r"last|latest|most recent|recent|top|biggest|largest|highest|most expensive"
WHERE_IT_GOES: Final = (
    r"^where (?:\w+ ){1,5}money (?:\w+ )?(?:go|goes|going|gone|went)\b"
    r"|^what (?:\w+ ){1,2}(?:mostly )?spen\w+ (?:my |the |most |of |money )+on\b"
)
COMPARISON: Final = (
    r"vs|versus|compared?(?: (?:to|with))?|than|or|(?:more|less|higher|lower)(?! than \W?\d)"
    r"|(?:gone|go|went) (?:up|down)|difference(?: between)?|how does|how did|which"
    r"(?=.* (?:or|more)\b)"
)
# In days, of the periods that "than" may compare with the present one.
LENGTHS: Final = {
    "today": (1,),
    "this week": (7,),
    "this month": (28, 29, 30, 31),
    "this year": (365, 366),
}
WEEKDAYS: Final = {
    r"(?:(?:on|at|over|during) )?(?:the )?weekends": "weekend",
    r"(?:(?:on|during) )?weekdays": "weekday",
    **{rf"(?:on )?{day}s": day for day in DAY_NAMES},
}
EXCEPT: Final = (
    r"except(?: for)?|excluding|other than|apart from|aside from|besides|without|minus|ignoring"
    r"|not (?:counting|including)|leaving out|if (?:you|i) (?:leave out|exclude|ignore)"
)

BUYING: Final = r"\b(?:order(?:ed)?|buy|bought)\b"
# Beside these, "make" does not mean "earn".
THINGS_MADE: Final = r"\b(?:payment|purchase|transaction|transfer|withdrawal|order|trip)s?\b"
PAYMENTS: Final = r"payments?"
"""Goes out, unless the question says otherwise."""
# Tried in this order, since "paid me" holds "paid".
DIRECTIONS: Final = (
    ("refund", r"refund(?:s|ed)?(?: me)?|back(?= .*\brefund| \0)"),
    (
        "in",
        r"(?:pay|paid|send|sent|give|gave|given|transfer(?:red)?)(?: money)?(?: to)? me(?: back)?",
    ),
    ("out", r"(?:get|got|been|was i) charged|charged?(?: me)?|costs?(?: me)?|(?:go|went|gone) out"),
    ("in", r"(?:get|got|was i|been) paid|(?:did i|have i) ma[kd]e(?=\W*$| \0)"),
    ("in", r"receiv(?:e|ed)|earn(?:ed|ings)?|income|credited|credits?|get|got|deposit(?:s|ed)?"),
    (
        "in",
        r"(?:came|come|coming) in(?:to)?|(?:come|came|arrived?"
        r"|land(?:ed)?)(?: through)?(?=\W*$| yet| \0)",
    ),
    ("out", r"spen(?:d|t|ding|ds)|pay|paid|paying|send|sent|give|gave|given|transfer(?:red)?"),
    ("out", r"expenses?|expenditure|outgoings|purchases?|debit(?:ed|s)?|charges|blown?|blew"),
    (
        "out",
        r"drop(?:ped)?|put|splurged?|wasted?|shell(?:ed)? out|fill(?:ed)?(?: up)?|runs?|trips?",
    ),
    ("out", r"take|took|taken|use|used|eat|ate|eaten|book(?:ed)?|zelled?|venmo(?:ed)?"),
    (
        "out",
        r"order(?:ed|s)?|buy|bought|shop(?:ped)?|visit(?:ed)?|(?:go|went|gone) (?:to|on)|rides?",
    ),
    ("out", PAYMENTS),
)
# These turn "pay" into something that has not happened.
NOT_YET: Final = (
    r"\b(?:to (?:pay|spend|send|be|get|receive|give)|do i (?:get|receive)|can i|will)\b"
)
WITHDRAWING: Final = (
    r"withdr[ae]wn?|withdrawals?|(?:take|took|taken|pull|pulled) out|(?:take|took|taken) cash out"
)
ANY_ENTRY: Final = r"transaction|happened|activity"
DECLINED: Final = r"declined|fail(?:ed)?|bounced?|rejected"
FEES: Final = r"(?:bank )?fees(?: (?:and|or) charges)?|bank charges"
# "Paid in cash" is not about withdrawals.
NO_CATEGORIES: Final = frozenset({"cash", "other", "fees", "fee", "transfers", "transfer"})

SIZES: Final = {
    "over": r"over|above|more than|greater than|larger than|bigger than",
    "under": r"under|below|less than|smaller than",
    "min": r"at least",
    "max": r"at most",
}
TOTAL_THRESHOLD: Final = r"^(?:did|have|am|was) .*\b(?:spen\w+|earn\w*|receiv\w+|make|made) $"

ACCOUNT_NUMBER: Final = (
    r"(?:account|a/c|(?:credit )?card)(?: ending)?(?: in| with)? [x*]*(?P<digits>\d{3,4})"
)
ACCOUNT: Final = r"(?P<card>(?<!debit )(?:credit )?cards?)|(?:bank )?accounts?|bank"
# Paying a card's bill is no spending on the card.
TO_THE_CARD: Final = r"(?:pay|paid|payments?)(?: off| to| towards?)?(?: my| the)? (?:credit )?card"


def is_own_word(words: str) -> bool:
    patterns = (*MEASURES.values(), *(pattern for _, pattern in DIRECTIONS), TOTAL, FEES, ACCOUNT)
    return any(re.fullmatch(pattern, words) for pattern in (*patterns, "balance|next|day|due"))
