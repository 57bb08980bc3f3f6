"""``python -m bayes_ref``: the command line, unless the tool folders were deleted."""

import sys
from importlib import import_module

if __name__ == "__main__":
    try:
        # By name, so that a copy without the folder still passes a type checker.
        main = import_module(".cli.main", __package__).main
    except ModuleNotFoundError as error:
        if not (error.name or "").startswith(f"{__package__}.cli"):
            raise
        print(f"this copy of {__package__} has no cli folder, so no command line", file=sys.stderr)
        sys.exit(2)
    sys.exit(main())
