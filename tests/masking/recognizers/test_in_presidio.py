import socket

import spacy
from presidio_analyzer import AnalyzerEngine, RecognizerRegistry
from presidio_analyzer.nlp_engine import SpacyNlpEngine

from coatcheck.masking.recognizers.amounts import AmountRecognizer
from coatcheck.masking.recognizers.dates import DateRecognizer
from coatcheck.masking.recognizers.labelled import LabelledValueRecognizer
from coatcheck.masking.recognizers.links import LinkRecognizer
from coatcheck.masking.recognizers.parties import PartyRecognizer


def test_the_recognisers_run_in_an_analyzer_engine_without_a_network(monkeypatch):
    monkeypatch.setattr(socket, "socket", None)
    pipeline = SpacyNlpEngine(models=[{"lang_code": "en", "model_name": "blank"}])
    pipeline.nlp = {"en": spacy.blank("en")}
    ours = [AmountRecognizer(), LabelledValueRecognizer(), PartyRecognizer(), LinkRecognizer()]
    engine = AnalyzerEngine(registry=RecognizerRegistry(ours), nlp_engine=pipeline)
    text = "Paid Rs. １,250.50 to Ravi\u200b Kumar. Ref ID: 8839201. See https://pay.example/r"

    results = engine.analyze(text, "en", entities=["amount", "receiver", "refid", "url"])

    assert {result.entity_type: text[result.start : result.end] for result in results} == {
        "amount": "１,250.50",
        "receiver": "Ravi\u200b Kumar",
        "refid": "8839201",
        "url": "https://pay.example/r",
    }


def test_presidio_still_finds_its_own_recognisers_by_name():
    registry = RecognizerRegistry()
    registry.load_predefined_recognizers()
    assert not any(isinstance(loaded, DateRecognizer) for loaded in registry.recognizers)
