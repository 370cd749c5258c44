"A length of time, exact to the nanosecond."
Duration = Magnitude (
  | totalNanoSeconds |
  initialize = ( totalNanoSeconds := 0 )
  setNanoSeconds: count = ( totalNanoSeconds := count )

  "The whole length"
  asNanoSeconds = ( ^ totalNanoSeconds )
  asMicroseconds = ( ^ totalNanoSeconds // 1e3 )
  asMilliSeconds = ( ^ totalNanoSeconds // 1e6 )
  asSeconds = ( ^ totalNanoSeconds quo: 1e9 )
  totalSeconds = (
    ^ self nanoSeconds = 0 ifTrue: [ self asSeconds ] ifFalse: [ totalNanoSeconds / 1e9 ]
  )
  asMinutes = ( ^ totalNanoSeconds / 60.0e9 )
  asHours = ( ^ self asMinutes / 60 )
  asDays = ( ^ self asHours / 24 )
  asDuration = ( ^ self )

  "Its parts, each of which has its sign"
  days = ( ^ self asSeconds quo: 86400 )
  hours = ( ^ (self asSeconds quo: 3600) rem: 24 )
  minutes = ( ^ (self asSeconds quo: 60) rem: 60 )
  seconds = ( ^ self asSeconds rem: 60 )
  nanoSeconds = ( ^ totalNanoSeconds rem: 1e9 )
  wholeMilliseconds = ( ^ self nanoSeconds quo: 1e6 )
  wholeMicroseconds = ( ^ (totalNanoSeconds quo: 1e3) rem: 1e3 )
  wholeNanoseconds = ( ^ totalNanoSeconds rem: 1e3 )

  + other = ( ^ self class nanoSeconds: totalNanoSeconds + other asNanoSeconds )
  - other = ( ^ self + other negated )
  * aNumber = ( ^ self class nanoSeconds: (totalNanoSeconds * aNumber) truncated )
  "By a number these two answer a Duration, and by a Duration a number."
  / other = (
    other isNumber ifFalse: [ ^ totalNanoSeconds / other asDuration asNanoSeconds ].
    ^ self class nanoSeconds: (totalNanoSeconds quo: other)
  )
  // other = (
    other isNumber ifFalse: [ ^ totalNanoSeconds // other asDuration asNanoSeconds ].
    ^ self class nanoSeconds: totalNanoSeconds // other
  )
  \\ other = (
    ^ self class nanoSeconds:
      totalNanoSeconds \\ (other isNumber ifTrue: [ other ] ifFalse: [ other asNanoSeconds ])
  )
  negated = ( ^ self class nanoSeconds: totalNanoSeconds negated )
  abs = ( ^ self class nanoSeconds: totalNanoSeconds abs )
  roundTo: other = ( ^ other * (self / other) rounded )
  truncateTo: other = ( ^ other * (self / other) truncated )

  = other = ( ^ self species == other species and: [ totalNanoSeconds = other asNanoSeconds ] )
  < other = ( ^ totalNanoSeconds < other asNanoSeconds )
  hash = ( ^ totalNanoSeconds hash )
  isZero = ( ^ totalNanoSeconds = 0 )
  negative = ( ^ totalNanoSeconds < 0 )
  positive = ( ^ totalNanoSeconds >= 0 )

  "As in 1:02:03:04.5, which starts with days."
  printOn: stream = (
    self negative ifTrue: [ stream nextPut: $-. ^ self abs printOn: stream ].
    stream print: self days; nextPut: $:.
    (Time midnight addDuration: self) print24: true on: stream
  )
  humanReadablePrintString = (
    ^ String streamContents: [ :stream | self printHumanReadableOn: stream ]
  )
  printHumanReadableOn: stream = (
    | gap |
    self isZero ifTrue: [ ^ stream nextPutAll: '0 seconds' ].
    gap := self negative ifTrue: [ '- ' ] ifFalse: [ '' ].
    { self days. self hours. self minutes. self seconds.
      self wholeMilliseconds. self wholeMicroseconds. self wholeNanoseconds }
      with: #('day' 'hour' 'minute' 'second' 'millisecond' 'microsecond' 'nanosecond')
      do: [ :count :unit |
        count = 0 ifFalse: [
          stream nextPutAll: gap; nextPutAll: count abs asStringWithCommas; space; nextPutAll: unit.
          count abs = 1 ifFalse: [ stream nextPut: $s ].
          gap := ' ' ] ]
  )
  ----
  zero = ( ^ self nanoSeconds: 0 )
  nanoSeconds: count = ( ^ self basicNew setNanoSeconds: count rounded )
  microSeconds: count = ( ^ self nanoSeconds: count * 1e3 )
  milliSeconds: count = ( ^ self nanoSeconds: count * 1e6 )
  seconds: count = ( ^ self seconds: count nanoSeconds: 0 )
  minutes: count = ( ^ self seconds: count * 60 )
  hours: count = ( ^ self seconds: count * 3600 )
  days: count = ( ^ self seconds: count * 86400 )
  weeks: count = ( ^ self days: count * 7 )
  years: count = ( ^ self days: count * 365 )
  "The whole seconds are kept apart, so that a Float's rounding does not reach them."
  seconds: seconds nanoSeconds: nanos = (
    ^ self nanoSeconds: seconds truncated * 1e9 + (seconds fractionPart * 1e9 + nanos) rounded
  )
  days: days seconds: seconds = ( ^ self seconds: days * 86400 + seconds )
  days: days hours: hours minutes: minutes seconds: seconds = (
    ^ self days: days hours: hours minutes: minutes seconds: seconds nanoSeconds: 0
  )
  days: days hours: hours minutes: minutes seconds: seconds nanoSeconds: nanos = (
    ^ self seconds: days * 24 + hours * 60 + minutes * 60 + seconds nanoSeconds: nanos
  )
  fromString: text = ( ^ self readFrom: text readStream )
  readFrom: stream = (
    | sign parts |
    sign := (stream peekFor: $-) ifTrue: [ -1 ] ifFalse: [ 1 ].
    parts := (1 to: 3) collect: [ :i | Integer readFrom: (stream upTo: $:) ].
    ^ (self days: parts first hours: parts second minutes: parts third
        seconds: (ScaledDecimal readFrom: stream)) * sign
  )
)

Number extend (
  asDuration = ( ^ Duration seconds: self truncated )
  nanoSeconds = ( ^ Duration nanoSeconds: self )
  microSeconds = ( ^ Duration microSeconds: self )
  milliSeconds = ( ^ Duration milliSeconds: self )
  seconds = ( ^ Duration seconds: self )
  minutes = ( ^ Duration minutes: self )
  hours = ( ^ Duration hours: self )
  days = ( ^ Duration days: self )
  weeks = ( ^ Duration weeks: self )
  years = ( ^ Duration years: self )
  nanoSecond = ( ^ self nanoSeconds )
  milliSecond = ( ^ self milliSeconds )
  second = ( ^ self seconds )
  minute = ( ^ self minutes )
  hour = ( ^ self hours )
  day = ( ^ self days )
  week = ( ^ self weeks )
  year = ( ^ self years )
  asSeconds = ( ^ self seconds )
)

String extend (
  asDuration = ( ^ Duration fromString: self )
)
