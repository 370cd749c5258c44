| object address litter |
litter := (1 to: 100) collect: [ :i | Array new: 10 ].
system fullGC.
object := { 'kept' }.
object isPinned println.  "expect: false"
address := object pin address.
litter := nil.
system fullGC; scavenge; fullGC.
{ object address = address. object isPinned. object first. object unpin isPinned } printString println.  "expect: #(true true 'kept' false)"
nil pin.
system fullGC.
nil isNil println.  "expect: true"
object := WeakArray with: Object new pin.
system fullGC.
object first println.  "expect: nil"
