"""Runs and times OpenCV or CuPy for `pixparity bench`, which judges the output itself.

python.cpp starts this with a socket for requests and a file that holds the frame, then its outputs.
"""

import importlib
import mmap
import os
import socket
import struct
import time
from typing import Any, BinaryIO, NamedTuple

SOCKET_DESCRIPTOR = 3
FRAME_DESCRIPTOR = 4
HEADER = struct.Struct("<QQ")
SAMPLE_TYPES = {"u8": "uint8", "u16": "uint16", "f32": "float32"}

# The packages are imported on demand, so that a missing one is an answer and not a crash.
Array = Any


class MissingError(Exception):
    """The package cannot be used here."""


def load(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise MissingError(
            f"Python cannot import {name} ({error}); PIXPARITY_PYTHON names another interpreter"
        ) from error


class Task(NamedTuple):
    operation: str
    side: int
    threads: int
    way: int
    source: Array
    outputs: list[Array]


class Library:
    """Takes its own copies of a task's arrays, so that it works in memory of its own choosing."""

    def open(self, task: Task) -> str:
        """Gives the function's name."""
        raise NotImplementedError

    def run(self) -> None:
        raise NotImplementedError

    def fetch(self, task: Task) -> None:
        raise NotImplementedError

    def finish(self) -> None:
        """Waits for the runs."""

    def time(self, runs: int) -> float:
        self.finish()
        start = time.perf_counter()
        for _ in range(runs):
            self.run()
        self.finish()
        return time.perf_counter() - start


def aligned_copy(array: Array) -> Array:
    """OpenCV's own images begin on a cache line, and NumPy's need not."""
    spare = load("numpy").empty(array.nbytes + 64, "uint8")
    start = -spare.ctypes.data % 64
    copy = spare[start : start + array.nbytes].view(array.dtype).reshape(array.shape)
    copy[...] = array
    return copy


class OpenCv(Library):
    def __init__(self) -> None:
        self.cv2 = load("cv2")
        self.cv2.ocl.setUseOpenCL(False)

    def open(self, task: Task) -> str:
        self.cv2.setNumThreads(task.threads)
        # Sobel writes no 32-bit integers.
        outputs = [out.astype("float32") if out.dtype == "int32" else out for out in task.outputs]
        self.task = task._replace(source=aligned_copy(task.source), outputs=[aligned_copy(out) for out in outputs])
        if task.operation == "median":
            self.call, function = self.median, "medianBlur"
        elif task.way == 0:
            self.call, function = self.sobel, "two calls of Sobel"
        elif task.source.dtype == "uint8":
            self.call, function = self.spatial_gradient, "spatialGradient"
        else:
            self.floats = aligned_copy(outputs[0])
            self.call, function = self.sobel_of_floats, "a copy as f32 and two calls of Sobel"
        return f"OpenCV {self.cv2.__version__}, {function}"

    def run(self) -> None:
        self.call(self.task.source)

    def median(self, source: Array) -> None:
        self.cv2.medianBlur(source, self.task.side, self.task.outputs[0])

    def sobel(self, source: Array) -> None:
        depth = self.cv2.CV_16S if source.itemsize == 1 else self.cv2.CV_32F
        for output, orders in zip(self.task.outputs, [(1, 0), (0, 1)], strict=True):
            self.cv2.Sobel(source, depth, *orders, output, 3, 1, 0, self.cv2.BORDER_REPLICATE)

    def spatial_gradient(self, source: Array) -> None:
        self.cv2.spatialGradient(source, *self.task.outputs, 3, self.cv2.BORDER_REPLICATE)

    def sobel_of_floats(self, source: Array) -> None:
        self.floats[...] = source
        self.sobel(self.floats)

    def fetch(self, task: Task) -> None:
        for shared, own in zip(task.outputs, self.task.outputs, strict=True):
            shared[...] = own


class OpenCvOpenCl(Library):
    def __init__(self, device_type: str, device_name: str) -> None:
        os.environ["OPENCV_OPENCL_DEVICE"] = f":{device_type}:{device_name.split(':')[0]}"
        os.environ["OPENCV_OPENCL_RAISE_ERROR"] = "1"
        self.cv2 = load("cv2")
        self.cv2.ocl.setUseOpenCL(True)
        if not self.cv2.ocl.useOpenCL() or self.cv2.ocl.Device.getDefault().name().strip() != device_name:
            raise MissingError(f"OpenCV cannot use {device_name} through OpenCL")

    def open(self, task: Task) -> str:
        self.side = task.side
        self.source = self.cv2.UMat(task.source)
        self.output = self.cv2.UMat(task.outputs[0])
        return f"OpenCV {self.cv2.__version__}, medianBlur on UMat, by the host's clock"

    def run(self) -> None:
        self.cv2.medianBlur(self.source, self.side, self.output)

    def finish(self) -> None:
        self.cv2.ocl.finish()

    def fetch(self, task: Task) -> None:
        task.outputs[0][...] = self.output.get()


class CuPy(Library):
    def __init__(self, device_id: str) -> None:
        self.cupy = load("cupy")
        self.ndimage = load("cupyx.scipy.ndimage")
        self.cupy.cuda.Device(int(device_id.split(":")[1])).use()

    def open(self, task: Task) -> str:
        self.side = task.side
        self.source = self.cupy.asarray(task.source)
        self.output = self.cupy.asarray(task.outputs[0])
        return f"CuPy {self.cupy.__version__}, cupyx.scipy.ndimage.median_filter, by the host's clock"

    def run(self) -> None:
        self.ndimage.median_filter(self.source, size=self.side, output=self.output, mode="nearest")

    def finish(self) -> None:
        self.cupy.cuda.Device().synchronize()

    def fetch(self, task: Task) -> None:
        self.output.get(out=task.outputs[0])


class Server:
    """Each request is the name of a method and its arguments."""

    memory: "mmap.mmap | None" = None

    def start(self, peer: str, device_id: str, device_type: str, *name_words: str) -> str:
        if peer == "cupy":
            self.library: Library = CuPy(device_id)
        elif peer == "opencv":
            self.library = OpenCv()
        else:
            self.library = OpenCvOpenCl(device_type, " ".join(name_words))
        return ""

    def open(self, operation: str, sample_type: str, *numbers: str) -> str:
        width, height, channels, radius, threads, way, fill = map(int, numbers)
        numpy = load("numpy")
        if self.memory is None or len(self.memory) < self.memory.size():
            self.memory = mmap.mmap(FRAME_DESCRIPTOR, 0)
        shape = (height, width) if channels == 1 else (height, width, channels)
        source = numpy.ndarray(shape, SAMPLE_TYPES[sample_type], self.memory)
        outputs = []
        offset = source.nbytes
        for output_type in [source.dtype] if operation == "median" else [f"int{16 * source.itemsize}"] * 2:
            outputs.append(numpy.ndarray(shape, output_type, self.memory, offset))
            outputs[-1].view("uint8").fill(fill)
            offset += outputs[-1].nbytes
        self.task = Task(operation, 2 * radius + 1, threads, way, source, outputs)
        return self.library.open(self.task)

    def time(self, runs: str) -> str:
        return repr(self.library.time(int(runs)))

    def fetch(self) -> str:
        self.library.fetch(self.task)
        return ""


def answer(server: Server, request: str) -> str:
    name, *arguments = request.split(" ")
    try:
        return f"ok {getattr(server, name)(*arguments)}"
    except MissingError as error:
        return f"no {error}"
    except Exception as error:  # noqa: BLE001
        return f"failed {type(error).__name__}: {error}"


def serve(link: BinaryIO) -> None:
    """A message follows its length's complement and its length, as in verify/worker/link.cpp."""
    server = Server()
    while header := link.read(HEADER.size):
        reply = answer(server, link.read(HEADER.unpack(header)[1]).decode(errors="replace")).encode(
            errors="replace"
        )
        link.write(HEADER.pack(~len(reply) % 2**64, len(reply)) + reply)
        link.flush()


if __name__ == "__main__":
    serve(socket.socket(fileno=SOCKET_DESCRIPTOR).makefile("rwb"))  # type: ignore[arg-type]
