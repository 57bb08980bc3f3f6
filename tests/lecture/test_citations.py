from bayes_ref.lecture.citations import citations_in

MODULE = '''\
"""A script.

Lecture: evidence
"""


@decorated
class Density:
    """Its formula.

    Lecture: bayes-rule, kd-tree
    Lecture: knn-rule
    Erratum: E1, E2
    """

    def __init__(self):
        self.checked = True

    def _log_pdf(self, x):
        return self.first

    def unrelated(self):
        """Mentions Lecture: in passing."""

    @property
    def first(self):
        return self.second()

    def second(self):
        """A method.

        Lecture: em-e-step
        """
        return self.first
'''


def test_modules_classes_and_methods_cite():
    found = sorted(citations_in(MODULE, "a.py"))
    assert [(c.name, c.line, c.ids, c.errata) for c in found] == [
        ("", 1, ["evidence"], []),
        ("Density", 8, ["bayes-rule", "kd-tree", "knn-rule"], ["E1", "E2"]),
        ("Density.second", 29, ["em-e-step"], []),
    ]
    assert found[2].source.startswith('def second(self):\n    """A method.')


def test_a_class_shows_only_what_evaluates_it():
    source = sorted(citations_in(MODULE, "a.py"))[1].source
    assert source.startswith("@decorated\nclass Density:")
    assert "@property\n    def first" in source and "def second" in source
    assert "unrelated" not in source and "__init__" not in source


def test_windows_line_endings_change_nothing():
    unix, windows = (
        sorted(citations_in(t, "a.py")) for t in (MODULE, MODULE.replace("\n", "\r\n"))
    )
    assert unix[1:] == windows[1:]
