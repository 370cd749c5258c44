Mine = Error ( )
| tries |
([ Mine signal: 'a'. 1 ] on: Error do: [ :e | e description ]) println.  "expect: Mine: a"
([ Mine new signal ] on: Mine do: [ :e | e return: { e messageText. e description }. 2 ]) println.  "expect: #('' 'Mine')"
([ 1 ] on: Error do: [ 2 ]) println.  "expect: 1"
([ [ 1 / 0 ] on: Mine do: [ 'inner' ] ] on: Warning, ZeroDivide do: [ 'outer' ]) println.  "expect: outer"
([ [ 1 / 0 ] on: Error do: [ Mine signal ] ] on: Mine do: [ 'from the handler' ]) println.  "expect: from the handler"
tries := 0.
([ tries := tries + 1. tries < 30 ifTrue: [ Mine signal ]. tries ] on: Mine do: [ :e | e retry ]) println.  "expect: 30"
([ Mine signal ] on: Mine do: [ :e | e retryUsing: [ 7 ] ]) println.  "expect: 7"
([ (Warning signal: 'w') + 1 ] on: Warning do: [ :e | e resume: 4 ]) println.  "expect: 5"
([ [ Warning signal + 1 ] on: Warning do: [ :e | e pass. 0 ] ] on: Warning do: [ :e | e resume: 8 ]) println.  "expect: 9"
([ [ Warning signal ] on: Warning do: [ :e | e outer * 2 ] ] on: Warning do: [ :e | e resume: 8 ]) println.  "expect: 16"
([ [ Mine signal ] on: Mine do: [ :e | e resume: 1 ] ] on: Error do: [ :e | e messageText ]) println.  "expect: Mine cannot be resumed"
([ nil foo: 3 ] on: MessageNotUnderstood do: [ :e | e resume: e message arguments first ]) println.  "expect: 3"
([ ([ Mine signal ] on: Mine do: [ :e | e ]) return: 1 ] on: Error do: [ :e | e messageText ]) println.
"expect: this exception is not being handled"

([ #(1 2) at: 3 ] on: SubscriptOutOfBounds do: [ :e | { e subscript. e lowerBound. e upperBound } ])
  printNl.  "expect: #(3 1 2)"
([ [ self halt ] on: Error do: [ #error ] ] on: Halt do: [ #halt ]) printNl.  "expect: #halt"
