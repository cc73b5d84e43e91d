"""Lets numba compile calls of the operations. numba runs register() through an entry point.

The functions of _operations.py are compiled as they are, with an intrinsic in the place of each
function of the extension. It calls the library's public symbols by name, so cached code stays valid
in another process and with another release.
"""

from collections.abc import Callable, Iterator
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np
from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.core.errors import TypingError
from numba.extending import intrinsic, overload

from softmax import _core, _jitted, _operations

FORMS = "", "_f32", "_batch", "_batch_f32"
REPLAY_UNIFORM = "softmax_python_replay_uniform"
BAD_POLICY, BAD_ROW, STATUSES = range(3, 5), range(9, 16), range(1, 17)  # of softmax_status

# How many of the extension's arguments stand for one of C, if not one.
WIDTHS = {"POLICY": 2, "ACTION": 2, "CUT": 4, "BATCH": 0}
INPUTS = "SCORES", "WEIGHTS", "OTHER_SCORES", "UPSTREAM"
RESULTS = "INDEX", "PER_", "LISTED_"
POINTER = cgutils.voidptr_t


class Value(NamedTuple):
    type: Any
    ir: Any


def by_slot(name: str, arguments: Any) -> Iterator[tuple[str, Any]]:
    """Each argument of the C function, with the extension's arguments that stand for it."""
    for slot in _core.OPERATIONS[name][0].split(", "):
        width = WIDTHS.get(slot, 1)
        yield slot, arguments[:width]
        arguments = arguments[width:]


def require(condition: object, problem: str) -> None:
    if not condition:
        raise TypingError(f"softmax inside numba: {problem}")


def is_real(kind: Any) -> bool:
    return isinstance(kind, types.Float | types.Integer | types.Boolean)


class Plan:
    """What the types of a call's arguments decide."""

    def __init__(self, name: str, arguments: tuple[Any, ...]) -> None:
        self.name = name
        slots = dict(by_slot(name, arguments))
        inputs = [slots[slot][0] for slot in INPUTS if slot in slots]
        require(
            all(isinstance(x, types.Array) and x.ndim and is_real(x.dtype) for x in inputs),
            "scores and weights must be arrays of real numbers",
        )
        self.ndim = inputs[0].ndim
        require(inputs[-1].ndim == self.ndim, "both arrays must have the same shape")
        self.real = types.float32 if {x.dtype for x in inputs} == {types.float32} else types.float64
        axis, threads, errors = (getattr(a, "literal_value", None) for a in arguments[-3:])
        require(axis in (-1, self.ndim - 1), "the options must be on the last axis")
        require(threads == 1, "use prange in the place of threads")
        require(errors in ("raise", "nan"), "errors must be the constant 'raise' or 'nan'")
        self.raises = errors == "raise"

        self.results = {}
        for slot, kinds in slots.items():
            if not slot.startswith(RESULTS):
                self.check_input(slot, kinds)
            elif not isinstance(kinds[0], types.BaseTuple):
                self.results[slot] = self.result_type(slot, kinds[0])
        results = list(self.results.values())
        self.returns = types.Tuple(results) if len(results) > 1 else results[0]

    def check_input(self, slot: str, kinds: Any) -> None:
        if slot == "RNG":
            generators = types.NoneType | types.NumPyRandomGeneratorType
            require(isinstance(kinds[0], generators), "rng must be a Generator or None")
        elif slot not in INPUTS:
            if slot == "ACTION":
                require(kinds[1] == types.none or is_real(kinds[1]), "missed must be a number")
                kinds = kinds[:1]
            if slot == "CUT":
                require(isinstance(kinds[0], types.Integer), "top_k must be an integer")
            per_row = self.ndim > 1 and slot not in ("BETA", "CUT", "MIN_PROB", "MAX_PROB")
            for kind in kinds:
                if per_row and isinstance(kind, types.Array) and kind.ndim == self.ndim - 1:
                    kind = kind.dtype
                require(
                    is_real(kind),
                    f"expected a real number{' or one per row' * per_row} for {slot.lower()}, "
                    f"not {kind}",
                )

    def result_type(self, slot: str, out: Any) -> Any:
        dtype = types.int32 if slot in ("INDEX", "LISTED_IDS") else self.real
        ndim = self.ndim - slot.startswith(("INDEX", "PER_ROW"))
        kind = types.Array(dtype, ndim, "C") if ndim else dtype
        require(out == types.none or (ndim and out == kind), f"out must be a C-contiguous {kind}")
        return kind


