| set |
set := #(3 'a' 3 nil 'a' #a 1.5 1.5) asSet.
set printString println.  "expect: a Set(3 'a' nil 1.5)"
set remove: nil; remove: 99 ifAbsent: [ ]; add: 1 << 70; add: 1 << 70.
set size println.  "expect: 4"
(Set with: #(1) with: #(1)) size println.  "expect: 1"
(IdentitySet with: #(1) with: #(1) copy) size println.  "expect: 2"
([ set remove: 99 ] on: NotFound do: [ :e | e object ]) println.  "expect: 99"
set do: [ :each | set remove: each ].
set isEmpty println.  "expect: true"
