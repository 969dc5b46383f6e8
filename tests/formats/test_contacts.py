import pytest

from coatcheck.errors import InvalidInput
from coatcheck.formats.contacts import is_contacts_file, read_contacts


def card(*lines):
    return "\r\n".join(["BEGIN:VCARD", *lines, "END:VCARD", ""])


@pytest.mark.parametrize(
    "content",
    [
        card("VERSION:2.1", "N;CHARSET=UTF-8;ENCODING=QUOTED-PRINTABLE:M=C3=BC=", "ller;Jo;;Dr;"),
        card("VERSION:2.1", "FN;CHARSET=ISO-8859-1;QUOTED-PRINTABLE:Jo M=FCller"),
        card("VERSION:3.0", "item1.FN:Jo Mül", " ler", "PHOTO;ENCODING=b:QQ==", "NOTE:FN:x"),
        card("VERSION:4.0", 'fn;LANGUAGE=de;X="a:b":Jo Müller') + card("FN:+49 30 1234"),
        "Name,Given Name,Family Name,Phone 1 - Type\nJo Müller,Jo,Müller,SMS\n",
        "First Name,Middle Name,Last Name,Mobile Phone,Notes\nJo,,Müller,1,\n,,,2,\n",
        "My contacts\nVorname;Nachname\nJo;Müller\n".encode("cp1252"),
        "name\nJo Müller\n".encode("utf-16"),
    ],
)
def test_the_name_is_read_from_each_kind_of_address_book(save, content):
    path = save(content)
    assert is_contacts_file(path)
    assert list(read_contacts(path)) == ["Jo Müller"]


def test_escapes_and_nicknames(save):
    path = save(card(r"FN:Rao\, Asha", "NICKNAME:Ash,Ashu"))
    assert list(read_contacts(path)) == ["Rao, Asha", "Ash", "Ashu"]


@pytest.mark.parametrize(
    "content",
    [
        "Name,Message\nAsha,hi\n",
        "Name,Asha Rao\nDate,Description,Amount\n2025-11-15,Shop,-5\n",
        "Date,Name,Amount\n2025-11-15,Shop,-5\n",
        '{"name": "Asha", "text": "hi"}',
        "Rs 500 paid\n",
        b"%PDF-1.7",
    ],
)
def test_other_files_are_not_contacts(save, content):
    path = save(content)
    assert not is_contacts_file(path)
    with pytest.raises(InvalidInput):
        list(read_contacts(path))


def test_contacts_are_never_imported_as_messages(refusal):
    assert "contacts" in refusal(card("FN:Asha Rao"))
