| try |
try := [ :block | (block on: Error do: [ :e | e class ]) println ].
try value: [ Array new: 1 << 40 ].  "expect: OutOfMemory"
try value: [ Array new: (1 << 60) - 1 ].  "expect: OutOfMemory"
try value: [ WeakArray new: 1 << 100 ].  "expect: OutOfMemory"
try value: [ 1 << (1 << 40) ].  "expect: OutOfMemory"
try value: [ 1 << (1 << 100) ].  "expect: PrimitiveFailed"
try value: [ 7 raisedTo: 1 << 40 ].  "expect: OutOfMemory"
try value: [ 5 >> (1 << 40) ].  "expect: 0"
