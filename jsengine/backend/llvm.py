"""The only door to llvmlite: IR text in, machine code out."""

import platform
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from enum import Enum, auto
from functools import cache
from typing import Any

from llvmlite import binding

from jsengine.backend.ir_text import DECLARATIONS
from jsengine.backend.loader import link
from jsengine.backend.worker import give_way

# ELF on every system, since the loader is ours. The rest of the triple picks the calling convention.
TRIPLE = {
    ("linux", "x86_64"): "x86_64-unknown-linux-gnu",
    ("linux", "aarch64"): "aarch64-unknown-linux-gnu",
    ("darwin", "arm64"): "arm64-apple-macos-elf",
    ("win32", "AMD64"): "x86_64-pc-windows-elf",
}.get((sys.platform, platform.machine()))
UNIX_TRIPLE = TRIPLE and TRIPLE.replace("pc-windows-elf", "unknown-linux-gnu")
# Without it, rounding would call the C library by name.
REQUIRED_X86_FEATURE = "sse4.1"

# Strength reduction may keep only pointers that lie outside their cells, which the collector would not recognize.
POINTER_KEEPING_OPTIONS = {"disable-lsr": ("true", "false")}
# A listing is made on the thread that asks for it, which must not change the options under the compiler's.
_GENERATING = threading.Lock()


class Effort(Enum):
    """Which passes precede the code generator. The last take about as long as it does."""

    REGISTERS = auto()
    TIDY = auto()
    THOROUGH = auto()


@cache
def is_supported() -> bool:
    if TRIPLE is None:
        return False
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return not TRIPLE.startswith("x86") or f"+{REQUIRED_X86_FEATURE}" in host_features().split(",")


@cache
def host_features() -> str:
    try:
        return str(binding.get_host_cpu_features().flatten())
    except RuntimeError:
        # LLVM cannot list them on every system. The processor's name still implies most.
        return ""


@cache
def target_machine(level: int, triple: str | None = TRIPLE) -> Any:
    return binding.Target.from_triple(triple).create_target_machine(
        cpu=binding.get_host_cpu_name(),
        features=host_features(),
        opt=level,
        reloc="pic",
        codemodel="small",
    )


@contextmanager
def _options(changes: dict[str, tuple[str, str]]) -> Iterator[None]:
    """LLVM's options belong to the whole process. Another user of llvmlite that meets these still gets right code."""
    for name, (ours, _) in changes.items():
        binding.set_option("", f"-{name}={ours}")
    try:
        yield
    finally:
        for name, (_, usual) in changes.items():
            binding.set_option("", f"-{name}={usual}")


def _run_passes(module: Any, passes: Any = None, vectorize: bool = False, triple: str | None = TRIPLE) -> None:
    """By default, LLVM's own pipeline. Neither the builder nor the manager can be used twice."""
    machine = target_machine(2, triple)
    module.triple, module.data_layout = triple, str(machine.target_data)
    # Bad IR would abort the process in the code generator.
    module.verify()
    tuning = binding.create_pipeline_tuning_options(2)
    tuning.loop_unrolling = tuning.slp_vectorization = False
    tuning.loop_vectorization = vectorize
    builder = binding.create_pass_builder(machine, tuning)
    passes = passes or builder.getModulePassManager()
    passes.run(module, builder)
    # Closing it the usual way frees nothing.
    binding.newpassmanagers.NewPassManager._dispose(passes)
    passes.detach()


def _add_vectorized(module: Any, text: str, context: Any) -> None:
    loops = binding.parse_assembly(text, context)
    _run_passes(loops, vectorize=True)
    names = [function.name for function in loops.functions if not function.is_declaration]
    module.link_in(loops)
    for name in names:
        module.get_function(name).linkage = "internal"


def _generate(text: str, loops: str, output: str) -> Any:
    # A context that is used again keeps growing.
    with binding.create_context() as context, binding.parse_assembly(text + DECLARATIONS, context) as module:
        _run_passes(module, _cleanup_passes(Effort.REGISTERS))
        if loops:
            _add_vectorized(module, loops + DECLARATIONS, context)
        give_way()
        with _GENERATING, _options(POINTER_KEEPING_OPTIONS):
            return getattr(target_machine(1), f"emit_{output}")(module)


def machine_code(text: str, loops: str = "") -> bytes:
    """`loops` is a module of functions that `text` declares. Only they go through LLVM's optimizer."""
    return link(_generate(text, loops, "object"))


def _cleanup_passes(effort: Effort) -> Any:
    passes = binding.create_new_module_pass_manager()
    passes.add_always_inliner_pass()
    passes.add_sroa_pass()
    if effort == Effort.TIDY:
        passes.add_instruction_combine_pass()
        passes.add_simplify_cfg_pass()
    return passes


def optimized_machine_code(text: str, effort: Effort, library: dict[str, bytes] | None = None) -> bytes:
    """For IR that no passes of ours have seen, and that holds no pointer into a cell that can move.

    On Windows its C convention is that of Linux.
    """
    with binding.create_context() as context, binding.parse_assembly(text, context) as module:
        _run_passes(module, None if effort == Effort.THOROUGH else _cleanup_passes(effort), triple=UNIX_TRIPLE)
        give_way()
        with _GENERATING:
            return link(target_machine(2, UNIX_TRIPLE).emit_object(module), library)


def assembly_listing(text: str, loops: str = "") -> str:
    if not is_supported():
        raise RuntimeError("There is no code generator for this machine")
    return str(_generate(text, loops, "assembly"))
