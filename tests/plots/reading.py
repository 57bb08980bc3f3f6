"""Read a figure back as its viewer does: from the SVG text, by its own ticks and legend."""

import re
import xml.etree.ElementTree as ET

from bayes_ref.plots.marks import COLOURS

NS = "{http://www.w3.org/2000/svg}"


def texts(svg):
    return [text.text for text in ET.fromstring(svg).iter(f"{NS}text")]


def lines(d):
    """Return the lines of a path, without the shapes of any markers."""
    found = []
    for part in re.findall(r"M([-\d. ]+)", d):
        numbers = list(map(float, part.split()))
        found.append(list(zip(numbers[::2], numbers[1::2])))
    return found


def area(rings):
    edges = [edge for ring in rings for edge in zip(ring, ring[1:] + ring[:1])]
    return abs(sum(a[0] * b[1] - a[1] * b[0] for a, b in edges)) / 2


def covers(rings, x, y):
    """Tell by SVG's non-zero rule whether a point is painted."""
    winding = 0
    for ring in rings:
        for (x0, y0), (x1, y1) in zip(ring, ring[1:] + ring[:1]):
            if (y0 <= y) != (y1 <= y) and x0 + (y - y0) * (x1 - x0) / (y1 - y0) > x:
                winding += 1 if y1 > y0 else -1
    return winding != 0


class Drawing:
    """One panel, with its paths in the units of its tick labels."""

    def __init__(self, svg, panel=0):
        groups = [g for g in ET.fromstring(svg) if g.find(f"{NS}svg") is not None]
        group = groups[panel]
        self.canvas = group.find(f"{NS}svg")
        up, across = (lines(path.get("d")) for path in group.findall(f"{NS}path"))
        y_labels, x_labels = ([t.text for t in g] for g in group.findall(f"{NS}g")[:2])
        self.x_ticks = dict(zip(x_labels, (tick[0][0] for tick in across)))
        self.y_ticks = dict(zip(y_labels, (tick[0][1] for tick in up)))

    def paths(self, **wanted):
        """Return the lines, in pixels, of the paths that have these attributes."""
        return [
            line
            for path in self.canvas.iter(f"{NS}path")
            if all(path.get(name.replace("_", "-")) == value for name, value in wanted.items())
            for line in lines(path.get("d"))
        ]

    def scaled(self, paths, y_scale=float):
        x, y = _ruler(self.x_ticks, float), _ruler(self.y_ticks, y_scale)
        return [[(x(a), y(b)) for a, b in line] for line in paths]

    def region(self, k):
        return self.paths(fill=COLOURS[k], fill_opacity="0.22")

    def shade(self, k):
        return self.paths(fill=COLOURS[k], fill_opacity="0.55")

    def curves(self, k):
        return self.paths(stroke=COLOURS[k], fill="none")

    def points(self, k):
        return self.paths(fill=COLOURS[k], paint_order="stroke")


def _ruler(ticks, scale):
    pairs = [(scale(float(label.replace("−", "-"))), pixel) for label, pixel in ticks.items()]
    (v0, p0), (v1, p1) = pairs[0], pairs[-1]
    return lambda pixel: v0 + (v1 - v0) * (pixel - p0) / (p1 - p0)
