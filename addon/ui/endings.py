"""The list of endings that a search found, with a filter, an order and a picture in each row."""

from collections import Counter
from collections.abc import Callable, Sequence
from textwrap import shorten
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar

from bpy.props import CollectionProperty, EnumProperty, IntProperty, StringProperty
from bpy.types import PropertyGroup, UILayout

from ...engine.lab.encounters import ORDERS, Collision, Outcome, grouped
from ..blender.context import Context
from ..blender.settings import Settings
from ..blender.translations import pgettext_iface
from ..blender.updates import without_updates
from .operators import our_operators
from .panels import List, characters_across, paragraph
from .pictures import ending_icon
from .properties import MenuItem, keep_alive, on_change, props
from .state import WindowState

if TYPE_CHECKING:
    from bpy.stub_internal.rna_enums import IconItems as Icon

Group = TypeVar("Group", bound=PropertyGroup)

ALL = "all"
OUTCOMES: dict[Outcome, tuple["Icon", str]] = {
    Outcome.TURNED: ("CON_FOLLOWPATH", "A glider leaves on a new course"),
    Outcome.REFLECTED: ("LOOP_BACK", "A glider goes back the way that one came"),
    Outcome.SURVIVING: ("FORWARD", "A glider flies on"),
    Outcome.EATEN: ("PINNED", "The glider is gone, and what it hit is unharmed"),
    Outcome.DEBRIS: ("STICKY_UVS_DISABLE", "Only still lifes and oscillators are left"),
    Outcome.UNRESOLVED: ("QUESTION", "It was still going, or growing, when the search gave up"),
    Outcome.ANNIHILATION: ("GHOST_DISABLED", "Nothing is left"),
}
_ORDERS = {
    "interest": ("Best", "New gliders first, then rare, long-lived and large endings"),
    "duration": ("Longest", "Most generations from the impact until all has settled"),
    "peak": ("Biggest", "Most cells at its height"),
    "debris": ("Most Left", "Most cells in the end"),
}
_ROWS = 4
_ROW_SCALE = 3.6  # lines of text
_LINE = 20  # pixels
_LONGEST_SUMMARY = 160  # characters


class Found(WindowState):
    """Of the last search. Each list has a subclass of its own."""

    def __init__(self) -> None:
        self.hits: Sequence[Collision] = []
        self.groups: list[list[Collision]] = []  # the rows of the list


def changing_menu(
    key: str, name: str, description: str, items: Callable[[Group], Sequence[MenuItem]], **options: object
) -> object:
    """A menu whose items come and go. The choice is kept by its identifier, in the property `key`."""

    def get(settings: Group) -> int:
        return next((number for number, item in enumerate(items(settings)) if item[0] == getattr(settings, key)), 0)

    def choose(settings: Group, number: int) -> None:
        setattr(settings, key, items(settings)[number][0])

    def listed(settings: Group, _context: Context) -> Sequence[MenuItem]:
        return keep_alive(key, items(settings))

    return props.EnumProperty(name=name, description=description, items=listed, get=get, set=choose, **options)


def _outcomes(settings: "EndingList") -> Sequence[MenuItem]:
    counts = Counter(hit.outcome for hit in settings.FOUND.get().hits)
    text = pgettext_iface("{outcome} ({count:,})")
    labels = {o: text.format(outcome=pgettext_iface(o.title()), count=counts[o]) for o in Outcome if counts[o]}
    found = [(outcome.value, label, OUTCOMES[outcome][1]) for outcome, label in labels.items()]
    return [(ALL, "All", "Every outcome"), *found]


def _on_change(apply: Callable[["EndingList"], None]) -> dict[str, Any]:
    """As `on_change`, but `apply` gets the list's settings."""

    def update(settings: "EndingList", context: Context) -> None:
        on_change(lambda _: apply(settings))["update"](settings, context)

    return {"update": update, "options": set()}


def _relist(settings: "EndingList") -> None:
    """Fill the list with a row for each ending that passes the filter."""
    found, outcome = settings.FOUND.get(), settings.outcome
    hits = [hit for hit in found.hits if outcome in (ALL, hit.outcome)]
    found.groups = grouped(sorted(hits, key=ORDERS[settings.order], reverse=True))
    settings.rows.clear()
    for best, *_ in found.groups:
        settings.rows.add().name = best.summary  # which is the row's tooltip
    with without_updates():
        settings.row, settings.variant = -1, 1


def _click(settings: "EndingList") -> None:
    settings.variant = 1


