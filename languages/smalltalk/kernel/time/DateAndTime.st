"An instant, with the offset from UTC by which it is shown. The calendar is the Gregorian one, for
 all time."
DateAndTime = Magnitude (
  "The first is the Duration since 1901 began in UTC."
  | sinceEpoch offset |
  setSinceEpoch: duration offset: other = ( sinceEpoch := duration. offset := other asDuration )
  sinceEpoch = ( ^ sinceEpoch )
  offset = ( ^ offset )
  "The same instant, shown by another offset."
  offset: other = ( ^ self class sinceEpoch: sinceEpoch offset: other )
  asUTC = ( ^ self offset: 0 )
  asLocal = ( ^ self offset: self class localOffset )
  "The same date and time of day, at another offset."
  translateTo: other = ( ^ self + offset - other asDuration offset: other )
  translateToUTC = ( ^ self translateTo: 0 )

  + other = ( ^ self class sinceEpoch: sinceEpoch + other asDuration offset: offset )
  - other = (
    (other respondsTo: #asDateAndTime) ifFalse: [ ^ self + other negated ].
    ^ sinceEpoch - other asDateAndTime sinceEpoch
  )
  = other = ( ^ self species == other species and: [ sinceEpoch = other sinceEpoch ] )
  < other = ( ^ sinceEpoch < other asDateAndTime sinceEpoch )
  hash = ( ^ sinceEpoch hash )
  midnight = ( ^ self - self asDuration )
  noon = ( ^ self midnight + 12 hours )
  truncated = ( ^ self - self nanoSecond nanoSeconds )
  rounded = ( ^ (self + 500 milliSeconds) truncated )

  "The date"
  julianDayNumber = ( ^ sinceEpoch + offset // 1 day + DateAndTime julianDayAtEpoch )
  "Years are counted from March here, so that a leap day is the last of its year."
  dayMonthYearDo: block = (
    | days year month |
    days := self julianDayNumber - DateAndTime julianDayOfFirstMarch.
    year := days * 400 // 146097 + 1.
    [ (DateAndTime daysToMarchOf: year) > days ] whileTrue: [ year := year - 1 ].
    days := days - (DateAndTime daysToMarchOf: year).
    month := 5 * days + 2 // 153.
    ^ block
      value: days - (153 * month + 2 // 5) + 1
      value: month + 2 \\ 12 + 1
      value: year + (month // 10)
  )
  year = ( ^ self dayMonthYearDo: [ :day :month :year | year ] )
  month = ( ^ self dayMonthYearDo: [ :day :month :year | month ] )
  dayOfMonth = ( ^ self dayMonthYearDo: [ :day :month :year | day ] )
  dayOfYear = ( ^ self julianDayNumber - (DateAndTime year: self year day: 1) julianDayNumber + 1 )
  day = ( ^ self dayOfYear )
  "Sunday is 1."
  dayOfWeek = ( ^ self julianDayNumber + 1 \\ 7 + 1 )
  dayOfWeekName = ( ^ Date nameOfDay: self dayOfWeek )
  dayOfWeekAbbreviation = ( ^ self dayOfWeekName asString first: 3 )
  monthIndex = ( ^ self month )
  monthName = ( ^ Month nameOfMonth: self month )
  monthAbbreviation = ( ^ self monthName asString first: 3 )
  isLeapYear = ( ^ Year isLeapYear: self year )
  daysInMonth = ( ^ Month daysInMonth: self month forYear: self year )
  daysInYear = ( ^ Year daysInYear: self year )
  daysLeftInYear = ( ^ self daysInYear - self dayOfYear )

  "The time of day"
  hour = ( ^ self asTime hour )
  minute = ( ^ self asTime minute )
  second = ( ^ self asTime second )
  nanoSecond = ( ^ self asTime nanoSecond )
  hours = ( ^ self hour )
  minutes = ( ^ self minute )
  seconds = ( ^ self second )
  hour24 = ( ^ self hour )
  hour12 = ( ^ self asTime hour12 )
  meridianAbbreviation = ( ^ self asTime meridianAbbreviation )

  asDateAndTime = ( ^ self )
  asTime = ( ^ Time midnight addDuration: sinceEpoch + offset )
  asDuration = ( ^ self asTime asDuration )
  asNanoSeconds = ( ^ self asTime asNanoSeconds )
  asSeconds = ( ^ sinceEpoch asSeconds )
  asUnixTime = ( ^ (self - DateAndTime unixEpoch) asSeconds )

  "As in ISO 8601."
  printOn: stream withLeadingSpace: hasSpace = (
    (hasSpace and: [ self year >= 0 ]) ifTrue: [ stream space ].
    self printOn: stream
  )
  printOn: stream = (
    self printYMDOn: stream.
    stream nextPut: $T.
    self asTime print24: true on: stream.
    stream nextPut: (offset negative ifTrue: [ $- ] ifFalse: [ $+ ]).
    (Time midnight addDuration: offset abs)
      print24: true showSeconds: offset seconds ~= 0 on: stream
  )
  printYMDOn: stream = ( stream nextPutAll: self asDate yyyymmdd )
  printHMSOn: stream = ( self truncated asTime print24: true on: stream )
  ----
  secondsAtUnixEpoch = ( ^ 2177452800 )
  julianDayAtEpoch = ( ^ 2415386 )
  "Both count from the first of March in the year 0."
  julianDayOfFirstMarch = ( ^ 1721120 )
  daysToMarchOf: year = ( ^ year * 365 + (year // 4) - (year // 100) + (year // 400) )
  "The system's offset at present. It is used for other dates too."
  localOffset = ( ^ Time localOffsetInSeconds seconds )

  sinceEpoch: duration offset: other = ( ^ self basicNew setSinceEpoch: duration offset: other )
  new = ( ^ self epoch asLocal )
  epoch = ( ^ self fromSeconds: 0 offset: 0 )
  unixEpoch = ( ^ self fromSeconds: self secondsAtUnixEpoch offset: 0 )
  now = ( ^ self sinceEpoch: Time microsecondClockValue microSeconds offset: self localOffset )
  current = ( ^ self now )
  today = ( ^ self now midnight )
  midnight = ( ^ self today )
  noon = ( ^ self now noon )
  tomorrow = ( ^ self today + 1 day )
  yesterday = ( ^ self today - 1 day )
  fromSeconds: count = ( ^ self fromSeconds: count offset: self localOffset )
  fromSeconds: count offset: other = ( ^ self sinceEpoch: count seconds offset: other )
  fromUnixTime: count = ( ^ self fromSeconds: count + self secondsAtUnixEpoch )
  julianDayNumber: count = ( ^ self sinceEpoch: (count - self julianDayAtEpoch) days offset: 0 )
  date: date time: time = (
    ^ (self year: date year month: date monthIndex day: date dayOfMonth) + time
  )

  year: year day: day = ( ^ (self year: year month: 1 day: 1) + (day - 1) days )
  year: year month: month day: day = ( ^ self year: year month: month day: day hour: 0 minute: 0 )
  year: year month: month day: day offset: other = (
    ^ self year: year month: month day: day hour: 0 minute: 0 second: 0 offset: other
  )
  year: year month: month day: day hour: hour minute: minute = (
    ^ self year: year month: month day: day hour: hour minute: minute second: 0
  )
  year: year month: month day: day hour: hour minute: minute second: second = (
    ^ self year: year month: month day: day hour: hour minute: minute second: second
      offset: self localOffset
  )
  year: year month: month day: day hour: hour minute: minute second: second offset: other = (
    ^ self year: year month: month day: day hour: hour minute: minute second: second
      nanoSecond: 0 offset: other
  )
  "The month is an index or a name."
  year: year month: month day: day hour: hour minute: minute second: second
      nanoSecond: count offset: other = (
    | index days time |
    index := Month indexOfMonth: month.
    (day between: 1 and: (Month daysInMonth: index forYear: year)) ifFalse: [
      ^ DateError signal: (Month nameOfMonth: index) , ' has no day ' , day printString ].
    days := (self daysToMarchOf: year + (index - 3 // 12)) + (153 * (index - 3 \\ 12) + 2 // 5).
    time := Duration days: day - 1 hours: hour minutes: minute seconds: second nanoSeconds: count.
    ^ (self julianDayNumber: self julianDayOfFirstMarch + days) + time translateTo: other
  )

  fromString: text = ( ^ self readFrom: text readStream )
  "As in 2024-02-29T14:05:30+01:00. The offset may be left out, and the time too."
  readFrom: stream = (
    | day |
    day := (Date readFrom: stream pattern: 'yyyy-mm-dd' toEnd: false) start.
    (stream peekFor: $T) or: [ stream peekFor: Character space ].
    (stream atEnd not and: [ stream peek isDigit ]) ifTrue: [
      day := day + (Time readFrom: stream) ].
    ^ stream atEnd ifTrue: [ day ] ifFalse: [ day translateTo: (self readOffsetFrom: stream) ]
  )
  readOffsetFrom: stream = (
    | sign digits |
    (stream peekFor: $Z) ifTrue: [ ^ Duration zero ].
    sign := stream next.
    digits := stream upToEnd copyWithout: $:.
    (('+-' includes: sign) and: [ (#(2 4 6) includes: digits size) and: [ digits isAllDigits ] ])
      ifFalse: [ ^ DateError signal: 'an offset is written as Z, +01:00 or -0130' ].
    digits := (digits , '0000' first: 6) asInteger.
    ^ (Duration days: 0 hours: digits // 10000 minutes: digits // 100 \\ 100 seconds: digits \\ 100)
      * (sign = $- ifTrue: [ -1 ] ifFalse: [ 1 ])
  )
)

DateError = Error ( )

String extend (
  asDateAndTime = ( ^ DateAndTime fromString: self )
)
