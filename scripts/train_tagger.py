"""Train the name tagger on labelled sentences.

    pip install scikit-learn
    python scripts/train_tagger.py broad_twitter.jsonl wikigold.jsonl spoken_commands.jsonl \\
        wnut17_train.jsonl

Each line is `{text, values: [{type, start, end}]}`, and a value of type `person` is a name. NOTICE
credits the sets. Run it again after a change to the rules for names or to the features.
"""

import gzip
import json
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from coatcheck.masking.detection.normalise import normalise
from coatcheck.masking.detection.scan import Context, Profile, Scan
from coatcheck.masking.recognizers.people import tagger
from coatcheck.masking.recognizers.people.evidence import WeighedWords
from coatcheck.masking.recognizers.people.recognizer import names_by_rule

_RAREST_FEATURE = 4


def examples(path: Path) -> Iterator[tuple[list[str], bool]]:
    for row in map(json.loads, path.read_bytes().splitlines()):
        plain = normalise(row["text"])
        scan = Scan(plain.text, Context(Profile.BALANCED))
        evidence = WeighedWords(scan)
        words = list(tagger.candidates(scan, evidence))
        for found in names_by_rule(evidence, evidence.candidates(scan.passages)):
            scan.add(found)
        names = tagger.names_by_edge(scan)
        people = [range(v["start"], v["end"]) for v in row["values"] if v["type"] == "person"]
        for index in words:
            start, _ = plain.original_span(*evidence.span(index))
            # What the rules found teaches where names stand, and this tells it from the rest.
            features = tagger.features(evidence, index, names)
            features += [] if evidence.is_free(index) else ["found", f"found {features[1]}"]
            yield features, any(start in each for each in people)


def main() -> None:
    rows, labels = zip(*(e for name in sys.argv[1:] for e in examples(Path(name))), strict=True)
    counts, columns = Counter(feature for row in rows for feature in row), DictVectorizer()
    matrix = columns.fit_transform(
        {f: 1 for f in row if counts[f] >= _RAREST_FEATURE} for row in rows
    )
    model = LogisticRegression(C=0.3, fit_intercept=False, max_iter=1000).fit(matrix, labels)
    rounded = zip(columns.feature_names_, model.coef_[0].round(2).tolist(), strict=True)
    weights = {feature: weight for feature, weight in rounded if abs(weight) > 0.02}
    Path(str(tagger.WEIGHTS)).write_bytes(gzip.compress(json.dumps(weights).encode(), mtime=0))
    print(f"{len(weights):,} weights from {len(rows):,} words, {sum(labels):,} of them names")


if __name__ == "__main__":
    main()
