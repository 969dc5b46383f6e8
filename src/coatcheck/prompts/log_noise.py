"""What a retrieval log writes around a message.

Each pattern is narrow on purpose. Noise that stays costs a few tokens and is masked like any
text; an amount or a date that is taken for noise makes an answer wrong.
"""

import re

_DAY = r"(?: \d{4}[-/]\d\d[-/]\d\d | \d\d[-/.](?:\d\d|[A-Z][a-z]{2})[-/.]\d{2,4} )"
_CLOCK = r"\d\d:\d\d:\d\d"
_ZONE = r"(?: Z | [ ]?[-+]\d\d:?\d\d | [ ](?:UTC|[AP]M) )?"
_TIME = rf"(?: {_DAY}[ T] )? {_CLOCK} (?: [.,]\d{{1,9}} )? {_ZONE}"
_STAMP = rf"(?: \[[ ]?{_TIME}[ ]?\] | {_TIME} )"
_FINE_TIME = rf"{_DAY}[ T]{_CLOCK} [.,]\d{{3,9}} {_ZONE}"
_FINE_STAMP = rf"(?: \[[ ]?{_FINE_TIME}[ ]?\] | {_FINE_TIME} )"
# Only a logger puts milliseconds in brackets or after a comma, so this needs no level beside it.
_LOGGERS_STAMP = rf"(?: \[[ ]?{_FINE_TIME}[ ]?\] | {_DAY}[ ]{_CLOCK},\d{{3}} )"

_LEVEL_NAME = r"(?: TRACE | DEBUG | INFO | WARNING | WARN | ERROR | CRITICAL )"
_LEVEL = rf"(?: \[[ ]?(?i:{_LEVEL_NAME})[ ]{{0,8}}\] | {_LEVEL_NAME} (?=[\s:|]|$) )"
_GAP = r"[ \t]{1,12}"
_BAR = rf"{_GAP} [-|] (?: {_GAP} | $ )"
_JOIN = rf"(?: {_BAR} | :[ ]? | {_GAP} | (?<=\]) )"

_PLACE_IN_CODE = r"(?: :[\w<>]{1,40} ){0,2}"
_NOT_A_LOGGER = r"(?: distance | similarity | score | type | query ) \b"
_LOGGER = rf"(?!{_NOT_A_LOGGER}) (?: [a-z_][\w.]{{0,60}} | Main[A-Z][a-z]+ ) {_PLACE_IN_CODE}"
_BRACKETED_LOGGER = rf"(?: \[{_LOGGER}\] | \{{{_LOGGER}\}} )"
_ANY_LOGGER = rf"(?: [A-Za-z_][\w.-]{{0,60}} {_PLACE_IN_CODE} | {_BRACKETED_LOGGER} )"
_LINE_NUMBER = rf"\d{{1,6}} (?: {_BAR} | {_GAP} )"

_LEVEL_END = rf"(?: {_BAR} | [ ]?:[ ]? | {_GAP} | $ )"
_LEVEL_THEN_LOGGER = rf"""
    {_LEVEL} (?:
        {_BAR} (?: {_LOGGER} {_BAR} ){{1,2}}
      | (?: {_BAR} | {_GAP} )? {_BRACKETED_LOGGER} {_LEVEL_END}
      | {_GAP} (?: in[ ] )? {_LOGGER} (?: :(?:[ ]|$) | {_BAR} )
      | {_GAP} (?: root | __main__ ) (?: {_GAP} | $ )
      | : [a-z_][\w.]{{0,60}} :
    )"""

LOG_PREFIX = re.compile(
    rf"""[ \t]{{0,12}} (?:
        # [ 2025-11-15 20:56:06,558 ] 58 root - INFO -
        {_STAMP} {_JOIN} (?:{_LINE_NUMBER})? (?: {_ANY_LOGGER} {_BAR} ){{1,3}}
            (?:{_LINE_NUMBER})? {_LEVEL} {_LEVEL_END}
        # 2025-11-15 20:56:06,558 app.search INFO
      | {_FINE_STAMP} {_JOIN} (?:{_LINE_NUMBER})? (?: {_LOGGER} | {_BRACKETED_LOGGER} ) {_JOIN}
            {_LEVEL} {_LEVEL_END}
        # 2025-11-15 20:56:06 INFO app.search:
      | {_STAMP} {_JOIN} (?:{_LINE_NUMBER})? (?: {_LEVEL_THEN_LOGGER} | {_LEVEL} {_LEVEL_END} )
        # INFO 2025-11-15 20:56:06,558
      | {_LEVEL} {_JOIN} {_FINE_STAMP} {_LEVEL_END} (?: {_LOGGER} {_BAR} )?
      | {_LOGGERS_STAMP} (?: {_BAR} | :?{_GAP} | $ ) (?: (?:{_LINE_NUMBER})? root {_BAR} )?
        # INFO:root:
      | {_LEVEL_NAME} : [a-z_][\w.]{{0,60}} :
        # 58 root - INFO -
      | (?: (?:{_LINE_NUMBER})? root | {_LOGGER} ) {_BAR} {_LEVEL} (?: {_BAR} | $ )
        # A bank may well begin with "WARNING -" or "INFO:", but not with these.
      | (?: INFO | DEBUG ) {_BAR} (?: root {_BAR} )?
      | \[ (?: INFO | DEBUG ) \] (?: {_GAP} | $ )
    )""",
    re.VERBOSE,
)

