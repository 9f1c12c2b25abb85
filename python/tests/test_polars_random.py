"""Seeded random queries on the engine, with no fallback, against Polars' own.

Each compiles for some seconds. With --thorough there are 40.
"""

import operator
from random import Random

import polars as pl
from polars import col

import clrt.polars
from polars_samples import VALUES, check, random_frame

COMPARISONS = [operator.eq, operator.ne, operator.lt, operator.ge]
INTEGERS = ["i8", "i32", "i64", "u16", "key"]
KEYS = ["key", "i8", "text", "truth", "day", "dec", "word", "size", "f64"]


class Draw:
    """A query of ours, and the same for Polars. Columns of one name keep one kind of value."""

    def __init__(self, seed):
        self.random = Random(seed)
        self.names = ["key", "i8", *self.random.sample(sorted({*VALUES} - {"key", "i8"}), 3)]
        self.ordered = True
        self.pair = self.source(self.random.choice([0, 1, 40, 40, 3000]))
        steps = [self.filter, self.compute, self.join, self.join, self.unique, self.sort]
        for step in self.random.sample([*steps, self.slice, self.concat, self.window], 2):
            step()
        if self.random.random() < 0.5:
            self.group()

    def source(self, rows):
        frame = random_frame(self.random, rows, self.random.choice([0, 0.2])).select(self.names)
        return self.random.choice([pl.DataFrame.lazy, clrt.polars.to_device])(frame), frame.lazy()

    def apply(self, step):
        self.pair = tuple(map(step, self.pair))

    def some(self, names, most=1):
        present = [name for name in names if name in self.names]
        return self.random.sample(present, self.random.randint(1, min(most, len(present))))

    def integer(self, depth=2):
        if depth == 0 or self.random.random() < 0.2:
            return col(self.some(INTEGERS))
        a, b = self.integer(depth - 1), self.random.choice([self.integer(0), 3, 100])
        options = [a + b, a - b, a * b, a // b, a % b, a.abs(), a.fill_null(b)]
        return self.random.choice([*options, pl.when(self.condition(0)).then(a).otherwise(b)])

    def condition(self, depth=1):
        if depth and self.random.random() < 0.5:
            a, b = self.condition(depth - 1), self.integer(1) > 0
            return self.random.choice([a & b, a | b, a ^ b, ~a])
        (name,) = self.some(VALUES)
        dtype, values = VALUES[name]
        literal = pl.lit(self.random.choice(values), dtype)
        if self.random.random() < 0.2:
            return col(name).is_not_null()
        return self.random.choice(COMPARISONS)(col(name), literal)

    def aggregate(self):
        one, number = col(self.some(VALUES)), self.integer(1)
        options = [pl.len(), one.count(), one.min(), one.max(), one.n_unique(), number.sum()]
        options += [number.filter(self.condition(0)).max(), col("i8").mean()]
        return self.random.choice(options + [one.first(), one.last()] * self.ordered)

    def filter(self):
        condition = self.condition()
        self.apply(lambda frame: frame.filter(condition))

    def compute(self):
        value = self.integer(3).cast(pl.Int8, wrap_numerical=True)
        self.apply(lambda frame: frame.with_columns(i8=value))

    def window(self):
        value, keys = self.aggregate(), self.some(KEYS)
        value = self.random.choice([value, value.over(keys)])
        self.apply(lambda frame: frame.with_columns(window=value))

    def join(self):
        how = self.random.choice(["inner", "left", "right", "full", "semi", "anti"])
        orders = {"semi": ["left"], "anti": ["left"], "right": ["right_left"]}
        order = self.random.choice(["none", *orders.get(how, ["left_right"])])
        options = {
            "on": self.some(KEYS, 2),
            "how": how,
            "nulls_equal": self.random.random() < 0.3,
            "coalesce": self.random.choice([None, True, False]),
            "maintain_order": order,
            "suffix": f"_{self.random.randrange(10**6)}",
        }
        others = self.source(self.random.choice([0, 4, 60]))
        self.pair = tuple(a.join(b, **options) for a, b in zip(self.pair, others, strict=True))
        self.ordered &= order != "none"

    def concat(self):
        others = self.source(20)
        self.pair = tuple(
            pl.concat([a.select(self.names), b]) for a, b in zip(self.pair, others, strict=True)
        )

    def unique(self):
        keys = self.some(KEYS, 2)
        keep = self.random.choice(["first", "last", "none"]) if self.ordered else "none"
        self.apply(lambda frame: frame.unique(keys, keep=keep, maintain_order=self.ordered))

    def sort(self):
        keys = self.some(VALUES, 2)
        flags = [[self.random.random() < 0.5 for _ in keys] for _ in range(2)]
        self.apply(
            lambda x: x.sort(keys, descending=flags[0], nulls_last=flags[1], maintain_order=True)
        )
        if self.random.random() < 0.5:
            self.slice()

    def slice(self):
        bounds = self.random.choice([0, 3, -5, -50]), self.random.choice([None, 4, 30])
        name = f"index {self.random.randrange(10**6)}"
        if self.ordered:
            self.apply(lambda frame: frame.with_row_index(name).slice(*bounds))

    def group(self):
        aggregates = {f"result {place}": self.aggregate() for place in range(3)}
        keys = self.some(KEYS, 2)
        if self.random.random() < 0.25:
            self.apply(lambda frame: frame.select(**aggregates))
            return
        self.ordered &= self.random.random() < 0.5
        self.apply(
            lambda frame: frame.group_by(keys, maintain_order=self.ordered).agg(**aggregates)
        )


def pytest_generate_tests(metafunc):
    metafunc.parametrize(
        "seed", range(40) if metafunc.config.getoption("--thorough") else range(4, 12)
    )


def test_a_random_query_agrees_with_polars(seed):
    drawn = Draw(seed)
    ours, theirs = drawn.pair
    try:
        check(ours, expected=theirs, ordered=drawn.ordered)
    except Exception as error:
        error.add_note(f"seed {seed}:\n{theirs.explain(optimized=False)}")
        raise
