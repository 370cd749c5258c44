Thing = ( )
Part = Thing ( )
| weak kept |
kept := Thing new.
weak := WeakArray new: 3.
weak at: 1 put: kept; at: 2 put: Thing new; at: 3 put: 7.
Part new.
system fullGC.
weak printString println.  "expect: a WeakArray(a Thing nil 7)"
{ Thing allInstances size. Thing allInstances first == kept. Part allInstances size } printString println.  "expect: #(1 true 0)"