_SCORE_NAME = r"(?: (?:l2|cosine|faiss)[ _] )? (?: distance | similarity (?:[ _]score)? )"
_IS = r"[ ]?[:=][ ]{0,4}"
# Three decimals and no unit: the length of a journey is not written so.
_SCORE = rf"{_SCORE_NAME} {_IS} -?\d{{1,3}}\.\d{{3,20}} (?: e-\d\d? )?"
_TYPE_NAME = r"(?: transaction(?:al)? | general | reminder | promotion(?:al)? | personal | otp )"
_TYPE = rf"(?: (?:message|msg|sms)[ _] )? type {_IS} {_TYPE_NAME}"
_LABEL = rf"(?: {_SCORE} | {_TYPE} )"
_BRACKETED_LABEL = (
    rf"(?: [(\[] {_LABEL} (?: ,[ ]?{_LABEL} )? [)\]] | \[ (?:transaction|general|reminder) \] )"
)
_RANK = r"""(?: (?: rank | result | match | hit | (?:retrieved[ ])? (?:message|document|doc) )
    :?[ ]?\#?\d{1,3} )"""
_FLAGS = re.VERBOSE | re.IGNORECASE

LEADING_LABEL = re.compile(
    rf"{_BRACKETED_LABEL} :?[ ]* | {_LABEL} (?: [ ]?[|,;][ ]* | [ ]-[ ] | $ | [ ](?=SMS[ ]from) )",
    _FLAGS,
)
TRAILING_LABEL = re.compile(
    rf"(?: [ ]?{_BRACKETED_LABEL} | (?: [ ]?[|,;] | [ ]- )? [ ]{_SCORE} | [ ]?\|[ ]?{_TYPE} ) $",
    _FLAGS,
)
RANK_LABEL = re.compile(
    rf"""
        (?: -{{2,9}}[ ] )? {_RANK} (?: [ ]{_BRACKETED_LABEL} )?
            (?: [ ]?[:|,.)-](?:[ ]+|$) | [ ]-{{2,9}}$ | $ )
      | retrieved (?: [ ](?:message|sms|text) )? :[ ]*
      | (?: \d{{1,3}}[.)] | \[\d{{1,3}}\] | \#\d{{1,3}} | message: | text: ) [ ]+ (?=SMS[ ]from)
    """,
    _FLAGS,
)
# These are known for noise only when they are all that a log record says.
BOOKKEEPING = re.compile(
    rf"""
        (?: {_SCORE_NAME} {_IS} -?\d+ (?:\.\d+)? | score {_IS} -?\d\.\d+ ) (?: e-\d+ )?
      | {_TYPE_NAME} | (?: message[ _]type | category ) {_IS} \w+
      | (?: retrieved | found | top ) [ ] (?: top[ ] )? (?: \d+[ ] )? (?: \w+[ ] )?
            (?: messages? | results? | matches | documents? ) (?: [ ]for\b.* | [ .:]* )
      | (?: (?:user|search)[ ] )? query: .* | searching[ ]for\b .*
      | (?: load(?:ing|ed) | buil(?:ding|t) ) [ ] (?: \S+[ ] ){{0,3}}
            (?: faiss | index | model | embeddings | SentenceTransformer ) \b .*
      | [-=*_ ]{{3,}}
    """,
    _FLAGS,
)

_NOT_A_NAME = r"""(?i: about | regarding | re | on | at | for | says? | said | today | yesterday
    | (?:mon|tues|wednes|thurs|fri|satur|sun)day ) (?=[ :])"""
_WORD = r"[^\s:\d]{1,30}"
_SENDER = rf"""
    \+?\d[\d ()-]{{2,18}}\d (?<!\d{{4}}-\d\d-\d\d)      # a phone number or a short code
  | (?! (?i:rs|inr|usd)\.?\d | [$€£₹] | [\d.,/-]+: ) [^\s:]{{1,40}}  # AX-HDFCBK, N26, #sender_1
  | {_WORD} (?: [ ] (?!{_NOT_A_NAME}) {_WORD} ){{1,5}}  # State Bank of India
"""
ENVELOPE = re.compile(
    rf"(?i:SMS[ ]from) [ ] (?P<sender>{_SENDER}) [ ]? : (?! (?<=\d:)\d | // ) [ \t]*", re.VERBOSE
)
