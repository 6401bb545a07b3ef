"""A JSON file: an array of records, one record, or JSON Lines under the wrong name."""

import io
from collections.abc import Iterator

from segue.core.errors import SegueError
from segue.reading.binary import read_bytes
from segue.reading.decoding import decode, is_fence
from segue.reading.fields import find_field
from segue.reading.plain import read_json_lines
from segue.reading.record import BadRecord, ReadOptions, Record
from segue.reading.tables.columns import read_objects
from segue.reading.values import parse_json


def read_json(
    stream: io.BufferedReader, name: str, options: ReadOptions
) -> Iterator[Record | BadRecord]:
    data = read_bytes(stream, name)
    text = decode(data, name).strip()
    first, _, rest = text.partition("\n")
    try:
        value = parse_json("\n" + rest.rstrip("`") if is_fence(first) else text)
    except SegueError as error:
        if not (first.rstrip().endswith(("}", "]")) and rest):
            raise SegueError(f"{name}: {error}") from None
        yield from read_json_lines(io.BufferedReader(io.BytesIO(data)), name, options)
        return
    if isinstance(value, dict):
        value = _records_in(value, options)
    if not isinstance(value, list) or (value and not any(isinstance(v, dict) for v in value)):
        raise SegueError(
            f'{name}: expected records, as in [{{"text": "..."}}] or {{"sentences": ["..."]}}'
        )
    yield from read_objects(value, name, options)


def _records_in(fields: dict[str, object], options: ReadOptions) -> object:
    """Exports often wrap the array, as in {"data": [...]}."""
    names = [options.text_field] if options.text_field else ["text", "sentences"]
    arrays = [v for v in fields.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    is_record = any(find_field(fields, name) is not None for name in names)
    return arrays[0] if len(arrays) == 1 and not is_record else [fields]
