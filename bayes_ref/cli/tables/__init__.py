"""Tables as people save them. Bytes become lines, lines records, and records a table of text.

Each step streams: the layout is settled from the first lines, and the rest is read once.
"""
