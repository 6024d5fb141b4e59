"""What the digest of a function or a value follows, and what it leaves out."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from simho_metaheuristics.adapters.dependencies.contents import content_of

IMPORTS = """
import argparse, collections, dataclasses, decimal, enum, fractions, functools, itertools, logging
import threading, types
import numpy as np
"""
READ = {
    "constant": "def f(x): return x + N",
    "global": "k = N\ndef f(x): return x + k",
    "helper": "k = np.full(3, N)\ndef g(x): return x + k\ndef f(x): return g(x)",
    "partial": "f = functools.partial(lambda x, k: x + k, k=N)",
    "callable": "class F:\n  def __call__(self, x): return self.k\nf = F()\nf.k = N",
    "namespace": "args = argparse.Namespace(shift=N)\ndef f(x): return x + args.shift",
    "nested": "c = types.SimpleNamespace(m=types.SimpleNamespace(k=N))\ndef f(x): return c.m.k",
    "whole namespace": "args = argparse.Namespace(k=N)\ndef f(x): return vars(args)['k']",
    "hydra": "import omegaconf\nc = omegaconf.OmegaConf.create({'m': {'k': N}})\n"
    "def f(x): return c.m.k",
    "sparse": "import scipy.sparse\nA = scipy.sparse.eye(3).tocoo() * N\ndef f(x): return A @ x",
    "k-d tree": "from scipy.spatial import KDTree\nt = KDTree(np.arange(99.0)[:, None] * N)\n"
    "def f(x): return t.query(x)",
    "forest": "from sklearn.ensemble import RandomForestRegressor as R\n"
    "m = R(3, random_state=0).fit([[0], [1], [2]], [0, N, 5])\ndef f(x): return m.predict([x])",
    "interpolation": "from scipy.interpolate import CubicSpline\n"
    "s = CubicSpline([0, 1, 2], [0, N, 5])\ndef f(x): return s(x)",
    "distribution": "import scipy.stats\nd = scipy.stats.norm(N)\ndef f(x): return d.pdf(x)",
    "own model": "class M:\n  def fit(self, k): self.k = k\nm = M()\nm.fit(N)\n"
    "def f(x): return g(m)\ndef g(m): return m.k",
    "method of a class": "class M:\n  def cost(self): return N\ndef f(x): return M().cost()",
    "class constant": "class M:\n  k = N\ndef f(x): return M.k",
    "property": "class M:\n  @property\n  def k(self): return N\nm = M()\ndef f(x): return m.k",
    "slots": "@dataclasses.dataclass(slots=True)\nclass M:\n  k: int\nm = M(N)\n"
    "def f(x): return m.k",
    "enum": "E = enum.Enum('E', 'a b')\ne = E(N)\ndef f(x): return g(e)",
    "decimal": "k = [decimal.Decimal(N), fractions.Fraction(1, 3)]\ndef f(x): return k",
    "deque": "k = collections.deque([N])\ndef f(x): return k[0]",
    "set of pairs": "k = {('a', N), ('b', 0), ('c', 0)}\ndef f(x): return k",
    "deep": "k = N\nfor _ in range(5000): k = [k]\ndef f(x): return k",
    "digits": "k = [[1, 11], [11, 1]][N - 1]\ndef f(x): return k",
    "records": "k = np.array([(N, 2.0)], 'i1,f8')\ndef f(x): return k",
    "cached": "@functools.cache\ndef g(x): return N\ndef f(x): return g(x)",
    "settings set in part": "c = {'k': N}\ndef f(x):\n  c['x'] = x\n  return g(c)",
    "settings updated": "c = {'k': N}\ndef f(x):\n  c.update(x)\n  return g(c)",
    "copied to a namesake": "k = N\nm = types.SimpleNamespace()\ndef f(x): m.k = k",
    "in a chained comparison": "k = N\ndef f(x): return k < x < 5",
    "simulator with update": "class S:\n  def update(self, x): return self.k\ns = S()\ns.k = N\n"
    "def f(x): return s.update(x)",
}
KEPT = [
    "calls = []\ndef f(x): calls.append(len(calls))",
    "calls = 0\ndef f(x):\n  global calls\n  calls += 1",
    "calls = {'n': 0}\ndef f(x):\n  calls['n'] += 1",
    "calls = [0]\ndef f(x):\n  calls[0] += 1",
    "cache = {}\ndef f(x):\n  if x not in cache: cache[x] = 1\n  return cache[x]",
    "class F:\n  calls = 0\n  def __call__(self, x): self.calls += 1\nf = F()",
    "s = types.SimpleNamespace(calls=0, seen=[])\ndef f(x):\n  s.calls += 1\n  s.seen.append(x)",
    "rng, n = np.random.default_rng(), itertools.count()\ndef f(x): return rng.random() + next(n)",
    "log, lock = logging.getLogger('a'), threading.Lock()\ndef f(x):\n  with lock: log.debug(x)",
    "log = open('log', 'w')\ndef f(x):\n  print(x, file=log)\n  log.close()",
]


def function(text, number=1):
    scope = {"__name__": "__main__"}
    exec(IMPORTS + re.sub(r"\bN\b", str(number), text), scope)
    return scope["f"]


def digests(value):
    content = content_of(value)
    assert content.opaque == []
    return [content.digest, content.layout]


@pytest.mark.parametrize("text", READ.values(), ids=READ)
def test_it_follows_all_that_the_function_reads(text):
    one, again, two = (digests(function(text, number)) for number in (1, 1, 2))
    assert one == again != two


def test_it_is_the_same_in_another_process_with_another_hash_seed():
    code = (
        "import json, runpy, sys; t = runpy.run_path(sys.argv[1])\n"
        "print(json.dumps({n: t['digests'](t['function'](text)) for n, text in t['READ'].items()}))"
    )
    environment = os.environ | {"PYTHONHASHSEED": "77"}
    printed = subprocess.check_output([sys.executable, "-c", code, __file__], env=environment)
    assert json.loads(printed) == {name: digests(function(text)) for name, text in READ.items()}


@pytest.mark.parametrize("text", KEPT)
def test_it_leaves_out_what_the_function_itself_changes(text):
    before = digests(objective := function(text))
    objective(1)
    assert digests(objective) == before == digests(function(text))


def test_it_leaves_out_the_arguments_that_the_function_does_not_read():
    text = "args = argparse.Namespace(shift=1, budget=N)\ndef f(x): return x + args.shift"
    assert digests(function(text, 100)) == digests(function(text, 200))


def test_it_leaves_out_the_code_of_libraries(monkeypatch):
    before = digests(function("from json import dumps\ndef f(x): return dumps(x)"))
    monkeypatch.setattr(json.dumps, "__code__", (lambda x: 0).__code__)
    assert digests(function("from json import dumps\ndef f(x): return dumps(x)")) == before


def test_what_has_no_content_is_named():
    text = "import sqlite3\ndb = sqlite3.connect(':memory:')\ndef f(x): return db.execute(x)"
    assert content_of(function(text)).opaque == ["sqlite3.Connection"]


LEAVES = st.sampled_from([1, 11, "1", "", b"1", None, 1.5, Path("1")])
TREES = st.recursive(LEAVES, lambda inner: st.lists(inner, max_size=3), max_leaves=5)


@given(TREES, TREES)
def test_two_trees_share_their_digests_only_if_they_are_equal(one, other):
    assert (digests(one) == digests(other)) == (one == other)
