"An object gets its hash when it is first asked for one, and compiled code must see that write."
| keys set differing |
differing := 0.
(Array new: 20000 withAll: [ Object new ]) do: [ :each |
  each identityHash = each identityHash ifFalse: [ differing := differing + 1 ] ].
differing println. "expect: 0"

keys := Array new: 100000 withAll: [ Object new ].
set := Set new.
keys do: [ :each | set add: each ].
(keys count: [ :each | set includes: each ]) println. "expect: 100000"
