"""headlines.py ROOT: prints ROOT/README.md with its marked block of figures made again from the JSON in results/."""

import gzip
import json
import re
import sys
from pathlib import Path
from typing import Any

Row = dict[str, Any]

BEGIN = "<!-- scripts/publish makes what follows from the JSON in results/. -->\n"
END = "<!-- End of what scripts/publish makes. -->\n"
RADII = (1, 2, 7, 12, 25)
PEER_NAMES = {"npp": "NPP", "cupy": "CuPy", "opencv": "OpenCV", "opencv-opencl": "OpenCV", "ipp": "IPP"}


def rate(row: Row) -> float:
    return float(row["gpx_per_s"])


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 10 else f"{value:#.2g}".rstrip(".")


class Hardware:
    """The warm rows of one GPU, or of one thread of a CPU. Ours are those of the first device, which is the best."""

    def __init__(self, path: Path, size: str) -> None:
        run = json.loads(gzip.decompress(path.read_bytes()))
        self.path = path
        self.size = size
        self.device = run["environment"]["devices"][0]
        self.rows = [row for row in run["results"] if row["timing"] == "warm" and row.get("threads", 1) == 1]

    def rows_of(self, work: str) -> list[Row]:
        return [row for row in self.rows if re.fullmatch(f"{work}/{self.size}(/photo)?", row["case"])]

    def ours(self, work: str) -> list[Row]:
        rows = [row for row in self.rows_of(work) if (row["device"], row["variant"]) == (self.device["id"], "tuned")]
        if not rows or any(row["verdict"] != "pass" for row in rows):
            sys.exit(f"{self.path}: a tuned row of {work}/{self.size} is missing or did not pass")
        return rows

    def speed(self, work: str) -> str:
        """Our slower picture against the fastest peer's faster one, whichever backend that peer uses."""
        slowest = min(map(rate, self.ours(work)))
        peers = [row for row in self.rows_of(work) if "compared" in row and row["verdict"] == "pass"]
        if not peers:
            return figure(slowest)
        peer = max(peers, key=rate)
        name = PEER_NAMES.get(peer["variant"], peer["variant"])
        return f"{figure(slowest)} ({figure(slowest / rate(peer))}× {name})"

    def median(self, sample: str, radius: int) -> str:
        work = f"median/{sample}x1/r{radius}"
        has_photo = any(row["case"].endswith("/photo") for row in self.ours(work))
        return self.speed(work) + ("" if has_photo else " †")

    def table(self, threads: str) -> list[str]:
        title = f"{self.device['name']}, `{self.device['id']}`{threads}, at {self.size.replace('x', '×')}"
        rows = [["Median", *(f"{2 * radius + 1}×{2 * radius + 1}" for radius in RADII)], ["---"] * (1 + len(RADII))]
        rows += [[sample, *(self.median(sample, radius) for radius in RADII)] for sample in ("u8", "u16", "f32")]
        return [
            f"**{title}** ([every row](results/{self.path.parent.name}/speeds.md)):",
            "",
            *(f"| {' | '.join(row)} |" for row in rows),
            "",
        ]

    def gradients(self) -> str:
        return f"Sobel gradients of u8: {self.speed('sobel/u8x1/gradients')}."


def headlines(results: Path) -> str:
    gpu = Hardware(results / "h100/bench-gpu.json.gz", "8192x8192")
    cpu = Hardware(results / "epyc/bench.json.gz", "3840x2160")
    gradients = Hardware(results / "epyc/bench-u8-gradients.json.gz", "3840x2160")
    depacks = gpu.ours("depack/[^/]+")
    percent = int(100 * min(row["of_copy"] for row in depacks))
    lines = [
        *gpu.table(""),
        gpu.gradients(),
        f"Depacking reaches {percent}% or more of a device copy's bandwidth in all {len(depacks)} formats timed.",
        "",
        *cpu.table(", one thread"),
        gradients.gradients(),
    ]
    if any("†" in line for line in lines):
        lines += ["", "† Timed on noise alone."]
    return "\n" + "\n".join(lines) + "\n\n"


def main() -> None:
    root = Path(sys.argv[1])
    before, begin, rest = (root / "README.md").read_text(encoding="utf-8").partition(BEGIN)
    _, end, after = rest.partition(END)
    if not end:
        sys.exit(f"README.md must have these two lines:\n{BEGIN}{END}")
    sys.stdout.buffer.write((before + begin + headlines(root / "results") + end + after).encode())


if __name__ == "__main__":
    main()
