"""What the checker and the package's TabNet do, with whichever ``torch`` is first on the path."""

import json
from pathlib import Path

import torch

from tabnet_course.exercises.catalogue import EXERCISES
from tabnet_course.exercises.sources import grade_source
from tabnet_course.nn import TabNet
from tests.exercises.other_answers import OTHER_ANSWERS


def catalogue():
    """The stage and diagnosis of each solution, alternative, stub and mistake."""
    verdicts = {}
    for name, exercise in EXERCISES.items():
        reports = {
            "solution": grade_source(name, exercise.solution_source),
            "stub": grade_source(name, exercise.stub_source),
            "alternative": exercise.grade(OTHER_ANSWERS[name]),
        }
        if exercise.needs_torch:
            reports |= enumerate(exercise.grade(each.answer) for each in exercise.mistakes)
        verdicts |= {f"{name} {which}": [r.stage, r.diagnosis] for which, r in reports.items()}
    return verdicts


def learners():
    _, *sources = Path(__file__).with_name("learner_answers.txt").read_text().split("\n\n")
    return {source: grade_source(source.split()[1], source).stage for source in sources}


def training():
    """A TabNet's losses in a few updates from fixed weights, and then in evaluation."""

    def wavy(*shape):
        return (torch.arange(torch.Size(shape).numel()) ** 2 % 101).cos().view(shape)

    network = TabNet(5, 3, virtual_batch_size=8).double()
    with torch.no_grad():
        for parameter in network.parameters():
            parameter.copy_(wavy(*parameter.shape))
    x, y = wavy(19, 5).double(), torch.arange(19) % 3
    optimizer, losses = torch.optim.Adam(network.parameters(), lr=0.02, eps=1e-4), []
    for is_training in [True] * 4 + [False]:
        loss = torch.nn.functional.cross_entropy(network.train(is_training)(x).output, y)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        losses.append(loss.item())
    return losses


def everything():
    return {"catalogue": catalogue(), "learners": learners(), "training": training()}


if __name__ == "__main__":
    print(json.dumps({"version": torch.__version__, **everything()}))
