"What ZeroDivide, Warning makes."
ExceptionSet = (
  | first second |
  of: exceptions and: others = (
    (others respondsTo: #handles:) ifFalse: [
      ^ Error signal: others printString, ' is not a class of exceptions' ].
    first := exceptions.
    second := others
  )
  handles: exception = ( ^ (first handles: exception) or: [ second handles: exception ] )
  , other = ( ^ ExceptionSet new of: self and: other )
  - other = ( ^ ExceptionSetWithExclusions new of: self and: other )
)

"What Error - ZeroDivide makes."
ExceptionSetWithExclusions = ExceptionSet (
  handles: exception = ( ^ (first handles: exception) and: [ (second handles: exception) not ] )
)
