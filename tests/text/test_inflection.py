import pandas as pd
import pytest

from geotext.text.inflection import base_forms
from geotext.text.stream import tokenise


@pytest.mark.parametrize(
    ("text", "languages", "expected"),
    [
        ("Καλαμαριά Καλαμαριάς parks park", ["en"], ["καλαμαρια", "καλαμαρια", "parks", "park"]),
        ("park parking not note", ["en", "lt"], ["park", "parking", "not", "note"]),
        ("Užupis Užupio Арбат Арбате", ["lt", "ru"], ["uzupis", "uzupis", "арбат", "арбат"]),
    ],
)
def test_each_word_is_stemmed_in_its_own_language(text, languages, expected):
    stream = base_forms(tokenise(pd.DataFrame({"text": [text + " " + text.split()[0]]})), languages)
    assert [stream.words[word] for word in stream.word[:-1]] == expected
