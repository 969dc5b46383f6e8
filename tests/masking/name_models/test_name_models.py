import socket

import pytest
import spacy

from coatcheck.errors import MaskingFailed, SettingsError
from coatcheck.masking import name_models
from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.name_models import fetch_name_models, load_tagger
from coatcheck.masking.policy import ModelLibrary, NameModel, Policy
from coatcheck.masking.recognizers.custom import WINDOW
from tests.masking.marks import BALANCED, remarked

REAL_MODELS = [
    NameModel(ModelLibrary.SPACY, "en_core_web_sm"),
    NameModel(ModelLibrary.HUGGING_FACE, "dslim/bert-base-NER"),
]


@pytest.fixture(autouse=True)
def connections(monkeypatch):
    attempts = []

    def refuse(*address):
        attempts.append(address)
        raise OSError

    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr(socket.socket, "connect", refuse)
    yield
    assert not attempts


def save_pipeline(folder, label="PERSON"):
    pipeline = spacy.blank("en")
    pipeline.add_pipe("entity_ruler").add_patterns([{"label": label, "pattern": "quiet river"}])
    pipeline.to_disk(folder)


def policy_with(name, library=ModelLibrary.SPACY):
    return Policy(name_models=(NameModel(library, str(name)),))


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pipeline")
    save_pipeline(folder)
    return policy_with(folder)


def test_a_model_adds_to_the_rules(tiny):
    example = "«quiet river» wrote to «a@example.org» \ud83d"
    assert remarked(example, detector=Detector(tiny)) == example
    assert remarked(example) != example


@pytest.mark.parametrize("shift", [-11, -6, -1, 0])
def test_a_name_across_the_edge_of_a_window_is_found_whole(tiny, shift):
    example = " " * (WINDOW + shift) + "«quiet river» left"
    assert remarked(example, detector=Detector(tiny)) == example


def test_a_model_that_outlasts_the_time_limit_refuses(tiny):
    with pytest.raises(MaskingFailed, match="ran out of time"):
        Detector(tiny, timeout_seconds=0).detect("quiet river", BALANCED)


@pytest.mark.parametrize("library", ModelLibrary)
def test_a_missing_model_stops_the_start(library):
    with pytest.raises(SettingsError, match=r"'no_such_model'.*coatcheck setup"):
        Detector(policy_with("no_such_model", library))


def test_a_model_that_knows_no_people_stops_the_start(tmp_path):
    save_pipeline(tmp_path, label="RIVER")
    with pytest.raises(SettingsError, match="no label for people"):
        Detector(policy_with(tmp_path))


def test_setup_fetches_only_what_is_missing(tiny, tmp_path, monkeypatch):
    monkeypatch.setitem(name_models._FETCHERS, ModelLibrary.SPACY, save_pipeline)
    missing = policy_with(tmp_path / "new")
    assert fetch_name_models(missing) == [str(tmp_path / "new")]
    monkeypatch.delitem(name_models._FETCHERS, ModelLibrary.SPACY)
    assert fetch_name_models(tiny) == [tiny.name_models[0].name]


@pytest.mark.parametrize("model", REAL_MODELS, ids=lambda model: model.name)
def test_a_real_model_finds_what_the_rules_miss_all_through_a_long_text(model):
    try:
        load_tagger(model)
    except SettingsError:
        pytest.skip(f"{model.name} is not installed")
    # Signs take a token each, so the first window is more than a transformer reads at once.
    example = "; " * 600 + "\n«Tiger Woods» won the match. " + "It rained. " * 150
    assert remarked(example, "person") != example
    detector = Detector(Policy(name_models=(model,)))
    assert remarked(example, "person", detector=detector) == example
