"""The peers that are called from Python, each on one thread and set up outside the timing.

A peer is a function of a cell's data that gives None if it cannot do the job, or else a call that
returns the results by name. Column-major data reaches a peer as its transpose, along axis 0.
"""

import ctypes
import os
import sys
from ctypes import byref, c_int, c_int64, c_size_t, c_void_p
from types import SimpleNamespace

os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"

import jax
import jax.numpy as jnp
import numpy as np
import onnx
import onnxruntime
import scipy.special
import torch
from native import BOUNDS

torch.set_num_threads(1)
jax.config.update("jax_enable_x64", True)
jax.config.update("jax_cpu_enable_async_dispatch", False)


def formulas(f, data):
    """The operation as a function of arrays, over a library's own functions `f`."""
    axis, xi, n = data.axis, data.xi, data.x.shape[1]

    def total(v):
        return v.sum(axis=axis, keepdims=True)

    def draw(weights, u):
        running = weights.cumsum(axis)
        last = running[-1:] if axis == 0 else running[:, -1:]
        return {"index": (running <= u * last).sum(axis=axis)}

    def noise(x, a, u):
        return {"out": f.softmax(x) * (1 - xi) + xi / n}

    def categorical(x, a, u):
        clamped = f.softmax(x).clip(*BOUNDS)
        return {"out": clamped / total(clamped)}

    def log_likelihood(x, a, u):
        s = f.softmax(x)
        own = f.take(s, a)
        p = (1 - xi) * own + xi / n
        w = (1 - xi) * own / p
        return {
            "value": f.log(p),
            "d_beta": w * (f.take(x, a) - total(s * x)),
            "d_xi": (1 / n - own) / p,
            "out": f.add_at(-w * s, a, w),
        }

    def categorical_log_prob(x, a, u):
        s = f.softmax(x)
        clamped = s.clip(*BOUNDS)
        free, own, norm = s * (s == clamped), f.take(clamped, a), total(clamped)
        passes = f.take(free, a) / own
        gradient = s * (total(free) / norm - passes) - free / norm
        return {"value": f.log(own / norm), "out": f.add_at(gradient, a, passes)}

    def entropy(x, a, u):
        p = x / total(x)
        return {"value": -total(p * f.log(p))}

    return {
        "compute": lambda x, a, u: {"out": f.softmax(x)},
        "irreducible_noise": noise,
        "categorical": categorical,
        "choice": lambda x, a, u: draw(f.softmax(x), u),
        "log_probs": lambda x, a, u: {"out": f.log_softmax(x)},
        "log_likelihood": log_likelihood,
        "logsumexp": lambda x, a, u: {"value": f.logsumexp(x)},
        "categorical_log_prob": categorical_log_prob,
        "sample": lambda x, a, u: draw(x, u),
        "mode": lambda x, a, u: {"index": x.argmax(axis)},
        "entropy": entropy,
    }[data.operation]


def arguments(data):
    per_row = data.actions.astype(np.int64), data.uniforms.astype(data.x.dtype)
    return data.matrix, *(np.expand_dims(v, data.axis) for v in per_row)


def scipy_peer(data):
    axis = data.axis

    def add_at(v, a, amount):
        np.put_along_axis(v, a, np.take_along_axis(v, a, axis) + amount, axis)
        return v

    functions = SimpleNamespace(
        softmax=lambda x: scipy.special.softmax(x, axis),
        log_softmax=lambda x: scipy.special.log_softmax(x, axis),
        logsumexp=lambda x: scipy.special.logsumexp(x, axis),
        take=lambda v, a: np.take_along_axis(v, a, axis),
        add_at=add_at,
        log=np.log,
    )
    run, given = formulas(functions, data), arguments(data)
    return lambda: run(*given)


def torch_peer(data):
    axis, out = data.axis, torch.from_numpy(data.packed_out)
    functions = SimpleNamespace(
        softmax=lambda x: torch.softmax(x, axis, out=out),
        log_softmax=lambda x: torch.log_softmax(x, axis, out=out),
        logsumexp=lambda x: torch.logsumexp(x, axis),
        take=lambda v, a: v.gather(axis, a),
        add_at=lambda v, a, amount: v.scatter_add_(axis, a, amount),
        log=torch.log,
    )
    run, given = formulas(functions, data), [torch.from_numpy(v) for v in arguments(data)]
    return lambda: run(*given)


