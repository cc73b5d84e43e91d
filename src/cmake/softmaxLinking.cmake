# What a program needs with the static library: libm, and a linker that drops what is not called.
function(softmax_link_static target)
  if(APPLE)
    set_property(TARGET ${target} PROPERTY INTERFACE_LINK_OPTIONS LINKER:-dead_strip)
  elseif(NOT MSVC)
    set_property(TARGET ${target} PROPERTY INTERFACE_LINK_OPTIONS LINKER:--gc-sections)
    set_property(TARGET ${target} PROPERTY INTERFACE_LINK_LIBRARIES m)
  endif()
endfunction()
