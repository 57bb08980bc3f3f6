"""What a model takes and gives. These stand at the top of its module."""

# A module shows these four only to a type checker, and has its own labels' types.
Label = str
Decision = str
Floats = tuple[float, ...]
Rows = tuple[Floats, ...]

CLASSES: "tuple[Label, ...]" = ()
DECISIONS: "tuple[Decision, ...]" = ()
FEATURE_NAMES: "tuple[str, ...] | None" = None
KINDS: "tuple[str, ...]" = ()
IGNORED: "tuple[int, ...]" = ()
SKIPS_MISSING: bool = False
POSITIONS = {name: j for j, name in enumerate(FEATURE_NAMES or map(str, range(len(KINDS))))}
