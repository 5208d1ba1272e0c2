"""Judges arrays and functions."""

import json
import os
import queue
import threading
import time
import traceback
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from typing import Any

import numpy as np

from . import _core
from ._arrays import DTYPES, NumPy, describe, family
from ._report import Report

Answer = tuple[list[bytes], float] | str
Callback = Callable[[str, bytes], Answer]


def _text(value: object) -> str | None:
    """As the command line spells it: a pair is a size."""
    return None if value is None else "x".join(map(str, value)) if isinstance(value, tuple) else str(value)


def _declarations(conventions: Mapping[str, object]) -> dict[str, str | None]:
    return {key.replace("_", "-"): _text(value) for key, value in conventions.items() if value is not None}


def _planes(given: Any, names: Sequence[str] = ()) -> list[Any]:
    if given is None:
        raise TypeError("the result is None, and should be an array")
    if isinstance(given, Mapping):
        given = [given[name] for name in names] if set(names) == set(given) else list(given.values())
    return [family(plane).to_numpy(plane) for plane in (given if isinstance(given, tuple | list) else [given])]


def assert_matches(actual: Any, expected: Any, *, radius: int | str = 1, **conventions: object) -> None:
    """Raises AssertionError, with where and how they differ, unless two images agree sample for sample.

    Each is an array on any device, or a tuple or dict of them. `conventions` are `edge`, which is `radius`
    wide, `ignore_channel` and `tolerance`, as in docs/operations.md.
    """
    __tracebackhide__ = True
    names = list(expected) if isinstance(expected, Mapping) else []
    if names and isinstance(actual, Mapping) and set(actual) != set(names):
        raise AssertionError(f"the planes are {', '.join(actual)}, and should be {', '.join(names)}")
    left, right = _planes(actual, names), _planes(expected)
    if len(left) != len(right) or not right:
        raise AssertionError(f"there are {len(left)} planes, and there should be {len(right)}")
    for index, (got, wanted) in enumerate(zip(left, right, strict=True)):
        name = names[index] if names else "actual" if len(right) == 1 else f"actual[{index}]"
        image = describe(NumPy(), wanted.shape, wanted.dtype, "expected")
        if (got.shape, got.dtype) != (wanted.shape, wanted.dtype):
            raise AssertionError(f"{name} is {got.shape} of {got.dtype}, not {wanted.shape} of {wanted.dtype}")
        request = {"name": name, "image": image, "radius": int(radius), "conventions": _declarations(conventions)}
        report = Report(_core.compare(json.dumps(request), wanted.tobytes(), got.tobytes()))
        if not report.ok:
            raise AssertionError(str(report).split("\n\n")[0])


def _arguments(case: dict[str, Any], data: bytes) -> tuple[Any, ...]:
    if case["image"] is None:
        return np.frombuffer(data, np.uint8).copy(), tuple(case["size"])
    height, width, channels, kind = case["image"]
    shape = (height, width) if channels == 1 else (height, width, channels)
    return (np.frombuffer(data, DTYPES[kind]).reshape(shape).copy(),)


def _misfit(planes: list[Any], outputs: list[Any]) -> str:
    if len(planes) != len(outputs):
        return f"it gave {len(planes)} arrays, and should give {', '.join(name for name, _ in outputs)}"
    for plane, (name, (height, width, channels, kind)) in zip(planes, outputs, strict=True):
        if plane.dtype != DTYPES[kind]:
            return f"it gave {plane.dtype} for {name}; return result.astype('{DTYPES[kind]}')"
        if plane.shape != (height, width, channels) and (channels != 1 or plane.shape != (height, width)):
            return f"it gave the shape {plane.shape} for {name}, and should give {(height, width, channels)}"
    return ""


def _answer(function: Callable[..., Any], description: str, data: bytes) -> Answer:
    case = json.loads(description)
    arguments = _arguments(case, data)
    start = time.perf_counter()
    try:
        planes = _planes(function(*arguments), [name for name, _ in case["outputs"]])
    except Exception as error:
        lines = traceback.format_exception(type(error), error, error.__traceback__ and error.__traceback__.tb_next)
        return "".join([lines[-1], *lines[1:-1][-3:]]).encode(errors="replace").decode()
    return _misfit(planes, case["outputs"]) or ([plane.tobytes() for plane in planes], time.perf_counter() - start)


def _outputs_like(reference: Callable[..., Any], request: dict[str, Any]) -> list[str]:
    """Asks the reference what it gives for one frame."""
    if request["format"]:
        raise ValueError('with format=, say what the reference gives, such as output="u8x3"')
    width, height = map(int, (request["size"] or "96x48").split("x"))
    channels, kind = request["channels"] or 1, request["type"] or "u8"
    probe = np.ones((height, width) if channels == 1 else (height, width, channels), DTYPES.get(kind, kind))
    planes = _planes(reference(probe))
    shapes = [describe(NumPy(), plane.shape, plane.dtype, "result") for plane in planes]
    if any(shape[:2] != (height, width) for shape in shapes):
        raise ValueError('the reference changes the size; say how, such as output="u8@width/2,height/2"')
    return [f"{kind}x{channels}" for _, _, channels, kind in shapes]


