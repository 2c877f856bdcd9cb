"""Rewrites a model so that a search for a cleared level finds the way to one of its branches."""

import ast

from schema_fast.compiler.manifest import GOAL_HOOKS
from schema_fast.compiler.scopes import Scopes
from schema_fast.core.errors import InputError, ModelError
from schema_fast.engine.branches import Branches
from schema_fast.engine.syntax import Mentions, placed

_OWN = "_unaimed_"
_SET_ASIDE = {"predict", "bfs_heuristic", *GOAL_HOOKS}
_COUNTER = """
_times_reached = [0]

def _reach(value):
    _times_reached[0] += 1
    return value
"""
# A memo table would hide the branch from the next step to need it, so it forgets what this one has added.
_STEPPER = """
def predict(state, grid, action, x, y):
    before = _times_reached[0]
    sizes = [(table, len(table)) for table in [{tables}] if isinstance(table, dict)]
    result = {step}
    parts = result if isinstance(result, tuple) and result else (result,)
    info = parts[1] if len(parts) > 1 and isinstance(parts[1], dict) else {{}}
    reached = _times_reached[0] != before
    if reached:
        dead = bool(info.get("dead")) and not {may_die}
        for table, size in sizes:
            while len(table) > size:
                table.popitem()
    else:
        dead = bool(info.get("dead") or info.get("level_up") or info.get("win"))
    return parts[0], {{"level_up": reached, "dead": dead}}, parts[2] if len(parts) > 2 else state
"""


def aim(source: str, branch: str, *, may_die: bool = False) -> str:
    """A model in which a step clears the level if it takes the named branch, and in no other way.

    A step that would end the level otherwise loses it, as no plan can go on from there. So does one that
    takes the branch and dies, unless it `may_die`. The lines are not those of `source`. Raises InputError.
    """
    branches = Branches(source)
    if branch not in branches:
        line = branch.rstrip("abcdefghijklmnopqrstuvwxyz")
        near = "; ".join(str(branches[name]) for name in branches.names if str(branches[name].line) == line)
        raise InputError(f"the model has no branch {branch!r}" + f": that line has {near}" * bool(near))
    tree = branches.tree
    try:
        _drop_caches(tree, branches.owner(branch))
        has_state = "predict" in _set_aside(tree)
        branches.plant(
            lambda _, value: placed(ast.Call(ast.Name("_reach", ast.Load()), [value], []), value), branch
        )
        step = f"{_OWN}predict(state, grid, action, x, y)" if has_state else "step(grid, action, x, y)"
        stepper = _STEPPER.format(step=step, may_die=may_die, tables=", ".join(_tables(tree)))
        futures = [at for at, node in enumerate(tree.body, 1) if getattr(node, "module", "") == "__future__"]
        start = max(futures, default=0)
        tree.body[start:start] = ast.parse(_COUNTER).body
        return f"{ast.unparse(tree)}\n{stepper}"
    except (RecursionError, ValueError) as error:
        raise ModelError(f"the model cannot be rewritten to aim at a branch: {error}") from None


def _set_aside(tree: ast.Module) -> set[str]:
    """Renames the stepper and the hooks that tell of the real goal. Returns those that the model has."""
    scopes = Scopes(tree)
    names = _SET_ASIDE & scopes.module.bindings.keys()
    uses = [node for node in scopes.around if isinstance(node, ast.Name) and node.id in names]
    for node in [use for use in uses if scopes.owner_of(use) is scopes.module]:
        node.id = _OWN + node.id
    for name in names:
        for binding in scopes.module.bindings[name]:
            if isinstance(binding, ast.FunctionDef | ast.ClassDef):
                binding.name = _OWN + name
            elif isinstance(binding, ast.alias):
                binding.asname = _OWN + name
    for declaration in ast.walk(tree):
        if isinstance(declaration, ast.Global):
            declaration.names = [_OWN * (name in names) + name for name in declaration.names]
    return names


def _drop_caches(tree: ast.Module, owner: str) -> None:
    """Of the functions that lead to the branch, as an answer from a cache takes none."""
    mentions = Mentions(tree)
    for node in tree.body:
        if isinstance(node, ast.FunctionDef) and owner in mentions.reached_from([node.name]):
            node.decorator_list = [each for each in node.decorator_list if not _is_cache(each)]
    for call in ast.walk(tree):
        match call:
            case ast.Call(ast.Attribute(ast.Name(name), "cache_clear")) if owner in mentions.reached_from(
                [name]
            ):
                call.func = ast.parse("lambda: None", mode="eval").body


def _is_cache(decorator: ast.expr) -> bool:
    name = decorator.func if isinstance(decorator, ast.Call) else decorator
    return getattr(name, "attr", getattr(name, "id", "")) in ("cache", "lru_cache")


def _tables(tree: ast.Module) -> list[str]:
    """The globals that start as empty dicts."""
    names = []
    for node in tree.body:
        match node:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                match value:
                    case ast.Dict([]) | ast.Call(ast.Name("dict"), [], []):
                        names.append(name)
    return names
