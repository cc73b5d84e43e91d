"""The peers that are called from Python, each on one thread and set up outside the timing.

Each is a function of a cell's `Arrays` that gives None if it cannot do the job, or else a call that
returns the results by name.
"""

import ctypes
import json
import os
import sys
from ctypes import byref, c_int64, c_size_t, c_void_p
from dataclasses import replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace

os.environ["XLA_FLAGS"] = "--xla_cpu_multi_thread_eigen=false intra_op_parallelism_threads=1"

import jax
import jax.numpy as jnp
import numpy as np
import onnx
import onnxruntime
import scipy.special
import torch
from called import called
from results import RESULTS

torch.set_num_threads(1)
jax.config.update("jax_enable_x64", True)
jax.config.update("jax_cpu_enable_async_dispatch", False)


def numpy_like(xp, special, arrays):
    """What NumPy and JAX spell alike."""
    axis = arrays.axis
    return SimpleNamespace(
        exp=xp.exp,
        log=xp.log,
        where=xp.where,
        as_real=lambda v: v.astype(arrays.x.dtype),
        total=lambda v: v.sum(axis, keepdims=True),
        cumsum=lambda v: v.cumsum(axis),
        argmax=lambda v: v.argmax(axis, keepdims=True),
        part=lambda v, j: v[:, j, None] if axis else v[None, j],
        take=lambda v, a: xp.take_along_axis(v, a, axis, **({"mode": "clip"} if xp is jnp else {})),
        softmax=lambda v: special.softmax(v, axis),
        log_softmax=lambda v: special.log_softmax(v, axis),
        logsumexp=lambda v: special.logsumexp(v, axis, keepdims=True),
        softmax_backward=lambda s, g: s * (g - (s * g).sum(axis, keepdims=True)),
    )


def scipy_peer(arrays):
    axis, f = arrays.axis, numpy_like(np, scipy.special, arrays)

    def add_at(v, a, amount):
        np.put_along_axis(v, a, f.take(v, a) + amount, axis)
        return v

    def top_k(v, k):
        ids = np.argpartition(-v, k - 1, axis).take(range(k), axis)
        ids = f.take(ids, np.argsort(-f.take(v, ids), axis))
        return f.take(v, ids), ids

    f.add_at, f.top_k = add_at, top_k
    return partial(arrays.formula, f, *arrays.arguments)


compiled = {}


def jax_peer(arrays):
    f = numpy_like(jnp, jax.nn, arrays)
    f.add_at = lambda v, a, amount: (
        v
        + jnp.where(
            jax.lax.broadcasted_iota(np.int32, v.shape, arrays.axis) == a.astype(np.int32),
            amount,
            0,
        )
    )
    f.top_k = lambda v, k: [arrays.turn(part) for part in jax.lax.top_k(arrays.turn(v), k)]
    given = jax.device_put(arrays.arguments)
    # Compiling is most of the benchmark's time, and families differ mostly in their data.
    inputs = arrays.inputs
    key = (
        replace(inputs.cell, family=""),
        arrays.axis,
        arrays.beta.shape,
        inputs.scaled,
        inputs.masked,
    )
    if key not in compiled:
        compiled[key] = jax.jit(partial(arrays.formula, f)).lower(*given).compile()
    run = compiled[key]
    return lambda: jax.block_until_ready(run(*given))


def torch_peer(arrays):
    axis, out = arrays.axis, torch.from_numpy(arrays.out)
    once = {} if arrays.operation in ("kl", "top_choice") else {"out": out}
    f = SimpleNamespace(
        exp=torch.exp,
        log=torch.log,
        where=torch.where,
        as_real=lambda v: v.to(out.dtype),
        total=lambda v: v.sum(axis, keepdim=True),
        cumsum=lambda v: v.cumsum(axis),
        argmax=lambda v: v.argmax(axis, keepdim=True),
        part=lambda v, j: v.narrow(axis, j, 1),
        take=lambda v, a: v.gather(axis, a),
        add_at=lambda v, a, amount: v.scatter_add_(axis, a, amount),
        top_k=lambda v, k: v.topk(k, axis),
        softmax=lambda v: torch.softmax(v, axis, **once),
        log_softmax=lambda v: torch.log_softmax(v, axis, **once),
        logsumexp=lambda v: v.logsumexp(axis, keepdim=True),
        softmax_backward=lambda s, g: torch._softmax_backward_data(
            g, s, axis, s.dtype, grad_input=out
        ),
    )
    return partial(arrays.formula, f, *map(torch.from_numpy, arrays.arguments))


