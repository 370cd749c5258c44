"What has an order. A subclass defines <, = and hash."
Magnitude = Object (
  < other = ( ^ self subclassResponsibility )
  > other = ( ^ other < self )
  <= other = ( ^ (self > other) not )
  >= other = ( ^ other <= self )
  between: low and: high = ( ^ self >= low and: [ self <= high ] )
  max: other = ( ^ self > other ifTrue: [ self ] ifFalse: [ other ] )
  min: other = ( ^ self < other ifTrue: [ self ] ifFalse: [ other ] )
  min: high max: low = ( ^ (self min: high) max: low )
  beBetween: low and: high = ( ^ self min: (low max: high) max: (low min: high) )
  threeWayCompareTo: other = (
    self = other ifTrue: [ ^ 0 ].
    ^ self < other ifTrue: [ -1 ] ifFalse: [ 1 ]
  )
  compareWith: other ifLesser: lesserBlock ifEqual: equalBlock ifGreater: greaterBlock = (
    self < other ifTrue: [ ^ lesserBlock value ].
    ^ self = other ifTrue: [ equalBlock value ] ifFalse: [ greaterBlock value ]
  )
)