def jax_peer(data):
    axis = data.axis
    options = np.expand_dims(np.arange(data.x.shape[1]), 1 - axis)
    functions = SimpleNamespace(
        softmax=lambda x: jax.nn.softmax(x, axis),
        log_softmax=lambda x: jax.nn.log_softmax(x, axis),
        logsumexp=lambda x: jax.nn.logsumexp(x, axis),
        take=lambda v, a: jnp.take_along_axis(v, a, axis),
        add_at=lambda v, a, amount: v + (options == a) * amount,
        log=jnp.log,
    )
    given = [jnp.asarray(v) for v in arguments(data)]
    run = jax.jit(formulas(functions, data)).lower(*given).compile()
    return lambda: jax.block_until_ready(run(*given))


def onnx_peer(data):
    x, out, axis, node = data.matrix, data.packed_out, data.axis, onnx.helper.make_node
    softmax = node("Softmax", ["x"], ["s"], axis=axis)
    nodes = {
        "compute": [node("Softmax", ["x"], ["y"], axis=axis)],
        "log_probs": [node("LogSoftmax", ["x"], ["y"], axis=axis)],
        "irreducible_noise": [
            softmax,
            node("Mul", ["s", "keep"], ["k"]),
            node("Add", ["k", "lapse"], ["y"]),
        ],
        "categorical": [
            softmax,
            node("Clip", ["s", "low", "high"], ["c"]),
            node("ReduceSum", ["c", "axes"], ["total"]),
            node("Div", ["c", "total"], ["y"]),
        ],
    }.get(data.operation)
    if not nodes or not x.flags.c_contiguous:
        return None
    numbers = {
        "keep": 1 - data.xi,
        "lapse": data.xi / x.shape[axis],
        "low": BOUNDS[0],
        "high": BOUNDS[1],
    }
    constants = {name: np.array(v, x.dtype) for name, v in numbers.items()} | {
        "axes": np.array([axis])
    }
    kind = onnx.helper.np_dtype_to_tensor_dtype(x.dtype)
    ends = [[onnx.helper.make_tensor_value_info(name, kind, x.shape)] for name in "xy"]
    graph = onnx.helper.make_graph(
        nodes, "cell", *ends, [onnx.numpy_helper.from_array(v, k) for k, v in constants.items()]
    )
    model = onnx.helper.make_model(
        graph, opset_imports=[onnx.helper.make_opsetid("", 13)], ir_version=8
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    binding = session.io_binding()
    binding.bind_input("x", "cpu", 0, x.dtype, x.shape, x.ctypes.data)
    binding.bind_output("y", "cpu", 0, x.dtype, x.shape, out.ctypes.data)
    return lambda: session.run_with_iobinding(binding) or {"out": out}


dnnl = ctypes.CDLL(os.path.join(sys.prefix, "lib", "libdnnl.so"))
dnnl.dnnl_version.restype = ctypes.POINTER(c_int * 3)


def dnnl_create(name, *given):
    handle = c_void_p()
    if dnnl[f"dnnl_{name}"](byref(handle), *given):
        raise RuntimeError(f"dnnl_{name} failed")
    return handle


def onednn_peer(data):
    # The numbers are those of dnnl_types.h. oneDNN has no softmax on doubles for CPUs.
    cpu, in_order, f32, inference, source, destination = 1, 1, 3, 96, 1, 17
    algorithm = {"compute": 0x30000, "log_probs": 0x30001}.get(data.operation)
    x, out = data.matrix, data.packed_out
    if not algorithm or x.dtype != np.float32 or not x.flags.c_contiguous:
        return None
    engine = dnnl_create("engine_create", cpu, c_size_t(0))
    stream = dnnl_create("stream_create", engine, in_order)
    dimensions = (c_int64 * 12)(*x.shape)
    layout = dnnl_create("memory_desc_create_with_strides", 2, dimensions, f32, None)
    description = dnnl_create(
        "softmax_forward_primitive_desc_create",
        engine,
        inference,
        algorithm,
        layout,
        layout,
        data.axis,
        None,
    )
    primitive = dnnl_create("primitive_create", description)
    x_memory, out_memory = (
        dnnl_create("memory_create", layout, engine, c_void_p(v.ctypes.data)) for v in (x, out)
    )
    bound = (c_void_p * 4)(source, x_memory, destination, out_memory)
    return lambda: dnnl.dnnl_primitive_execute(primitive, stream, 2, bound) or {"out": out}


PEERS = {
    "oneDNN": (onednn_peer, ".".join(map(str, dnnl.dnnl_version().contents))),
    "ONNX Runtime": (onnx_peer, onnxruntime.__version__),
    "PyTorch": (torch_peer, torch.__version__),
    "JAX": (jax_peer, jax.__version__),
    "SciPy": (scipy_peer, f"{scipy.__version__} with NumPy {np.__version__}"),
}
