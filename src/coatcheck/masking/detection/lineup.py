"""Which recognisers each profile runs. Order matters: each sees what the earlier ones claimed."""

from collections.abc import Iterator

from coatcheck.masking.detection.context import Profile
from coatcheck.masking.policy.rules import Action, Policy
from coatcheck.masking.recognizers.addresses.recognizer import AddressRecognizer
from coatcheck.masking.recognizers.amounts import AmountRecognizer
from coatcheck.masking.recognizers.base import Recognizer
from coatcheck.masking.recognizers.birth_dates import BirthDateRecognizer
from coatcheck.masking.recognizers.cards import CardRecognizer
from coatcheck.masking.recognizers.dates import DateRecognizer
from coatcheck.masking.recognizers.emails import EmailRecognizer
from coatcheck.masking.recognizers.ibans import IbanRecognizer
from coatcheck.masking.recognizers.ip_addresses import IpAddressRecognizer
from coatcheck.masking.recognizers.known_names import KnownNameRecognizer
from coatcheck.masking.recognizers.labelled import LabelledValueRecognizer
from coatcheck.masking.recognizers.leftovers import LeftoverRecognizer
from coatcheck.masking.recognizers.links import LinkRecognizer
from coatcheck.masking.recognizers.modelled_people import ModelledPeopleRecognizer
from coatcheck.masking.recognizers.money_fields import MoneyFieldRecognizer
from coatcheck.masking.recognizers.national_ids import NationalIdRecognizer
from coatcheck.masking.recognizers.parties import PartyRecognizer
from coatcheck.masking.recognizers.people.recognizer import PeopleRecognizer
from coatcheck.masking.recognizers.people.unspaced import UnspacedPeopleRecognizer
from coatcheck.masking.recognizers.phones import PhoneRecognizer
from coatcheck.masking.recognizers.policy_patterns import PolicyPatternRecognizer
from coatcheck.masking.recognizers.policy_recognizers import PolicyRecognizer
from coatcheck.masking.recognizers.policy_terms import AlwaysMaskRecognizer, NeverMaskRecognizer
from coatcheck.masking.recognizers.question_numbers import QuestionNumberRecognizer
from coatcheck.masking.recognizers.secrets.api_keys import ApiKeyRecognizer
from coatcheck.masking.recognizers.secrets.credentials import CredentialRecognizer
from coatcheck.masking.recognizers.secrets.labelled import LabelledSecretRecognizer
from coatcheck.masking.recognizers.unlabelled import UnlabelledValueRecognizer
from coatcheck.masking.recognizers.upi import UpiRecognizer


def line_up(profile: Profile, policy: Policy) -> list[Recognizer]:
    recognisers: list[Recognizer] = [
        # What the policy's own rules keep readable is claimed before anything can mask it.
        *_own_rules(policy, kept=True),
        # Values whose shape alone gives them away.
        ApiKeyRecognizer(),
        CredentialRecognizer(),
        LabelledSecretRecognizer(),
        LinkRecognizer(),
        UpiRecognizer(),
        EmailRecognizer(),
        IbanRecognizer(),
        CardRecognizer(),
        NationalIdRecognizer(),
        BirthDateRecognizer(),
        IpAddressRecognizer(),
        PhoneRecognizer(),
        DateRecognizer(),
        QuestionNumberRecognizer(),
        AmountRecognizer(),
        MoneyFieldRecognizer(),
        # Values that the words beside them give away.
        LabelledValueRecognizer(),
        UnlabelledValueRecognizer(),
        # Names.
        AddressRecognizer(),
        PartyRecognizer(),
        PeopleRecognizer(),
        UnspacedPeopleRecognizer(),
        KnownNameRecognizer(),
        *map(ModelledPeopleRecognizer, policy.name_models),
        # These come late, lest a term inside a longer value keep that value from being seen.
        *_own_rules(policy, kept=False),
    ]
    if policy.always_mask:
        recognisers.append(AlwaysMaskRecognizer(policy.always_mask))
    if policy.never_mask:
        recognisers.append(NeverMaskRecognizer(policy.never_mask))
    if profile is Profile.STRICT:
        recognisers.append(LeftoverRecognizer())
    return recognisers


def _own_rules(policy: Policy, *, kept: bool) -> Iterator[Recognizer]:
    kinds = {kind for kind in policy.kinds if (policy.action_for(kind) is Action.KEEP) is kept}
    for pattern in policy.patterns:
        if pattern.kind in kinds:
            yield PolicyPatternRecognizer(pattern, policy.pattern_timeout)
    yield from (PolicyRecognizer(entry) for entry in policy.recognizers if entry.kind in kinds)