class Lowering:
    """Emits one call: to the one-row function if x has one dimension, else to the batch's."""

    def __init__(self, plan: Plan, context: Any, builder: Any, arguments: list[Value]) -> None:
        self.plan, self.context, self.builder = plan, context, builder
        self.slots = dict(by_slot(plan.name, arguments))
        self.is_batch = plan.ndim > 1
        self.temporaries: list[Value] = []
        self.results: dict[str, Value] = {}  # an array, or a pointer to a number on the stack
        self.inputs = {s: self.packed(*self.slots[s]) for s in INPUTS if s in self.slots}
        self.x, *others = self.inputs.values()
        for other in others:
            self.apply(_jitted.check_same_shape, self.x, other)
        self.policy_per_row = any(
            isinstance(value.type, types.Array) for value in self.slots.get("POLICY", ())
        )

    def apply(self, function: Callable[..., Any], *arguments: Value, keep: bool = False) -> Value:
        """Calls a function of _jitted.py. Its result is freed at the end, unless `keep`."""
        typing = self.context.typing_context
        kind = typing.resolve_value_type(function)
        signature = kind.get_call_type(typing, [types.unliteral(a.type) for a in arguments], {})
        values = [self.cast(a, to) for a, to in zip(arguments, signature.args, strict=True)]
        result = self.context.get_function(kind, signature)(self.builder, values)
        if not keep:
            self.temporaries.append(Value(signature.return_type, result))
        return Value(signature.return_type, result)

    def cast(self, value: Value, kind: Any) -> Any:
        return self.context.cast(self.builder, value.ir, value.type, kind)

    def constant(self, kind: Any, number: float) -> Value:
        return Value(kind, self.context.get_constant(kind, number))

    def dtype(self, kind: Any) -> Value:
        return Value(types.NumberClass(kind), self.context.get_dummy_value())

    def fields(self, array: Value) -> Any:
        return self.context.make_array(array.type)(self.context, self.builder, array.ir)

    def address(self, value: Value) -> Any:
        is_array = isinstance(value.type, types.Array)
        return self.builder.bitcast(self.fields(value).data if is_array else value.ir, POINTER)

    def on_stack(self, *members: Any) -> Any:
        """The address of a C structure with these members."""
        structure = cgutils.make_anonymous_struct(self.builder, members)
        return self.builder.bitcast(cgutils.alloca_once_value(self.builder, structure), POINTER)

    def packed(self, x: Value) -> Value:
        if x.type.dtype != self.plan.real or not x.type.aligned:
            x = self.apply(_jitted.converted, x, self.dtype(self.plan.real))
        return x if x.type.layout == "C" else self.apply(_jitted.packed, x)

    def argument(self, slot: str, given: list[Value]) -> Any:
        """The C function's argument."""
        if slot in INPUTS:
            return self.address(self.inputs[slot])
        if slot.startswith(RESULTS):
            return self.result(slot, *given) if slot in self.plan.results else POINTER(None)
        if slot == "POLICY" and self.policy_per_row:
            return self.address(self.apply(_jitted.policies, self.x, *given))
        if slot == "POLICY":
            return self.on_stack(*(self.cast(value, types.float64) for value in given))
        if slot == "CUT":
            kinds = types.uintp, types.float64, types.float64, types.boolean
            self.apply(_jitted.check_top_k, given[0])
            *limits, flag = (self.cast(a, to) for a, to in zip(given, kinds, strict=True))
            return self.on_stack(*limits, self.builder.zext(flag, cgutils.int32_t))
        if slot == "BATCH":
            return self.batch()
        if slot == "RNG":
            return self.generator(*given)
        if slot == "ACTION":
            action, missed = given
            missed = self.constant(types.float64, np.nan) if missed.type == types.none else missed
            if self.is_batch:
                return self.address(self.apply(_jitted.actions, self.x, action, missed))
            return self.apply(_jitted.checked_action, action, missed).ir
        if slot.endswith("_WEIGHT") and self.is_batch:
            return self.address(self.apply(_jitted.spread, self.x, *given))
        return self.cast(given[0], self.plan.real if slot.endswith("_WEIGHT") else types.float64)

    def batch(self) -> Any:
        cols = self.builder.extract_value(self.fields(self.x).shape, self.plan.ndim - 1)
        if not self.is_batch:
            return cols
        rows, packed = self.apply(_jitted.row_count, self.x).ir, [cols.type(0)] * 4
        policy_stride = cols.type(int(self.policy_per_row))
        return self.on_stack(rows, cols, *packed, policy_stride, POINTER(None))

    def generator(self, rng: Value) -> Any:
        """A softmax_rng that replays uniforms which numba has drawn."""
        if self.is_batch:
            uniforms = self.address(self.apply(_jitted.uniforms, rng, self.x))
        else:
            uniforms = self.on_stack(self.apply(_jitted.uniform, rng).ir)
        replay = self.declare(REPLAY_UNIFORM, ir.DoubleType(), [POINTER])
        return self.on_stack(self.builder.bitcast(replay, POINTER), self.on_stack(uniforms))

    def result(self, slot: str, out: Value) -> Any:
        kind = self.plan.results[slot]
        if not isinstance(kind, types.Array):
            place = cgutils.alloca_once(self.builder, self.context.get_value_type(kind))
            result = Value(types.CPointer(kind), place)
        elif out.type != types.none:
            result = out
            for x in self.inputs.values():
                self.apply(_jitted.check_out, out, x)
            self.context.nrt.incref(self.builder, kind, out.ir)
        elif slot.startswith("LISTED_"):
            top_k = self.slots["CUT"][0]
            result = self.apply(_jitted.lists, self.x, self.dtype(kind.dtype), top_k, keep=True)
        else:
            make = _jitted.per_option if kind.ndim == self.plan.ndim else _jitted.per_row
            result = self.apply(make, self.x, self.dtype(kind.dtype), keep=True)
        self.results[slot] = result
        return self.address(result)

    def declare(self, symbol: str, returns: Any, takes: list[Any]) -> Any:
        kind = ir.FunctionType(returns, takes)
        return cgutils.get_or_insert_function(self.builder.module, kind, symbol)

    def free(self, values: Any) -> None:
        for value in values:
            self.context.nrt.decref(self.builder, value.type, value.ir)

    def spoil(self) -> None:
        """Makes every result bad, as the library writes nothing if a lone policy is."""
        for result in self.results.values():
            kind = result.type.dtype
            bad = self.constant(kind, -1 if kind == types.int32 else np.nan)
            if isinstance(result.type, types.Array):
                self.apply(_jitted.fill, result, bad, keep=True)
            else:
                self.builder.store(bad.ir, result.ir)

    def handle(self, status: Any) -> None:
        builder = self.builder
        done = builder.append_basic_block("done")
        cases = builder.switch(status, done)
        for number in STATUSES:
            spoils = number in BAD_POLICY and not self.policy_per_row
            if not self.plan.raises and number in (*BAD_POLICY, *BAD_ROW) and not spoils:
                continue
            builder.position_at_end(builder.append_basic_block(f"status.{number}"))
            cases.add_case(status.type(number), builder.block)
            if not self.plan.raises and spoils:
                self.spoil()
                builder.branch(done)
            else:
                self.free([*self.temporaries, *self.results.values()])
                message = _core.status_message(number)
                self.context.call_conv.return_user_exc(builder, ValueError, (message,))
        builder.position_at_end(done)

    def emit(self) -> Any:
        form = FORMS[2 * self.is_batch + (self.plan.real == types.float32)]
        values = [self.argument(slot, given) for slot, given in self.slots.items()]
        takes = [value.type for value in values]
        function = self.declare(f"softmax_{self.plan.name}{form}", cgutils.int32_t, takes)
        self.handle(self.builder.call(function, values))
        results = [
            r if isinstance(r.type, types.Array) else Value(r.type.dtype, self.builder.load(r.ir))
            for r in self.results.values()
        ]
        if "LISTED_IDS" in self.results:
            self.apply(_jitted.pad_lists, *results)
        self.free(self.temporaries)
        if len(results) == 1:
            return results[0].ir
        return self.context.make_tuple(self.builder, self.plan.returns, [r.ir for r in results])


