project('counter', 'c')
cc = meson.get_compiler('c')
assert(cc.has_function('puts') and not cc.has_function('no_such_function'))
assert(not cc.has_argument('-Wno-such-warning'))

vm = static_library('vm', 'vm.c', 'step.c')
executable('counter', 'main.c', link_with: vm)
