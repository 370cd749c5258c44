Steps = (
  early = ( [ ^ 'returned' ] ensure: [ 'ensured' println ] )
  overruled = ( [ ^ 1 ] ensure: [ ^ 2 ] )
  abandoned = ( [ [ ^ 1 ] ensure: [ Error signal ] ] on: Error do: [ ]. ^ 2 )
  undisturbed = ( [ ^ 1 ] ensure: [ [ Error signal ] on: Error do: [ ]. self overruled ] )
)
Steps new early println.
"expect: ensured"
"expect: returned"
{ Steps new overruled. Steps new abandoned. Steps new undisturbed } printString println.  "expect: #(2 2 1)"
([ 3 ] ifCurtailed: [ 'not run' println ]) println.  "expect: 3"
[ [ [ 1 / 0 ] ensure: [ 'inner' println ] ] ifCurtailed: [ 'outer' println ] ] on: Error do: [ 'handler' println ].
"expect: handler"
"expect: inner"
"expect: outer"
[ system exit: 0 ] ensure: [ 'not run' println ].
