"""Changed copies of a plugin's source: mutmut's mutants, deleted statements, and harmless rewrites."""

import ast
import difflib
from collections.abc import Iterator
from typing import NamedTuple

import libcst as cst
from mutmut.mutation.mutators import mutation_operators


class Mutant(NamedTuple):
    kind: str
    source: str
    #: The line before and after.
    change: str


def _nodes(node: cst.CSTNode) -> Iterator[cst.CSTNode]:
    """All but the declarations: imports, decorators and annotations."""
    if not isinstance(node, cst.Import | cst.ImportFrom | cst.Decorator | cst.Annotation):
        yield node
        for child in node.children:
            yield from _nodes(child)


def _replacements(node: cst.CSTNode) -> Iterator[tuple[str, cst.CSTNode]]:
    for node_type, operator in mutation_operators:
        if isinstance(node, node_type):
            yield from (
                (operator.__name__.removeprefix("operator_"), replacement) for replacement in operator(node)
            )
    # mutmut deletes no statement, though that is how a cut-off is lost.
    if isinstance(node, cst.Assign | cst.AugAssign | cst.Break | cst.Continue):
        yield "deleted statement", cst.Pass()


def mutants(source: str) -> Iterator[Mutant]:
    module, seen = cst.parse_module(source), {source}
    for node in _nodes(module):
        for kind, replacement in _replacements(node):
            changed = module.deep_replace(node, replacement).code
            if changed not in seen:
                seen.add(changed)
                lines = difflib.unified_diff(source.splitlines(), changed.splitlines(), n=0)
                yield Mutant(
                    kind, changed, "  ".join(f"{line[0]} {line[1:].strip()}" for line in [*lines][3:])
                )


class _Regrouped(ast.NodeTransformer):
    """(a + b) + c becomes a + (b + c), and likewise for products."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        left, outer = node.left, type(node.op)
        inner = {ast.Add: ast.Add, ast.Sub: ast.Add, ast.Mult: ast.Mult, ast.Div: ast.Mult}.get(outer)
        if isinstance(left, ast.BinOp) and type(left.op) is inner:
            return ast.BinOp(left.left, left.op, ast.BinOp(left.right, node.op, node.right))
        return node


class _Reciprocals(ast.NodeTransformer):
    """a / b becomes a * (1 / b)."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Div):
            return ast.BinOp(node.left, ast.Mult(), ast.BinOp(ast.Constant(1.0), ast.Div(), node.right))
        return node


class _LongSums(ast.NodeTransformer):
    """Sums, means and matrix products are added in extended precision, and so in another order."""

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        self.generic_visit(node)
        return (
            _narrowed(ast.BinOp(_widened(node.left), node.op, node.right))
            if isinstance(node.op, ast.MatMult)
            else node
        )

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        method = node.func
        sums = ("sum", "mean", "var", "std")
        if isinstance(method, ast.Attribute) and method.attr in sums and ast.unparse(method.value) != "np":
            method.value = _widened(method.value)
            return _narrowed(node)
        return node


_CONVERSIONS = """
def _widened(x):
    return x.astype(np.longdouble) if x.dtype == np.float64 else x

def _narrowed(x):
    return x.astype(np.float64) if x.dtype == np.longdouble else x
"""


def _widened(node: ast.expr) -> ast.expr:
    return ast.Call(ast.Name("_widened"), [node], [])


def _narrowed(node: ast.expr) -> ast.expr:
    return ast.Call(ast.Name("_narrowed"), [node], [])


def harmless_rewrites(source: str) -> Iterator[tuple[str, str]]:
    """Those that change this source, each with its name."""
    rewriters = {"regrouped terms": _Regrouped, "reciprocals": _Reciprocals, "longer sums": _LongSums}
    for name, rewriter in rewriters.items():
        changed = ast.unparse(rewriter().visit(ast.parse(source)))
        if changed != ast.unparse(ast.parse(source)):
            yield name, changed + _CONVERSIONS
