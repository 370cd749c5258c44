Error = Exception (
  isResumable = ( ^ false )
)

ArithmeticError = Error ( )

ZeroDivide = ArithmeticError (
  | dividend |
  dividend = ( ^ dividend )
  dividend: aNumber = ( dividend := aNumber )
  isResumable = ( ^ true )
  ----
  signalWithDividend: dividend = ( ^ self new dividend: dividend; signal: 'division by zero' )
)

"An argument is outside the range for which a function is defined."
DomainError = ArithmeticError (
  | from to |
  from = ( ^ from )
  to = ( ^ to )
  from: low = ( from := low )
  to: high = ( to := high )
  ----
  signal: text from: low = ( ^ self signal: text from: low to: Float infinity )
  signal: text to: high = ( ^ self signal: text from: Float infinity negated to: high )
  signal: text from: low to: high = ( ^ self new from: low; to: high; signal: text )
  signalFrom: low to: high = (
    ^ self
      signal: 'the value is not from ', low printString, ' to ', high printString
      from: low
      to: high
  )
)

SubscriptOutOfBounds = Error (
  | subscript lowerBound upperBound |
  subscript = ( ^ subscript )
  lowerBound = ( ^ lowerBound )
  upperBound = ( ^ upperBound )
  subscript: index = ( subscript := index )
  lowerBound: index = ( lowerBound := index )
  upperBound: index = ( upperBound := index )
  ----
  signalFor: index = (
    ^ self new subscript: index; signal: 'there is no index ', index printString
  )
  signalFor: index lowerBound: low upperBound: high = (
    ^ self signalFor: index lowerBound: low upperBound: high in: nil
  )
  signalFor: index lowerBound: low upperBound: high in: object = (
    ^ self new
      subscript: index; lowerBound: low; upperBound: high; signaler: object;
      signal: 'index ', index printString, ' is not from ', low printString, ' to ',
        high printString
  )
)

"A method that is written in C++ was given an argument that it cannot take."
PrimitiveFailed = Error ( )

AssertionFailure = Error (
  isResumable = ( ^ true )
)

"Not an Error, so that no handler of errors hides it."
Halt = Exception (
  defaultAction = ( ^ system abortAtHalt: self fullDescription )
)

ModificationForbidden = Error ( )
NotYetImplemented = Error ( )
OutOfMemory = Error ( )
ShouldBeImplemented = Error ( )
ShouldNotImplement = Error ( )
StackOverflow = Error ( )
SubclassResponsibility = Error ( )

"The short ways in which any object signals."
Object extend (
  error = ( ^ self error: 'Error!' )
  error: text = ( ^ Error new signaler: self; signal: text )
  notify: text = ( ^ Warning signal: text )
  halt = ( ^ Halt signal: 'halted' )
  halt: text = ( ^ Halt signal: text )
  assert: condition = ( self assert: condition description: 'assertion failed' )
  assert: condition description: text = (
    condition value == true ifFalse: [ AssertionFailure signal: text value ]
  )
  deprecated: text = ( Deprecation signal: text )
  deprecated: text on: date in: version = ( self deprecated: text )
  "Pharo rewrites the sender without a word."
  deprecated: text transformWith: rule = ( )
  deprecated: text on: date in: version transformWith: rule = ( )

  subclassResponsibility = (
    ^ SubclassResponsibility signal: self class name asString, ' must override this method'
  )
  shouldNotImplement = (
    ^ ShouldNotImplement signal: 'this message does not suit ', self class name
  )
  shouldBeImplemented = (
    ^ ShouldBeImplemented signal: self class name asString, ' lacks this method'
  )
  notYetImplemented = ( ^ NotYetImplemented signal: self class name asString, ' lacks this method' )
  primitiveFailed = ( ^ PrimitiveFailed signal: 'Weft has no such primitive' )
  primitiveFailed: selector with: argument = (
    ^ PrimitiveFailed signal: self class name asString, '>>', selector,
        ' failed for an argument of class ', argument class name
  )
  errorNotIndexable = (
    ^ self error: 'the instances of ', self class name asString, ' have no elements'
  )
  errorBasicIndex: index = (
    self class isVariable ifFalse: [ ^ self errorNotIndexable ].
    ^ self errorSubscriptBounds: index
  )
  errorSubscriptBounds: index = (
    index isInteger ifFalse: [
      ^ PrimitiveFailed signal: 'an index must be an Integer, not ', index printString ].
    ^ SubscriptOutOfBounds signalFor: index
  )
)
