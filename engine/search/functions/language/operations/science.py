"""The functions and constants of formulas. Only tactics use them."""

import math

from engine.search.functions.language.primitive import Primitive as P


def round_significant(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def great_circle(lat1: float, lon1: float, lat2: float, lon2: float) -> float:
    north, east = math.radians(lat2 - lat1), math.radians(lon2 - lon1)
    shrink = math.cos(math.radians(lat1)) * math.cos(math.radians(lat2))
    return 2 * math.asin(math.sqrt(math.sin(north / 2) ** 2 + shrink * math.sin(east / 2) ** 2))


PRIMITIVES = (
    P(
        "great_circle",
        "great_circle({0}, {1}, {2}, {3})",
        "the angle in radians between the places ({0}, {1}) and ({2}, {3})",
        cost=4,
        noun="angle",
    ),
    P("pi", "{0}", "π", cost=0),  # marks the constant, to be written by its name
    P(
        "raised",
        "{0} ** {1}",
        "{0}^{1}",
        when="({0} >= 0 or {1} % 1 == 0) and (abs({1}) <= 2000 or abs({0}) < 2) and abs({0}) < 1e100",
        noun="power",
    ),
    P("log2", "math.log2({0})", "log₂ of {0}", cost=3, noun="logarithm"),
    P("log10", "math.log10({0})", "log₁₀ of {0}", cost=3, noun="logarithm"),
    P("sin", "math.sin({0})", "the sine of {0}", cost=3, noun="sine"),
    P("cos", "math.cos({0})", "the cosine of {0}", cost=3, noun="cosine"),
    P("tan", "math.tan({0})", "the tangent of {0}", cost=3, noun="tangent"),
    P("asin", "math.asin({0})", "the arcsine of {0}", cost=3, noun="angle"),
    P("atan", "math.atan({0})", "the arctangent of {0}", cost=3, noun="angle"),
    P("tanh", "math.tanh({0})", "the hyperbolic tangent of {0}", cost=3),
    P("radians", "math.radians({0})", "{0} degrees", noun="angle"),
    P("significant", "round_significant({0}, {1})", "{0}, to {1} significant digits", noun="rounded"),
)