def onnx_peer(arrays):
    inputs, x, axis, node = arrays.inputs, arrays.x, arrays.axis, onnx.helper.make_node
    z = "z" if inputs.scaled else "x"
    softmax = node("Softmax", [z], ["s"], axis=axis)
    nodes = {
        "compute": [node("Softmax", [z], ["y"], axis=axis)],
        "log_probs": [node("LogSoftmax", [z], ["y"], axis=axis)],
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
        "logsumexp": [node("ReduceLogSumExp", [z], ["y"], axes=[axis])],
        "mode": [node("ArgMax", ["x"], ["y"], axis=axis)],
    }.get(arrays.operation)
    if not nodes or (inputs.masked and arrays.operation in ("log_probs", "irreducible_noise")):
        return None
    if inputs.scaled and arrays.operation != "mode":
        nodes.insert(0, node("Mul", ["x", "beta"], ["z"]))
    (name,), out = RESULTS[arrays.operation], arrays.out
    if name != "out":
        out = arrays.turn(np.empty((inputs.cell.rows, 1), np.int64 if name == "index" else x.dtype))
    numbers = {"keep": 1 - inputs.xi, "lapse": inputs.xi / x.shape[axis], "beta": arrays.beta}
    numbers |= dict(zip(("low", "high"), inputs.bounds))
    constants = {key: np.array(v, x.dtype) for key, v in numbers.items()} | {
        "axes": np.array([axis])
    }
    ends = [
        [
            onnx.helper.make_tensor_value_info(
                key, onnx.helper.np_dtype_to_tensor_dtype(v.dtype), v.shape
            )
        ]
        for key, v in (("x", x), ("y", out))
    ]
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
    binding.bind_output("y", "cpu", 0, out.dtype, out.shape, out.ctypes.data)
    return lambda: session.run_with_iobinding(binding) or {name: out}


dnnl = ctypes.CDLL(f"{sys.prefix}/lib/libdnnl.so")


def dnnl_create(name, *given):
    handle = c_void_p()
    if dnnl[f"dnnl_{name}"](byref(handle), *given):
        raise RuntimeError(f"dnnl_{name} failed")
    return handle


def onednn_peer(arrays):
    # The numbers are those of dnnl_types.h. oneDNN has no softmax on doubles for CPUs.
    cpu, in_order, f32, inference, multiply = 1, 1, 3, 96, 0x1FFF1
    source, second_source, destination = 1, 2, 17
    algorithm = {"compute": 0x30000, "log_probs": 0x30001}.get(arrays.operation)
    noisy = arrays.inputs.xi and arrays.operation == "log_probs"
    if not algorithm or noisy or arrays.x.dtype != np.float32:
        return None
    engine = dnnl_create("engine_create", cpu, c_size_t(0))
    stream = dnnl_create("stream_create", engine, in_order)

    def layout(v):
        return dnnl_create(
            "memory_desc_create_with_strides", 2, (c_int64 * 12)(*v.shape), f32, None
        )

    def step(kind, settings, bound):
        description = dnnl_create(f"{kind}_primitive_desc_create", engine, *settings, None)
        pairs = [
            part
            for role, v in bound.items()
            for part in (role, dnnl_create("memory_create", layout(v), engine, v.ctypes))
        ]
        given = stream, len(bound), (c_void_p * len(pairs))(*pairs)
        return partial(
            dnnl.dnnl_primitive_execute, dnnl_create("primitive_create", description), *given
        )

    x, beta, out, steps = arrays.x, arrays.beta, arrays.out, []
    if arrays.inputs.scaled:
        settings = multiply, layout(x), layout(beta), layout(out)
        steps.append(step("binary", settings, {source: x, second_source: beta, destination: out}))
        x = out
    settings = inference, algorithm, layout(x), layout(out), arrays.axis
    steps.append(step("softmax_forward", settings, {source: x, destination: out}))
    return lambda: any(run() for run in steps) or {"out": arrays.out}


MAKERS = {
    "oneDNN": onednn_peer,
    "ONNX Runtime": onnx_peer,
    "PyTorch": torch_peer,
    "JAX": jax_peer,
    "SciPy": scipy_peer,
}
PEERS = {name: partial(called, make) for name, make in MAKERS.items()}


def description():
    packages = ("onednn", "onnxruntime", "pytorch", "jax", "scipy", "numpy", "llama.cpp")
    records = [
        json.loads(path.read_text()) for path in Path(sys.prefix, "conda-meta").glob("*.json")
    ]
    versions = {record["name"]: record["version"] for record in records}
    return {
        "peers": ", ".join(f"{name} {versions[name]}" for name in packages),
        "peers_see": torch.backends.cpu.get_cpu_capability(),
    }
