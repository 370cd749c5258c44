MessageNotUnderstood = Error (
  | message receiver |
  message = ( ^ message )
  message: aMessage = ( message := aMessage )
  receiver = ( ^ receiver )
  receiver: anObject = ( receiver := anObject )
  message: aMessage receiver: anObject = ( message := aMessage. receiver := anObject )
  isResumable = ( ^ true )

  messageText = (
    (messageText notNil or: [ message isNil ]) ifTrue: [ ^ super messageText ].
    ^ (receiver == nil ifTrue: [ 'nil' ] ifFalse: [ receiver class name asString ]),
        ' does not understand #', message selector
  )
  "The search is slow, so a program that handles the error does not pay for it."
  fullDescription = (
    "Arithmetic sends this, and not the program, so no slip can be its cause."
    (message notNil and: [ message selector == #adaptToNumber:andSend: ]) ifTrue: [
      ^ self description, ', so it cannot be the argument of ',
          message arguments last printString ].
    ^ self nearestSelector
      ifNil: [ self description ]
      ifNotNil: [ :selector | self description, '; did you mean #', selector, '?' ]
  )
  "Nil if none is close enough to be a slip of the hand or the memory."
  nearestSelector = (
    | wanted nearest least |
    (message isNil or: [ (message selector size between: 3 and: 100) not ]) ifTrue: [ ^ nil ].
    wanted := message selector asLowercase.
    least := (wanted size + 2) // 4.
    receiver class withAllSuperclasses do: [ :class |
      class selectors do: [ :each |
        ((each size - wanted size) abs <= least and: [ each ~~ message selector ]) ifTrue: [
          | distance |
          distance := self editsFrom: wanted to: each asLowercase.
          (distance < least or: [ nearest isNil and: [ distance = least ] ]) ifTrue: [
            nearest := each.
            least := distance ] ] ] ].
    ^ nearest
  )
  "An edit adds, drops or changes a character, or swaps two neighbours."
  editsFrom: text to: new = (
    | older old row |
    row := (0 to: new size) asArray.
    1 to: text size do: [ :i |
      older := old.
      old := row.
      row := Array new: new size + 1 withAll: i.
      1 to: new size do: [ :j |
        | best |
        best := ((old at: j + 1) min: (row at: j)) + 1
          min: (old at: j) + ((text at: i) ~= (new at: j)) asBit.
        (i > 1 and: [ j > 1 and: [
          (text at: i) = (new at: j - 1) and: [ (text at: i - 1) = (new at: j) ] ] ])
            ifTrue: [ best := best min: (older at: j - 1) + 1 ].
        row at: j + 1 put: best ] ].
    ^ row last
  )
  ----
  signal: message to: receiver = ( ^ self new message: message receiver: receiver; signal )
)

Object extend (
  "The VM sends this, which is SOM's, so that a class may define either."
  doesNotUnderstand: selector arguments: arguments = (
    ^ self doesNotUnderstand: (Message selector: selector arguments: arguments)
  )
)
