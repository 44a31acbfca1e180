import pytest

from life3d.engine import Pattern, Rule, World, presets
from life3d.engine.library.authoring import as_toml
from life3d.engine.library.index import GROUPS, START_HERE, summaries
from life3d.engine.rule_names import FLAT_TEXT_BY_NAME, NAMED_RULES, TEXT_BY_NAME, full_name
from life3d.engine.scenario import Part, Scenario


@pytest.mark.parametrize(
    ("typed", "name", "heading"),
    [
        ("clouds", "Clouds", "Rule: Clouds"),
        ("0-6/1,3/2/N", "Crystal Growth 1", "Rule: Crystal Growth 1"),
        ("B3/S23", "Conway's Life", "Rule: Conway's Life"),
        ("B3/S45678", "2D Coral", "Rule: 2D Coral"),
        ("Life 4555", "4555", "Rule 4555"),
        ("4/4/5/M", "445", "Rule 445"),
        ("3D2,3/3", "Life.111 2333", "Rule Life.111 2333"),
    ],
)
def test_what_a_rule_is_called(typed, name, heading):
    assert (Rule.parse(typed).name, Rule.parse(typed).heading) == (name, heading)


def test_every_named_rule_has_a_name_that_reads_back_anywhere():
    assert [name for name in NAMED_RULES if Rule.parse(name).name != name.removeprefix("Life ")] == []
    for text in {*TEXT_BY_NAME.values(), *FLAT_TEXT_BY_NAME.values()}:
        rule = Rule.parse(text)
        assert rule.name != str(rule) or text in ("4555", "5766", "5655", "FCC 3333", "FCC 4633")
        assert Rule.parse(rule.name) == Rule.parse(full_name(str(rule))) == rule
        seed = Scenario(parts=(Part("Cell", Pattern([(0, 0, 0)])),), world=World(rule), generations=1)
        assert seed.parse_rule(rule.name) == rule
        assert f'rule = "{rule.name}"' in as_toml(seed) and presets.parse(as_toml(seed), "mine").rule == rule


def test_presets_are_found_by_their_rules_name_and_every_group_has_some():
    assert {preset.rule for preset in summaries("bays's life 5655")} == {"5655"}
    assert "pulsar" in [preset.name for preset in summaries("conway's life")]
    assert list(dict.fromkeys(preset.group for preset in summaries())) == list(GROUPS)
    assert START_HERE[0] == "figure-10" and len(set(START_HERE) & set(presets.names())) == 12
