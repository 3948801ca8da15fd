"""Two decorators: `entry` for kernels that Python calls, `kernel` for those that only kernels call.

Kernels never allocate, so they carry no reference counts, and they release the GIL.
"""

import functools
import hashlib
import inspect
import logging
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs

Function = TypeVar("Function", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}
_KERNEL_HOMES = ("jit", "transport", "distance")  # their constants and layouts get compiled in
_first_call = threading.Lock()


def kernel(function: Function) -> Function:
    """Compile `function` into the kernels that call it."""
    return cast(Function, numba.njit(function, forceinline=True, no_cpython_wrapper=True, **_OPTIONS))


def entry(*, writes: str) -> Callable[[Function], Function]:
    """Compile a kernel at its first call, for that call's dtypes only, or load it from disk.

    Arrays must be contiguous. All but the parameters named in `writes` are typed read-only, so
    that a memory-mapped array and a writable one share the same machine code.
    """

    def decorate(function: Function) -> Function:
        compiled = None

        @functools.wraps(function)
        def call(*arguments: Any) -> Any:
            nonlocal compiled
            if compiled is None:
                with _first_call:
                    compiled = compiled or _compile(function, arguments, writes.split())
            return compiled(*arguments)

        return cast(Function, call)

    return decorate


def _compile(function: Callable[..., Any], arguments: tuple[Any, ...], writes: list[str]) -> Any:
    signature = tuple(
        numba.typeof(argument) if name in writes else _read_only(numba.typeof(argument))
        for name, argument in zip(inspect.signature(function).parameters, arguments, strict=True)
    )
    dispatcher = numba.njit(function, nogil=True, **_OPTIONS)
    if folder := _cache_folder():
        # Numba reads the setting in this call only, so other libraries' kernels are unaffected.
        theirs, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        dispatcher.enable_caching()
        numba.config.CACHE_DIR = theirs
    with numba.core.event.install_listener("numba:compile", _Announcer()):
        dispatcher.compile(signature)
    dispatcher.disable_compile()
    return dispatcher


def _read_only(kind: Any) -> Any:
    return kind.copy(readonly=True, layout="C") if isinstance(kind, numba.types.Array) else kind


@functools.cache
def _cache_folder() -> Path | None:
    """A writable folder named after the source of all kernels, or None if there can be none.

    Numba checks only a kernel's own file, and would keep the old code of a callee in another.
    """
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):
        if b"textemd.jit" in (source := path.read_bytes()) or path.parent.name in _KERNEL_HOMES:
            digest.update(source)
    root = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("textemd"))
    folder = root / "kernels" / digest.hexdigest()[:16]
    try:
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except OSError:
        return None
    return folder


class _Announcer(numba.core.event.Listener):  # type: ignore[misc]
    def on_start(self, _: Any) -> None:
        _announce()

    def on_end(self, _: Any) -> None:
        pass


@functools.cache
def _announce() -> None:
    again = "Each is compiled only once" if _cache_folder() else "Set NUMBA_CACHE_DIR to keep the result"
    logging.getLogger("textemd").warning("Compiling textemd's kernels for this machine. %s.", again)
