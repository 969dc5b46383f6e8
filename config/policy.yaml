# An example policy. Copy it, and point COATCHECK_POLICY at the copy.
# Every setting is optional; docs/policy.md describes them all.

# What happens to each kind of value. Kinds left out are masked, except dates, which are kept.
#   mask    swapped for a placeholder, and restored in the answer
#   keep    sent as it is
#   redact  removed for good: never stored, never restored
#   block   the whole request is refused
actions:
  secret: redact
  otp: redact
  date: keep

# Masked as #term_N wherever they stand, in any case.
always_mask:
  - Bluefinch
  - Project Long Meadow

# Never taken for a name.
never_mask:
  - Jenkins

# Columns, keys and paths to mask or to keep, whatever they hold.
fields:
  mask: [diagnosis, customer.tier]
  keep: [list_price]

# Your own patterns. A kind is 2 to 20 lower-case letters, and can be given an action above.
patterns:
  - kind: loan
    regex: '\bLN-\d{6}\b'
  # If there is a group named `value`, only that is masked.
  - kind: badge
    regex: '(?i)\bbadge (?P<value>[A-Z]\d{4})\b'

# Seconds that a pattern may spend on one text. After that, the request is refused.
pattern_timeout: 1

# Presidio recognisers, its own or yours, by import path.
recognizers:
  - kind: id
    class: presidio_analyzer.predefined_recognizers.ItFiscalCodeRecognizer

# Name models on top of the built-in rules. Run `coatcheck setup` after adding one.
name_models:
  # - spacy: en_core_web_sm
  # - huggingface: dslim/bert-base-NER

# A placeholder in a link that the model composed is restored only for these hosts.
link_hosts:
  - intranet.example.org

# Proxied requests. These are the defaults; docs/proxy.md explains them.
proxy:
  profile: balanced     # or strict
  instruction: on       # off: the model is not told about placeholders and formulas
  media: refuse         # note: a short note goes in its place; allow: it leaves unmasked
  remote_tools: refuse  # allow: an MCP server's address and credentials leave unmasked
  # project: handbook   # ground each chat in the owner's project of this name
