"""Models side by side, as text and as JSON."""

from __future__ import annotations

import math
from collections.abc import Mapping

from ..errors import BayesRefError
from ..inputs import checks
from ..inputs.checks import Label
from .scoring import Score
from .terminal import aligned, counted

_WIDEST_MATRIX, _LONGEST_HEADER = 40, 60


class Ranking:
    """Models in order of mean loss and then of log loss, on the rows that all of them scored."""

    def __init__(self, scores: Mapping[str, Score]) -> None:
        lines = set.intersection(*(set(score.outcomes) for score in scores.values()))
        if not lines:
            raise BayesRefError("the models have no row in common; evaluate one at a time")
        shared = {name: score.on(lines) for name, score in scores.items()}
        order = sorted(shared, key=lambda name: (shared[name].mean_loss, shared[name].log_loss))
        self.own = {name: scores[name] for name in order}
        self.shared = {name: shared[name] for name in order}
        self.best = order[0]

    def as_text(self, method: str) -> str:
        parts = [method, _table(self.shared)]
        size = self.shared[self.best].tested
        if more := {name: score for name, score in self.own.items() if score.tested > size}:
            parts[0] += f"\nRanked on the {counted(size, 'row')} that every model can take."
            parts += ["With the rows that only some can take:", _table(more)]
        truths, decisions, counts = self._confusion()
        if len(decisions) > _WIDEST_MATRIX:
            parts.append(f"Best: {self.best}. Its confusion matrix is too wide; --json gives it.")
        else:
            names = {label: str(label) for label in [*truths, *decisions]}
            heads = {**names, None: "(impossible)"}
            if sum(len(heads[d]) for d in decisions) > _LONGEST_HEADER:
                heads.update({label: f"[{k}]" for k, label in enumerate(truths, 1)})
                names = {label: f"{heads[label]} {label}" for label in truths}
            header = ["", *(heads[d] for d in decisions)]
            parts.append(f"Best: {self.best}. Rows are true classes, and columns its decisions.")
            parts.append(aligned([header, *([names[t], *row] for t, row in zip(truths, counts))]))
        return "\n\n".join(parts)

    def as_json(self) -> dict[str, object]:
        truths, decisions, counts = self._confusion()
        return {
            "models": {
                name: {**_figures(score), "shared": _figures(self.shared[name])}
                for name, score in self.own.items()
            },
            "best": self.best,
            "confusion": {"classes": truths, "decisions": decisions, "counts": counts},
        }

    def _confusion(self) -> tuple[list[Label], list[Label | None], list[list[int]]]:
        score = self.shared[self.best]
        counts = score.confusion
        truths = checks.in_order([*score.classes, *(truth for truth, _ in counts)])
        others = checks.in_order(d for _, d in counts if d is not None and d not in score.classes)
        decisions = [*score.classes, *others, *([None] if score.impossible else [])]
        return truths, decisions, [[counts[t, d] for d in decisions] for t in truths]


def _figures(score: Score) -> dict[str, object]:
    figures: dict[str, object] = {
        "errors": score.errors,
        "tested": score.tested,
        "impossible": score.impossible,
        "log_loss": score.log_loss if math.isfinite(score.log_loss) else None,
    }
    if score.loss is not None:
        figures.update(rejected=score.rejected, mean_loss=score.mean_loss)
    return figures


def _table(scores: Mapping[str, Score]) -> str:
    rows = []
    for name, score in scores.items():
        row = {
            "model": name,
            "errors": score.errors,
            "tested": score.tested,
            "error rate": f"{score.errors / score.tested:.1%}",
            "log loss": _decimal(score.log_loss),
        }
        if any(other.impossible for other in scores.values()):
            row["impossible"] = score.impossible
        if score.loss is not None:
            row.update({"rejected": score.rejected, "mean loss": _decimal(score.mean_loss)})
        rows.append(row)
    return aligned([list(rows[0]), *(list(row.values()) for row in rows)])


def _decimal(x: float) -> str:
    return f"{x:.4f}" if abs(x) < 1e6 else f"{x:.3g}"
