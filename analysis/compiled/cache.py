"""Machine code on disk, safe to share between processors and to find damaged."""

import pickle
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256
from typing import Any

import numba
from numba.core import serialize
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys


class KernelCache(FunctionCache):
    """Numba's cache, with separate files for each signature, processor and version of the code.

    Numba numbers a function's files in one index, so two processes that compile at once can take
    the same number, and one's entry then leads to the other's code.
    """

    def __init__(self, function: Callable[..., Any], stamp: object) -> None:
        super().__init__(function)
        version = numba.__version__, self._impl.locator.get_source_stamp(), stamp
        self._cache_file = _Files(self.cache_path, self._impl.filename_base, version)

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first import all that it can compile, which takes a tenth of a second."""
        rtsys.initialize(context)
        return self._load_overload(signature, context)

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        # Numba's own key holds a closure's contents, which differ in every process.
        return signature, codegen.magic_tuple()


class _Files:
    def __init__(self, folder: str, name: str, version: object) -> None:
        self.folder, self.name, self.version = folder, name, version

    def load(self, key: Any) -> Any:
        """None for code that is absent or damaged, which is then compiled again."""
        with suppress(Exception):  # unpickling damaged bytes can raise anything
            checksum, code = self._files_of(key).load(key)
            if sha256(code).digest() == checksum:  # LLVM aborts on damaged code
                return pickle.loads(code)
        return None

    def save(self, key: Any, compiled: Any) -> None:
        code, files = serialize.dumps(compiled), self._files_of(key)
        with suppress(OSError):  # a full disk only costs the next run its compiling
            files.flush()
            files.save(key, (sha256(code).digest(), code))

    def _files_of(self, key: Any) -> Any:
        """`key` holds the signature, and the processor's name and features."""
        digest = sha256(repr((key, self.version)).encode()).hexdigest()[:16]
        return IndexDataCacheFile(self.folder, f"{self.name}.{digest}", self.version)
