"A time of day."
Time = Magnitude (
  | seconds nanos |
  seconds: count nanoSeconds: other = (
    ((count between: 0 and: 86399) and: [ other between: 0 and: 1e9 - 1 ]) ifFalse: [
      ^ TimeError signal: 'a time must be within one day' ].
    seconds := count.
    nanos := other
  )

  hour = ( ^ seconds // 3600 )
  minute = ( ^ seconds // 60 \\ 60 )
  second = ( ^ seconds \\ 60 )
  nanoSecond = ( ^ nanos )
  hours = ( ^ self hour )
  minutes = ( ^ self minute )
  seconds = ( ^ self second )
  hour24 = ( ^ self hour )
  hour12 = ( ^ self hour + 11 \\ 12 + 1 )
  meridianAbbreviation = ( ^ self hour < 12 ifTrue: [ 'AM' ] ifFalse: [ 'PM' ] )

  "These go round at midnight."
  addDuration: other = ( ^ self class fromNanoSeconds: self asNanoSeconds + other asNanoSeconds )
  addSeconds: count = ( ^ self class fromSeconds: seconds + count )
  addTime: other = ( ^ self addSeconds: other asSeconds )
  subtractTime: other = ( ^ self addSeconds: other asSeconds negated )

  = other = ( ^ (other isKindOf: Time) and: [ self asNanoSeconds = other asNanoSeconds ] )
  < other = ( ^ self asDuration < other asDuration )
  hash = ( ^ self asNanoSeconds hash )

  asSeconds = ( ^ seconds )
  asMilliSeconds = ( ^ self asNanoSeconds // 1e6 )
  asNanoSeconds = ( ^ seconds * 1e9 + nanos )
  asDuration = ( ^ Duration nanoSeconds: self asNanoSeconds )
  asTime = ( ^ self )
  asDate = ( ^ Date today )
  asDateAndTime = ( ^ DateAndTime today + self )

  printOn: stream = ( self print24: false showSeconds: self second + nanos > 0 on: stream )
  print24 = ( ^ String streamContents: [ :stream | self print24: true on: stream ] )
  printMinutes = (
    ^ String streamContents: [ :stream | self print24: false showSeconds: false on: stream ]
  )
  hhmm24 = ( ^ self hour * 100 + self minute printStringPadded: 4 )
  print24: has24Hours on: stream = ( self print24: has24Hours showSeconds: true on: stream )
  print24: has24Hours showSeconds: aBoolean on: stream = (
    has24Hours
      ifTrue: [ stream nextPutAll: (self hour printStringPadded: 2) ]
      ifFalse: [ stream print: self hour12 ].
    stream nextPut: $:; nextPutAll: (self minute printStringPadded: 2).
    aBoolean ifTrue: [ stream nextPut: $:. self printSecondsOn: stream ].
    has24Hours ifFalse: [ stream space; nextPutAll: self meridianAbbreviation asLowercase ]
  )
  printSecondsOn: stream = (
    | digits |
    stream nextPutAll: (self second printStringPadded: 2).
    nanos = 0 ifTrue: [ ^ self ].
    digits := nanos printStringPadded: 9.
    stream nextPut: $.; nextPutAll: (digits first: (digits findLast: [ :each | each ~= $0 ]))
  )
  ----
  new = ( ^ self midnight )
  midnight = ( ^ self seconds: 0 )
  noon = ( ^ self seconds: 12 * 3600 )
  now = ( ^ DateAndTime now asTime )
  current = ( ^ self now )
  nowUTC = ( ^ DateAndTime now asUTC asTime )
  seconds: count = ( ^ self seconds: count nanoSeconds: 0 )
  seconds: count nanoSeconds: other = ( ^ self basicNew seconds: count nanoSeconds: other )
  fromSeconds: count = ( ^ self fromNanoSeconds: count seconds asNanoSeconds )
  fromNanoSeconds: count = ( ^ self seconds: count // 1e9 \\ 86400 nanoSeconds: count \\ 1e9 )
  hour: hour minute: minute second: second = (
    ^ self hour: hour minute: minute second: second nanoSecond: 0
  )
  hour: hour minute: minute second: second nanoSecond: count = (
    ((minute between: 0 and: 59) and: [ second between: 0 and: 59 ]) ifFalse: [
      ^ TimeError signal: 'minutes and seconds are from 0 to 59' ].
    ^ self seconds: hour * 60 + minute * 60 + second nanoSeconds: count
  )

  fromString: text = ( ^ self readFrom: text readStream )
  "As in 14:05, 2:05:30.5 pm and 2pm. An offset may follow, and is left in the stream."
  readFrom: stream = (
    | hour minute second |
    hour := Integer readFrom: stream.
    minute := (stream peekFor: $:) ifTrue: [ Integer readFrom: stream ] ifFalse: [ 0 ].
    second := (stream peekFor: $:) ifTrue: [ ScaledDecimal readFrom: stream ] ifFalse: [ 0 ].
    stream skipSeparators.
    (stream atEnd not and: [ 'ap' includes: stream peek asLowercase ]) ifTrue: [
      hour <= 12 ifTrue: [ hour := hour \\ 12 ].
      (stream next asLowercase = $p and: [ hour < 12 ]) ifTrue: [ hour := hour + 12 ].
      (stream peekFor: $m) or: [ stream peekFor: $M ].
      stream skipSeparators ].
    (stream atEnd or: [ 'Z+-' includes: stream peek ]) ifFalse: [
      ^ TimeError signal: 'other characters follow the time' ].
    ^ self hour: hour minute: minute second: second truncated
      nanoSecond: (second fractionPart * 1e9) truncated
  )
)

TimeError = Error ( )

String extend (
  asTime = ( ^ Time fromString: self )
)
