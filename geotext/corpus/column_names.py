"""The usual headers for each role in several languages, best first, and normalising a header to match them."""

import re
import unicodedata
from collections.abc import Collection
from functools import lru_cache

_NAMES = {
    "lat": """latitude lat decimal_latitude latitud latitudine breitengrad breite breedtegraad szerokosc широта
        γεωγραφικο_πλατος 纬度 緯度 y y_coord y_coordinate ycoord coord_y point_y northing""",
    "lon": """longitude lon lng long decimal_longitude longitud longitudine langengrad laengengrad lange lengtegraad
        dlugosc долгота γεωγραφικο_μηκος 经度 経度 x x_coord x_coordinate xcoord coord_x point_x easting""",
    "position": """geometry wkt geom the_geom wkb_geometry coordinates geo_coordinates location position point geo
        geolocation geo_point geo_point_2d coords lat_lon lat_lng lat_long latlon latlng lon_lat lng_lat lonlat gps
        coordonnees coordenadas koordinaten ubicacion""",
    "title": "title titre titel titulo titolo headline heading subject τιτλος заголовок عنوان 标题 タイトル",
    "name": "name nom nombre nome naam",
    "body": """text full_text description descriptio desc comments comment body content message review review_text
        tweet tweet_text post selftext raw_content cmt caption
        summary details narrative
        texte texto testo tekst beschreibung beschrijving
        omschrijving descripcion descricao descrizione opis commentaire comentario kommentar περιγραφη κειμενο текст
        описание متن توضیحات 文本 内容 描述 本文 neighborhood_overview""",
    "address": "address addr streetaddress adresse adres direccion endereco indirizzo anschrift",
    "id": """id id_str identifier identifiant uuid uid post_id tweet_id status_id review_id document_id doc_id
        record_id case_id service_request_id unique_key code objectid fid""",
    "time": """time date datetime date_time timestamp created_at created created_utc posted posted_at published
        published_at opened_at datetaken submissiondate creationdate
        datum fecha data zeit zeitpunkt ημερομηνια дата تاریخ 日期 日付""",
    "author": """author_id author user_id_str user_id userid user host_id reviewer_id username user_name screen_name
        user_screen_name reviewer host owner_id owner auteur autor autore usuario utilisateur benutzer gebruiker""",
    "label": """label class category service_name request_type etiquette etiqueta classe clase klasse categorie
        categoria kategorie""",
    "group": "group city country groupe grupo gruppe ville ciudad stadt pays pais",
    "area": """name neighbourhood neighborhood neighbourhood_name neighborhood_name nom nombre nome naam quartier
        barrio bairro buurt buurtnaam wijk wijknaam stadtteil ortsteil ntaname area_name district label title""",
}
NAMES = {role: names.split() for role, names in _NAMES.items()}
KNOWN = {name for role, names in NAMES.items() if role != "address" for name in names}
ROW_INDEX = ("1", "index", "unnamed_0")  # a first column that only numbers the rows has one of these headers, or none
_WRAPPING = re.compile(r"^(?:(?:_source|attributes|data|doc|fields|node|properties)\.)+|\.(?:_content|rendered|value)$")


# Full-width, Arabic and Persian digits, and the signs that go with them.
PLAIN_NUMERALS = str.maketrans(
    {chr(zero + digit): str(digit) for zero in (0xFF10, 0x660, 0x6F0) for digit in range(10)}
    | dict(zip("−–－．٫，：／", "---..,:/", strict=True))
)


def normalise_header(header: str) -> str:
    """Return a header without its case, accents, spacing or unit: "Créated At (UTC)" is created_at."""
    without_unit = re.sub(r"(?<=\w)\s*[(\[][^()\[\]]*[)\]]", "", header[:200])
    words = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", without_unit)  # splits camelCase
    letters = "".join(c for c in unicodedata.normalize("NFKD", words.lower()) if not unicodedata.combining(c))
    return "_".join(re.findall(r"[^\W_]+", letters))


@lru_cache(4096)
def field_name(header: str) -> str:
    """Return a normalised header without what APIs wrap around a field: "_source.title.rendered" is title."""
    return normalise_header(_WRAPPING.sub("", header))


def headed_as(headers: Collection[str], role: str) -> list[str]:
    """Return the headers that are usual for a role, best first."""
    return [header for name in NAMES[role] for header in headers if field_name(header) == name]
