# What a link with the run time needs beyond its archives. weft-cc and weft.pc take it from here.

# A library that is opened at run time may change an Immutable, or free guest code.
set(exported_symbols weft_thaw_untranslated weft_forget_code)
list(TRANSFORM exported_symbols PREPEND --export-dynamic-symbol= OUTPUT_VARIABLE linker_flags)

list(JOIN linker_flags "," linker_flags)
set_property(TARGET weft-runtime PROPERTY _WEFT_LINKER_FLAGS "${linker_flags}")
target_link_options(weft-runtime INTERFACE "LINKER:${linker_flags}")
