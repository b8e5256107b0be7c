"""Arrow's threads must hold nothing of Python's, or a command can hang as it exits."""

import sys

import pandas as pd

from geotext.result_tables import arrow_file


def test_a_file_for_arrow_keeps_no_python_object():
    table = pd.DataFrame({"term": ["pier"], "uses": [3]})
    data = table.to_parquet()
    references = sys.getrefcount(data)
    file = arrow_file(data)
    assert sys.getrefcount(data) == references
    pd.testing.assert_frame_equal(pd.read_parquet(file), table)
