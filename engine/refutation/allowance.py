"""How often one job's tests may ask a box."""

METERED_ROUNDS = 5
FREE_ROUNDS = 12


def most_asks(fresh_tests: int, metered: bool = True) -> int:
    """Over all rounds, with shrinking. A round that finds a fault early takes only a part of its share."""
    return fresh_tests * (METERED_ROUNDS if metered else FREE_ROUNDS)
