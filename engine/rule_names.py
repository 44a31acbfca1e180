"""Rules that go by a name."""

import re

# Name: text. `Rule.parse` takes either.
NAMED_RULES = {
    "Life 4555": "4555",
    "Life 5766": "5766",
    "FCC 3333": "FCC 3333",
    "Conway's Life": "2D B3/S23",
    "FCC 4633": "FCC 4633",
    "Life 5655": "5655",
    "445": "4/4/5/M",
    "Amoeba": "9-26/5-7,12-13,15/5/M",
    "Architecture": "4-6/3/2/M",
    "3D Brain": "/4/2/M",
    "Builder": "2,6,9/4,6,8-9/10/M",
    "Clouds": "13-26/13-14,17-19/2/M",
    "Coral": "5-8/6-7,9,12/4/M",
    "Crystal Growth 1": "0-6/1,3/2/N",
    "Crystal Growth 2": "1-2/1,3/5/N",
    "Diamond Growth": "5-6/1-3/7/N",
    "Pyroclastic": "4-7/6-8/10/M",
    "Slow Decay": "13-26/10-26/3/M",
    "Builder 2": "5-7/1/2/M",
    "More Structures": "7-26/4/4/M",
    "Pulse Waves": "3/1-3/10/M",
    "Sample 1": "10-26/5,8-26/4/M",
    "Shells": "3,5,7,9,11,15,17,19,21,23-24,26/3,6,8-9,11,14-17,19,24/7/M",
    "Single Point Replication": "/1/2/M",
    "Symmetry": "/2/10/M",
    "von Neumann Builder": "1-3/1,4-5/5/N",
}
# Names that `Rule.parse` takes too, but that no menu offers.
_OTHER_NAMES = {
    "Builder 1": NAMED_RULES["Builder"],
    "Clouds 1": NAMED_RULES["Clouds"],
    "Clouds 2": "12-26/13-14/2/M",
    "Construction": "0-2,4,6-11,13-17,21-26/9-10,16,23-24/2/M",
    "Slow Decay 1": NAMED_RULES["Slow Decay"],
    "Slow Decay 2": "1,4,8,11,13-26/13-26/5/M",
    "Spiky Growth": "0-3,7-9,11-13,18,21-22,24,26/13,17,20-26/4/M",
    "Stable Structures": "13-26/14-19/2/M",
}
# Amoeba and Coral are also names of 3D rules. They mean these in a 2D file, or for a 2D pattern.
_FLAT_NAMES = {
    **dict.fromkeys(
        ("Life", "Conway", "Conway Life", "Conway's Life", "Game of Life", "Conway's Game of Life"), "B3/S23"
    ),
    "2x2": "B36/S125",
    "34 Life": "B34/S34",
    "Amoeba": "B357/S1358",
    "Anneal": "B4678/S35678",
    "Assimilation": "B345/S4567",
    "Brian's Brain": "B2/S/C3",
    "Coagulations": "B378/S235678",
    "Coral": "B3/S45678",
    "Day & Night": "B3678/S34678",
    "Diamoeba": "B35678/S5678",
    "DryLife": "B37/S23",
    "EightLife": "B3/S238",
    "Flock": "B3/S12",
    "Gnarl": "B1/S1",
    "HighLife": "B36/S23",
    "HoneyLife": "B38/S238",
    "Life without Death": "B3/S012345678",
    "Live Free or Die": "B2/S0",
    "Long Life": "B345/S5",
    "Maze": "B3/S12345",
    "Mazectric": "B3/S1234",
    "Morley": "B368/S245",
    "Move": "B368/S245",
    "Pedestrian Life": "B38/S23",
    "Replicator": "B1357/S1357",
    "Seeds": "B2/S",
    "Serviettes": "B234/S",
    "Stains": "B3678/S235678",
    "Star Wars": "B2/S345/C4",
    "Walled Cities": "B45678/S2345",
}


def name_key(name: str) -> str:
    """The same for every spelling of a name."""
    return re.sub(r"[ '_-]", "", name.upper().replace("&", "AND"))


TEXT_BY_NAME = {name_key(name): text for name, text in (NAMED_RULES | _OTHER_NAMES).items()}
FLAT_TEXT_BY_NAME = {name_key(name): f"2D {text}" for name, text in _FLAT_NAMES.items()}


def _names_by_text() -> dict[str, str]:
    """Where a rule has several names, the first. Bays's rules go by their digits, with no "Life" before them."""
    names = {  # `Rule` prints these in Bays's notation, and not as they are written above
        "Life.111 4633": "Architecture",
        "5711": "Builder 2",
        "(12 26 13 14)": "Clouds 2",
        "(13 26 14 19)": "Stable Structures",
    }
    for name, text in (NAMED_RULES | _OTHER_NAMES).items():
        names.setdefault(text.removeprefix("2D "), name.removeprefix("Life "))
    for name, text in _FLAT_NAMES.items():
        names.setdefault(text, f"2D {name}" if name_key(name) in TEXT_BY_NAME else name)
    return names


_NAME_BY_TEXT = _names_by_text()
BAYS_RULES = ("4555", "5766", "5655", "6855", "FCC 3333", "FCC 4633")


def short_name(text: str) -> str:
    """For a rule as `Rule` prints it: its name if it has one, and else that text."""
    return _NAME_BY_TEXT.get(text.removeprefix("2D "), text)


def full_name(text: str) -> str:
    """The same for a list of rules, where "4555" alone would tell a newcomer nothing."""
    if text in BAYS_RULES:
        return f"Bays's Life {text}" if text.isdigit() else f"Bays's {text}"
    return short_name(text)