def _by_key(function: Callable[..., Any], reference: Callable[..., Any]) -> list[Callable[..., Any]]:
    """Both, with any dict that they give put in the order of the reference's."""
    orders: list[list[Any]] = []

    def ordered(given: Any) -> Any:
        if not isinstance(given, Mapping) or not orders[0]:
            return given
        if set(given) != set(orders[0]):
            raise ValueError(f"the planes are {list(given)}, and should be {orders[0]}")
        return [given[key] for key in orders[0]]

    def expected(*arguments: Any) -> Any:
        given = reference(*arguments)
        if not orders:
            orders.append(list(given) if isinstance(given, Mapping) else [])
        return ordered(given)

    def actual(*arguments: Any) -> Any:
        given = function(*arguments)
        if isinstance(given, Mapping) and not orders:
            expected(*arguments)
        return ordered(given)

    return [actual, expected]


def _serve(request: dict[str, Any], function: Callable[..., Any], reference: Callable[..., Any] | None) -> _core.Run:
    """The check has threads of its own, and the functions run on this one, with its stream and its Ctrl-C."""
    calls: queue.SimpleQueue[tuple[Callable[[], Answer], Future[Answer]] | None] = queue.SimpleQueue()
    cancellation = _core.Cancellation()
    run: Future[_core.Run] = Future()

    def from_here(target: Callable[..., Any]) -> Callback:
        def callback(description: str, data: bytes) -> Answer:
            answer: Future[Answer] = Future()
            calls.put((lambda: _answer(target, description, data), answer))
            return answer.result()

        return callback

    def work() -> None:
        try:
            judge = from_here(reference) if reference else None
            run.set_result(_core.check(json.dumps(request), from_here(function), judge, cancellation))
        except BaseException as error:
            run.set_exception(error)
        calls.put(None)

    threading.Thread(target=work, daemon=True).start()
    call = None
    try:
        while call := calls.get():
            call[1].set_result(call[0]())
    except BaseException:
        cancellation.set()
        call = call or calls.get()
        while call:
            if not call[1].done():
                call[1].set_result("interrupted")
            call = calls.get()
        raise
    return run.result()


def check(
    function: Callable[..., Any],
    operation: str | None = None,
    *,
    reference: Callable[..., Any] | None = None,
    radius: int | str | None = None,
    mode: str | None = None,
    border: str | None = None,
    opaque: bool = False,
    dtype: Any = None,
    channels: int | None = None,
    format: str | None = None,
    formats: str | os.PathLike[str] | None = None,
    output: str | Sequence[str] | None = None,
    size: tuple[int, int] | None = None,
    multiple: tuple[int, int] | None = None,
    level: str = "quick",
    seed: int = 1,
    shrink: bool = True,
    **conventions: object,
) -> Report:
    """Runs generated cases through `function`, and explains and shrinks any difference.

    It is judged against `operation` ("median", "sobel" or "depack"), or against `reference`, another
    function. Each is called with a NumPy image, or with `format` as function(bytes_array, (width, height)),
    and gives an array on any device, or a tuple or dict of them. An exception is that case's verdict.

    `conventions` are those of docs/operations.md, such as edge="ignore" or tolerance=1; sizes are
    (width, height). Unlike `pixparity check --kernel`, this cannot see strides, stray reads and writes,
    or races that leave the pixels right, and it cannot survive a crash or stop a hang.
    """
    if (operation in (None, "custom")) == (reference is None):
        raise TypeError('give an operation, such as "median", or else reference=')
    if border == "padded":
        border, conventions["border"] = None, border
    kind = dtype if dtype is None or dtype in list(DTYPES) else describe(NumPy(), (1, 1), np.dtype(dtype), "dtype")[3]
    request = {
        "name": getattr(function, "__name__", "function"),
        "operation": operation or "custom",
        "radii": [] if radius is None else [int(radius)],
        "mode": mode,
        "border": border,
        "opaque": opaque,
        "type": kind,
        "channels": channels,
        "format": format,
        "format_file": formats and os.fspath(formats),
        "outputs": [output] if isinstance(output, str) else list(output or []),
        "size": size and _text(tuple(size)),
        "multiple": multiple and _text(tuple(multiple)),
        "level": level,
        "seed": seed,
        "shrink": shrink,
        "conventions": _declarations(conventions),
    }
    if reference:
        function, reference = _by_key(function, reference)
    if reference and not output:
        request["outputs"] = _outputs_like(reference, request)
    return Report(_serve(request, function, reference))
