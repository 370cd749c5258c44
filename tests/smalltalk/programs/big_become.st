| empty vast |
empty := Array new: 0.
vast := Array new: 25 * 1024 * 128.
vast at: vast length put: 'end'.
empty become: vast.
system fullGC.
{ empty length. empty last. vast length } printString println.  "expect: #(3276800 'end' 0)"
