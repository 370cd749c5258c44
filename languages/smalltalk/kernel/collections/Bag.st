"Counts how often it holds each element."
Bag = Collection (
  | contents sumOfCounts |
  setContents: counts = ( contents := counts. sumOfCounts := counts sumNumbers )
  postCopy = ( contents := contents copy )

  size = ( ^ sumOfCounts )
  includes: object = ( ^ contents includesKey: object )
  occurrencesOf: object = ( ^ contents at: object ifAbsent: [ 0 ] )
  valuesAndCounts = ( ^ contents )
  sum = ( self emptyCheck. ^ contents associations sum: [ :each | each key * each value ] )
  = other = (
    ^ (other isKindOf: Bag) and: [ contents hasEqualAssociations: other valuesAndCounts ]
  )
  hash = ( ^ contents hash )

  add: object = ( ^ self add: object withOccurrences: 1 )
  add: object withOccurrences: count = (
    count > 0 ifFalse: [ ^ object ].
    contents at: object update: [ :old | old + count ] initial: [ count ].
    sumOfCounts := sumOfCounts + count.
    ^ object
  )
  remove: object ifAbsent: absent = (
    | entry |
    entry := contents associationAt: object ifAbsent: [ ^ absent value ].
    entry value > 1
      ifTrue: [ entry value: entry value - 1 ]
      ifFalse: [ contents removeKey: object ].
    sumOfCounts := sumOfCounts - 1.
    ^ object
  )
  "Removes every occurrence."
  removeKey: object ifAbsent: absent = (
    sumOfCounts := sumOfCounts - (contents removeKey: object ifAbsent: [ ^ absent value ]).
    ^ object
  )
  removeAll = ( self setContents: contents copyEmpty )

  do: block = (
    contents keysAndValuesDo: [ :each :count | 1 to: count do: [ :i | block value: each ] ]
  )
  doWithOccurrences: block = ( contents keysAndValuesDo: block )
  keysAndValuesDo: block = ( contents keysAndValuesDo: block )
  associationsDo: block = ( contents associationsDo: block )

  asBag = ( ^ self )
  asSet = ( ^ contents keys asSet )
  "Associations of count and element, the most frequent first."
  sortedCounts = (
    ^ (contents associations collect: [ :each | each value -> each key ])
      sort: [ :a :b | a key >= b key ]
  )
  "Like sortedCounts, with the percentage of all that the elements so far make up."
  cumulativeCounts = (
    | sum |
    sum := 0.
    ^ self sortedCounts collect: [ :each |
      ((sum := sum + each key) * 100.0 / self size roundTo: 0.1) -> each value ]
  )
  "Associations of element and count."
  sortedElements = ( ^ contents copy associations sort )
  ----
  contentsClass = ( ^ Dictionary )
  new = ( ^ self new: 4 )
  new: capacity = (
    ^ (self basicNew setContents: (self contentsClass new: capacity)) initialize; yourself
  )
)

IdentityBag = Bag (
  asSet = ( ^ contents keys asIdentitySet )
  ----
  contentsClass = ( ^ IdentityDictionary )
)
