"""The fuzzers' properties on their seeds, and on each kind of input that once broke one."""

import struct
import zipfile

import pytest

from benchmarks.fuzz.targets import TARGETS
from coatcheck.errors import InvalidInput
from coatcheck.formats.documents.extraction import extract_text
from coatcheck.storage.embedded import KeyringFile
from coatcheck.storage.keyring import create_keyring, replace_master_key
from tests.support.documents import archive


@pytest.mark.parametrize("name", TARGETS)
def test_each_property_holds_for_its_seeds(name):
    check, seeds, _ = TARGETS[name]
    assert [check(seed) for seed in seeds()]


@pytest.mark.parametrize("offset", [10**6, 2**32 - 2])
def test_a_zip_file_whose_members_lie_outside_it_is_damaged(offset):
    packed = archive({"a.txt": "Paid"})
    with pytest.raises(InvalidInput, match="damaged"):
        extract_text(packed[:-6] + struct.pack("<IH", offset, 0), "a.zip")


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_packing_whose_size_cannot_be_bounded_is_refused(method):
    with pytest.raises(InvalidInput, match="Unpack it first"):
        extract_text(archive({"a.txt": "Paid"}, method), "a.zip")


def test_markup_of_too_many_tags_is_refused_before_it_is_parsed():
    markup = b"<html>" + b"<br>" * 2_000_000
    for file in (markup, archive({"word/document.xml": markup}, zipfile.ZIP_STORED)):
        with pytest.raises(InvalidInput, match="2,000,000 tags"):
            extract_text(file, "page")


def test_a_rotation_removes_the_copies_of_keys_that_a_killed_one_left(tmp_path):
    place, key = KeyringFile(tmp_path), tmp_path / "master.key"
    create_keyring(place, key)
    for name in ("keyring.json", "master.key", "master.key.retired-1"):
        (tmp_path / f".{name}.0a1b2c3d.new").touch()

    replace_master_key(place, key, tmp_path / "retired")

    assert {path.name for path in tmp_path.iterdir()} == {"keyring.json", "master.key", "retired"}
