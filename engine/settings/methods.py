"""What steers the methods."""

from pydantic import Field

from engine.settings.base import Options


class EvolutionOptions(Options):
    """Evolution"""

    generations: int = Field(5, ge=1, le=10_000, description="generations to run")
    population: int = Field(5, ge=1, le=10_000, description="candidates in a generation")
    parents: int = Field(2, ge=1, description="the best candidates that the next generation builds on")


class ReconstructionOptions(Options):
    """Reconstruction"""

    iterations: int | None = Field(None, ge=1, description="turns or iterations (default: the method's own)")
    max_queries: int = Field(60, ge=1, description="oracle queries for one job")
    random_share: float = Field(
        0.0, ge=0, le=1, description="the share of each batch that is drawn at random"
    )
    coverage_gate: bool = Field(
        False, description="count a promotion only once all kinds of input are covered"
    )
    memorisation_gate: bool = Field(False, description="turn down a program that embeds known inputs")
    complexity_gate: bool = Field(False, description="ask an over-complex program for more evidence")
    domain_check: bool = Field(False, description="turn down proposed inputs outside the task's range")
    rea: bool = Field(False, description="all five disciplines")
