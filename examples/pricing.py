"""A function to reconstruct: rulehunt run examples/pricing.py:shipping"""

from typing import Annotated, Literal


def shipping(kilos: Annotated[int, range(1, 1001)], zone: Literal["home", "abroad"] = "home") -> int:
    if zone == "abroad":
        return 12 + 3 * kilos
    return 5 + kilos
