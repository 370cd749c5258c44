| key ephemeron chain count |
key := 'key' + 1.
ephemeron := Ephemeron key: key value: { key. 'value' + 1 }.
ephemeron onMourn: [ :it | (it key + ' ' + it value last) println ].
system fullGC.
'alive' println.  "expect: alive"
key := nil.
system fullGC.  "expect: key1 value1"
system fullGC.

"Each value is the next key."
count := 0.
key := Object new.
chain := Array new: 20.
key in: [ :first |
  | next |
  next := first.
  20 downTo: 1 do: [ :i |
    chain at: i put: ((Ephemeron key: next value: (next := Object new)) onMourn: [ count := count + 1 ]) ] ].
system fullGC.
count println.  "expect: 0"
key := nil.
system fullGC.
count println.  "expect: 20"
