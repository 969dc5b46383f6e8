"""Build the list of everyday English words from SCOWL.

apt-get install wamerican wbritish
python scripts/build_dictionary.py /usr/share/dict/{american,british}-english
"""

import argparse
import re
from pathlib import Path

OUTPUT = Path(__file__).parents[1] / "src/coatcheck/masking/lexicon/words/dictionary.txt"

# Capitalised entries are names. Shorter ones are mostly abbreviations, and the real words among
# them are in `languages/english.txt`.
EVERYDAY_WORD = re.compile("[a-z]{3,}")

# In a text about money, these are far more often a person or a shop than the word they spell.
MOSTLY_NAMES = """
    abbey alba amazon amber anna aria ash aurora basil belle ben benny beryl billy bob bobby bonnie
    brad brandy brook bud burton buster cam carol carter chad charlie chuck cliff colleen cooper
    coral crystal daisy dale dean deb dee dick dolly don donna drew duke earl eve fanny fern flora
    frank gene gill ginger glen google graham guru hale hank harry hazel heath heather henna
    herb holly homer hunter imam iris ivy jack jade jasmine jay jean jenny jerry jersey jimmy jock
    joey john johnny josh ken khan kit kitty lance laurel lee lily lulu mac madonna maria marina
    mark marsh marshal martin mason matt maxima mike miller misty molly morocco myrtle ned nelson
    nick olive opal pam pansy pat patsy patty pearl peg penny perry peter poppy raj raja rajah ram
    randy rani ray reed reg rex rick rob robin rod roger roman rose rosemary ruby sage sal sally
    sandy scarlet shah sheikh sheila sherry singh smith sol sonny stella sue sultan sunny
    swami tad tammy tanner taylor ted teddy terry timothy toby tod tom tommy tony troy tucker turner
    uber val van vera veronica victor viola violet wade walker wally warren willow willy yogi
"""


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the list of everyday English words.")
    parser.add_argument("word_lists", nargs="+", type=Path)
    entries = {
        entry
        for path in parser.parse_args().word_lists
        for entry in path.read_text(encoding="utf-8").split()
    }
    words = sorted(set(filter(EVERYDAY_WORD.fullmatch, entries)) - set(MOSTLY_NAMES.split()))
    OUTPUT.write_text("\n".join(words) + "\n", encoding="utf-8")
    print(f"Wrote {len(words):,} words to {OUTPUT}")


if __name__ == "__main__":
    main()
