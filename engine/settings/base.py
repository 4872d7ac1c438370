"""What all groups of settings share."""

from pydantic import BaseModel, ConfigDict


class Options(BaseModel):
    """A group of settings. Each field is also a flag and a key of the settings file."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)
