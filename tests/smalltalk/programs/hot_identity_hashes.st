"An object gets its hash when it is first asked for one, and compiled code must see that write."
| keys set differing |
differing := 0.
((1 to: 20000) collect: [ :i | Object new ]) do: [ :each |
  each identityHash = each identityHash ifFalse: [ differing := differing + 1 ] ].
differing println. "expect: 0"

keys := (1 to: 100000) collect: [ :i | Object new ].
set := Set new.
keys do: [ :each | set add: each ].
(keys count: [ :each | set includes: each ]) println. "expect: 100000"
