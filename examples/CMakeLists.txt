add_subdirectory(brainfuck)
add_subdirectory(sprig)
