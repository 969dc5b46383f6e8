from pathlib import Path

import pytest

from coatcheck.errors import SettingsError
from coatcheck.masking.policy import Action, ModelLibrary, NameModel, load_policy

EXAMPLE = Path(__file__).parents[3] / "config" / "policy.yaml"


@pytest.fixture
def load(tmp_path):
    def load(source):
        path = tmp_path / "policy.yaml"
        path.write_text(source, encoding="utf-8")
        return load_policy(path)

    return load


def test_the_example_policy_loads():
    policy = load_policy(EXAMPLE)
    assert policy.action_for("secret") is Action.REDACT
    assert policy.action_for("loan") is Action.MASK
    assert {"loan", "badge", "email"} <= policy.kinds
    assert policy.link_hosts == {"intranet.example.org"}


def test_an_empty_policy_masks_all_but_dates(load):
    policy = load("# nothing yet\n")
    assert policy.action_for("phone") is Action.MASK
    assert policy.action_for("date") is Action.KEEP


def test_a_kind_of_the_users_own_takes_an_action(load):
    policy = load("actions: {loan: block}\npatterns: [{kind: loan, regex: 'LN-\\d+'}]")
    assert policy.action_for("loan") is Action.BLOCK


def test_terms_are_read_as_typed(load):
    assert load("always_mask: [no, 007, 1.10]").always_mask == ("no", "007", "1.10")


def test_name_models_keep_their_order(load):
    assert load("name_models: [huggingface: a/b, spacy: c]").name_models == (
        NameModel(ModelLibrary.HUGGING_FACE, "a/b"),
        NameModel(ModelLibrary.SPACY, "c"),
    )


def test_the_version_follows_the_meaning(load):
    version = load("always_mask: [Heron, Otter]").version
    assert load("# birds\nalways_mask:\n- Otter\n- Heron").version == version
    assert load("always_mask: [Heron]").version != version
    assert load("never_mask: [Heron, Otter]").version != version


@pytest.mark.parametrize(
    ("source", "line", "complaint"),
    [
        ("actions: {}\nallways_mask: [a]", 2, "unknown setting"),
        ("actions:\n  phone: mask\n  emial: keep", 3, "unknown kind"),
        ("actions:\n  literal: keep", 2, "unknown kind"),
        ("actions:\n  phone: hide", 2, "block, keep, mask, redact"),
        ("actions:\n  phone: mask\n  phone: keep", 3, "twice"),
        ("actions: [phone]", 1, "pairs"),
        ("- actions", 1, "pairs"),
        ("always_mask: Heron", 1, "a list"),
        ("always_mask:\n- [Heron]", 2, "one word or phrase"),
        ("always_mask:\n- '***'", 2, "a letter or a digit"),
        ("always_mask: [Heron]\nnever_mask:\n- Otter\n- HERON", 4, "one list"),
        ("patterns:\n- kind: loan", 2, "needs `regex`"),
        ("patterns:\n- kind: Loan_Id\n  regex: x", 2, "lower-case letters"),
        ("patterns:\n- kind: amount\n  regex: x", 2, "built-in rules"),
        ("patterns:\n- kind: loan\n  regex: '(x'", 3, "does not compile"),
        ("patterns:\n- kind: loan\n  regex: 'x*'", 3, "empty text"),
        ('patterns:\n- kind: loan\n  regex: "LN-\\d"', 3, "single quotes"),
        ("pattern_timeout: 0", 1, "seconds"),
        ("pattern_timeout: soon", 1, "seconds"),
        ("recognizers:\n- kind: loan\n  class: nowhere", 3, "import path"),
        ("name_models:\n- flair: ner", 2, "huggingface, spacy"),
        ("name_models:\n- {spacy: a, huggingface: b}", 2, "either"),
        ("link_hosts:\n- https://example.org/", 2, "bare host"),
        ("always_mask:\n- Heron\n- 'Heron", 3, "not valid YAML"),
    ],
)
def test_a_mistake_is_named_by_its_line_and_never_quoted(load, source, line, complaint):
    with pytest.raises(SettingsError, match=f"policy.yaml, line {line}: .*{complaint}") as raised:
        load(source)
    assert "heron" not in str(raised.value).lower()


@pytest.mark.parametrize("content", [None, b"\xff\xfe\x00", b"a: \x00", b"[" * 5000])
def test_an_unreadable_file_is_refused(tmp_path, content):
    path = tmp_path / "policy.yaml"
    if content:
        path.write_bytes(content)
    with pytest.raises(SettingsError, match=r"policy\.yaml"):
        load_policy(path)
