"A Duration that starts at a DateAndTime. It answers questions of the calendar for its start."
Timespan = Magnitude (
  | start duration |
  setStart: instant duration: other = ( start := instant. duration := other )
  start = ( ^ start )
  duration = ( ^ duration )
  "Its last nanosecond."
  end = ( ^ duration isZero ifTrue: [ start ] ifFalse: [ start + duration - 1 nanoSecond ] )
  next = ( ^ self class starting: start + duration duration: duration )
  previous = ( ^ self class starting: start - duration duration: duration )

  translateTo: offset = ( ^ self class starting: (start translateTo: offset) duration: duration )
  translateToUTC = ( ^ self translateTo: 0 )

  + other = ( ^ self class starting: start + other duration: duration )
  - other = (
    ^ (other respondsTo: #asDateAndTime) ifTrue: [ start - other ] ifFalse: [ self + other negated ]
  )
  = other = (
    ^ (other isKindOf: Timespan) and: [ start = other start and: [ duration = other duration ] ]
  )
  < other = ( ^ start < other )
  hash = ( ^ start hash + duration hash )
  includes: other = (
    (other isKindOf: Timespan) ifTrue: [ ^ other start >= start and: [ other end <= self end ] ].
    ^ other asDateAndTime between: start and: self end
  )
  to: other = (
    ^ Timespan starting: start
      ending: ((other isKindOf: Timespan) ifTrue: [ other end ] ifFalse: [ other ])
  )
  dates = ( ^ Array streamContents: [ :stream | self datesDo: [ :each | stream nextPut: each ] ] )
  datesDo: block = (
    | date |
    date := start asDate.
    [ date start <= self end ] whileTrue: [ block value: date. date := date next ]
  )

  year = ( ^ start year )
  month = ( ^ start month )
  monthIndex = ( ^ start month )
  monthName = ( ^ start monthName )
  monthAbbreviation = ( ^ start monthAbbreviation )
  day = ( ^ start dayOfYear )
  dayOfYear = ( ^ start dayOfYear )
  dayOfMonth = ( ^ start dayOfMonth )
  dayOfWeek = ( ^ start dayOfWeek )
  dayOfWeekName = ( ^ start dayOfWeekName )
  daysInMonth = ( ^ start daysInMonth )
  daysInYear = ( ^ start daysInYear )
  daysLeftInYear = ( ^ start daysLeftInYear )
  isLeapYear = ( ^ start isLeapYear )
  julianDayNumber = ( ^ start julianDayNumber )
  offset = ( ^ start offset )

  asDateAndTime = ( ^ start )
  asDate = ( ^ start asDate )
  asMonth = ( ^ start asMonth )
  asYear = ( ^ start asYear )
  asTime = ( ^ start asTime )
  asDuration = ( ^ duration )
  asSeconds = ( ^ start asSeconds )
  printOn: stream = (
    super printOn: stream.
    stream nextPut: $(; print: start; nextPut: $D; print: duration; nextPut: $)
  )
  ----
  new = ( ^ self starting: DateAndTime new )
  current = ( ^ self starting: DateAndTime now )
  starting: instant = ( ^ self starting: instant duration: Duration zero )
  starting: instant duration: other = (
    ^ self basicNew setStart: instant asDateAndTime duration: other
  )
  starting: instant ending: other = (
    ^ self starting: instant duration: other asDateAndTime - instant
  )
)

Month = Timespan (
  index = ( ^ self monthIndex )
  name = ( ^ self monthName )
  previous = ( ^ self class starting: start - 1 day )
  printOn: stream = ( stream nextPutAll: self name; space; print: self year )
  ----
  "The whole month in which the instant lies."
  starting: instant duration: other = (
    | day |
    day := instant asDateAndTime midnight.
    ^ super starting: day - (day dayOfMonth - 1) days duration: day daysInMonth days
  )
  year: year month: month = ( ^ self starting: (DateAndTime year: year month: month day: 1) )
  month: month year: year = ( ^ self year: year month: month )
  names = (
    ^ #(#January #February #March #April #May #June #July #August #September #October #November
        #December)
  )
  nameOfMonth: index = ( ^ self names at: index )
  "Takes an index, or the start of a name."
  indexOfMonth: month = (
    | index |
    index := month isInteger
      ifTrue: [ month ]
      ifFalse: [ self names findFirst: [ :each | each asLowercase beginsWith: month asLowercase ] ].
    (index between: 1 and: 12) ifFalse: [
      ^ DateError signal: 'there is no month ' , month asString ].
    ^ index
  )
  daysInMonth: month forYear: year = (
    | index |
    index := self indexOfMonth: month.
    (index = 2 and: [ Year isLeapYear: year ]) ifTrue: [ ^ 29 ].
    ^ #(31 28 31 30 31 30 31 31 30 31 30 31) at: index
  )
)

Year = Timespan (
  previous = ( ^ self class starting: start - 1 day )
  printOn: stream = ( stream nextPutAll: 'a Year ('; print: self year; nextPut: $) )
  ----
  "The whole year in which the instant lies."
  starting: instant duration: other = (
    | day |
    day := instant asDateAndTime midnight.
    ^ super starting: day - (day dayOfYear - 1) days duration: day daysInYear days
  )
  year: year = ( ^ self starting: (DateAndTime year: year day: 1) )
  isLeapYear: year = ( ^ year \\ (year \\ 100 = 0 ifTrue: [ 400 ] ifFalse: [ 4 ]) = 0 )
  daysInYear: year = ( ^ (self isLeapYear: year) ifTrue: [ 366 ] ifFalse: [ 365 ] )
)

DateAndTime extend (
  to: other = ( ^ Timespan starting: self ending: other )
  asDate = ( ^ Date starting: self )
  asMonth = ( ^ Month starting: self )
  asYear = ( ^ Year starting: self )
)
