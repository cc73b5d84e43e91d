#!/usr/bin/env bash
# c_blocks.sh PAGE: prints the C code of a Markdown page.
awk '/^```/ { inside = $0 == "```c"; next } inside' "$1"
