"""Add a fixture for each model kind that has none yet: ``python -m tests.storage.record``.

Fixtures stand for users' files. They are never rewritten, whatever a later release would write.
"""

import json
from pathlib import Path

from bayes_ref.storage import dumps, save
from tests.storage.models import EVERY_KIND, answers

FIXTURES = Path(__file__).with_name("fixtures")


def folder_for(model):
    """Return the folder of the version that the model is saved in."""
    return FIXTURES / f"v{json.loads(dumps(model))['version']}"


if __name__ == "__main__":
    for name, (model, queries) in EVERY_KIND.items():
        folder = folder_for(model)
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / f"{name}.json").exists():
            save(model, folder / f"{name}.json")
            logs, labels = answers(model, queries)
            expected = {"queries": queries, "logs": list(map(repr, logs)), "labels": labels}
            (folder / f"{name}.expected.json").write_text(json.dumps(expected) + "\n")
            print("recorded", name)
