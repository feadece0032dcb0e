"""Every answer that the project knows, as the source that a reader would type."""

import ast
from pathlib import Path
from textwrap import indent

from tabnet_course.exercises.comparing import to_array
from tests.exercises import other_answers

STATEMENTS = ast.parse(Path(other_answers.__file__).read_text(encoding="utf-8")).body


def known_answers(exercise):
    """Each source, under a label."""
    catalogued = "from tabnet_course.exercises.catalogue import EXERCISES\n"
    catalogued += f"{exercise.variable} = EXERCISES[{exercise.name!r}].mistakes[{{}}].answer"
    mistakes = {f"mistake {n}": catalogued.format(n) for n in range(len(exercise.mistakes))}
    own = {"solution": exercise.solution_source, "stub": exercise.stub_source}
    return own | {"alternative": alternative(exercise)} | mistakes


def alternative(exercise):
    """The entry of ``OTHER_ANSWERS``, after just those imports and definitions that it uses."""
    answer = other_answers.OTHER_ANSWERS[exercise.name]
    if not callable(answer):
        return f"{exercise.variable} = {to_array(answer).tolist()}"
    table = next(each.value for each in STATEMENTS if "OTHER_ANSWERS" in names_bound_by(each))
    entry = table.values[[key.value for key in table.keys].index(exercise.name)]
    lines, wanted = [f"return {ast.unparse(entry)}"], names_used_by(entry)
    for statement in reversed(STATEMENTS):
        if names_bound_by(statement) & wanted:
            lines.insert(0, ast.unparse(statement))
            wanted |= names_used_by(statement)
    body = indent("\n".join(lines), "    ")  # in a scope of its own, as it may import the same name
    return f"def made():\n{body}\n{exercise.variable} = made()"


def names_used_by(tree):
    return {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}


def names_bound_by(statement):
    match statement:
        case ast.Import() | ast.ImportFrom():
            return {(each.asname or each.name).partition(".")[0] for each in statement.names}
        case ast.FunctionDef():
            return {statement.name}
        case ast.Assign():
            return names_used_by(statement.targets[0])
    return set()
