"A layer is a subclass of this. It needs no instances."
Layer = (
  ----
  activeDuring: block = primitive ( ^ Layer check: self )
  inactiveDuring: block = primitive ( ^ Layer check: self )
  "The last of the layers is the newest."
  with: layers do: block = primitive ( ^ self with: (Layer checkAll: layers) do: block )
  without: layers do: block = primitive ( ^ self without: (Layer checkAll: layers) do: block )

  activate = primitive (
    Layer check: self.
    ^ LayerError signal: self name asString, ' is globally active already'
  )
  deactivate = primitive (
    Layer check: self.
    ^ LayerError signal: self name asString, ' is not globally active'
  )

  isActive = primitive
  "Oldest first."
  active = primitive

  "False hides from the JIT that compositions repeat, to measure what knowing that gives."
  useHints: aBoolean = primitive

  check: object = (
    ((object isKindOf: Class) and: [ object inheritsFrom: Layer ]) ifFalse: [
      LayerError signal: object printString, ' is not a layer, which is a subclass of Layer' ]
  )
  checkAll: layers = (
    | array |
    (layers respondsTo: #asArray) ifFalse: [
      ^ LayerError signal: 'expected an Array of layers, not ', layers printString ].
    array := layers asArray.
    array do: [ :each | Layer check: each ].
    ^ array
  )
)

LayerError = Error ( )
