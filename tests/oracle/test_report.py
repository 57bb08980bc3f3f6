import io
import math
import sys
from html.parser import HTMLParser

import pytest

import bayes_ref as br
from bayes_ref import oracle
from tests.oracle import naive, quick


def test_a_report_is_true_only_when_it_agrees():
    assert oracle.compare("minkowski", math.dist, [0], [3])
    assert not oracle.compare("minkowski", lambda a, b: 4, [0], [3])
    assert not quick.check("minkowski", math.dist)  # nothing was run


def test_a_report_is_short_whatever_the_input_and_the_message():
    def mine(a, b):
        if len(a) == 5000:
            raise ValueError("no" * 100_000)
        return math.dist(a, b)

    report = oracle.compare("minkowski", mine, [i / 7 for i in range(5000)], [0.5] * 5000)
    texts = str(report), repr(report), repr(report.findings), report._repr_html_()
    assert max(map(len, texts)) < 4000
    assert report.findings[0].code in report.text(whole=True).replace("\n      ", "\n")


def test_a_report_can_be_printed_to_a_windows_pipe(monkeypatch):
    report = oracle.compare("covariance", lambda X: br.covariance(X, ddof=1), [1.0, 4.0])
    assert "N − 1" in str(report)
    pipe = io.TextIOWrapper(io.BytesIO(), "cp1252")
    monkeypatch.setattr(sys, "stdout", pipe)
    print(report, report.findings[0], flush=True)
    assert pipe.buffer.getvalue().count(b"the divisor is N - 1") == 2


def test_in_a_notebook_it_is_a_table_and_text_stays_text():
    def mine(a, b):
        raise ValueError("<img src=x> & </table>")

    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.append(tag)
    parser.handle_data = texts.append
    parser.feed(oracle.compare("minkowski", mine, [0], [3])._repr_html_())
    assert (tags.count("table"), tags.count("tr"), "img" in tags) == (1, 2, False)
    assert "<img src=x> & </table>" in " ".join(texts)


def test_policies_are_kept_apart_from_faults():
    def mine(X, y, queries):
        return naive.naive_bayes(X, y, queries, added=1e-300)

    report = quick.check("gaussian-nb", mine, "unbalanced", "truly-singular")
    assert (report.faults, [f.family for f in report.policies]) == ((), ["truly-singular"])
    assert "only policies differ" in repr(report)
    assert "truly-singular (policy):" in str(report)


@pytest.mark.parametrize(
    ("error", "verdict"),
    [
        (ValueError, "agrees"),
        (ZeroDivisionError, "agrees"),
        (NameError, "fragile"),
        (TypeError, "fragile"),
    ],
)
def test_a_slip_is_no_refusal(error, verdict):
    def mine(X, queries):
        raise error

    report = oracle.compare("gaussian", mine, [[0, 0], [1, 1], [2, 2]], [[1, 2]])
    assert (report.verdict, report.policies) == (verdict, ())


def test_code_that_is_cut_short_says_how_to_get_it_whole():
    def mine(a, b):
        return math.dist(a, b) * (len(a) < 400)

    long, short = (oracle.compare("minkowski", mine, [1 / 7] * n, [0.5] * n) for n in (400, 1))
    assert "whole=True" in str(long) and "whole=True" in long._repr_html_()
    assert "whole=True" not in long.text(whole=True) + str(short)
