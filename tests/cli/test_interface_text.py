"""Blender looks up a text as a whole, so one that is put together before it is looked up cannot be translated."""

import ast
from pathlib import Path

import pytest

ADDON = Path(__file__).parents[2] / "addon"
# These speak for the command line too, which is in English and may have no Blender.
SHARED = {"render/job.py", "render/process.py", "render/filming.py", "render/locks.py", "worker_tasks.py"}
KEYWORDS = {"text", "heading", "placeholder", "message", "confirm_text", "note"}
POSITIONS = {"paragraph": 2, "report": 1, "LifeError": 0, "poll_message_set": 0}
POSITIONS |= {"status_text_set": 0, "header_text_set": 0}
POSITIONS |= {f"pgettext_{kind}": 0 for kind in ("iface", "tip", "rpt", "n")}
RETURNING = {"tooltip", "act", "finish"}  # methods whose result is shown


def shown_in(function):
    """The expressions whose values a user reads."""
    for node in ast.walk(function):
        if isinstance(node, ast.Call):
            yield from (keyword.value for keyword in node.keywords if keyword.arg in KEYWORDS)
            position = POSITIONS.get(getattr(node.func, "attr", None) or getattr(node.func, "id", None))
            if position is not None:
                yield from node.args[position : position + 1]
        elif isinstance(node, ast.Return) and function.name in RETURNING:
            yield node.value


def assigned_in(function):
    """Pairs of a variable's name and an expression that it is given."""
    for node in ast.walk(function):
        if isinstance(node, ast.Assign | ast.NamedExpr | ast.AugAssign):
            target = node.targets[0] if isinstance(node, ast.Assign) else node.target
            value = ast.BinOp(target, node.op, node.value) if isinstance(node, ast.AugAssign) else node.value
            unpacks = isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple)
            for name, given in zip(target.elts, value.elts, strict=False) if unpacks else [(target, value)]:
                if isinstance(name, ast.Name):
                    yield name.id, given


def is_glued(node, variables):
    match node:
        case ast.JoinedStr(values):
            return len(values) > 1  # a number alone, as in f"{count:,}", needs no translation
        case ast.BinOp() | ast.Call(func=ast.Attribute(value=ast.Constant(), attr="format")):
            return True
        case ast.IfExp(_, first, second):
            return is_glued(first, variables) or is_glued(second, variables)
        case ast.BoolOp(_, values):
            return any(is_glued(value, variables) for value in values)
        case ast.Name(name):
            others = [pair for pair in variables if pair[0] != name]
            return any(is_glued(value, others) for variable, value in variables if variable == name)
    return False


def glued_lines(source):
    functions = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.FunctionDef)]
    return sorted(
        {text.lineno for each in functions for text in shown_in(each) if is_glued(text, list(assigned_in(each)))}
    )


@pytest.mark.parametrize(
    ("body", "refused"),
    [
        ("layout.label(text=f'{count} cells')", True),
        ("paragraph(context, layout, name + ' is gone')", True),
        ("self.report({'INFO'}, 'Wrote %s' % path)", True),
        ("raise LifeError('No {name}'.format(name=name))", True),
        ("words, size = f'{count} cells', 1; layout.label(text=words if size else '')", True),
        ("layout.label(text=pgettext_iface(f'{count} cells'))", True),
        ("return note or f'{count} cells'", True),
        ("layout.label(text=pgettext_iface('{count} cells').format(count=count))", False),
        ("layout.label(text=f'{count:,}')", False),
    ],
)
def test_the_check_tells_glued_text_from_whole(body, refused):
    assert glued_lines(f"def act(): {body}") == [1] * refused


def test_no_text_of_the_interface_is_glued_together():
    paths = {path.relative_to(ADDON).as_posix(): path for path in sorted(ADDON.rglob("*.py"))}
    sources = {name: path.read_text("utf-8") for name, path in paths.items() if name not in SHARED}
    glued = [f"addon/{name}:{line}" for name, source in sources.items() for line in glued_lines(source)]
    assert not glued, "\n".join(['Write pgettext_iface("{count} cells").format(count=count) at:', *glued])
