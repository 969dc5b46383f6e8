"""Which recognisers each profile runs. Order matters: each sees what the earlier ones claimed."""

from coatcheck.masking.detection.context import Profile
from coatcheck.masking.policy.rules import Policy
from coatcheck.masking.recognizers.amounts import AmountRecognizer
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.recognizers.dates import DateRecognizer
from coatcheck.masking.recognizers.labelled import LabelledValueRecognizer
from coatcheck.masking.recognizers.leftovers import LeftoverRecognizer
from coatcheck.masking.recognizers.parties import PartyRecognizer


def line_up(profile: Profile, policy: Policy) -> list[Recognizer]:
    recognisers: list[Recognizer] = [
        # Values whose shape alone gives them away.
        DateRecognizer(),
        AmountRecognizer(),
        # Values that the words beside them give away.
        LabelledValueRecognizer(),
        # Names.
        PartyRecognizer(),
    ]
    if profile is Profile.STRICT:
        recognisers.append(LeftoverRecognizer())
    return recognisers
