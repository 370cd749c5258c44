"Keeps its value alive for as long as something else keeps its key alive. Once nothing does, it
 fires: its block runs, once, and from then on it is an ordinary object."
Ephemeron = (
  "The heap takes the first field for the key."
  | key value mourner isUnmourned |
  key = ( ^ key )
  value = ( ^ value )
  value: anObject = ( value := anObject )
  key: aKey value: anObject = ( key := aKey. value := anObject )
  "A collection may have come between the making of the ephemeron and this."
  onMourn: block = (
    mourner := block.
    isUnmourned == true ifTrue: [ self mourn ]
  )
  mourn = (
    isUnmourned := mourner isNil.
    mourner cull: self
  )
  ----
  key: key value: value = ( ^ self new key: key value: value )
)
