"""llama.cpp's samplers as a peer. They need no model."""

import copy
import ctypes
import sys
from ctypes import c_bool, c_float, c_size_t, c_void_p
from dataclasses import replace

import numpy as np
from native import Native, address, module
from results import allocate, draw_in_index_order

llama = ctypes.CDLL(f"{sys.prefix}/lib/libllama.so")
CANDIDATE = np.dtype([("id", np.int32), ("logit", np.float32), ("p", np.float32)])


def sampler(name, *arguments):
    function = llama[f"llama_sampler_{name}"]
    function.restype = c_void_p
    return c_void_p(function(*arguments))


class Chain(Native):
    """The samplers in llama.cpp's default order, on one row. Those that are off do nothing."""

    def __init__(self, inputs, library):
        top_k, top_p, min_p, _ = inputs.cut
        chain = sampler("chain_init", c_bool(True))  # no_perf
        for step in (
            sampler("init_top_k", top_k),
            sampler("init_top_p", c_float(top_p), c_size_t(1)),
            sampler("init_min_p", c_float(min_p), c_size_t(1)),
            sampler("init_temp", c_float(1 / inputs.policy[0, 0])),
            sampler("init_dist", 1),
        ):
            llama.llama_sampler_chain_add(chain, step)
        results = {name: np.zeros(1, np.int32) for name in ("index", "count")}
        apply = address(llama.llama_sampler_apply)
        super().__init__(module.apply_sampler, inputs, results, entry=apply, sampler=chain)
        self.library = library

    def results(self):
        count = super().results()["count"].item()
        theirs = np.frombuffer(self.scratch, CANDIDATE, count)
        listing = copy.copy(self.inputs)
        listing.cell = replace(listing.cell, operation="top")
        listed = self.library.contender(listing, allocate(listing)).results()
        ours = listed["ids"][0, : listed["count"].item()]
        # llama.cpp sums in float, which moves a boundary that is far down the row.
        if (strays := len(np.setxor1d(ours, theirs["id"]))) > count // 200:
            raise ValueError(f"{strays} survivors differ, of its {count} and our {len(ours)}")
        return {"index": draw_in_index_order(theirs["id"][None], theirs["p"][None])}


def llama_peer(inputs, library):
    cell = inputs.cell
    if cell.section == "cuts" and cell.operation == "top_choice" and cell.rows == 1:
        return Chain(inputs, library)
    return None
