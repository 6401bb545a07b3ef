"""Values -> strict JSON, whatever a record's fields hold."""

import json
import math
from typing import Any

_encode = json.JSONEncoder(default=str, allow_nan=False).encode


def json_text(value: Any) -> str:
    try:
        return _encode(value)
    except ValueError:  # a kept column can hold NaN, which JSON lacks
        return json.dumps(_finite(value), default=str)


def _finite(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
