"A hash table that keeps the order in which its entries came.

 The entries are those of array from firstEntryIndex to lastEntryIndex. Entry i has its hash in
 entryHashes, or nil there once it is removed. bucketHeads and entryLinks chain the entries of one
 bucket by their indices.

 Keys are compared by = and hash. A table that a .som file made has a keyRule instead, which it
 keeps whoever uses it later. A subclass defines keyOf:, and may override hashOf: and key:matches:."
HashedCollection = Collection (
  | tally array entryHashes entryLinks bucketHeads firstEntryIndex lastEntryIndex keyRule |
  initialize: capacity = ( self setCapacity: capacity )
  setCapacity: capacity = (
    array := Array new: capacity.
    entryHashes := Array new: capacity.
    entryLinks := Array new: capacity.
    bucketHeads := Array new: (capacity bitOr: 1).
    firstEntryIndex := 1.
    lastEntryIndex := tally := 0
  )
  setKeyRule: rule = ( keyRule := rule )
  postCopy = ( self rebuild )
  copyEmpty = ( ^ self species new setKeyRule: keyRule )

  keyOf: entry = ( ^ self subclassResponsibility )
  hashOf: key = ( ^ keyRule ifNil: [ key hash ] ifNotNil: [ keyRule hashOf: key ] )
  key: a matches: b = ( ^ keyRule ifNil: [ a = b ] ifNotNil: [ keyRule key: a matches: b ] )
  "Equal numbers of one kind are identical, even if they are large enough to be objects."
  identityHashOf: key = (
    ^ (key isKindOf: Number) ifTrue: [ key hash ] ifFalse: [ key identityHash ]
  )

  size = ( ^ tally )
  capacity = ( ^ array size )
  removeAll = ( self setCapacity: 4 )
  union: others = ( ^ self copy addAll: others; yourself )
  "The block may add or remove entries. A rebuilt table has new arrays, and the old ones do not show
   what was removed after that."
  entriesDo: block = (
    | entries hashes |
    entries := array.
    hashes := entryHashes.
    firstEntryIndex to: lastEntryIndex do: [ :i |
      (hashes at: i) ifNotNil: [ :hash |
        (hashes == entryHashes or: [ self holdsEntry: (entries at: i) hash: hash ])
          ifTrue: [ block value: (entries at: i) ] ] ]
  )
  holdsEntry: entry hash: hash = (
    | index |
    index := bucketHeads at: hash \\ bucketHeads size + 1.
    [ index == nil or: [ (array at: index) == entry ] ] whileFalse: [ index := entryLinks at: index ].
    ^ index notNil
  )

  "The index of the key's entry, or nil."
  findEntry: key = ( ^ self findEntry: key hash: (self hashOf: key) )
  findEntry: key hash: hash = (
    | index |
    index := bucketHeads at: hash \\ bucketHeads size + 1.
    [ index == nil ] whileFalse: [
      (entryHashes at: index) = hash ifTrue: [
        (self key: (self keyOf: (array at: index)) matches: key) ifTrue: [ ^ index ] ].
      index := entryLinks at: index ].
    ^ nil
  )
  addEntry: entry hash: hash = (
    | bucket |
    lastEntryIndex = array size ifTrue: [ self rebuild ].
    bucket := hash \\ bucketHeads size + 1.
    lastEntryIndex := lastEntryIndex + 1.
    tally := tally + 1.
    array at: lastEntryIndex put: entry.
    entryHashes at: lastEntryIndex put: hash.
    entryLinks at: lastEntryIndex put: (bucketHeads at: bucket).
    bucketHeads at: bucket put: lastEntryIndex
  )
  "The entry leaves its chain, or a key that comes and goes would make that ever longer."
  removeEntryAt: index = (
    | bucket previous |
    bucket := (entryHashes at: index) \\ bucketHeads size + 1.
    previous := bucketHeads at: bucket.
    previous = index
      ifTrue: [ bucketHeads at: bucket put: (entryLinks at: index) ]
      ifFalse: [
        [ (entryLinks at: previous) = index ] whileFalse: [ previous := entryLinks at: previous ].
        entryLinks at: previous put: (entryLinks at: index) ].
    array at: index put: nil.
    entryHashes at: index put: nil.
    tally := tally - 1.
    (index = firstEntryIndex or: [ index = lastEntryIndex ]) ifTrue: [ self skipRemovedEntries ].
    "Or a walk would take time for all that the table has ever held."
    lastEntryIndex - firstEntryIndex > (8 * tally + 64) ifTrue: [ self rebuild ]
  )
  "Keeps both ends quick in a table that serves as a work list or a stack."
  skipRemovedEntries = (
    [ firstEntryIndex <= lastEntryIndex and: [ (entryHashes at: firstEntryIndex) == nil ] ]
      whileTrue: [ firstEntryIndex := firstEntryIndex + 1 ].
    [ firstEntryIndex <= lastEntryIndex and: [ (entryHashes at: lastEntryIndex) == nil ] ]
      whileTrue: [ lastEntryIndex := lastEntryIndex - 1 ]
  )

  "False if a key has changed since it was added."
  isHealthy = (
    entryHashes withIndexDo: [ :hash :i |
      (hash isNil or: [ hash = (self hashOf: (self keyOf: (array at: i))) ]) ifFalse: [ ^ false ] ].
    ^ true
  )
  "For keys that have changed since they were added."
  rehash = (
    entryHashes := entryHashes withIndexCollect: [ :hash :i |
      hash ifNotNil: [ self hashOf: (self keyOf: (array at: i)) ] ].
    self rebuild
  )
  compact = ( self rebuild )
  "OutOfMemory may come at any point of the loop, so the fields change only after it."
  rebuild = (
    | capacity entries hashes links heads count |
    capacity := 2 * tally + 4.
    entries := Array new: capacity.
    hashes := Array new: capacity.
    links := Array new: capacity.
    heads := Array new: capacity + 1.
    count := 0.
    firstEntryIndex to: lastEntryIndex do: [ :i |
      (entryHashes at: i) ifNotNil: [ :hash |
        | bucket |
        bucket := hash \\ heads size + 1.
        count := count + 1.
        entries at: count put: (array at: i).
        hashes at: count put: hash.
        links at: count put: (heads at: bucket).
        heads at: bucket put: count ] ].
    array := entries.
    entryHashes := hashes.
    entryLinks := links.
    bucketHeads := heads.
    firstEntryIndex := 1.
    lastEntryIndex := count
  )
  ----
  new = ( ^ self new: 4 )
  new: capacity = ( ^ self basicNew initialize: capacity; initialize; yourself )
)
