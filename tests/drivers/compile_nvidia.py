#!/usr/bin/python3
"""Compile kerf's kernels with the OpenCL compiler of NVIDIA's driver, which needs no GPU.

usage: compile_nvidia.py OFFLINE_TOOL LIBNVIDIA_NVVM [RANDOM_PROGRAMS]

That compiler never finishes some programs, and in others keeps a struct in local memory, which costs a third of the
speed. Both depend on a scene's features, so the programs are also built with random sets of those. Fails on either.
Where `ptxas` is on PATH, it reports the registers and spills, which are then those that the driver would report.
"""

import ctypes
import json
import multiprocessing
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from compile_offline import REPORTED, Program

TARGET = "sm_90"
REGISTER_CAP = 72
TIME_LIMIT = 60
# Traversal stacks belong in local memory: the scene's, and one more for meshes in cells. Two kernels keep more
# there: a row of samples, and two chords.
SCENE_STACK_BYTES, OPERAND_STACK_BYTES = 504, 256
EXEMPT = {"paint_edges", "follow_lines"}


def write_ptx(library: str, program: Program, ptx: Path) -> None:
    options = program.options.replace("-DINLINE_PTX=0", "-DINLINE_PTX=1 -DCAPS_REGISTERS")
    options += f" -w -cl-nv-arch {TARGET} -cl-nv-cstd=CL1.2 -nv-m64"
    source, log, result = program.source.encode(), ctypes.c_char_p(), ctypes.c_char_p()
    texts, lengths = (ctypes.c_char_p * 1)(source), (ctypes.c_size_t * 1)(len(source))
    outputs = ctypes.byref(log), ctypes.byref(result)
    if ctypes.CDLL(library).NvCliCompileProgram(texts, 1, lengths, options.encode(), *outputs):
        sys.exit((log.value or b"").decode())
    ptx.write_bytes(result.value or b"")


def report_registers(program: Program, ptx: Path) -> None:
    command = ["ptxas", "-v", f"-arch={TARGET}", f"-maxrregcount={REGISTER_CAP}", str(ptx), "-o", os.devnull]
    log = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    for kernel, spills, registers in re.findall(r"for (\w+)\n.*?(\d+) bytes spill stores.*\n.*Used (\d+)", log):
        if kernel in REPORTED:
            print(f"{TARGET:9}{program.name:18}{kernel:16}{registers:>4} registers, {spills:>5} B spilled", flush=True)


def faults_of(library: str, program: Program, is_reported: bool) -> list[str]:
    described = " ".join([program.name, "with", *re.findall(r"-D(\w+)=1", program.options)])
    with tempfile.TemporaryDirectory() as folder:
        ptx = Path(folder, "program.ptx")
        process = multiprocessing.get_context("spawn").Process(target=write_ptx, args=(library, program, ptx))
        process.start()
        process.join(TIME_LIMIT)
        if process.exitcode != 0:
            outcome = f"takes over {TIME_LIMIT} s to" if process.is_alive() else "does not"
            process.kill()
            return [f"{described} {outcome} compile"]
        if is_reported and shutil.which("ptxas"):
            report_registers(program, ptx)
        depots = re.findall(r"\.entry (\w+)\([^{]*\{\s*\.local [^[]*\[(\d+)\]", ptx.read_text())
    most = SCENE_STACK_BYTES + (OPERAND_STACK_BYTES if "-DHAS_MESH_OPERANDS=1" in program.options else 0)
    return [
        f"{described}: {kernel} has {size} bytes of local memory"
        for kernel, size in depots
        if int(size) > most and kernel not in EXEMPT
    ]


def with_random_features(program: Program, dice: random.Random) -> Program:
    share = dice.uniform(0.15, 0.7)
    varied = r"-D(HAS_\w+|PATH_MODE|WRITE_GUIDES|WRITE_FLUENCE|TRANSPARENT)=\d"
    options = re.sub(varied, lambda match: f"-D{match[1]}={int(dice.random() < share)}", program.options)
    always = dice.choice(("HAS_SOLIDS", "HAS_TRIANGLES"))
    return Program(program.name, program.source, options.replace(f"{always}=0", f"{always}=1"))


def main() -> None:
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    tool, library = sys.argv[1:3]
    fixed = [Program(**each) for each in json.loads(subprocess.check_output([tool, "programs"]))]
    tracing = [each for each in fixed if "intersect_scene" in each.source]
    weights = [8 if each.name == "every feature" else 1 for each in tracing]
    dice = random.Random(1)
    count = int(sys.argv[3]) if len(sys.argv) > 3 else 100
    programs = fixed + [with_random_features(each, dice) for each in dice.choices(tracing, weights, k=count)]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        jobs = [pool.submit(faults_of, library, each, i < len(fixed)) for i, each in enumerate(programs)]
        if faults := [fault for job in jobs for fault in job.result()]:
            sys.exit("\n".join(faults))
    print(f"{len(programs)} programs compile, within their allowance of local memory.")


if __name__ == "__main__":
    main()
