import numpy as np

from coatcheck.ledger.categories import SimilarityCategories

# A toy model, with an axis for each meaning that it knows and a last one for the rest.
AXES = [{"restaurant", "eatery", "cook"}, {"pharmacy", "remedies"}, {"enterprises", "ventures"}]


def embed(texts):
    rows = [[float(bool(axis & set(text.split()))) for axis in AXES] for text in texts]
    vectors = np.array([[*row, not any(row)] for row in rows], dtype=np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def categories(*parties):
    return SimilarityCategories(embed).categories_of(parties)


def test_a_party_takes_the_category_that_it_is_nearest_to():
    assert categories("ZQX EATERY 12", "Herbal Remedies") == ["food", "health"]


def test_a_name_that_fits_two_categories_or_none_has_no_category():
    assert categories("Eatery Remedies", "Bright Ventures", "Quiet Pebble") == [None] * 3


def test_people_and_meaningless_names_never_reach_the_model():
    def refuse(texts):
        raise AssertionError(texts)

    parties = ["Mary Cook", "Ravi Kumar", "cook77@okbank", "9000055501", "ZQXW", ""]
    assert SimilarityCategories(refuse).categories_of(parties) == [None] * len(parties)
