"""Lists of the user's own names, as people save them."""

import numpy as np
import pandas as pd
import pytest

from geotext.corpus.name_files import OwnName, read_own_names
from geotext.corpus.options import Upload
from geotext.errors import InputError

PLAIN = (OwnName("Old Wharf"), OwnName("Côte-Nord"), OwnName("Fenwick"))
WITH_VARIANTS = (OwnName("Old Wharf", ("The Wharf", "OW")), *PLAIN[1:])


@pytest.mark.parametrize(
    ("file", "content", "expected"),
    [
        ("l.txt", "Old Wharf\r\n\r\n Côte-Nord \r\nFenwick\r\nOld Wharf", PLAIN),
        ("l.txt", "Names\nOld Wharf\nCôte-Nord\nFenwick\n", PLAIN),
        ("l.txt", "Old Wharf | The Wharf | OW\nCôte-Nord\nFenwick\n", WITH_VARIANTS),
        ("l.txt", "name\tvariants\nOld Wharf\tThe Wharf|OW\nCôte-Nord\t\nFenwick\t\n", WITH_VARIANTS),
        ("l.txt", "name | variants\nOld Wharf \uff5c The Wharf | OW\nCôte-Nord\nFenwick\n", WITH_VARIANTS),
        ("l.txt", "name,variants\nOld Wharf,The Wharf|OW\nCôte-Nord,\nFenwick,\n", WITH_VARIANTS),
        ("l.txt", "Old Wharf,\nCo\u0302te-Nord,\nFenwick\n", PLAIN),
        ("l.txt", "```text\n- Old Wharf\n- Côte-Nord\n- Fenwick\n```\n", PLAIN),
        ("l.txt", "1. Old Wharf | The Wharf | OW\n2. Côte-Nord\n3. Fenwick\n", WITH_VARIANTS),
        ("l.txt", "1. Bezirk\n2. Bezirk\n", (OwnName("1. Bezirk"), OwnName("2. Bezirk"))),
        ("l.txt", "Fenwick\nBarrio\n", (OwnName("Fenwick"), OwnName("Barrio"))),
        ("l.csv", "Old Wharf\nCôte-Nord\nFenwick\n", PLAIN),
        ("l.csv", "Old Wharf\n", PLAIN[:1]),
        ("l.csv", "term\nOld Wharf\nCôte-Nord\nFenwick\n", PLAIN),
        ("l.csv", "My list\n\nname\nOld Wharf\nCôte-Nord\nFenwick\n", PLAIN),
        ("l.csv", "Old Wharf,by the sea\nCôte-Nord,north\nFenwick,east\n", PLAIN),
        ("l.csv", "Gebiet,Einwohner\nOld Wharf,10\nCôte-Nord,20\nFenwick,30\n", PLAIN),
        ("l.csv", "Variants;Name\nThe Wharf|OW;Old Wharf\n;Côte-Nord\n;Fenwick\n", WITH_VARIANTS),
        ("l.csv", "My list,\nterm,variants\nOld Wharf,The Wharf|OW\nCôte-Nord,\nFenwick,\n", WITH_VARIANTS),
        ("l.csv", "name\nShaw, Logan\nFenwick\nOW\n", (OwnName("Shaw, Logan"), OwnName("Fenwick"), OwnName("OW"))),
        ("l.csv", "name\n75011\n75012\n", (OwnName("75011"), OwnName("75012"))),
        ("l.csv", "名稱\n尖沙咀\n旺角\n", (OwnName("尖沙咀"), OwnName("旺角"))),
    ],
)
def test_files(file, content, expected):
    assert read_own_names(Upload(file, content.encode())) == expected


def test_a_workbook_of_several_sheets_says_what_to_do(tmp_path):
    with pd.ExcelWriter(path := tmp_path / "l.xlsx") as book:
        for sheet in ("North", "South"):
            pd.DataFrame({"name": ["Fenwick"]}).to_excel(book, sheet_name=sheet, index=False)
    with pytest.raises(InputError, match=r"North, South.*a file of its own"):
        read_own_names(path)


def test_variants_past_the_last_column_are_not_dropped():
    with pytest.raises(InputError, match="“OW” lies past the last column"):
        read_own_names(Upload("l.csv", b"name,variants\nOld Wharf,The Wharf,OW\nShaw,\nFenwick,\n"))


def test_lists_and_frames():
    terms = [name.term for name in PLAIN]
    for given in (terms, np.array(terms), pd.Series([*terms, None]), pd.DataFrame({"where": terms})):
        assert read_own_names(given) == PLAIN


@pytest.mark.parametrize("given", [[], [" "], Upload("l.txt", b""), Upload("l.txt", b"name\n"), Upload("l.csv", b"")])
def test_an_empty_list_is_refused(given):
    with pytest.raises(InputError, match=r"empty|no names|no rows"):
        read_own_names(given)


@pytest.mark.parametrize("given", [{"Fenwick": ["Fen"]}, [1, 2], 3])
def test_other_types_are_refused(given):
    with pytest.raises(TypeError):
        read_own_names(given)
