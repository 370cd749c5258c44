"The day that starts at a midnight."
Date = Timespan (
  asDate = ( ^ self )
  month = ( ^ self asMonth )
  weekday = ( ^ self dayOfWeekName )
  weekdayIndex = ( ^ self dayOfWeek )
  dayMonthYearDo: block = ( ^ start dayMonthYearDo: block )

  addDays: count = ( ^ (start + count days) asDate )
  subtractDays: count = ( ^ self addDays: count negated )
  subtractDate: other = ( ^ (start - other asDateAndTime) days )
  "A day that the month lacks becomes its last."
  addMonths: count = (
    | months month |
    months := self year * 12 + self monthIndex - 1 + count.
    month := DateAndTime year: months // 12 month: months \\ 12 + 1 day: 1 offset: self offset.
    ^ month asDate addDays: (self dayOfMonth min: month daysInMonth) - 1
  )
  onNextMonth = ( ^ self addMonths: 1 )
  onPreviousMonth = ( ^ self addMonths: -1 )
  "The last day of that name before this one."
  previous: name = ( ^ self subtractDays: self dayOfWeek - (Date dayOfWeek: name) - 1 \\ 7 + 1 )

  "These go by the calendar alone, whatever the offsets."
  equals: other = ( ^ self julianDayNumber = other asDate julianDayNumber )
  isBefore: other = ( ^ self julianDayNumber < other asDate julianDayNumber )
  isAfter: other = ( ^ other asDate isBefore: self )
  isOnOrBefore: other = ( ^ (self isAfter: other) not )
  isOnOrAfter: other = ( ^ (self isBefore: other) not )

  printOn: stream = ( self printOn: stream format: { 1. 2. 3. Character space. 3. 1 } )
  yyyymmdd = ( ^ self printFormat: #(3 2 1 $- 1 1 2) )
  mmddyyyy = ( ^ self printFormat: #(2 1 3 $/ 1 1) )
  ddmmyyyy = ( ^ self printFormat: #(1 2 3 $/ 1 1) )
  printFormat: format = (
    ^ String streamContents: [ :stream | self printOn: stream format: format ]
  )
  "A format has these elements:
     1 to 3  the order of the day (1), the month (2) and the year (3)
     4       the separator, or 0 for none
     5       the month as a number (1), an abbreviation (2) or a name (3)
     6       the year in full (1) or in two digits (2)
     7       if it is there and 2, the day and the month have two digits"
  printOn: stream format: format = (
    | width parts |
    width := format at: 7 ifAbsent: [ 1 ].
    parts := {
      self dayOfMonth printStringPadded: width.
      { self monthIndex printStringPadded: width. self monthAbbreviation. self monthName }
        at: (format at: 5).
      (format at: 6) = 1
        ifTrue: [ self year printStringPadded: 4 ]
        ifFalse: [ self year \\ 100 printStringPadded: 2 ] }.
    (format first: 3)
      do: [ :index | stream nextPutAll: (parts at: index) ]
      separatedBy: [ (format at: 4) = 0 ifFalse: [ stream nextPut: (format at: 4) asCharacter ] ]
  )
  ----
  starting: instant = ( ^ self starting: instant asDateAndTime midnight duration: 1 day )
  today = ( ^ self current )
  tomorrow = ( ^ self today next )
  yesterday = ( ^ self today previous )
  year: year month: month day: day = (
    ^ self starting: (DateAndTime year: year month: month day: day)
  )
  year: year day: day = ( ^ self starting: (DateAndTime year: year day: day) )
  newDay: day month: month year: year = ( ^ self year: year month: month day: day )
  newDay: day year: year = ( ^ self year: year day: day )
  julianDayNumber: count = ( ^ self starting: (DateAndTime julianDayNumber: count) )
  fromDays: count = ( ^ self starting: DateAndTime epoch + count days )
  fromSeconds: count = ( ^ self starting: (DateAndTime fromSeconds: count) )

  dayNames = ( ^ #(#Sunday #Monday #Tuesday #Wednesday #Thursday #Friday #Saturday) copy )
  nameOfDay: index = ( ^ self dayNames at: index )
  dayOfWeek: name = ( ^ self dayNames indexOf: name asSymbol )
  monthNames = ( ^ Month names copy )
  nameOfMonth: index = ( ^ Month nameOfMonth: index )
  indexOfMonth: name = ( ^ Month indexOfMonth: name )
  daysInMonth: month forYear: year = ( ^ Month daysInMonth: month forYear: year )
  daysInYear: year = ( ^ Year daysInYear: year )

  "As in 2024-02-29, 29 February 2024, Feb 29, 2024 and 2/29/2024."
  fromString: text = (
    | parts |
    parts := (text substrings: ' ,-/.')
      collect: [ :each | (Integer fromString: each) ifNil: [ each ] ].
    (parts size = 3 and: [ parts last isInteger ]) ifFalse: [
      ^ DateError signal: text printString , ' is not a date' ].
    (parts first isInteger and: [ parts first > 31 ]) ifTrue: [
      ^ self year: parts first month: parts second day: parts last ].
    ^ parts second isInteger
      ifTrue: [ self year: parts last month: parts first day: parts second ]
      ifFalse: [ self year: parts last month: parts second day: parts first ]
  )
  readFrom: stream = ( ^ self fromString: stream upToEnd )
  "In a pattern, yyyy, yy, mm and dd stand for just so many digits, and y, m and d for any number of
   them. A year under 100 is after 2000, unless it is written as yyyy."
  readFrom: source pattern: pattern = (
    ^ self readFrom: source readStream pattern: pattern toEnd: true
  )
  readFrom: stream pattern: pattern toEnd: aBoolean = (
    | letters parts mismatch |
    mismatch := [ ^ DateError signal: 'the date does not match the pattern ' , pattern ].
    letters := pattern readStream.
    parts := Array new: 3.
    [ letters atEnd ] whileFalse: [
      | letter width number |
      letter := letters next.
      ('ymd' includes: letter)
        ifFalse: [ (stream peekFor: letter) ifFalse: [ mismatch value ] ]
        ifTrue: [
          width := 1.
          [ letters peekFor: letter ] whileTrue: [ width := width + 1 ].
          number := (self readDigits: width from: stream) ifNil: [ mismatch value ].
          (letter = $y and: [ width < 4 and: [ number < 100 ] ]) ifTrue: [
            number := number + 2000 ].
          parts at: ('ymd' indexOf: letter) put: number ] ].
    ((parts includes: nil) or: [ aBoolean and: [ stream atEnd not ] ]) ifTrue: [ mismatch value ].
    ^ self year: parts first month: parts second day: parts third
  )
  "Answers nil if they are not there."
  readDigits: width from: stream = (
    | digits |
    width = 1 ifTrue: [ ^ Integer readFrom: stream ifFail: [ nil ] ].
    digits := stream next: width.
    ^ digits size = width ifTrue: [ Integer fromString: digits ]
  )
)

String extend (
  asDate = ( ^ Date fromString: self )
)
