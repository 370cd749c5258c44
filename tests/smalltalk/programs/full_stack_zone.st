"heap: stack=64K"
Deep = ( plain = ( self plain ) )
([ [ Deep new plain ] ensure: [ 'ensured' println ] ] on: StackOverflow do: [ 'handled' ]) println.
"expect: ensured"
"expect: handled"
