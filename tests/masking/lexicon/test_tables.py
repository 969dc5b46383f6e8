import copy
import gzip
import pickle
from importlib.resources import files

import pytest

from coatcheck.masking.lexicon.names import SortedWords
from coatcheck.masking.lexicon.vocabulary import Memo, Tag, Tier


@pytest.mark.parametrize("name", ["word", "rare"])
def test_a_long_list_gives_each_of_its_words_and_no_other(name):
    source = files("coatcheck.masking.lexicon") / "name_lists" / f"{name}.txt.gz"
    lines = gzip.decompress(source.read_bytes()).decode()
    table, words = SortedWords(lines), set(lines.splitlines())
    assert all(word in table for word in words)
    near_misses = {"", "!", "\U0010ffff", *(word[:-1] for word in words)} - words
    assert not any(word in table for word in near_misses)


def test_constants_rise_in_order_and_survive_copying():
    assert 0 < Tier.UNKNOWN < Tier.EVERYDAY < Tier.CORE < Tier.FRAME
    assert Tag.named("to_after") is Tag.TO_AFTER
    assert copy.deepcopy(Tier.CORE) is pickle.loads(pickle.dumps(Tier.CORE)) is Tier.CORE


def test_a_memo_is_bounded():
    memo = Memo()
    for number in range(40_000):
        memo.remember(str(number), number)
    memo.remember("the" + "\u0301" * 100, 0)
    assert len(memo) < 20_000
    assert list(memo)[-1] == "39999"