def _vary(settings: "EndingList") -> None:
    operator = getattr(our_operators, settings.ON_CLICK)
    with without_updates():
        settings.variant = min(settings.variant, len(settings.picked_group()))
    if operator.poll():
        operator("INVOKE_DEFAULT", True)  # with a step to undo, which a change to this setting does not get


class EndingList(Settings):
    """Subclass it, with a place, a `FOUND`, and the name of the operator to run `ON_CLICK`."""

    FOUND: ClassVar[type[Found]]
    ON_CLICK: ClassVar[str]

    wanted_outcome: StringProperty(options={"HIDDEN"}, description="The outcome last picked")
    outcome: changing_menu("wanted_outcome", "Outcome", "List only this outcome", _outcomes, **_on_change(_relist))
    order: EnumProperty(
        name="Order",
        description="Which come first",
        items=[(key, *texts) for key, texts in _ORDERS.items()],
        **_on_change(_relist),
    )
    rows: CollectionProperty(type=PropertyGroup, description="The different endings")
    row: IntProperty(name="Ending", description="Click to see it", default=-1, **_on_change(_click))
    variant: IntProperty(
        name="Variant", description="Step through the collisions that end so", default=1, min=1, **_on_change(_vary)
    )

    def fill_with(self, hits: Sequence[Collision]) -> None:
        self.FOUND.get().hits, self.wanted_outcome = hits, ALL
        _relist(self)

    def is_filled(self) -> bool:
        return len(self.rows) == len(self.FOUND.get().groups) > 0

    def picked_group(self) -> list[Collision]:
        """The collisions of the row that was clicked, if any."""
        groups = self.FOUND.get().groups
        return groups[self.row] if self.is_filled() and 0 <= self.row < len(groups) else []

    def picked(self) -> Collision | None:
        group = self.picked_group()
        return group[min(self.variant, len(group)) - 1] if group else None


def _brief(hit: Collision, room: int) -> str:
    """What is left, in `room` characters. The row's picture and tooltip tell the rest."""
    short = hit.leaves.replace("period-", "p")
    gliders, objects = len(hit.gliders), len(hit.relics) - len(hit.gliders)
    counts = {
        pgettext_iface("{count} gliders") if gliders > 1 else pgettext_iface("1 glider"): gliders,
        pgettext_iface("{count} objects") if objects > 1 else pgettext_iface("1 object"): objects,
    }
    counted = " + ".join(text.format(count=count) for text, count in counts.items() if count)
    return next((text for text in (hit.leaves, short) if len(text) <= room), counted or short)


class EndingRows(List):
    """Subclass it, with the `FOUND` of an `EndingList`."""

    FOUND: ClassVar[type[Found]]

    def fill_row(self, context: Context, layout: UILayout, index: int) -> None:
        hit, *alike = self.FOUND.get().groups[index]
        picture = layout.row()
        picture.scale_x = _ROW_SCALE
        picture.template_icon(ending_icon(hit))
        lines = layout.column(align=True)
        lines.scale_y = 1 / 3
        lines.label(text=hit.label.capitalize())
        lines.label(text=_brief(hit, characters_across(context, 84 + int(_LINE * _ROW_SCALE))), translate=False)
        count = lines.row()
        count.active = False
        count.label(text=pgettext_iface("{count:,} ways").format(count=1 + len(alike)) if alike else "1 way")

    def draw_filter(self, _context: object, layout: UILayout) -> None:
        layout.scale_y = 1 / _ROW_SCALE
        layout.prop(self, "filter_name", text="", icon="VIEWZOOM")


def draw_list(layout: UILayout, settings: EndingList, rows: type[EndingRows]) -> None:
    row = layout.split(factor=0.58, align=True)
    row.prop(settings, "outcome", text="")
    row.prop(settings, "order", text="")
    tall = layout.column()
    tall.scale_y = _ROW_SCALE  # of the whole list, or only the first line of a row could be clicked
    tall.template_list(
        rows.__name__, "", settings, "rows", settings, "row", item_dyntip_propname="name", rows=_ROWS, maxrows=_ROWS
    )
    if (count := len(settings.picked_group())) > 1:
        row = layout.row()
        row.use_property_split = False
        row.prop(settings, "variant", text=pgettext_iface("Variant, of {count:,}").format(count=count))


def draw_summary(context: Context, layout: UILayout, hit: Collision) -> None:
    paragraph(context, layout, shorten(hit.summary, _LONGEST_SUMMARY), OUTCOMES[hit.outcome][0], translate=False)
