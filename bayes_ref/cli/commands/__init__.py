"""One module a command, named after it.

Each has ``add_parser(subparsers)`` and ``run(args)``, which returns None or an exit status.
"""
