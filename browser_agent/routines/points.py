"""A routine counts in pixels, whatever the model that wrote it counted in."""

import ast
import copy

from browser_agent.core.screen import Units
from browser_agent.routines.file import called_name
from browser_agent.routines.vocabulary import ALL_VERBS

MEASURES = ("x", "y", "width", "height")


def in_pixels(statement: ast.stmt, units: Units) -> ast.stmt:
    if units.are_pixels:
        return statement
    converted: ast.stmt = _ToPixels(units).visit(copy.deepcopy(statement))
    return ast.fix_missing_locations(converted)


class _ToPixels(ast.NodeTransformer):
    """Numbers stay in the model's units, so an element's measures are turned into those, and each `Point` back."""

    def __init__(self, units: Units) -> None:
        self._pixels_each = dict(zip(MEASURES, units.pixels_each * 2, strict=True))

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if node.attr in MEASURES and isinstance(node.ctx, ast.Load):
            return ast.BinOp(node, ast.Div(), ast.Constant(round(self._pixels_each[node.attr], 4)))
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        self.generic_visit(node)
        if called_name(node) in ALL_VERBS:
            for target in (*node.args, *(keyword.value for keyword in node.keywords)):
                self._scale_if_pair(target)
        if called_name(node) == "Point":
            node.args[:2] = [self._scaled(value, axis) for value, axis in zip(node.args, "xy", strict=False)]
            for keyword in node.keywords:
                keyword.value = self._scaled(keyword.value, keyword.arg) if keyword.arg in ("x", "y") else keyword.value
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        """Helium moves a point by adding a pair to it."""
        self.generic_visit(node)
        for side in (node.left, node.right) if isinstance(node.op, ast.Add | ast.Sub) else ():
            self._scale_if_pair(side)
        return node

    def _scale_if_pair(self, node: ast.expr) -> None:
        if isinstance(node, ast.Tuple) and len(node.elts) == 2:
            node.elts = [self._scaled(value, axis) for value, axis in zip(node.elts, "xy", strict=True)]

    def _scaled(self, value: ast.expr, axis: str) -> ast.expr:
        if isinstance(value, ast.Constant) and isinstance(value.value, int | float):
            return ast.Constant(round(value.value * self._pixels_each[axis]))
        factor = ast.Constant(round(self._pixels_each[axis], 4))
        return value if isinstance(value, ast.Starred | ast.Constant) else ast.BinOp(value, ast.Mult(), factor)
