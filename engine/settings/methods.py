"""What steers the methods."""

from typing import NamedTuple

from pydantic import Field

from engine.settings.base import Options

REA_SHARE = 0.5


class EvolutionOptions(Options):
    """Evolution"""

    generations: int = Field(5, ge=1, le=10_000, description="generations to run")
    population: int = Field(5, ge=1, le=10_000, description="candidates in a generation")
    parents: int = Field(2, ge=1, description="the best candidates that the next generation builds on")
    single_parent_share: float = Field(
        0.0, ge=0, le=1, description="the share of a generation that revises one parent alone"
    )
    elitism: bool = Field(False, description="let parents compete with their children")
    gain_fitness: bool = Field(False, description="measure fitness as the gain over returning the input")
    search_first: bool = Field(False, description="try the free search before calling the model")
    wave_size: int = Field(8, ge=1, description="tasks that start from the same library")
    library_size: int = Field(40, ge=1, description="the most helpers on offer; the oldest give way")


class ChosenDisciplines(NamedTuple):
    random_share: float
    coverage_gate: bool
    memorisation_gate: bool
    complexity_gate: bool
    domain_check: bool


class ReconstructionOptions(Options):
    """Reconstruction"""

    iterations: int | None = Field(None, ge=1, description="turns or iterations (default: the method's own)")
    max_queries: int | None = Field(
        None, ge=1, description="oracle queries for one job (default: the method's own)"
    )
    rewrite_fits: bool = Field(
        False, description="ask the model again after each batch even if its program still fits, as published"
    )
    rivals: int | None = Field(
        None, ge=1, le=100, description="programs in a duel (default: 3 from a model, 8 from the search)"
    )
    predictions: int = Field(40, ge=1, description="fresh inputs that the survivor of a duel must predict")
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

    @property
    def disciplines(self) -> ChosenDisciplines:
        """Those in force, with --rea written out."""
        switches = (self.coverage_gate, self.memorisation_gate, self.complexity_gate, self.domain_check)
        share = self.random_share or (REA_SHARE if self.rea else 0.0)
        return ChosenDisciplines(share, *(switch or self.rea for switch in switches))
