Proxy = ( doesNotUnderstand: selector arguments: arguments = ( ^ 10 perform: selector withArguments: arguments ) )
Base = ( | a | name = ( ^ #base ) ---- | count | next = ( ^ count := (count ifNil: [ 0 ]) + 1 ) )
Child = Base ( | b | name = ( ^ #child ) )
| child methods |
(Proxy new max: 12) println.  "expect: 12"
(Proxy new + 1) println.  "expect: 11"
child := Child new.
(child instVarAt: 2 put: 5) println.  "expect: 5"
{ child instVarNamed: #b. child perform: #name inSuperclass: Base. Child fields } printString println.  "expect: #(5 #base #(#a #b))"
{ Base next. Base next. Child next } printString println.  "expect: #(1 2 1)"
{ child isKindOf: Base. child isMemberOf: Base. Child inheritsFrom: Base. child respondsTo: #b } printString println.
"expect: #(true false true false)"
methods := Base methods.
(methods first invokeOn: child with: #()) println.  "expect: #base"
(methods = Base methods) println.  "expect: true"
Base extend ( other = ( ) )
Base methods printString println.  "expect: {Base>>#name. Base>>#other}"
((system global: #Answer put: 42) == system) println.  "expect: true"
Answer println.  "expect: 42"
