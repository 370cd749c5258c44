"The second ephemeron waits in the queue while the block of the first compacts the heap."
| keys ephemerons mourned |
mourned := OrderedCollection new.
keys := { 'a' + 1. 'b' + 2 }.
ephemerons := keys collect: [ :key |
  (Ephemeron key: key value: key + '!') onMourn: [ :it |
    3 timesRepeat: [ Array new: 500. system collectAll ].
    mourned add: it value ] ].
keys := nil.
system fullGC; fullGC.
mourned sorted println.  "expect: an OrderedCollection('a1!' 'b2!')"
