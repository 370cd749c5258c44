# What lets the run time be part of a shared library as well as of a program. weft-cc and weft.pc
# take the linker's flags from here too.

# In a shared library, descriptors are several times as fast as __tls_get_addr. Only the hot paths
# use them, since glibc before 2.40 may spoil vector registers at a thread's first access.
set_property(SOURCE runtime/hooks.cpp APPEND PROPERTY COMPILE_OPTIONS ${machine_tls_flags})

# A link hides the symbols of all archives but weft-exports. runtime/exports.cpp says why.
get_property(hidden GLOBAL PROPERTY WEFT_PARTS)
list(REMOVE_ITEM hidden weft-plain)
list(TRANSFORM hidden REPLACE "(.+)" "lib\\1.a")
list(JOIN hidden ":" hidden)

weft_add_part(weft-exports runtime/exports.cpp)
target_link_libraries(weft-exports PRIVATE weft-runtime)
target_link_libraries(weft-runtime PRIVATE weft-exports)

# A program shows these to the libraries that it opens.
set(linker_flags weft_detail_registries weft_detail_runtime weft_forget_code
                 weft_thaw_untranslated weft_watch_filter)
list(TRANSFORM linker_flags PREPEND --export-dynamic-symbol=)
list(JOIN linker_flags "," linker_flags)
string(APPEND linker_flags ",--exclude-libs=${hidden}")
set_property(TARGET weft-runtime PROPERTY _WEFT_LINKER_FLAGS "${linker_flags}")
target_link_options(weft-runtime INTERFACE "LINKER:${linker_flags}")
