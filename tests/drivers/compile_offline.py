#!/usr/bin/python3
"""Compile kerf's kernels for AMD's and Intel's GPUs with their makers' compilers, and report what each kernel takes.

usage: compile_offline.py OFFLINE_TOOL LIBAMD_COMGR [OCLOC]

AMD's figures are those that kerf itself reads from the code object. They must be what the compiler says in its remarks.
Fails if they are not, or if a program does not compile.
"""

import ctypes
import json
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

AMD_TARGETS = {"gfx900": 10, "gfx90a": 8, "gfx1030": 16, "gfx1100": 16, "gfx1201": 16}  # The waves that a SIMD holds.
INTEL_TARGETS = ("skl", "tgllp", "acm-g10")
REPORTED = {"trace", "shade", "cast", "follow_photons", "smooth_light"}


@dataclass
class Program:
    name: str
    source: str
    options: str


class Comgr:
    """As much of AMD's code object manager as its OpenCL runtime uses to build a program. See amd_comgr.h."""

    SOURCE, LOG, EXECUTABLE = 1, 5, 8
    COMPILE_WITH_LIBRARIES, GENERATE_CODE, LINK = 15, 6, 9
    OPENCL_1_2 = 1

    def __init__(self, library: str) -> None:
        self.library = ctypes.CDLL(library)
        # The precompiled header in conda-forge's build does not survive being installed.
        self.header = next(Path(library).parent.glob("clang/*/include/opencl-c-base.h"))

    def call(self, name: str, *arguments: object) -> None:
        if status := getattr(self.library, f"amd_comgr_{name}")(*arguments):
            raise RuntimeError(f"amd_comgr_{name} returned {status}")

    def result_of(self, name: str, *arguments: object) -> ctypes.c_uint64:
        result = ctypes.c_uint64()
        self.call(name, *arguments, ctypes.byref(result))
        return result

    def contents(self, data_set: ctypes.c_uint64, kind: int) -> bytes:
        data, size = self.result_of("action_data_get_data", data_set, kind, ctypes.c_size_t(0)), ctypes.c_size_t()
        self.call("get_data", data, ctypes.byref(size), None)
        buffer = ctypes.create_string_buffer(size.value)
        self.call("get_data", data, ctypes.byref(size), buffer)
        return buffer.raw

    def build(self, program: Program, target: str) -> tuple[bytes, str]:
        """Returns the code object, and the compiler's remarks."""
        source, data = self.result_of("create_data", self.SOURCE), self.result_of("create_data_set")
        text = program.source.encode()
        self.call("set_data", source, ctypes.c_size_t(len(text)), text)
        self.call("set_data_name", source, b"program.cl")
        self.call("data_set_add", data, source)
        info = self.result_of("create_action_info")
        self.call("action_info_set_isa_name", info, f"amdgcn-amd-amdhsa--{target}".encode())
        self.call("action_info_set_language", info, self.OPENCL_1_2)
        self.call("action_info_set_logging", info, True)
        prelude = f"-O3 -w -D__OPENCL_VERSION__=200 -include {self.header} -Xclang -fdeclare-opencl-builtins"
        log = ""
        for action, options in (
            (self.COMPILE_WITH_LIBRARIES, f"{prelude} {program.options}"),
            (self.GENERATE_CODE, "-O3 -Rpass-analysis=kernel-resource-usage"),
            (self.LINK, ""),
        ):
            words = [word.encode() for word in options.split()]
            listed = (ctypes.c_char_p * len(words))(*words)
            self.call("action_info_set_option_list", info, listed, ctypes.c_size_t(len(words)))
            before, data = data, self.result_of("create_data_set")
            status = self.library.amd_comgr_do_action(action, info, before, data)
            log += self.contents(data, self.LOG).decode(errors="replace")
            if status:
                raise RuntimeError(f"{program.name} does not compile for {target}:\n{log}")
        return self.contents(data, self.EXECUTABLE), log


