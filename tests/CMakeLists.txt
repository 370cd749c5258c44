find_package(Catch2 REQUIRED)
find_package(fmt REQUIRED)

add_library(weft-catch STATIC support/catch_main.cpp)
target_include_directories(weft-catch PUBLIC .)
target_link_libraries(weft-catch PUBLIC Catch2::Catch2 fmt::fmt)
target_compile_options(weft-catch PRIVATE -O0)  # It takes a minute to optimize.

# The programs of the tests stay out of bin/.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")

# JIT options under which code is dropped, sampled and traced anew all the time.
string(JOIN "," forgetful cache_limit=3000 tune=location_limit:16
  tune=epoch_time:100000 tune=idle_epochs:1 tune=memory_epochs:2 tune=chore_interval:1000
  tune=checkpoint_interval:7 tune=sample_interval:1000 tune=sample_rarity:1 tune=fewest_samples:4
  tune=patience:1 tune=patience_per_operation:1)

# JIT options under which all code becomes tracelets at once, and under which it soon outgrows them.
set(tracelets "sync,verify,budget=100,tracelet_threshold=1")
set(all_tiers "${tracelets},threshold=8,function_threshold=8,bridge_threshold=4,tier2_threshold=200")
# Tier 2 then also inlines the callees that often leave their code.
string(APPEND all_tiers ",tune=rare_leak:1,tune=rare_call:1000000,tune=most_inlined_rounds:1000000")

# The environment in which a script can import the modules of support/.
set(support_environment "PYTHONPATH=path_list_append:${CMAKE_CURRENT_SOURCE_DIR}/support"
                        "INSPECT=set:$<TARGET_FILE:weft-inspect>")

add_subdirectory(examples)
add_subdirectory(lox)
add_subdirectory(python)
add_subdirectory(smalltalk)
add_subdirectory(styles)
add_subdirectory(tracer)
add_subdirectory(translator)
add_subdirectory(ir)
add_subdirectory(optimizer)
add_subdirectory(backend)
add_subdirectory(policy)
add_subdirectory(heap)
add_subdirectory(heap_api)
add_subdirectory(parts)
add_subdirectory(inspect)
add_subdirectory(narrow)
add_subdirectory(embedding)
add_subdirectory(package)
add_subdirectory(faults)
add_subdirectory(fuzz/handlers)
add_subdirectory(fuzz/parsers)
add_subdirectory(fuzz/smalltalk)
add_subdirectory(fuzz/traces)
add_subdirectory(planted)
