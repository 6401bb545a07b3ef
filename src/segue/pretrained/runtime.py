"""ONNX Runtime, which runs the networks."""

import os
from functools import cache
from pathlib import Path
from typing import Any


def start_session(graph: Path | bytes, threads: int = 1) -> Any:
    """On one thread unless asked, for callers who share whole sentences out among theirs."""
    onnxruntime = _runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Waiting threads would otherwise spin, on cores that the parser or other workers need.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])


def runtime_name() -> str:
    return f"onnxruntime-{_runtime().__version__}"


@cache
def _runtime() -> Any:
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it is read on import
    import onnxruntime

    onnxruntime.disable_telemetry_events()  # in case the program imported it first
    return onnxruntime
