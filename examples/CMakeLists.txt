add_subdirectory(brainfuck)
add_subdirectory(lox)
add_subdirectory(sprig)
add_subdirectory(starter)