def make_intrinsic(name: str) -> Any:
    def typer(typing: Any, *kinds: Any) -> Any:
        plan = Plan(name, kinds)

        def emit(context: Any, builder: Any, signature: Any, packed: Any) -> Any:
            values = cgutils.unpack_tuple(builder, packed[0])
            arguments = [Value(*pair) for pair in zip(kinds, values, strict=True)]
            return Lowering(plan, context, builder, arguments).emit()

        return plan.returns(types.StarArgTuple.from_types(kinds)), emit

    typer.__name__ = name
    return intrinsic(prefer_literal=True)(typer)


def compile_as_is(function: FunctionType, namespace: dict[str, Any]) -> None:
    # numba binds keyword-only parameters wrongly, so the copy takes them by position too.
    code = function.__code__
    code = code.replace(co_argcount=code.co_argcount + code.co_kwonlyargcount, co_kwonlyargcount=0)
    defaults = *(function.__defaults__ or ()), *(function.__kwdefaults__ or {}).values()
    copy = FunctionType(code, namespace, argdefs=defaults)
    overload(function, strict=False, prefer_literal=True)(lambda *arguments, **keywords: copy)


def register() -> None:
    intrinsics = ModuleType(_core.__name__)
    binding.add_symbol(REPLAY_UNIFORM, _core.REPLAY_UNIFORM)
    for name, (_, addresses) in _core.OPERATIONS.items():
        setattr(intrinsics, name, make_intrinsic(name))
        for form, address in zip(FORMS, addresses, strict=True):
            binding.add_symbol(f"softmax_{name}{form}", address)
    namespace = {**vars(_operations), "_core": intrinsics}
    for function in vars(_operations).values():
        if isinstance(function, FunctionType) and function.__module__ == _operations.__name__:
            compile_as_is(function, namespace)
