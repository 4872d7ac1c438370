"""A method of your own: rulehunt run examples/totals.csv -m examples/hill_climb.py:hill_climb"""

from rulehunt import Hunt, Program


async def hill_climb(hunt: Hunt) -> list[Program]:
    """Keep the best program so far, and ask for two revisions at a time, aimed at one of its mistakes."""
    best = await hunt.propose(2)
    while hunt.proposals_left:
        best = sorted(best, key=lambda program: (-program.fitness, program.penalty))[:1]
        if best and best[0].fits:
            break
        advice = ""
        if best:
            mistake = hunt.random.choice(best[0].failures)
            advice = f"First work out why it is wrong on example {hunt.examples.index(mistake) + 1}."
        best += await hunt.propose(2, parents=best, advice=advice)
    return sorted(best, key=lambda program: (-program.fitness, program.penalty))
