"""Imported once, by the process from which each command is forked, so that it starts at once."""

import importlib
import pkgutil

import coatcheck
from coatcheck.masking.detection.detector import Detector
from coatcheck.masking.detection.scan import Context
from coatcheck.masking.policy import Policy
from coatcheck.prompts.tokens import load_encoding

for module in pkgutil.walk_packages(coatcheck.__path__, "coatcheck."):
    if ".name_models." not in module.name:
        importlib.import_module(module.name)
for library in ("alembic.command", "onnxruntime", "tokenizers"):
    importlib.import_module(library)
Detector(Policy()).detect("Paid Rs 10 to Asha Rao", Context())
load_encoding()
