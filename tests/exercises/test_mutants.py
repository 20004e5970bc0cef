"""Break each solution in every small way. The check must refuse all that behave differently."""

import ast
import tomllib
from copy import deepcopy
from pathlib import Path

# Mutants that give the solution's results on every input that the exercise allows, with the reason.
HARMLESS = {
    name: mutants
    for path in Path(__file__).parent.glob("answers/*.toml")
    for name, mutants in tomllib.loads(path.read_text(encoding="utf-8")).items()
}
OPERATORS = {
    ast.Add: [ast.Sub, ast.Mult],
    ast.Sub: [ast.Add],
    ast.Mult: [ast.Div, ast.Add],
    ast.Div: [ast.Mult, ast.FloorDiv],
    ast.FloorDiv: [ast.Mult],
    ast.Pow: [ast.Mult],
    ast.MatMult: [ast.Mult],
    ast.BitOr: [ast.BitAnd, ast.BitXor],
    ast.BitAnd: [ast.BitOr],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Eq: [ast.NotEq, ast.GtE, ast.LtE],
    ast.NotEq: [ast.Eq, ast.Gt, ast.Lt],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
}
WORDS = {"sum": "mean", "mean": "sum", "min": "max", "max": "min", "argmax": "argmin"}
WORDS |= {"maximum": "minimum", "var": "std", "std": "var", "log": "log2", "triu": "tril"}
WORDS |= {"zeros": "ones", "strip": "lstrip", "sorted": "list", "frozenset": "tuple"}


def changed(node, **fields):
    node = deepcopy(node)
    vars(node).update(fields)
    return node


def variants(node, names):
    """Other nodes that could stand in this one's place."""
    if isinstance(node, ast.BinOp | ast.BoolOp | ast.AugAssign):
        yield from (changed(node, op=op()) for op in OPERATORS.get(type(node.op), []))
    match node:
        case ast.BinOp(left=left, right=right):
            yield from (left, right)
        case ast.Compare(ops=[op]):
            yield from (changed(node, ops=[other()]) for other in OPERATORS.get(type(op), []))
        case ast.UnaryOp(operand=operand) | ast.Attribute(value=operand, attr="T"):
            yield operand
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value)):
            yield from (ast.Constant(value + 1), ast.Constant(value - 1))
        case ast.Constant(value=float(value)):
            yield from (ast.Constant(value * 1.5), ast.Constant(value / 1.5))
        case ast.Attribute(attr=word) if word in WORDS:
            yield changed(node, attr=WORDS[word])
        case ast.Name(id=word, ctx=ast.Load()):
            others = names - {word} if word in names else {WORDS.get(word)} - {None}
            yield from (changed(node, id=other) for other in sorted(others))
        case ast.Call(func=ast.Attribute(value=value, attr="copy")):
            yield value
        case ast.Call(args=args, keywords=keywords):
            yield from args[:1]
            yield from (
                changed(node, keywords=[k for k in keywords if k is not x]) for x in keywords
            )
        case ast.Assign() | ast.AugAssign() | ast.Expr() | ast.If():
            yield ast.Pass()


def mutants(source):
    """The text of each mutant, by its changed line."""
    tree = ast.parse(source)
    function, original = tree.body[-1], ast.unparse(tree).splitlines()
    names = {argument.arg for argument in function.args.args}
    for parent in list(ast.walk(function)):
        for field, held in ast.iter_fields(parent):
            if field in ("annotation", "returns"):
                continue
            children = held if isinstance(held, list) else [held]
            for place, child in enumerate(children):
                for variant in variants(child, names):
                    row = [*children[:place], variant, *children[place + 1 :]]
                    setattr(parent, field, row if isinstance(held, list) else variant)
                    text = ast.unparse(tree)
                    setattr(parent, field, held)
                    pairs = zip(original, text.splitlines(), strict=False)
                    old, new = next(((a, b) for a, b in pairs if a != b), ("", ""))
                    if old and not old.lstrip().startswith("def "):
                        yield (f"no {old.strip()}" if new.strip() == "pass" else new.strip()), text


def survives(exercise, text):
    namespace = {}
    try:
        exec(text, namespace)
    except SyntaxError:
        return False
    mutant = namespace[exercise.answer.__name__]
    # Most die on the first inputs, so stop there, and give only the rest a whole check.
    outcomes = (exercise._call(mutant, inputs) for inputs in exercise.inputs)
    is_right = all(exercise._is_right(*numbered) for numbered in enumerate(outcomes))
    return is_right and exercise.judge(mutant).status == "correct"


def test_only_harmless_mutants_pass(exercise):
    tried = list(mutants(exercise.source))
    assert len(tried) >= 3
    survivors = {line for line, text in tried if survives(exercise, text)}
    assert survivors == set(HARMLESS.get(exercise.answer.__name__, {}))
