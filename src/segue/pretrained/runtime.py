"""ONNX Runtime, which runs the networks."""

import os
from pathlib import Path
from typing import Any


def start_session(graph: Path | bytes) -> Any:
    """On one thread: callers share whole sentences out among theirs."""
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # it is read on import
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 3
    return onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
