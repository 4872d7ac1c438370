"""Decimal arithmetic, and the parts that charges are made of."""

import math
from datetime import date
from decimal import ROUND_DOWN, ROUND_HALF_EVEN, ROUND_HALF_UP, ROUND_UP, Decimal

from engine.search.functions.language.primitive import Primitive as P

CENT = Decimal("0.01")

_MODES = {"half_up": ROUND_HALF_UP, "half_even": ROUND_HALF_EVEN, "down": ROUND_DOWN, "up": ROUND_UP}

PRIMITIVES = (
    P("decimal", "Decimal(str({0}))", "{0}", cost=0, noun="amount"),
    P("as_decimal", "Decimal({0})", "{0}", cost=0, noun="amount"),
    P("as_float", "float({0})", "{0}", cost=0, noun="amount"),
    P("as_int", "int({0})", "{0}", cost=0, noun="amount"),
    *(
        P(
            f"cents_{mode}",
            f"{{0}}.quantize(CENT, {constant})",
            f"{{0}}, rounded {mode.replace('_', ' ')} to the cent",
            cost=2,
            noun="rounded",
        )
        for mode, constant in _MODES.items()
    ),
    *(
        P(
            f"quantize_{mode}",
            f"{{0}}.quantize({{1}}, {constant})",
            f"{{0}}, rounded {mode.replace('_', ' ')} to the nearest {{1}}",
            noun="rounded",
        )
        for mode, constant in _MODES.items()
    ),
    P("iso_date", "date.fromisoformat({0})", "{0}", cost=0, noun="day"),
    P("days_between", "({1} - {0}).days", "the days from {0} to {1}", cost=3, noun="days"),
    P("excess", "max({0} - {1}, 0)", "the part of {0} above {1}", cost=2, noun="excess"),
    P(
        "portion",
        "max(min({0}, {2}) - {1}, 0)",
        "the part of {0} between {1} and {2}",
        cost=2,
        noun="portion",
    ),
    P(
        "nearest_divide",
        "math.floor((2 * {0} + {1}) / (2 * {1}))",
        "{0} / {1}, rounded half up",
        cost=3,
        noun="blocks",
    ),
)
