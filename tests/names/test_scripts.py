"""Planted towns in several scripts. These show that the parts work; accuracy is measured on real cities."""

import numpy as np
import pandas as pd
import pytest

import geotext
from geotext.corpus.name_files import OwnName
from geotext.names.own_names import own_gazetteer

# The names of six districts, ways to say that one is in {0} or near {1}, and the sentences of any listing.
TOWNS = {
    "Chinese": (
        "尖沙咀 旺角 佐敦 深水埗 油麻地 觀塘",
        "位於{0}的單位|公寓在{0}，交通方便|{0}中心地段|我們位於{0}，步行到{1}只需十分鐘|{0}溫馨小屋",
        "房間乾淨舒適|提供免費無線網絡|有獨立浴室和廚房|適合情侶入住|樓下有便利店|歡迎長期租住",
    ),
    "Japanese": (
        "浅草 下北沢 中目黒 恵比寿 高円寺 神楽坂",
        "{0}にあるお部屋です|{0}エリアのアパート|{0}の中心です|{0}にあります。{1}まで徒歩十分|静かな{0}に泊まりましょう",
        "お部屋はとても清潔です|無料のネットが使えます|キッチンと浴室があります|カップルにおすすめです|長期滞在も歓迎します",
    ),
    "Korean": (
        "연남동 이태원 성수동 망원동 익선동 해방촌",
        "{0}에 위치한 숙소입니다|{0}의 조용한 집|{0} 중심에 있는 아파트|"
        "숙소는 {0}에 있고 {1}까지 도보 십분|{0}에서 지내세요",
        "방이 아주 깨끗합니다|무료 인터넷을 제공합니다|주방과 욕실이 있습니다|커플에게 추천합니다|장기 숙박 환영",
    ),
    "Thai": (
        "ทองหล่อ สีลม เอกมัย อารีย์ สาทร บางรัก",
        "ห้องพักในย่าน{0}|คอนโดอยู่{0} เดินทางสะดวก|บ้านใจกลาง{0}|ที่พักอยู่ใน{0} ใกล้{1}|ย่าน{0} เงียบสงบ",
        "ห้องสะอาดมาก|มีอินเทอร์เน็ตฟรี|มีครัวและห้องน้ำ|เหมาะสำหรับคู่รัก|ยินดีต้อนรับทุกท่าน",
    ),
    "Hungarian": (
        "Újpest Kispest Kelenföld Csepel Sasad Lágymányos",
        "Lakás {0}en|{0} szívében van a ház|A lakás {0}en van, {1} közelében|Csendes utca, {0}|Ez itt {0}",
        "A szoba nagyon tiszta|Ingyenes internet is van|A konyha és a fürdő új|Pároknak ajánljuk|Hosszú időre is kiadó",
    ),
    "numbered": (
        "1 2 3 4 5 6",
        "Wohnung im Kreis {0}|Wir wohnen mitten im Kreis {0}|Ruhige Lage, Kreis {0}|Im Kreis {0}, nahe Kreis {1}",
        "Das Zimmer ist sehr sauber|Es gibt ein Bad und eine Küche|Ideal für 2 Personen|Nur 5 Minuten zum Bus",
    ),
}
LATIN = ["Tsim Sha Tsui", "Mong Kok", "Jordan", "Sham Shui Po", "Yau Ma Tei", "Kwun Tong"]


def town(language, size=900):
    names, claims, fillers = (part.split("|" if "|" in part else " ") for part in TOWNS[language])
    random = np.random.default_rng(0)
    district = random.integers(6, size=size)
    texts = [
        ". ".join([random.choice(claims).format(names[own], names[own - 1]), *random.choice(fillers, 3, replace=False)])
        for own in district
    ]
    return pd.DataFrame(
        {
            "text": texts,
            "latitude": 22 + 0.015 * (district // 3 + random.random(size)),
            "longitude": 114 + 0.015 * (district % 3 + random.random(size)),
            "author": np.arange(size),
            "district": district,
        }
    )


@pytest.mark.parametrize("language", ["Chinese", "Japanese", "Korean", "Thai", "Hungarian"])
def test_the_map_has_each_name_once_and_without_its_endings(language):
    assert sorted(geotext.find_names(town(language))["term"]) == sorted(TOWNS[language][0].split())


def test_numbered_districts_are_names():
    assert sorted(geotext.find_names(town("numbered"))["term"]) == [f"Kreis {number}" for number in range(1, 7)]


def test_a_name_folds_with_its_latin_form():
    table = town("Chinese")
    openings = np.resize(["Our flat is in ", "We live in ", "A room in the heart of ", "Stay in "], len(table))
    english = openings + table["district"].map(dict(enumerate(LATIN))) + ". The room is clean. "
    texts = [table["text"], english, english + table["text"]]
    found = geotext.find_names(table.assign(text=np.choose(table.index % 3, texts)))
    spellings = [{term, *variants.split("|")} for term, variants in zip(found["term"], found["variants"], strict=True)]
    assert len(spellings) == 6
    for pair in zip(TOWNS["Chinese"][0].split(), LATIN, strict=True):
        assert any(own >= set(pair) for own in spellings)


@pytest.mark.parametrize("language", ["Hungarian", "Korean", "Thai"])
def test_an_own_name_is_counted_in_every_form(language):
    table, name = town(language), TOWNS[language][0].split()[0]
    assert own_gazetteer(table, [OwnName(name)]).names.at[0, "documents"] == table["text"].str.contains(name).sum()
