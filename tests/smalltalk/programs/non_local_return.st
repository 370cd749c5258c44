Finder = (
  find: wanted in: rows = ( rows do: [ :row | row do: [ :each | each = wanted ifTrue: [ ^ row ] ] ]. ^ nil )
  dig: depth with: block = ( depth = 0 ifTrue: [ block value ]. self dig: depth - 1 with: (block ifNil: [ [ ^ depth ] ]). ^ #passed )
  escaper = ( ^ [ [ [ ^ 1 ] value ] value ] )
  stranger = ( ^ [ [ Nowhere ] value ] )
  escapedBlock: block = ( ^ 'escaped' )
  unknownGlobal: name = ( ^ 'unknown ' + name )
)
(Finder new find: 3 in: #((1 2) (3 4))) printString println.  "expect: #(3 4)"
(Finder new dig: 20 with: nil) println.  "expect: 20"
Finder new escaper value println.  "expect: escaped"
Finder new stranger value println.  "expect: unknown Nowhere"
