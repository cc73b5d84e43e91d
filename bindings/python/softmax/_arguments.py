"""Converts the arguments that the extension does not read by itself."""

import numbers
import sys
from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

AxisError: type[ValueError] = getattr(np, "exceptions", np).AxisError  # moved in NumPy 1.25
shares_memory = np.shares_memory

_Nested = list, tuple, deque  # whose items may have masks, which np.asarray would drop


def reals(values: Any, name: str, masked: float) -> NDArray[Any]:
    """values as float32 or float64, with `masked` for what is masked and NaN for None and NA."""
    if values is None:
        raise TypeError(f"{name} must be real numbers, not None")
    if _is_masked(type(values)):
        mask, data = values.mask, np.asarray(values)
        shown = reals(np.where(mask, 0, data) if data.dtype == object else data, name, masked)
        return np.where(mask, shown.dtype.type(masked), shown)
    if isinstance(values, _Nested) and _holds_masks(values):
        return np.array([np.nan if v is None else reals(v, name, masked) for v in values])

    array = np.asarray(_without_foreign_types(values))
    if array.dtype == object:
        items = [_real(item, name, masked) for item in array.flat]
        return np.array(items, np.float64).reshape(array.shape)
    # bfloat16 and its like are of no NumPy kind, but say that they widen to float64.
    if array.dtype.kind not in "biuf" and not np.can_cast(array.dtype, np.float64):
        raise TypeError(f"{name} must be real numbers, not {array.dtype}")
    return array.astype(np.float32 if array.dtype.type is np.float32 else np.float64, copy=False)


def _is_masked(kind: type) -> bool:
    return issubclass(kind, np.ndarray) and hasattr(kind, "mask")


def _holds_masks(items: Sequence[Any]) -> bool:
    kinds = set(map(type, items))
    if any(map(_is_masked, kinds)):
        return True
    return any(issubclass(kind, _Nested) for kind in kinds) and _holds_masks(
        [inner for item in items if isinstance(item, _Nested) for inner in item]
    )


def _without_foreign_types(values: Any) -> Any:
    """Converts what NumPy would refuse, or take an object at a time."""
    torch, pandas = sys.modules.get("torch"), sys.modules.get("pandas")
    if torch and isinstance(values, torch.Tensor) and values.dtype == torch.bfloat16:
        return values.double()
    if pandas and isinstance(values, pandas.DataFrame | pandas.Series):
        dtypes = list(values.dtypes) if values.ndim == 2 else [values.dtype]
        if all(dtype.kind in "biuf" for dtype in dtypes):
            plain = set(dtypes) <= {np.dtype(np.float32), np.dtype(np.float64)}
            return values if plain else values.astype(np.float64)
    return values


def _real(item: Any, name: str, masked: float) -> float:
    if item is None or item is getattr(sys.modules.get("pandas"), "NA", None):
        return np.nan
    if isinstance(item, np.ndarray | np.generic) and item.dtype != object and item.ndim == 0:
        return float(reals(item, name, masked))
    is_complex = isinstance(item, numbers.Complex) and not isinstance(item, numbers.Real)
    if is_complex or isinstance(item, np.ndarray) or not hasattr(item, "__float__"):
        raise TypeError(f"{name} must be real numbers, not {item!r}")
    return float(item)


def bit_generator(rng: Any) -> Any:
    if rng is None:
        return np.random.mtrand.get_bit_generator()
    if isinstance(rng, np.random.Generator):
        return rng.bit_generator
    if isinstance(rng, np.random.RandomState):
        return rng._bit_generator
    raise TypeError(f"rng must be a NumPy Generator, a RandomState or None, not {rng!r}")
