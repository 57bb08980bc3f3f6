"""Models side by side, as text and as JSON."""

from __future__ import annotations

import math
from collections.abc import Mapping

from ..decision.layout import aligned
from ..errors import BayesRefError
from ..fits.scoring import Score
from ..inputs import Label, checks
from .terminal import counted, escaped
from .trial import Scored

# What still reads as a table in a terminal: so many decisions, and so many letters of their names.
_WIDEST_MATRIX, _LONGEST_HEADER = 40, 60
_LARGEST_PLAIN = 1e6  # a larger loss is written with an exponent, to keep its column narrow


class Ranking:
    """Models in order of mean loss and then of log loss, on the rows that all of them scored."""

    def __init__(self, scores: Mapping[str, Scored], *, with_loss: bool) -> None:
        self.with_loss = with_loss
        lines = set.intersection(*(set(scored.lines) for scored in scores.values()))
        if not lines:
            raise BayesRefError("the models have no row in common; evaluate one at a time")
        shared = {name: scored.on(lines) for name, scored in scores.items()}
        order = sorted(shared, key=lambda name: (shared[name].mean_loss, shared[name].log_loss))
        self.own = {name: scores[name].score for name in order}
        self.shared = {name: shared[name] for name in order}
        self.best = order[0]

    def as_text(self, method: str) -> str:
        parts = [method, self._aligned_figures(self.shared)]
        size = self.shared[self.best].tested
        if more := {name: score for name, score in self.own.items() if score.tested > size}:
            parts[0] += f"\nRanked on the {counted(size, 'row')} that every model can take."
            parts += ["With the rows that only some can take:", self._aligned_figures(more)]
        truths, decisions, counts = self._confusion()
        if len(decisions) > _WIDEST_MATRIX:
            parts.append(f"Best: {self.best}. Its confusion matrix is too wide; --json gives it.")
        else:
            names = {label: escaped(label) for label in [*truths, *decisions]}
            heads = {**names, None: "(impossible)"}
            too_wide = sum(len(heads[d]) for d in decisions) > _LONGEST_HEADER
            if too_wide and self.shared[self.best].decides_classes:
                heads.update({label: f"[{k}]" for k, label in enumerate(truths, 1)})
                names = {label: f"{heads[label]} {names[label]}" for label in truths}
            rows = ([names[truth], *map(str, row)] for truth, row in zip(truths, counts))
            parts.append(f"Best: {self.best}. Rows are true classes, and columns its decisions.")
            parts.append(aligned([["", *(heads[d] for d in decisions)], *rows]))
        return "\n\n".join(parts)

    def as_json(self) -> dict[str, object]:
        truths, decisions, counts = self._confusion()
        return {
            "models": {
                name: {**self._figures(score), "shared": self._figures(self.shared[name])}
                for name, score in self.own.items()
            },
            "best": self.best,
            "confusion": {"classes": truths, "decisions": decisions, "counts": counts},
        }

    def _confusion(self) -> tuple[list[Label], list[Label | None], list[list[int]]]:
        score = self.shared[self.best]
        made, rows = {o.decision for o in score.outcomes}, score.confusion
        others = checks.in_order(d for d in score.decisions if d in made and d not in score.classes)
        classes = score.classes if score.decides_classes else ()
        decisions = [*classes, *others, *([None] if score.impossible else [])]
        return list(rows), decisions, [[row[d] for d in decisions] for row in rows.values()]

    def _figures(self, score: Score) -> dict[str, object]:
        figures: dict[str, object] = {
            "errors": score.errors,
            "tested": score.tested,
            "impossible": score.impossible,
            "log_loss": score.log_loss if math.isfinite(score.log_loss) else None,
        }
        if self.with_loss:
            figures.update(rejected=score.rejected, mean_loss=score.mean_loss)
        return figures

    def _aligned_figures(self, scores: Mapping[str, Score]) -> str:
        rows = []
        for name, score in scores.items():
            row = {
                "model": name,
                "errors": score.errors,
                "tested": score.tested,
                "error rate": f"{score.error_rate:.1%}",
                "log loss": _decimal(score.log_loss),
            }
            if any(other.impossible for other in scores.values()):
                row["impossible"] = score.impossible
            if self.with_loss:
                row.update({"rejected": score.rejected, "mean loss": _decimal(score.mean_loss)})
            if not score.decides_classes:
                del row["errors"], row["error rate"], row["rejected"]
            rows.append(row)
        return aligned([list(rows[0]), *(list(map(str, row.values())) for row in rows)])


def _decimal(x: float) -> str:
    return f"{x:.4f}" if abs(x) < _LARGEST_PLAIN else f"{x:.3g}"
