"A queue between processes, whose next waits while it is empty. The scheduler's lock guards the
 items, so a program's blocks are run on a copy of them."
SharedQueue = Stream (
  | items readers |
  initialize = ( items := OrderedCollection new. readers := Semaphore new )
  postCopy = ( items := self contents. readers := Semaphore new )

  nextPut: object = (
    Processor activeProcess; lock.
    items addLast: object.
    readers isEmpty ifFalse: [ readers giveSignal ].
    Processor preemptAndUnlock.
    ^ object
  )
  next = (
    | item |
    Processor lock.
    [ items isEmpty ] whileTrue: [ readers acquireBy: nil ].
    item := items removeFirst.
    Processor unlock.
    ^ item
  )
  "These never wait, and answer nil if there is no such item."
  nextOrNil = ( ^ self locked: [ items isEmpty ifFalse: [ items removeFirst ] ] )
  peek = ( ^ self locked: [ items isEmpty ifFalse: [ items first ] ] )
  nextOrNilSuchThat: block = (
    self contents do: [ :each | ((block value: each) and: [ self take: each ]) ifTrue: [ ^ each ] ].
    ^ nil
  )
  findFirst: block = ( ^ self nextOrNilSuchThat: block )

  removeAll = ( self locked: [ items removeAll ] )
  flush = ( self removeAll )
  flushAllSuchThat: block = (
    | unwanted |
    unwanted := IdentitySet withAll: (self contents select: block).
    self locked: [ items removeAllSuchThat: [ :each | unwanted includes: each ] ]
  )

  contents = ( ^ self locked: [ items copy ] )
  size = ( ^ self locked: [ items size ] )
  isEmpty = ( ^ self size = 0 )
  notEmpty = ( ^ self size > 0 )
  atEnd = ( ^ self isEmpty )
  printOn: stream = (
    super printOn: stream.
    stream nextPutAll: ' with '; print: self size; nextPutAll: ' items'
  )

  "Answers false if another process has taken it meanwhile."
  take: item = (
    ^ self locked: [
      | index |
      index := items findFirst: [ :each | each == item ].
      index > 0 and: [ items removeAt: index. true ] ]
  )
  locked: block = (
    | result |
    Processor lock.
    result := block value.
    Processor unlock.
    ^ result
  )
)
