"""Find code whose result may depend on numpy's default integer: 32 bits with numpy 1 on Windows, and 64 elsewhere.

That integer appears where numpy makes an array of Python's integers, and where it adds up booleans or small integers.
So each such call must name its `dtype`. `dtype=None` says that the input's own type is wanted, and is looked at next.

`python tools/integers.py FOLDER...` prints the places that do not.
"""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

# Each function, and how many arguments come before its `dtype`, or for arithmetic before `out`, which does as well.
_CONSTRUCTORS = {"array": 1, "asarray": 1, "arange": 3, "full": 2, "indices": 1}
_ARITHMETIC = {"add": 2, "subtract": 2, "multiply": 2, "negative": 1}  # mostly called by name for tuples
_TOTALS = {"sum": 2, "prod": 2, "cumsum": 2, "cumprod": 2}
_REDUCTIONS = {f"{ufunc}.{how}": 3 for ufunc in ("add", "multiply") for how in ("reduce", "reduceat", "accumulate")}
_NEEDS_DTYPE = _CONSTRUCTORS | _ARITHMETIC | _TOTALS | _REDUCTIONS
_ALWAYS_DEFAULT = {"int_", "uint", "long", "ulong", "ogrid", "mgrid", "r_", "c_", "random.randint"}


def faults(source: str) -> list[tuple[int, str]]:
    """The line of each, and what is wrong."""
    return sorted((node.lineno, fault) for node, fault in _faults(ast.parse(source)))


def _faults(tree: ast.AST) -> Iterator[tuple[ast.expr, str]]:
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute) and _numpy_name(node) in _ALWAYS_DEFAULT:
            yield node, f"{ast.unparse(node)} has the default integer"
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            name = _numpy_name(node.func)
            if _lacks_dtype(node, node.func):
                yield node, f"{name or node.func.attr} needs a dtype"
            if _passes_int(node, is_numpy=bool(name) or node.func.attr in ("astype", "view")):
                yield node, "int is the default integer: use np.int64"
            if name == "where" and len(node.args) == 3 and all(map(_is_integer, node.args[1:])):
                yield node, "where gives the default integer from two plain ones: make one an np.int64"


def _numpy_name(node: ast.Attribute) -> str:
    """Such as `add.reduce`; empty if it is not numpy's."""
    module, _, name = ast.unparse(node).partition(".")
    return name if module in ("np", "numpy") and "(" not in name and "[" not in name else ""


def _lacks_dtype(call: ast.Call, function: ast.Attribute) -> bool:
    if any(keyword.arg in ("dtype", "out") for keyword in call.keywords):
        return False
    if name := _numpy_name(function):
        return name in _NEEDS_DTYPE and len(call.args) <= _NEEDS_DTYPE[name]
    is_method = function.attr in _TOTALS and ast.unparse(function.value) != "math"
    return is_method and len(call.args) < _TOTALS[function.attr]


def _passes_int(call: ast.Call, is_numpy: bool) -> bool:
    types = [keyword.value for keyword in call.keywords if keyword.arg == "dtype"] + (call.args if is_numpy else [])
    return any(ast.unparse(node) in ("int", "'int'") for node in types)


def _is_integer(node: ast.expr) -> bool:
    return ast.unparse(node).removeprefix("-").isdigit()


if __name__ == "__main__":
    paths = [path for name in map(Path, sys.argv[1:]) for path in (name.rglob("*.py") if name.is_dir() else [name])]
    found = [f"{path}:{line}: {fault}" for path in sorted(paths) for line, fault in faults(path.read_text("utf-8"))]
    print(*found, f"{len(found)} uses of numpy's default integer in {len(paths)} files", sep="\n")
    sys.exit(bool(found))