def row(target: str, program: Program, kernel: str, *cells: object) -> list[str]:
    line = f"{target:9}{program.name:18}{kernel:16}" + "".join(f"{cell:>11}" for cell in cells)
    return [line] if kernel in REPORTED else []


def for_amd(tool: str, library: str, program: Program, target: str) -> list[str]:
    code_object, log = Comgr(library).build(program, target)
    with tempfile.NamedTemporaryFile() as file:
        Path(file.name).write_bytes(code_object)
        kernels = json.loads(subprocess.check_output([tool, "facts", file.name]))
    remarks = dict(re.findall(r"Function Name: (\w+)(.*?LDS Size)", log, re.S))
    if not kernels or not kernels.keys() <= remarks.keys():
        raise RuntimeError(f"{program.name}, {target}: kerf found {list(kernels)}, the compiler {list(remarks)}")
    rows = []
    for name, facts in kernels.items():
        said = {key: int(value) for key, value in re.findall(r"  +(\w[\w ]*?)(?: \[\S+\])?: (\d+)", remarks[name])}
        registers = said["VGPRs"] if not said.get("AGPRs") else -(-said["VGPRs"] // 4) * 4 + said["AGPRs"]
        waves = round(facts["occupancy"] * AMD_TARGETS[target])
        expected = (target, registers, said["ScratchSize"], said["Occupancy"])
        if (found := (facts["target"], facts["registers"], facts["private_bytes"], waves)) != expected:
            raise RuntimeError(f"{program.name}, {name}: kerf reads {found}, and the compiler says {expected}")
        rows += row(
            target, program, name, registers, facts["private_bytes"], facts["lanes"], f"{facts['occupancy']:.0%}"
        )
    return rows


def for_intel(ocloc: str, program: Program, target: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "program.cl").write_text(program.source)
        command = [ocloc, "compile", "-file", "program.cl", "-device", target, "--format", "zebin", "-output_no_suffix"]
        run = subprocess.run(
            [*command, "-options", "-w " + program.options], cwd=folder, capture_output=True, text=True
        )
        if run.returncode:
            raise RuntimeError(f"{program.name} does not compile for {target}:\n{run.stdout}{run.stderr}")
        binary = next(file for file in Path(folder).iterdir() if file.suffix in ("", ".bin")).read_bytes()
    # The binary's section .ze_info describes the kernels, in YAML.
    kernels = re.findall(r"\n  - name: +(\w+)\n(    .*?)(?=\n {0,2}\S)", binary.decode("latin-1"), re.S)
    kernels = [(name, text) for name, text in kernels if "simd_size" in text]
    if not kernels:
        raise RuntimeError(f"{program.name}, {target}: the binary describes no kernel")
    rows = []
    for name, text in kernels:
        registers, width = (int(re.findall(rf"{key}: +(\d+)", text)[0]) for key in ("grf_count", "simd_size"))
        scratch = sum(int(size) for size in re.findall(r"usage: +\w+_space\n +size: +(\d+)", text))
        rows += row(target, program, name, registers, scratch, width, "")
    return rows


def main() -> None:
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    tool, comgr = sys.argv[1:3]
    intel = [(ocloc, target) for ocloc in sys.argv[3:] for target in INTEL_TARGETS]
    programs = [Program(**each) for each in json.loads(subprocess.check_output([tool, "programs"]))]
    print(f"{'target':9}{'program':18}{'kernel':16}{'registers':>11}{'scratch, B':>11}{'SIMD':>11}{'occupancy':>11}")
    with ProcessPoolExecutor() as pool:
        jobs = [pool.submit(for_amd, tool, comgr, each, target) for target in AMD_TARGETS for each in programs]
        jobs += [pool.submit(for_intel, ocloc, each, target) for ocloc, target in intel for each in programs]
        try:
            for job in jobs:
                for line in job.result():
                    print(line, flush=True)
        except RuntimeError as error:
            pool.shutdown(cancel_futures=True)
            sys.exit(str(error))
    print(f"{len(programs)} programs compile for {len(AMD_TARGETS) + len(intel)} targets.")


if __name__ == "__main__":
    main()
