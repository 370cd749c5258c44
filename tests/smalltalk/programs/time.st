(90 minutes + 1.5 seconds) printNl.  "expect: 0:01:30:01.5"
(36 hours negated) printNl.  "expect: -1:12:00:00"
{ 3 seconds asMilliSeconds. 1 hour / 20 minutes. 1 day = 24 hours } printNl.
"expect: #(3000 3 true)"
(61 seconds humanReadablePrintString) printNl.  "expect: '1 minute 1 second'"
('1:02:03:04.5' asDuration asMilliSeconds) printNl.  "expect: 93784500"
((Time hour: 23 minute: 30 second: 0) addSeconds: 3600) printNl.  "expect: 12:30 am"
('2:05:09 pm' asTime print24) printNl.  "expect: '14:05:09'"
([ Time hour: 24 minute: 0 second: 0 ] on: Error do: [ :e | e class ]) printNl.  "expect: TimeError"

| date instant |
date := Date year: 2024 month: 1 day: 31.
(date addMonths: 1) printNl.  "expect: 29 February 2024"
{ date weekday. (date addDays: 335) yyyymmdd. date subtractDate: '2023-12-25' asDate } printNl.
"expect: #(#Wednesday '2024-12-31' 37)"
(#(1900 2000 2023 2024) collect: [ :year | Year isLeapYear: year ]) printNl.
"expect: #(false true false true)"
((Date readFrom: '31.01.24' pattern: 'dd.mm.yy') = date) printNl.  "expect: true"
([ Date year: 2023 month: 2 day: 29 ] on: Error do: [ :e | e class ]) printNl.  "expect: DateError"
instant := '2001-09-09T03:46:40+02:00' asDateAndTime.
(instant asUnixTime) printNl.  "expect: 1000000000"
(instant asUTC - 2 hours) printNl.  "expect: 2001-09-08T23:46:40+00:00"
(instant - DateAndTime unixEpoch) printNl.  "expect: 11574:01:46:40"

([ 20 milliSeconds wait ] timeToRun >= 20 milliSeconds) printNl.  "expect: true"
((Time millisecondsToRun: [ (Delay forMilliseconds: 20) wait ]) >= 20) printNl.  "expect: true"
(DateAndTime now > instant) printNl.  "expect: true"
