import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

ENGLISH = """bright cosy modern spacious clean sunny comfortable lovely small large kitchen bedroom bathroom window
    sofa table garden street shop bus train walk view floor room flat house door light shower desk chair coffee towel
    wall"""
GERMAN = """hell gemütlich geräumig sauber sonnig bequem klein groß küche schlafzimmer fenster tisch garten straße laden
    aussicht zimmer wohnung haus tür licht dusche stuhl kaffee handtuch wand und mit sehr eine"""
SIDE = 4  # wards along each side of the town, each 0.01 degrees wide


def prose(random, vocabulary=ENGLISH, length=18):
    """Return words in no order, so that no two texts share a passage."""
    return " ".join(random.choice(vocabulary.split(), length)).capitalize() + "."


@pytest.fixture
def town():
    """Sixteen wards of about a hundred authors, who all write alike."""
    random, count = np.random.default_rng(1), 1600
    x, y = random.uniform(0, SIDE, (2, count))
    return pd.DataFrame(
        {
            "id": [f"ad{n}" for n in range(count)],
            "text": [prose(random) for _ in range(count)],
            "latitude": 48 + y / 100,
            "longitude": 11 + x / 100,
            "author": [f"a{n}" for n in range(count)],
            "ward": [f"W{int(across)}{int(up)}" for across, up in zip(x, y, strict=True)],
        }
    )


@pytest.fixture
def wards():
    cells = [(x, y) for x in range(SIDE) for y in range(SIDE)]
    return gpd.GeoDataFrame(
        {"name": [f"W{x}{y}" for x, y in cells], "code": [f"0{x}{y}" for x, y in cells], "income": range(16)},
        geometry=[shapely.box(11 + x / 100, 48 + y / 100, 11 + (x + 1) / 100, 48 + (y + 1) / 100) for x, y in cells],
        crs=4326,
    )


def write(town, words, ward, here=0.4, elsewhere=0.0):
    """Add a sentence to the texts of some authors in a ward and elsewhere, and return the marked rows."""
    chosen = np.random.default_rng(list(words.encode())).random(len(town)) < np.where(
        town["ward"] == ward, here, elsewhere
    )
    town.loc[chosen, "text"] += f" {words}."
    return chosen
