"""torch_npu brings torchair, which compiles graphs for an engine that Belay lacks.

Test files import it even when they leave it unused, so the usual imports work, and any use is refused.
"""

import logging
import sys
import types
from importlib.machinery import ModuleSpec
from typing import Any, NoReturn


def _refuse(*_: Any, **__: Any) -> NoReturn:
    raise NotImplementedError("Belay has no torchair; run the operator eagerly, or in a torch.npu.NPUGraph")


def register() -> None:
    contents: dict[str, dict[str, Any]] = {
        "torchair": {"CompilerConfig": _refuse, "get_npu_backend": _refuse},
        "torchair.configs": {},
        "torchair.configs.compiler_config": {"CompilerConfig": _refuse},
        "torchair.core": {},
        "torchair.core.utils": {"logger": logging.getLogger("torchair")},
    }
    for name, members in contents.items():
        module = types.ModuleType(name)
        vars(module).update(members, __spec__=ModuleSpec(name, None))
        sys.modules.setdefault(name, module)
