"""Numba's compiler, without the work that is done again later. It makes a first run shorter."""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _Whole(JITCodeLibrary):
    """Optimised once, with all that it calls. Numba would first go over each function alone."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout


class _Piece(_Whole):
    """Code that only ever runs inside its callers, and so needs no machine code of its own."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        for_callers = self._final_module.clone()
        for function in self._final_module.functions:
            if not function.is_declaration:
                function.linkage = "available_externally"
        super()._finalize_final_module()
        self._final_module = for_callers


class KernelCompiler(Compiler):
    holder: Any = _Whole

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.holder(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


class PieceCompiler(KernelCompiler):
    holder = _Piece
