"One running on:do:. The handlers in force form a list, innermost first, so signalling never walks
 the stack. A handler leaves by blocks that return from the methods which made them."
ExceptionHandler = (
  | exceptions action outer returner retrier |
  on: anExceptionSet do: aBlock outer: aHandler = (
    exceptions := anExceptionSet.
    action := aBlock.
    outer := aHandler
  )
  outer = ( ^ outer )
  handles: exception = ( ^ exceptions handles: exception )

  run: block = (
    | next |
    next := block.
    returner := [ :value | ^ value ].
    [ true ] whileTrue: [ next := self attempt: next ]
  )
  "Answers only for a retry, with the block to try next."
  attempt: block = (
    retrier := [ :replacement | ^ replacement ifNil: [ block ] ].
    self return: (ExceptionHandler with: self do: block)
  )

  "What the action itself signals goes to the handlers further out."
  handle: exception = ( self return: (ExceptionHandler with: outer do: [ action cull: exception ]) )
  return: value = ( returner value: value )
  retryUsing: block = ( retrier value: block )
  ----
  | innermost |
  innermost = ( ^ innermost )
  innermost: handler = ( innermost := handler )
  reset = ( innermost := nil )
  run: block on: exceptions do: action = (
    (exceptions respondsTo: #handles:) ifFalse: [
      ^ Error signal: 'on:do: needs a class of exceptions, not ', exceptions printString ].
    ^ (self new on: exceptions do: action outer: innermost) run: block
  )
  with: handler do: block = (
    | saved |
    saved := innermost.
    ^ [ innermost := handler. block value ] ensure: [ innermost := saved ]
  )
)
