"heap: eden=64K"
| isMourned ephemeron litter |
isMourned := false.
ephemeron := (Ephemeron key: Object new value: 1) onMourn: [ isMourned := true ].
[ isMourned ] whileFalse: [ litter := Array new: 10 ].
isMourned println.  "expect: true"
