"""The failures that the engine tells apart."""


class UserError(Exception):
    """Bad usage or input. The message is one line that names the cause."""


class InfrastructureError(Exception):
    """The machinery failed, so the job gets no verdict and a resume tries it again."""

    def __init__(self, message: str, *, start_afresh: bool = False) -> None:
        super().__init__(message)
        self.start_afresh = start_afresh  # what was recorded is useless, so the retry must not replay it


class NoCallAfforded(InfrastructureError):
    """The job's budget had gone before its model gave one reply."""


class RunHalted(Exception):
    """No job can go on (a refused key, a spent budget, a full disk). The run pauses with this reason."""


class JobBudgetSpent(Exception):
    """The job may spend no more, and is judged on what it has."""


class JobSkipped(Exception):
    """The job cannot be attempted as things stand."""
