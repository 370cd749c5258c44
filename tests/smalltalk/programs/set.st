| set |
set := #(3 'a' 3 nil 'a' #a 1.5 1.5) asSet.
set printString println.  "expect: a Set(3 'a' nil #a 1.5)"
set remove: nil; remove: 99; add: 1 << 70; add: 1 << 70.
set size println.  "expect: 5"
(Set with: #(1) with: #(1)) size println.  "expect: 2"
set do: [ :each | set remove: each ].
set isEmpty println.  "expect: true"
