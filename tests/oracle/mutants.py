"""Copies of a formula's source with one operator or comparison changed."""

import ast
import copy
import inspect

from bayes_ref.formulas.sections import FORMULAS

SWAPS = {
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.USub: [ast.UAdd],
    ast.UAdd: [ast.USub],
    ast.And: [ast.Or],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
}


def places(tree):
    """Yield each operator of the body, as its node and its place among a comparison's."""
    for node in (node for line in tree.body[0].body for node in ast.walk(line)):
        if isinstance(node, ast.Compare):
            yield from ((node, i) for i in range(len(node.ops)))
        elif hasattr(node, "op"):
            yield node, None


def mutants(name):
    """Yield each changed expression as text, with the formula that has it."""
    body = inspect.unwrap(FORMULAS[name])
    tree = ast.parse(inspect.getsource(body))
    for n, (node, i) in enumerate(places(tree)):
        for other in SWAPS.get(type(node.op if i is None else node.ops[i]), []):
            changed = copy.deepcopy(tree)
            own, _ = list(places(changed))[n]
            if i is None:
                own.op = other()
            else:
                own.ops[i] = other()
            names = dict(body.__globals__)
            exec(compile(changed, f"<{name}>", "exec"), names)
            yield ast.unparse(own), names[name]
