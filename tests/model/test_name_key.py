import duckdb
import pytest

from lrmc.declarations import declarations
from lrmc.model.games.names import name_key

KEYS = {
    "San José State": "sanjosestate",
    "San Jose\N{COMBINING ACUTE ACCENT} State": "sanjosestate",
    "Hawai'i": "hawaii",
    "Texas A&M": "texasam",
    " Miami (OH)": "miamioh",
    "District_9": "district9",
    "Gießen": "gießen",
    "İstanbul": "istanbul",
    "ΑΡΗΣ": "αρησ",
    "서울": "서울",
    "--": "",
}


@pytest.mark.parametrize(("name", "key"), KEYS.items())
def test_python_and_the_macro_give_a_name_the_same_key(name, key):
    with duckdb.connect() as connection:
        connection.execute(declarations()["name_key"].sql)
        assert connection.execute("SELECT name_key(?)", [name]).fetchone() == (key,)
    assert name_key(name) == key
