"""The code of every exported module. ``module_source`` copies the parts that a model needs.

A part is a function, a class or a constant, with the comment above it. It is copied word for word
if a part that is copied names it, so a name means one thing in all of these files. A constant may
be a stand-in, which the model's own value replaces.

The code is ASCII, and keeps to what MicroPython has: no ``typing``, ``math.fsum``, ``math.hypot``
or ``math.log1p``. It quotes its annotations for older Pythons.
"""
