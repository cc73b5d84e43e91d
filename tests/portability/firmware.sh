# shellcheck shell=bash disable=SC2154 # The run script sets these.
# The Cortex-M4F: flash per call, and programs on an emulated board.

m4_cc=(arm-none-eabi-gcc -mcpu=cortex-m4 -mfloat-abi=hard -I"$root/include")
board_cc=("${m4_cc[@]}" --specs=rdimon.specs '-Wl,--section-start=.vectors=0' "$here/firmware/start.c")

# flash ARCHIVE FLAG...: the size of one_call.c.
flash() {
    "${m4_cc[@]}" -Os --specs=nano.specs --specs=nosys.specs -Wl,--gc-sections "${@:2}" \
        "$root/tests/linking/one_call.c" "$1" -lm -o "$out/one_call"
    image_size "$out/one_call"
}

# fits ARCHIVE CALL BYTES: what the call adds, the compiler's soft-float routines included.
fits() {
    local with without
    with=$(flash "$1" "-D${2^^}")
    without=$(flash "$1")
    echo "$2_f32 adds $((with - without)) bytes of flash; the limit is $3"
    ((with - without <= $3))
}

# emulate_m4 PROGRAM [ARGUMENT]
emulate_m4() {
    timeout 300 qemu-system-arm -M mps2-an386 -display none -monitor none -serial none \
        -semihosting -icount shift=0 -kernel "$1" -append "${2-}" </dev/null
}

# count_instructions ARCHIVE
count_instructions() {
    "${board_cc[@]}" -O2 "$here/firmware/count.c" "$1" -lm -o "$out/count"
    emulate_m4 "$out/count"
}
