"""Blender's own functions for translating text, with the types that its stubs lack.

Blender translates a static label itself. A text with values is translated whole, and then formatted:
`pgettext_iface("{count} cells").format(count=count)`. Its tool for collecting messages goes by these names.
"""

from collections.abc import Callable
from typing import Any

import bpy

_translations: Any = bpy.app.translations

pgettext_iface: Callable[[str], str] = _translations.pgettext_iface  # for panels and menus
pgettext_tip: Callable[[str], str] = _translations.pgettext_tip  # for tooltips
pgettext_rpt: Callable[[str], str] = _translations.pgettext_rpt  # for errors, warnings and reports
pgettext_n: Callable[[str], str] = _translations.pgettext_n  # only marks a text that is translated later
