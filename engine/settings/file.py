"""Settings from a TOML file, whose keys are the flags' names."""

import tomllib
from pathlib import Path
from typing import Any

from engine.errors import UserError
from engine.settings import PRICES, Settings, make_settings
from engine.settings.model import ModelOptions
from engine.text import read_text
from engine.values import storable

_OF_AN_ENDPOINT = ("base_url", "api_key_env", "wire", "extra_body", *PRICES)
_ALIASES = {"method": "methods", "mode": "methods"}


def read_settings(path: Path | None, endpoint: str | None = None) -> dict[str, Any]:
    """The file's settings, overlaid with those of the chosen `[endpoints.NAME]` table."""
    if path is None:
        if endpoint is not None:
            raise UserError("--endpoint names a table of the settings file; give the file with --config")
        return {}
    text = read_text(path)
    try:
        return _settings(tomllib.loads(text), endpoint, path)
    except (tomllib.TOMLDecodeError, UserError) as error:
        raise UserError(f"{path}: {error}") from None
    except RecursionError:
        raise UserError(f"{path}: values are nested too deeply") from None


def _settings(document: dict[str, Any], endpoint: str | None, path: Path) -> dict[str, Any]:
    values = _normalised(document)
    endpoints, default = values.pop("endpoints", {}), values.pop("endpoint", None)
    if not isinstance(endpoints, dict) or not all(isinstance(table, dict) for table in endpoints.values()):
        raise UserError("each endpoint must be a table, such as [endpoints.local]")
    tables = {name: _normalised(table) for name, table in endpoints.items()}
    for name, table in tables.items():
        if strays := sorted(table.keys() - ModelOptions.model_fields.keys()):
            raise UserError(f"[endpoints.{name}] has {strays[0]!r}, which is no model setting")
    chosen = endpoint or default
    if chosen is not None and str(chosen) not in tables:
        raise UserError(f"there is no [endpoints.{chosen}]; the file has {', '.join(tables) or 'none'}")
    # What an endpoint leaves out must not come from a stored run or another endpoint, or a key could stray.
    own = (*_OF_AN_ENDPOINT, *tables.get(str(chosen), ()))
    unset = {name: values.get(name, Settings.model_fields[name].default) for name in own}
    whole = {
        name: unset | table if chosen is not None or table.keys() & {"base_url", "api_key_env"} else table
        for name, table in tables.items()
    }
    if whole:
        values |= {"endpoints": whole, "endpoints_from": storable(str(path)), **whole.get(str(chosen), {})}
    make_settings(values)
    return values


def _normalised(table: dict[str, Any]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in table.items():
        name = key.lower().replace("-", "_")
        name = _ALIASES.get(name, name)
        if name in ("key", "api_key"):
            raise UserError("a key does not belong in this file; put it in the environment or in .env")
        if name in values:
            raise UserError(f"{key!r} is set twice")
        field = Settings.model_fields.get(name)
        repeatable = field is not None and isinstance(field.default, tuple)
        values[name] = [value] if repeatable and isinstance(value, str) else value
    return values
