"What the programs of check_primitives.py start with."
Tracing = Layer ( )
Pack = Array ( | top | )
Object variableByteSubclass: #Bytes instanceVariableNames: '' classVariableNames: 'A' package: ''.
Object variableSubclass: #Cells instanceVariableNames: 'x' classVariableNames: '' package: ''.
Spot = (
  | x y |
  x = ( ^ x )
  x = before Tracing ( y := 1 )
  escaped = ( ^ [ ^ 1 ] )
)
Probe = (
  ----
  | samples showsValues file |
  samples: blocks = ( samples := blocks )
  showsValues: aBoolean = ( showsValues := aBoolean )

  "A become updates the frames, so only a slot can hand out a forwarder."
  forward: target = (
    | holder |
    holder := { Object new }.
    (holder at: 1) becomeForward: target copyHash: false.
    ^ holder at: 1
  )

  "An open file in the working directory, which has just these bytes."
  fileWith: bytes = (
    file ifNotNil: [ file close ].
    file := FileHandle open: 'data' forWriting: true.
    ^ file truncate: 0; write: bytes asByteArray; position: 0; yourself
  )
  toRead: bytes = (
    (self fileWith: bytes) close.
    ^ file := FileHandle open: 'data' forWriting: false
  )
  "Something for a primitive to delete or to move."
  newFolder = ( DiskStore remove: 'moved'; makeDirectory: 'folder'. ^ 'folder' )

  list = ( samples do: [ :sample | sample value class name displayNl ] )

  cases: cases site: site = (
    cases do: [ :case | self repeat: [ site value: (case collect: [ :i | (samples at: i) value ]) ] ]
  )

  "Under low thresholds the first round is interpreted or leaves by a guard, and the last is compiled."
  repeat: call = (
    3 timesRepeat: [
      ([ self describe: call value ] on: Error do: [ :e | 'error: ' + e description ]) println ].
    Transcript show: '␞'; flush
  )
  describe: value = (
    showsValues ifFalse: [ ^ value class name asString ].
    ^ value isArray ifTrue: [ value class asString + value size ] ifFalse: [ value printString ]
  )
)
